// SPDX-License-Identifier: GPL-2.0-only
/*
 * Takes the events through a CPU's hardware counters, a group at a time. Starting and stopping
 * a perf event sleeps, so each CPU has a thread for it.
 */

#include <linux/kthread.h>
#include <linux/mm.h>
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

static_assert(APPFP_MAX_GROUP + MAX_PASSED_OVER <= APPFP_MOST_DRAWN);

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
	struct appfp_counters *counters = rotation->counters;
	u64 began = local_clock(), now;
	int err = appfp_stand_ins_hold(&rotation->stand_ins, counters), free = 0;

	/* The trials are the module's own, so the events on standby need not be opened anew. */
	if (rotation->lap.length)
		free = appfp_pmu_count_free(counters->cpu, &counters->standby.age);
	appfp_stand_ins_release(&rotation->stand_ins, counters);
	if (free < 0)
		return free;
	set_room(rotation, free - (free > 1));
	now = local_clock();
	rotation->next_sizing = now + clamp_t(u64, SIZING_PART * appfp_pace_rest_after(now - began),
					      SIZING_NS, LONGEST_SIZING_REST_NS);
	return err;
}

static u32 stride_of(u16 index, void *counters)
{
	return READ_ONCE(
		appfp_plan_event(((struct appfp_counters *)counters)->plan, index)->stride);
}

static bool is_in_group(const struct appfp_counters *counters, u16 index)
{
	for (u32 i = counters->steady; i < counters->count; i++)
		if (counters->at[i].index == index)
			return true;
	return false;
}

/* Draws events until @count counters are taken, and leaves them off. Returns whether it added any. */
static bool draw_events(struct appfp_rotation *rotation, u32 count, u32 *draws)
{
	struct appfp_counters *counters = rotation->counters;
	struct appfp_lap *lap = &rotation->lap;
	u32 before = counters->count;

	while (counters->count < count && *draws) {
		int index = appfp_lap_draw(lap, stride_of, counters), err;

		if (index < 0)
			break;
		err = is_in_group(counters, index) ? -EBUSY : appfp_counters_push(counters, index);
		/* These mean that it is for another type of core. */
		if (err == -ENOENT || err == -EINVAL || err == -EOPNOTSUPP) {
			appfp_lap_remove(lap, index);
			continue;
		}
		if (err && counters->count > counters->steady)
			appfp_lap_pass_over(lap, index);
		--*draws;
	}
	return counters->count > before;
}

/* How many of the counters are on, up to the first of the group that is not. */
static u32 count_on(const struct appfp_rotation *rotation)
{
	const struct appfp_counters *counters = rotation->counters;
	u32 count = counters->steady;

	if (!appfp_stand_ins_are_on(&rotation->stand_ins))
		return count;
	while (count < counters->count && appfp_pmu_is_on(counters->at[count].event))
		count++;
	return count;
}

/* An event that stayed open may be older than others of its group, and have pushed those off. */
static void take_back_to(struct appfp_rotation *rotation, u32 count)
{
	appfp_counters_trim(rotation->counters, count);
	appfp_stand_ins_enable(&rotation->stand_ins);
	appfp_counters_start_group(rotation->counters);
}

/* Most groups fit as they are drawn. Of one that does not, the events that come first stay. */
static void add_together(struct appfp_rotation *rotation, u32 *draws)
{
	struct appfp_counters *counters = rotation->counters;
	u32 on;

	draw_events(rotation, counters->steady + rotation->room, draws);
	appfp_counters_start_group(counters);
	on = count_on(rotation);
	if (on == counters->count)
		return;
	for (u32 i = counters->count; i > on; i--, ++*draws)
		appfp_lap_put_back(&rotation->lap, counters->at[i - 1].index);
	take_back_to(rotation, on);
}

/* An event that is passed over comes first next time. One that does not fit even alone loses its turn. */
static void add_singly(struct appfp_rotation *rotation, u32 *draws)
{
	struct appfp_counters *counters = rotation->counters;

	while (counters->count < counters->steady + rotation->room &&
	       draw_events(rotation, counters->count + 1, draws)) {
		u32 last = counters->count - 1;

		appfp_counters_start_group(counters);
		if (count_on(rotation) == counters->count)
			continue;
		if (last > counters->steady)
			appfp_lap_pass_over(&rotation->lap, counters->at[last].index);
		take_back_to(rotation, last);
	}
}

static void choose_group(struct appfp_rotation *rotation)
{
	u32 draws = rotation->room + MAX_PASSED_OVER;

	appfp_lap_begin_group(&rotation->lap);
	add_together(rotation, &draws);
	add_singly(rotation, &draws);
}

static void fill_group(struct appfp_rotation *rotation)
{
	struct appfp_counters *counters = rotation->counters;

	if (rotation->room) {
		appfp_stand_ins_hold(&rotation->stand_ins, rotation->counters);
		choose_group(rotation);
		appfp_stand_ins_release(&rotation->stand_ins, counters);
	}
	rotation->rotates = counters->count - counters->steady < rotation->lap.length;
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
	if (rotation->lap.length && local_clock() >= rotation->next_sizing)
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
	u32 length = terms->has_counters ? rotating->count : 0;
	int err;

	*rotation = (struct appfp_rotation){
		.counters = counters,
		.resized = terms->resized,
		.stand_ins.followers = terms->followers,
	};
	appfp_pace_init(&rotation->pace, terms->stream, counters->cpu);
	if (!counters->anchor)
		return 0;
	rotation->memory = kvmalloc(appfp_lap_size(length), GFP_KERNEL);
	if (!rotation->memory)
		return -ENOMEM;
	appfp_lap_init(&rotation->lap, rotation->memory, rotating->at, length);
	err = length || terms->followers.own ? size_groups(rotation) : 0;
	fill_group(rotation);
	return err;
}

struct task_struct *appfp_rotation_create_thread(struct appfp_rotation *rotation)
{
	if (!rotation->memory)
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
	kvfree(rotation->memory);
	rotation->memory = NULL;
}
