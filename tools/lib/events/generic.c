// SPDX-License-Identifier: GPL-2.0-only
#include "events/generic.h"

#include <linux/perf_event.h>

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define SOFTWARE(id) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id
#define MAX_SPELLINGS 5

static const struct {
	guint32 type;
	guint32 config;
	const char *name;
	const char *alias;
} plain_events[] = {
	{ HARDWARE(CPU_CYCLES), "cycles", "cpu-cycles" },
	{ HARDWARE(INSTRUCTIONS), "instructions", NULL },
	{ HARDWARE(CACHE_REFERENCES), "cache-references", NULL },
	{ HARDWARE(CACHE_MISSES), "cache-misses", NULL },
	{ HARDWARE(BRANCH_INSTRUCTIONS), "branches", "branch-instructions" },
	{ HARDWARE(BRANCH_MISSES), "branch-misses", NULL },
	{ HARDWARE(BUS_CYCLES), "bus-cycles", NULL },
	{ HARDWARE(STALLED_CYCLES_FRONTEND), "stalled-cycles-frontend", "idle-cycles-frontend" },
	{ HARDWARE(STALLED_CYCLES_BACKEND), "stalled-cycles-backend", "idle-cycles-backend" },
	{ HARDWARE(REF_CPU_CYCLES), "ref-cycles", NULL },
	{ SOFTWARE(CPU_CLOCK), "cpu-clock", NULL },
	{ SOFTWARE(TASK_CLOCK), "task-clock", NULL },
	{ SOFTWARE(PAGE_FAULTS), "page-faults", "faults" },
	{ SOFTWARE(CONTEXT_SWITCHES), "context-switches", "cs" },
	{ SOFTWARE(CPU_MIGRATIONS), "cpu-migrations", "migrations" },
	{ SOFTWARE(PAGE_FAULTS_MIN), "minor-faults", NULL },
	{ SOFTWARE(PAGE_FAULTS_MAJ), "major-faults", NULL },
	{ SOFTWARE(ALIGNMENT_FAULTS), "alignment-faults", NULL },
	{ SOFTWARE(EMULATION_FAULTS), "emulation-faults", NULL },
	{ SOFTWARE(CGROUP_SWITCHES), "cgroup-switches", NULL },
	{ APPFP_TYPE_OWN, APPFP_OWN_USER_SHARE, "user-share", NULL },
	{ APPFP_TYPE_OWN, APPFP_OWN_SYSCALLS, "syscalls", NULL },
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
