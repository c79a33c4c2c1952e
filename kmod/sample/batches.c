// SPDX-License-Identifier: GPL-2.0-only
/* Decides whether the CPUs may collect PEBS records in batches, and drains those in time. */

#include <linux/mm.h>
#include <trace/events/sched.h>
#include "base/arch.h"
#include "base/cost.h"
#include "base/hooks.h"
#include "base/probes.h"
#include "sample/batches.h"
#include "sample/samples.h"

struct appfp_batch {
	const struct appfp_cpu_samples *events; /* if the whole machine is sampled */
	const struct task_struct *task;		/* whose records it holds, or NULL if not known */
	u64 settled;				/* it holds no member's record that is older */
};

static struct perf_event *find_cpu_event(const struct appfp_samples *samples)
{
	const struct appfp_cpu_samples *cpu = this_cpu_read(samples->batches->events);

	for (u32 i = 0; cpu && i < APPFP_MAX_SAMPLED_EVENTS; i++) {
		struct perf_event *event = READ_ONCE(cpu->events[i]);

		if (event && appfp_pmu_is_batching(event))
			return event;
	}
	return NULL;
}

/* A CPU has one buffer, and to read any event that writes to it drains all of it. */
void appfp_batches_drain(const struct appfp_samples *samples)
{
	struct perf_event *event;
	u64 count;

	if (!samples->batched)
		return;
	event = samples->tracked ? appfp_trackers_find_batching(samples) : find_cpu_event(samples);
	if (event)
		appfp_pmu_read(event, false, &count);
}

/*
 * The driver drains at a switch too, but not on every kernel, nor beside another user's unbatched
 * event, and only once a dead task has left the table of members.
 */
static void on_switch(void *data, APPFP_SWITCH_PARAMS)
{
	const struct appfp_samples *samples = data;
	u64 began = appfp_cost_begin();

	appfp_batches_drain(samples);
	/* Pairs with needs_draining(). */
	smp_store_release(&this_cpu_ptr(samples->batches)->task, next);
	appfp_cost_end(began);
}

static struct appfp_hook hook = APPFP_HOOK(sched_switch, on_switch, .early = true);

struct collection {
	struct appfp_samples *samples;
	u64 now;
};

static bool needs_draining(int id, void *arg)
{
	const struct collection *collection = arg;
	struct appfp_batch *batch = per_cpu_ptr(collection->samples->batches, id);
	/* Pairs with on_switch(). The records of the tasks before this one are in the lane. */
	const struct task_struct *task = smp_load_acquire(&batch->task);

	if (!task || appfp_members_find(collection->samples->members, task))
		return true;
	batch->settled = collection->now;
	return false;
}

static void drain_here(void *arg)
{
	const struct collection *collection = arg;
	struct appfp_batch *batch = this_cpu_ptr(collection->samples->batches);
	u64 missed = appfp_probe_missed(&appfp_probe_echo);

	if (!appfp_probes_fire()) {
		/* This has interrupted a kprobe's handler, so the batch waits for the next round. */
		if (appfp_probe_missed(&appfp_probe_echo) != missed)
			return;
		/* Kprobes have been switched off, and nothing counts the records that are dropped. */
		appfp_stream_lose(collection->samples->stream, APPFP_LOSS_DRIVER, 1);
	}
	appfp_batches_drain(collection->samples);
	WRITE_ONCE(batch->task, current);
	batch->settled = collection->now;
}

u64 appfp_batches_collect(struct appfp_samples *samples, u64 now)
{
	struct collection collection = { samples, now };
	int id;

	on_each_cpu_cond(needs_draining, drain_here, &collection, true);
	for_each_online_cpu(id)
		now = min(now, per_cpu_ptr(samples->batches, id)->settled);
	return now;
}

void appfp_batches_add_cpu(struct appfp_samples *samples, int id,
			   const struct appfp_cpu_samples *events)
{
	if (samples->batches)
		WRITE_ONCE(per_cpu_ptr(samples->batches, id)->events, events);
}

/*
 * The samples of a plain read are too few to repay a drain at each context switch. What another
 * user may see of a task is judged as a record arrives, which must then be when it was taken.
 */
static bool is_wanted(const struct appfp_samples *samples)
{
	return samples->plan->addresses && !samples->members->owner.limited;
}

int appfp_batches_start(struct appfp_samples *samples)
{
	if (!is_wanted(samples) || !appfp_arch_times_records() || !appfp_pmu_can_batch())
		return 0;
	samples->batches = alloc_percpu(struct appfp_batch);
	if (!samples->batches)
		return -ENOMEM;
	samples->batched = appfp_probe_attach(&appfp_probe_echo, samples) && appfp_probes_fire() &&
			   !appfp_hooks_attach(&hook, 1, samples);
	return 0;
}

void appfp_batches_stop(struct appfp_samples *samples)
{
	if (!samples->batches)
		return;
	WRITE_ONCE(samples->batched, false);
	appfp_hooks_detach(&hook, 1, samples);
	appfp_probes_detach(&appfp_probe_echo, 1, samples);
	/* The hook on exec, which stays, drains too. */
	appfp_hooks_wait();
	free_percpu(samples->batches);
}
