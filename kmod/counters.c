// SPDX-License-Identifier: GPL-2.0-only
/* Opens and closes a CPU's counters, and hands them to the hooks. */

#include <linux/slab.h>
#include "cpus.h"
#include "recording.h"

int appfp_counters_alloc(struct appfp_cpu *cpu)
{
	struct appfp_counters *counters = &cpu->counters;

	if (!counters->at)
		counters->at = kcalloc_node(cpu->rec->plan->steady.count + APPFP_MAX_GROUP,
					    sizeof(*counters->at), GFP_KERNEL,
					    cpu_to_node(cpu->id));
	return counters->at ? appfp_kept_alloc(cpu) : -ENOMEM;
}

void appfp_counters_free(struct appfp_cpu *cpu)
{
	appfp_counters_trim(&cpu->counters, 0);
	appfp_kept_free(&cpu->counters.kept);
	appfp_pmu_close(cpu->counters.anchor);
	kfree(cpu->counters.at);
}

int appfp_counters_push(struct appfp_cpu *cpu, u16 index)
{
	const struct appfp_event *wanted = appfp_plan_event(cpu->rec->plan, index);
	struct appfp_place place = { .cpu = cpu->id, .core_type = cpu->core_type };
	struct perf_event *event = appfp_kept_resume(&cpu->counters.kept, index);

	if (!event) {
		event = appfp_pmu_open(wanted, &place);
		if (IS_ERR(event))
			return PTR_ERR(event);
		if (wanted->source == APPFP_SOURCE_ROTATING)
			appfp_kept_add(&cpu->counters.kept, index, event);
	}
	cpu->counters.at[cpu->counters.count++] = (struct appfp_counter){
		.event = event,
		.index = index,
		.self_updating = wanted->type == PERF_TYPE_SOFTWARE ||
				 wanted->type == PERF_TYPE_TRACEPOINT,
	};
	return 0;
}

void appfp_counters_trim(struct appfp_counters *counters, u32 count)
{
	while (counters->count > count) {
		struct appfp_counter *counter = &counters->at[--counters->count];

		appfp_kept_rest(&counters->kept, counter->index, counter->event);
	}
}

int appfp_counters_open_steady(struct appfp_cpu *cpu)
{
	const struct appfp_indexes *steady = &cpu->rec->plan->steady;
	struct appfp_counters *counters = &cpu->counters;
	struct perf_event *anchor = appfp_pmu_anchor(cpu->id);
	int err = PTR_ERR_OR_ZERO(anchor);

	appfp_kept_close(&counters->kept);
	appfp_pmu_close(counters->anchor);
	counters->anchor = err ? NULL : anchor;
	if (counters->anchor) {
		cpu->core_type = anchor->pmu->type;
		strscpy(cpu->pmu, anchor->pmu->name ?: "", sizeof(cpu->pmu));
	}
	/* When counters run out the oldest events win, and the reference is first. */
	for (u32 i = 0; i < steady->count; i++)
		if (appfp_counters_push(cpu, steady->at[i]) == -ENOMEM)
			err = -ENOMEM;
	counters->steady = counters->count;
	return err;
}

struct publication {
	struct appfp_cpu *cpu;
	u32 count;
};

static void publish_here(void *arg)
{
	struct publication *what = arg;

	appfp_slices_change_counters(what->cpu, what->count);
}

void appfp_counters_publish(struct appfp_cpu *cpu, u32 count)
{
	struct publication what = { cpu, count };

	/* This fails for a CPU that is offline, and such a CPU comes back with none published. */
	smp_call_function_single(cpu->id, publish_here, &what, true);
}
