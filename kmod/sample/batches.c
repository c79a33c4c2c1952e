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

struct batch {
	const struct appfp_cpu_samples *events; /* if the whole machine is sampled */
	const struct task_struct *task;		/* whose records it holds, or NULL if not known */
	u64 settled;				/* it holds no member's record that is older */
	bool echoed;
};

static DEFINE_PER_CPU(struct batch, batches);

static noinline void appfp_batches_echo(void)
{
	barrier();
}

static void on_echo(void *data, void *first, void *second)
{
	this_cpu_write(batches.echoed, true);
}

static struct appfp_probe echo = { "appfp_batches_echo", on_echo };

/*
 * The records come through a kprobe. None fires inside the handler of another, or while kprobes are
 * switched off for the whole machine, and no exported call tells of either. So this tries one.
 */
static bool kprobes_fire(void)
{
	bool echoed;

	preempt_disable();
	this_cpu_write(batches.echoed, false);
	appfp_batches_echo();
	echoed = this_cpu_read(batches.echoed);
	preempt_enable();
	return echoed;
}

static struct perf_event *find_cpu_event(void)
{
	const struct appfp_cpu_samples *cpu = this_cpu_read(batches.events);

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
	event = samples->whole_machine ? find_cpu_event() : appfp_trackers_find_batching();
	if (event)
		appfp_pmu_read(event, false, &count);
}

/*
 * The driver drains at a switch too, but not on every kernel, nor beside another user's unbatched
 * event, and only once a dead task has left the table of members.
 */
static void on_switch(void *samples, bool preempt, struct task_struct *prev,
		      struct task_struct *next, unsigned int prev_state)
{
	u64 began = appfp_cost_begin();

	appfp_batches_drain(samples);
	/* Pairs with needs_draining(). */
	smp_store_release(this_cpu_ptr(&batches.task), next);
	appfp_cost_end(began);
}

static struct appfp_hook hook = APPFP_HOOK(sched_switch, on_switch);

struct collection {
	struct appfp_samples *samples;
	u64 now;
};

static bool needs_draining(int id, void *arg)
{
	const struct collection *collection = arg;
	struct batch *batch = per_cpu_ptr(&batches, id);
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
	struct batch *batch = this_cpu_ptr(&batches);
	u64 missed = appfp_probe_missed(&echo);

	if (!kprobes_fire()) {
		/* This has interrupted a kprobe's handler, so the batch waits for the next round. */
		if (appfp_probe_missed(&echo) != missed)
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
		now = min(now, per_cpu(batches.settled, id));
	return now;
}

void appfp_batches_add_cpu(int id, const struct appfp_cpu_samples *events)
{
	WRITE_ONCE(per_cpu(batches.events, id), events);
}

/*
 * The samples of a plain read are too few to repay a drain at each context switch. What another
 * user may see of a task is judged as a record arrives, which must then be when it was taken.
 */
static bool is_wanted(const struct appfp_samples *samples)
{
	return samples->plan->addresses && !samples->members->owner.limited;
}

void appfp_batches_start(struct appfp_samples *samples)
{
	int id;

	if (!is_wanted(samples) || !appfp_arch_times_records() || !appfp_pmu_can_batch())
		return;
	for_each_possible_cpu(id)
		per_cpu(batches, id) = (struct batch){};
	hook.early = true;
	samples->batched = appfp_probe_attach(&echo, samples) && kprobes_fire() &&
			   !appfp_hooks_attach(&hook, 1, samples);
}

void appfp_batches_stop(struct appfp_samples *samples)
{
	WRITE_ONCE(samples->batched, false);
	appfp_hooks_detach(&hook, 1);
	appfp_probes_detach(&echo, 1);
}
