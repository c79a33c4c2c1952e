// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/generic.h"

#include <linux/perf_event.h>

#define MAX_SPELLINGS 5

static const struct {
	guint32 type;
	guint32 config;
	const char *name;
	const char *alias;
	const char *description; /* NULL keeps it out of the list */
} plain_events[] = {
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, "cycles", "cpu-cycles",
	  "Cycles of the core, at its speed of the moment" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "instructions", NULL,
	  "Instructions retired" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES, "cache-references", NULL,
	  "Accesses to a cache, usually the last level" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, "cache-misses", NULL,
	  "Those of cache-references that missed" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "branches", "branch-instructions",
	  "Branches retired" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES, "branch-misses", NULL,
	  "Branches that were mispredicted" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES, "bus-cycles", NULL,
	  "Cycles of the bus clock" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, "stalled-cycles-frontend",
	  "idle-cycles-frontend", "Cycles with no instruction ready to issue" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND, "stalled-cycles-backend",
	  "idle-cycles-backend", "Cycles in which execution was held up" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES, "ref-cycles", NULL,
	  "Cycles at a fixed rate, whatever the core's speed" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, "cpu-clock", NULL,
	  "Nanoseconds on the CPU" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, "task-clock", NULL,
	  "Nanoseconds on the CPU" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, "page-faults", "faults", "Page faults" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES, "context-switches", "cs",
	  "Times that the thread left the CPU" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS, "cpu-migrations", "migrations",
	  "Moves to another CPU" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN, "minor-faults", NULL,
	  "Page faults that needed no I/O" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ, "major-faults", NULL,
	  "Page faults that waited for I/O" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_ALIGNMENT_FAULTS, "alignment-faults", NULL,
	  "Unaligned accesses that the kernel mended" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_EMULATION_FAULTS, "emulation-faults", NULL,
	  "Instructions that the kernel emulated" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CGROUP_SWITCHES, "cgroup-switches", NULL,
	  "Context switches to another cgroup" },
	{ APPFP_TYPE_OWN, APPFP_OWN_USER_SHARE, "user-share", NULL,
	  "The share of CPU time in user mode; only as the reference" },
	{ APPFP_TYPE_OWN, APPFP_OWN_SYSCALLS, "syscalls", NULL,
	  "System calls, with a count of each" },
	{ APPFP_TYPE_OWN, APPFP_OWN_PROGRESS, "progress", NULL,
	  "Units of work that the program reports itself" },
	{ APPFP_TYPE_OWN, APPFP_OWN_REPLIES, "replies", NULL,
	  "A server's answers on accepted connections, with their service times" },
	/* perf's names for Intel's fixed counters, which libpfm4 lacks. */
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "inst_retired.any", NULL, NULL },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, "cpu_clk_unhalted.thread", NULL, NULL },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES, "cpu_clk_unhalted.ref_tsc", NULL,
	  NULL },
};

/* A cache event is CACHE[-OPERATION][-RESULT]. A row's index is its value in the config. */
static const char *const caches[PERF_COUNT_HW_CACHE_MAX][MAX_SPELLINGS] = {
	{ "L1-dcache", "L1-data", "l1-d", "l1d" },
	{ "L1-icache", "L1-instruction", "l1-i", "l1i" },
	{ "LLC", "L2" },
	{ "dTLB", "Data-TLB", "d-tlb" },
	{ "iTLB", "Instruction-TLB", "i-tlb" },
	{ "branch", "branches", "bpc", "bpu", "btb" },
	{ "node" },
};

static const char *const operations[PERF_COUNT_HW_CACHE_OP_MAX][MAX_SPELLINGS] = {
	{ "load", "loads", "read" },
	{ "store", "stores", "write" },
	{ "prefetch", "prefetches", "speculative-load", "speculative-read" },
};

static const char *const results[PERF_COUNT_HW_CACHE_RESULT_MAX][MAX_SPELLINGS] = {
	{ "access", "ops", "refs", "Reference" },
	{ "misses", "miss" },
};

/* Steps over a word of the table and its hyphen, and gives its row; -1 if none is at *text. */
static int take_word(const char **text, const char *const table[][MAX_SPELLINGS], int rows)
{
	for (int i = 0; i < rows * MAX_SPELLINGS; i++) {
		const char *word = table[i / MAX_SPELLINGS][i % MAX_SPELLINGS];
		const char *end;

		if (!word || g_ascii_strncasecmp(*text, word, strlen(word)))
			continue;
		end = *text + strlen(word);
		if (*end && (*end != '-' || !end[1]))
			continue;
		*text = *end ? end + 1 : end;
		return i / MAX_SPELLINGS;
	}
	return -1;
}

static bool cache_has_operation(int cache, int operation)
{
	if (cache == PERF_COUNT_HW_CACHE_ITLB || cache == PERF_COUNT_HW_CACHE_BPU)
		return operation == PERF_COUNT_HW_CACHE_OP_READ;
	return cache != PERF_COUNT_HW_CACHE_L1I || operation != PERF_COUNT_HW_CACHE_OP_WRITE;
}

static bool lookup_cache(const char *name, struct event *event)
{
	int cache = take_word(&name, caches, G_N_ELEMENTS(caches));
	int operation = take_word(&name, operations, G_N_ELEMENTS(operations));
	int result = take_word(&name, results, G_N_ELEMENTS(results));

	if (operation < 0)
		operation = take_word(&name, operations, G_N_ELEMENTS(operations));
	operation = MAX(operation, PERF_COUNT_HW_CACHE_OP_READ);
	result = MAX(result, PERF_COUNT_HW_CACHE_RESULT_ACCESS);
	if (cache < 0 || *name || !cache_has_operation(cache, operation))
		return false;
	event->type = PERF_TYPE_HW_CACHE;
	event->config[0] = cache | operation << 8 | result << 16;
	return true;
}

bool generic_lookup(const char *name, struct event *event)
{
	for (size_t i = 0; i < G_N_ELEMENTS(plain_events); i++) {
		const char *alias = plain_events[i].alias;

		if (g_ascii_strcasecmp(name, plain_events[i].name) &&
		    (!alias || g_ascii_strcasecmp(name, alias)))
			continue;
		event->type = plain_events[i].type;
		event->config[0] = plain_events[i].config;
		return true;
	}
	return lookup_cache(name, event);
}

bool generic_is_hardware(const struct event *event)
{
	return event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE;
}

static void list_one(GArray *listing, const char *name, const char *description)
{
	struct event event = { 0 };

	g_strlcpy(event.name, name, sizeof(event.name));
	if (description && generic_lookup(name, &event))
		listing_add(listing, &event, LISTED_GENERIC, generic_is_hardware(&event),
			    description);
}

static void list_cache(GArray *listing, int cache, int operation)
{
	static const char *const places[] = {
		"the level 1 data cache",  "the level 1 instruction cache",
		"the last-level cache",	   "the data TLB",
		"the instruction TLB",	   "the branch predictor",
		"this NUMA node's memory",
	};
	static const char *const acts[] = { "Reads", "Writes", "Prefetches" };
	const char *name = caches[cache][0], *act = acts[operation];
	g_autofree char *all = g_strdup_printf("%s-%s", name, operations[operation][1]);
	g_autofree char *misses = g_strdup_printf("%s-%s-misses", name, operations[operation][0]);
	g_autofree char *of_all = g_strdup_printf("%s that went to %s", act, places[cache]);
	g_autofree char *of_misses = g_strdup_printf("%s that missed %s", act, places[cache]);

	list_one(listing, all, of_all);
	list_one(listing, misses, of_misses);
}

void generic_list(GArray *listing)
{
	for (size_t i = 0; i < G_N_ELEMENTS(plain_events); i++)
		list_one(listing, plain_events[i].name, plain_events[i].description);
	for (int cache = 0; cache < PERF_COUNT_HW_CACHE_MAX; cache++)
		for (int operation = 0; operation < PERF_COUNT_HW_CACHE_OP_MAX; operation++)
			list_cache(listing, cache, operation);
}
