// SPDX-License-Identifier: GPL-2.0-only
/* perf's generic events, under perf's names. */

#include <linux/kernel.h>
#include <linux/perf_event.h>
#include "base/compat.h"
#include "pmu/generic.h"

const struct appfp_event appfp_instructions = {
	.type = PERF_TYPE_HARDWARE,
	.config = { PERF_COUNT_HW_INSTRUCTIONS },
	.name = "instructions",
};

const struct appfp_event appfp_cycles = {
	.type = PERF_TYPE_HARDWARE,
	.config = { PERF_COUNT_HW_CPU_CYCLES },
	.name = "cycles",
};

const struct appfp_event appfp_user_share = {
	.type = APPFP_TYPE_OWN,
	.config = { APPFP_OWN_USER_SHARE },
	.name = "user-share",
};

const struct appfp_event appfp_syscalls = {
	.type = APPFP_TYPE_OWN,
	.config = { APPFP_OWN_SYSCALLS },
	.name = "syscalls",
};

static const char *const hardware[] = {
	[PERF_COUNT_HW_CPU_CYCLES] = "cycles",
	[PERF_COUNT_HW_INSTRUCTIONS] = "instructions",
	[PERF_COUNT_HW_CACHE_REFERENCES] = "cache-references",
	[PERF_COUNT_HW_CACHE_MISSES] = "cache-misses",
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = "branches",
	[PERF_COUNT_HW_BRANCH_MISSES] = "branch-misses",
	[PERF_COUNT_HW_BUS_CYCLES] = "bus-cycles",
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = "stalled-cycles-frontend",
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = "stalled-cycles-backend",
	[PERF_COUNT_HW_REF_CPU_CYCLES] = "ref-cycles",
};

static const char *const software[] = {
	[PERF_COUNT_SW_CPU_CLOCK] = "cpu-clock",
	[PERF_COUNT_SW_TASK_CLOCK] = "task-clock",
	[PERF_COUNT_SW_PAGE_FAULTS] = "page-faults",
	[PERF_COUNT_SW_CONTEXT_SWITCHES] = "context-switches",
	[PERF_COUNT_SW_CPU_MIGRATIONS] = "cpu-migrations",
	[PERF_COUNT_SW_PAGE_FAULTS_MIN] = "minor-faults",
	[PERF_COUNT_SW_PAGE_FAULTS_MAJ] = "major-faults",
	[PERF_COUNT_SW_ALIGNMENT_FAULTS] = "alignment-faults",
	[PERF_COUNT_SW_EMULATION_FAULTS] = "emulation-faults",
	[PERF_COUNT_SW_CGROUP_SWITCHES] = "cgroup-switches",
};

#define LOAD BIT(PERF_COUNT_HW_CACHE_OP_READ)
#define STORE BIT(PERF_COUNT_HW_CACHE_OP_WRITE)
#define PREFETCH BIT(PERF_COUNT_HW_CACHE_OP_PREFETCH)

static const struct {
	const char *name;
	unsigned long operations;
} caches[] = {
	[PERF_COUNT_HW_CACHE_L1D] = { "L1-dcache", LOAD | STORE | PREFETCH },
	[PERF_COUNT_HW_CACHE_L1I] = { "L1-icache", LOAD | PREFETCH },
	[PERF_COUNT_HW_CACHE_LL] = { "LLC", LOAD | STORE | PREFETCH },
	[PERF_COUNT_HW_CACHE_DTLB] = { "dTLB", LOAD | STORE | PREFETCH },
	[PERF_COUNT_HW_CACHE_ITLB] = { "iTLB", LOAD },
	[PERF_COUNT_HW_CACHE_BPU] = { "branch", LOAD },
	[PERF_COUNT_HW_CACHE_NODE] = { "node", LOAD | STORE | PREFETCH },
};

static const char *const outcomes[][PERF_COUNT_HW_CACHE_RESULT_MAX] = {
	[PERF_COUNT_HW_CACHE_OP_READ] = { "loads", "load-misses" },
	[PERF_COUNT_HW_CACHE_OP_WRITE] = { "stores", "store-misses" },
	[PERF_COUNT_HW_CACHE_OP_PREFETCH] = { "prefetches", "prefetch-misses" },
};

/* 32 cache events; and syscalls, progress, replies, user-share and a sampled event. */
static_assert(ARRAY_SIZE(hardware) + ARRAY_SIZE(software) + 32 + 5 <= APPFP_MAX_IMPLIED);

struct appfp_event *appfp_generic_imply(struct appfp_config *config,
					const struct appfp_event *event, enum appfp_role role)
{
	struct appfp_event *added = &config->events[config->count++];

	*added = *event;
	added->role = role;
	added->flags |= APPFP_EVENT_IMPLIED;
	return added;
}

struct appfp_event *appfp_generic_find(struct appfp_config *config, const struct appfp_event *like)
{
	for (u32 i = 0; i < config->count; i++) {
		struct appfp_event *event = &config->events[i];

		if (event->role != APPFP_ROLE_SAMPLED && event->type == like->type &&
		    !((event->flags ^ like->flags) & APPFP_EVENT_MODES) &&
		    !memcmp(event->config, like->config, sizeof(like->config)))
			return event;
	}
	return NULL;
}

static void add(struct appfp_config *config, u32 type, u64 code, const char *name)
{
	struct appfp_event event = { .type = type, .config = { code } };

	strscpy(event.name, name, sizeof(event.name));
	if (!appfp_generic_find(config, &event))
		appfp_generic_imply(config, &event, APPFP_ROLE_COUNTED);
}

static void add_cache(struct appfp_config *config, u32 cache)
{
	char name[32];
	u32 op;

	for_each_set_bit(op, &caches[cache].operations, PERF_COUNT_HW_CACHE_OP_MAX) {
		for (u32 result = 0; result < PERF_COUNT_HW_CACHE_RESULT_MAX; result++) {
			snprintf(name, sizeof(name), "%s-%s", caches[cache].name,
				 outcomes[op][result]);
			add(config, PERF_TYPE_HW_CACHE, cache | op << 8 | result << 16, name);
		}
	}
}

/*
 * Arm has one cycle counter, and a pinned count would take it from a task's samples. Those would
 * then go on an ordinary counter, whose overflows QEMU mostly fails to raise.
 */
static bool leaves_cycles_to_samples(const struct appfp_config *config)
{
	for (u32 i = 0; IS_ENABLED(CONFIG_ARM64) && i < config->count; i++) {
		const struct appfp_event *event = &config->events[i];

		if (event->role == APPFP_ROLE_SAMPLED && event->type == PERF_TYPE_HARDWARE &&
		    event->config[0] == PERF_COUNT_HW_CPU_CYCLES)
			return true;
	}
	return false;
}

void appfp_generic_add(struct appfp_config *config)
{
	for (u32 i = 0; i < ARRAY_SIZE(hardware); i++)
		if (i != PERF_COUNT_HW_CPU_CYCLES || !leaves_cycles_to_samples(config))
			add(config, PERF_TYPE_HARDWARE, i, hardware[i]);
	for (u32 i = 0; i < ARRAY_SIZE(caches); i++)
		add_cache(config, i);
	for (u32 i = 0; i < ARRAY_SIZE(software); i++)
		if (software[i])
			add(config, PERF_TYPE_SOFTWARE, i, software[i]);
	add(config, APPFP_TYPE_OWN, APPFP_OWN_PROGRESS, "progress");
	add(config, APPFP_TYPE_OWN, APPFP_OWN_REPLIES, "replies");
}
