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
/* Where counters are slow to program, sizing gets one part in so many of the rotation's time. */
#define SIZING_PART 4
#define LONGEST_SIZING_REST_NS (10 * NSEC_PER_SEC)
/* Events that may be passed over for one group, because they need a counter that is taken. */
#define MAX_PASSED_OVER 8

static DEFINE_PER_CPU(u32, rooms);

u32 appfp_rotation_room(int cpu)
{
	return READ_ONCE(per_cpu(rooms, cpu));
}

static void set_room(struct appfp_rotation *rotation, u32 room)
{
	if (room != rotation->room)
		WRITE_ONCE(per_cpu(rooms, rotation->counters->cpu), room);
	rotation->room = room;
}

/*
 * One counter for cycles stays spare, unless it is the only one left: an NMI watchdog that is
 * switched on and finds none fails until it is switched on again.
 */
static int size_groups(struct appfp_rotation *rotation)
{
	u64 began = local_clock(), now;
	int err = appfp_stand_ins_hold(&rotation->stand_ins, rotation->counters);
	int free = rotation->length ? appfp_pmu_count_free(rotation->counters->cpu) : 0;

	appfp_stand_ins_release(&rotation->stand_ins, rotation->counters);
	if (free < 0)
		return free;
	set_room(rotation, free - (free > 1));
	now = local_clock();
	rotation->next_sizing = now + clamp_t(u64, SIZING_PART * appfp_pace_rest_after(now - began),
					      SIZING_NS, LONGEST_SIZING_REST_NS);
	return err;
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

static bool group_is_on(const struct appfp_rotation *rotation)
{
	const struct appfp_counters *counters = rotation->counters;

	for (u32 i = counters->steady; i < counters->count; i++)
		if (!appfp_pmu_is_on(counters->at[i].event))
			return false;
	return appfp_stand_ins_are_on(&rotation->stand_ins);
}

/* An event that stayed open may be older than others of its group, and have pushed those off. */
static void take_back_last(struct appfp_rotation *rotation)
{
	struct appfp_counters *counters = rotation->counters;

	appfp_counters_trim(counters, counters->count - 1);
	appfp_stand_ins_enable(&rotation->stand_ins);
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
	if (!err && group_is_on(rotation))
		return OFFER_SERVED;
	if (!err)
		take_back_last(rotation);
	return counters->count > counters->steady ? OFFER_LATER : OFFER_SERVED;
}

/* Events that are passed over stay at the head of the lap, so none starves. */
static void choose_group(struct appfp_rotation *rotation)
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
}

static void fill_group(struct appfp_rotation *rotation)
{
	struct appfp_counters *counters = rotation->counters;

	if (rotation->room) {
		appfp_stand_ins_hold(&rotation->stand_ins, rotation->counters);
		choose_group(rotation);
		appfp_stand_ins_release(&rotation->stand_ins, counters);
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
	if (rotation->length && local_clock() >= rotation->next_sizing)
		size_groups(rotation);
	if (rotation->room != room)
		rotation->resized(rotation);
	appfp_standby_stay_youngest(&counters->standby, counters->anchor);
	fill_group(rotation);
	appfp_counters_publish(counters, counters->count);
}

/* The cost is divided among the recordings that run at the time, so it must not pile up. */
static void charge(u64 *charged_ns)
{
	u64 ran_ns = READ_ONCE(current->se.sum_exec_runtime);

	appfp_cost_add(ran_ns - *charged_ns);
	*charged_ns = ran_ns;
}

static int rotation_thread(void *arg)
{
	struct appfp_rotation *rotation = arg;
	u64 charged_ns = 0;

	for (;;) {
		charge(&charged_ns);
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
	charge(&charged_ns);
	return 0;
}

bool appfp_rotation_request(struct appfp_rotation *rotation, u64 now, u64 busy_ns, u64 interval_ns)
{
	struct task_struct *thread = READ_ONCE(rotation->thread);

	/* Pairs with the thread. A request that still stands means that it is being starved. */
	if (!thread || smp_load_acquire(&rotation->requested))
		return false;
	if (!appfp_pace_is_due(&rotation->pace, now, busy_ns, thread->se.sum_exec_runtime,
			       interval_ns))
		return false;
	if (!(rotation->rotates && (rotation->room || now >= rotation->next_sizing)) &&
	    appfp_counters_all_on(rotation->counters))
		return false;
	appfp_pace_end_turn(&rotation->pace, now, busy_ns, interval_ns);
	WRITE_ONCE(rotation->requested, true);
	wake_up_process(thread);
	return true;
}

bool appfp_rotation_owns(struct task_struct *task)
{
	return kthread_func(task) == rotation_thread;
}

int appfp_rotation_prepare(struct appfp_rotation *rotation, struct appfp_counters *counters,
			   const struct appfp_rotation_terms *terms)
{
	const struct appfp_indexes *rotating = &counters->plan->rotating;
	int err;

	*rotation = (struct appfp_rotation){
		.counters = counters,
		.resized = terms->resized,
		.stand_ins.followers = terms->followers,
	};
	appfp_pace_init(&rotation->pace, terms->stream, counters->cpu);
	if (!counters->anchor)
		return 0;
	rotation->order = kmalloc_array(rotating->count, sizeof(*rotation->order), GFP_KERNEL);
	if (!rotation->order)
		return -ENOMEM;
	for (u32 i = 0; i < rotating->count; i++)
		rotation->order[i] = (struct appfp_turn){ rotating->at[i],
							  get_random_u32_below(APPFP_FULL_STRIDE) };
	rotation->length = terms->has_counters ? rotating->count : 0;
	start_lap(rotation);
	err = rotation->length || terms->followers.own ? size_groups(rotation) : 0;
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
		appfp_counters_publish(rotation->counters, rotation->counters->steady);
		appfp_thread_stop(thread);
		appfp_pace_report(&rotation->pace);
	}
	/* `room` itself stays, since the stream may describe the CPU once more. */
	if (rotation->room)
		WRITE_ONCE(per_cpu(rooms, rotation->counters->cpu), 0);
	kfree(rotation->order);
	rotation->order = NULL;
}
