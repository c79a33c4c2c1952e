// SPDX-License-Identifier: GPL-2.0-only
#include "events/generic.h"

#include <linux/perf_event.h>

#define MAX_SPELLINGS 5

static const struct {
	guint32 type;
	guint32 config;
	const char *name;
	const char *alias;
} plain_events[] = {
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, "cycles", "cpu-cycles" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "instructions", NULL },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES, "cache-references", NULL },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, "cache-misses", NULL },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "branches",
	  "branch-instructions" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES, "branch-misses", NULL },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES, "bus-cycles", NULL },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, "stalled-cycles-frontend",
	  "idle-cycles-frontend" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND, "stalled-cycles-backend",
	  "idle-cycles-backend" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES, "ref-cycles", NULL },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, "cpu-clock", NULL },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, "task-clock", NULL },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, "page-faults", "faults" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES, "context-switches", "cs" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS, "cpu-migrations", "migrations" },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN, "minor-faults", NULL },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ, "major-faults", NULL },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_ALIGNMENT_FAULTS, "alignment-faults", NULL },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_EMULATION_FAULTS, "emulation-faults", NULL },
	{ PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CGROUP_SWITCHES, "cgroup-switches", NULL },
	{ APPFP_TYPE_OWN, APPFP_OWN_USER_SHARE, "user-share", NULL },
	{ APPFP_TYPE_OWN, APPFP_OWN_SYSCALLS, "syscalls", NULL },
	{ APPFP_TYPE_OWN, APPFP_OWN_PROGRESS, "progress", NULL },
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

static void list_cache(GPtrArray *names, int cache)
{
	for (int op = 0; op < PERF_COUNT_HW_CACHE_OP_MAX; op++) {
		const char *name = caches[cache][0];

		if (!cache_has_operation(cache, op))
			continue;
		g_ptr_array_add(names, g_strdup_printf("%s-%s", name, operations[op][1]));
		g_ptr_array_add(names, g_strdup_printf("%s-%s-misses", name, operations[op][0]));
	}
}

void generic_list(GPtrArray *names)
{
	for (size_t i = 0; i < G_N_ELEMENTS(plain_events); i++)
		g_ptr_array_add(names, g_strdup(plain_events[i].name));
	for (int cache = 0; cache < PERF_COUNT_HW_CACHE_MAX; cache++)
		list_cache(names, cache);
}
