// SPDX-License-Identifier: GPL-2.0-only
/*
 * Takes the events through a CPU's hardware counters, a group at a time. Starting and stopping
 * a perf event sleeps, so each CPU has a thread for it.
 */

#include <linux/kthread.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>
#include "base/compat.h"
#include "base/cost.h"
#include "base/thread.h"
#include "pmu/counters.h"
#include "pmu/rotation.h"

/* Other pinned users of the PMU come and go without notice. */
#define SIZING_NS NSEC_PER_SEC
/* Events that may be passed over for one group, because they need a counter that is taken. */
#define MAX_PASSED_OVER 8

/*
 * One counter for cycles stays spare: an NMI watchdog that is switched on and finds none fails
 * for good. So do those of the sampled events that follow tasks, which are not on the CPU now.
 */
static int size_groups(struct appfp_rotation *rotation)
{
	int spare = 1 + rotation->reserved;
	int free = appfp_pmu_count_free(rotation->counters->cpu);

	if (free < 0)
		return free;
	rotation->enough_for_samples = spare == 1 || free >= spare;
	rotation->room = rotation->length && free > spare ? free - spare : 0;
	rotation->next_sizing = local_clock() + SIZING_NS;
	return 0;
}

/* A new order on each lap keeps a periodic program from falling in step with the rotation. */
static void start_lap(struct appfp_rotation *rotation)
{
	for (u32 i = rotation->length; i > 1; i--) {
		u32 other = get_random_u32_below(i);

		swap(rotation->order[i - 1], rotation->order[other]);
	}
	rotation->next = 0;
}

enum offer {
	OFFER_SERVED, /* it is in the group, has no turn on this lap, or does not fit even alone */
	OFFER_LATER,
	OFFER_NEVER, /* it is for another type of core */
};

static bool group_is_on(const struct appfp_counters *counters)
{
	for (u32 i = counters->steady; i < counters->count; i++)
		if (!appfp_pmu_is_on(counters->at[i].event))
			return false;
	return true;
}

/* An event that stayed open may be older than others of its group, and have pushed those off. */
static void take_back_last(struct appfp_counters *counters)
{
	appfp_counters_trim(counters, counters->count - 1);
	for (u32 i = counters->steady; i < counters->count; i++)
		perf_event_enable(counters->at[i].event);
}

static enum offer offer(struct appfp_rotation *rotation, u16 index)
{
	struct appfp_counters *counters = rotation->counters;
	int err;

	for (u32 i = counters->steady; i < counters->count; i++)
		if (counters->at[i].index == index)
			return OFFER_LATER;
	err = appfp_counters_push(counters, index);
	if (err == -ENOENT || err == -EINVAL || err == -EOPNOTSUPP)
		return OFFER_NEVER;
	if (!err && group_is_on(counters))
		return OFFER_SERVED;
	if (!err)
		take_back_last(counters);
	return counters->count > counters->steady ? OFFER_LATER : OFFER_SERVED;
}

/* Events that are passed over stay at the head of the lap, so none starves. */
static void fill_group(struct appfp_rotation *rotation)
{
	struct appfp_counters *counters = rotation->counters;
	u32 passed = 0, offers = rotation->room + MAX_PASSED_OVER;

	while (counters->count - counters->steady < rotation->room && rotation->length && offers) {
		struct appfp_turn *candidate;
		u32 credit;

		if (rotation->next == rotation->length)
			start_lap(rotation);
		if (rotation->next + passed == rotation->length)
			break;
		candidate = &rotation->order[rotation->next + passed];
		credit = candidate->credit +
			 READ_ONCE(appfp_plan_event(counters->plan, candidate->index)->stride);
		switch (credit < APPFP_FULL_STRIDE ? OFFER_SERVED :
						     offer(rotation, candidate->index)) {
		case OFFER_SERVED:
			offers -= credit >= APPFP_FULL_STRIDE;
			candidate->credit = credit % APPFP_FULL_STRIDE;
			swap(*candidate, rotation->order[rotation->next]);
			rotation->next++;
			break;
		case OFFER_LATER:
			passed++;
			offers--;
			break;
		case OFFER_NEVER:
			*candidate = rotation->order[--rotation->length];
			break;
		}
	}
	rotation->rotates = counters->count - counters->steady < rotation->length;
}

static void rotate(struct appfp_rotation *rotation)
{
	struct appfp_counters *counters = rotation->counters;
	u32 room = rotation->room;

	appfp_counters_publish(counters, counters->steady);
	appfp_counters_trim(counters, counters->steady);
	/* A steady event that has lost its counter stays off until it is enabled again. */
	for (u32 i = 0; i < counters->steady; i++)
		if (!appfp_pmu_is_on(counters->at[i].event))
			perf_event_enable(counters->at[i].event);
	if (local_clock() >= rotation->next_sizing)
		size_groups(rotation);
	if (rotation->room != room)
		rotation->resized(rotation);
	appfp_standby_stay_youngest(&counters->standby, counters->anchor);
	fill_group(rotation);
	appfp_counters_publish(counters, counters->count);
}

static int rotation_thread(void *arg)
{
	struct appfp_rotation *rotation = arg;

	for (;;) {
		set_current_state(TASK_IDLE);
		if (kthread_should_stop())
			break;
		if (!READ_ONCE(rotation->requested)) {
			schedule();
			continue;
		}
		__set_current_state(TASK_RUNNING);
		rotate(rotation);
		/* The timer, which may ask again at once, sees the new group's state. */
		smp_store_release(&rotation->requested, false);
	}
	__set_current_state(TASK_RUNNING);
	appfp_cost_add(current->se.sum_exec_runtime);
	return 0;
}

bool appfp_rotation_request(struct appfp_rotation *rotation, u64 now, u64 busy_ns, u64 interval_ns)
{
	struct task_struct *thread = READ_ONCE(rotation->thread);

	/* Pairs with the thread. A request that still stands means that it is being starved. */
	if (!thread || smp_load_acquire(&rotation->requested))
		return false;
	/*
	 * A group stays until members have run a while under it. Closing events makes work for RCU's
	 * threads, which would otherwise keep an idle CPU rotating.
	 */
	if (busy_ns - rotation->busy_ns < interval_ns / 4)
		return false;
	if (!(rotation->rotates && (rotation->room || now >= rotation->next_sizing)) &&
	    appfp_counters_all_on(rotation->counters))
		return false;
	rotation->busy_ns = busy_ns;
	WRITE_ONCE(rotation->requested, true);
	wake_up_process(thread);
	return true;
}

bool appfp_rotation_owns(struct task_struct *task)
{
	return kthread_func(task) == rotation_thread;
}

int appfp_rotation_prepare(struct appfp_rotation *rotation, struct appfp_counters *counters,
			   u32 reserved, void (*resized)(struct appfp_rotation *rotation))
{
	const struct appfp_indexes *rotating = &counters->plan->rotating;
	int err;

	*rotation = (struct appfp_rotation){
		.counters = counters,
		.resized = resized,
		.reserved = reserved,
		.enough_for_samples = true,
	};
	if (!counters->anchor)
		return 0;
	rotation->order = kmalloc_array(rotating->count, sizeof(*rotation->order), GFP_KERNEL);
	if (!rotation->order)
		return -ENOMEM;
	for (u32 i = 0; i < rotating->count; i++)
		rotation->order[i] = (struct appfp_turn){ rotating->at[i],
							  get_random_u32_below(APPFP_FULL_STRIDE) };
	rotation->length = rotating->count;
	start_lap(rotation);
	err = size_groups(rotation);
	fill_group(rotation);
	return err;
}

struct task_struct *appfp_rotation_create_thread(struct appfp_rotation *rotation)
{
	if (!rotation->order)
		return NULL;
	return kthread_create_on_cpu(rotation_thread, rotation, rotation->counters->cpu,
				     "appfp/%u");
}

void appfp_rotation_start(struct appfp_rotation *rotation, struct task_struct *thread)
{
	/* It must not wait behind the very task whose slice it is to end. */
	sched_set_fifo_low(thread);
	wake_up_process(thread);
	/* The timer may use the thread, and the thread the rest, from here on. */
	smp_store_release(&rotation->thread, thread);
}

void appfp_rotation_stop(struct appfp_rotation *rotation)
{
	struct task_struct *thread = rotation->thread;

	if (thread) {
		WRITE_ONCE(rotation->thread, NULL);
		/* The call waits for a timer that has the thread in hand. */
		appfp_counters_publish(rotation->counters, 0);
		appfp_thread_stop(thread);
	}
	kfree(rotation->order);
	rotation->order = NULL;
}
