// SPDX-License-Identifier: GPL-2.0-only
/* Opens sampled events on tasks, and closes them once nobody has them any more. */

#include <linux/sched/coredump.h>
#include <linux/slab.h>
#include "pmu/pmu.h"
#include "sample/samples.h"

/* The events of dead tasks are closed whenever the list has doubled, and grown by this many. */
#define SPARE_EVENTS 16

/* A task's event counts on one PMU, so a hybrid CPU takes one for each type of core. */
struct tracker {
	struct list_head link;
	u32 count;
	struct perf_event *events[APPFP_MAX_CORE_TYPES];
};

void appfp_trackers_start(struct appfp_trackers *trackers)
{
	mutex_init(&trackers->lock);
	INIT_LIST_HEAD(&trackers->list);
	trackers->until_sweep = SPARE_EVENTS;
}

bool appfp_trackers_are_used(const struct appfp_samples *samples)
{
	return samples->tracked;
}

static void close_tracker(struct appfp_samples *samples, struct tracker *entry)
{
	list_del(&entry->link);
	appfp_samples_close(samples, entry->events, entry->count, 0);
	kfree(entry);
}

/* Its task is dead, and so are all that have inherited it. It still holds on to the task. */
static bool is_spent(struct perf_event *event)
{
	bool spent;

	mutex_lock(&event->child_mutex);
	spent = READ_ONCE(event->state) <= PERF_EVENT_STATE_EXIT && list_empty(&event->child_list);
	mutex_unlock(&event->child_mutex);
	return spent;
}

static bool all_are_spent(const struct tracker *entry)
{
	for (u32 i = 0; i < entry->count; i++)
		if (!is_spent(entry->events[i]))
			return false;
	return true;
}

static void sweep(struct appfp_samples *samples)
{
	struct appfp_trackers *trackers = &samples->trackers;
	struct tracker *entry, *next;

	trackers->until_sweep = SPARE_EVENTS;
	list_for_each_entry_safe(entry, next, &trackers->list, link) {
		if (all_are_spent(entry))
			close_tracker(samples, entry);
		else
			trackers->until_sweep++;
		cond_resched();
	}
}

static int add_event(struct appfp_samples *samples, struct tracker *entry, u32 i,
		     struct appfp_place place)
{
	struct perf_event *event = appfp_samples_open(samples, i, place);

	if (!IS_ERR(event))
		entry->events[entry->count++] = event;
	return PTR_ERR_OR_ZERO(event);
}

/*
 * A type of core that lacks the event is left out. If perf cannot be told the type, as on Arm before
 * Linux 6.6, it chooses one. The time on the other cores then counts as not sampled.
 */
static int open_events(struct appfp_samples *samples, struct tracker *entry, u32 i,
		       struct appfp_place place)
{
	const struct appfp_plan *plan = samples->plan;
	bool on_each_core = plan->nr_core_types > 1 &&
			    appfp_pmu_suits_every_core(appfp_plan_event(plan, plan->sampled.at[i]));

	for (u32 core = 0; on_each_core && core < plan->nr_core_types; core++) {
		int err;

		place.core_type = plan->core_types[core];
		err = place.core_type ? add_event(samples, entry, i, place) : 0;
		if (err == -ENOMEM || err == -ESRCH)
			return err;
	}
	place.core_type = 0;
	return entry->count ? 0 : add_event(samples, entry, i, place);
}

static void keep(struct appfp_samples *samples, struct tracker *entry)
{
	mutex_lock(&samples->trackers.lock);
	list_add(&entry->link, &samples->trackers.list);
	if (!--samples->trackers.until_sweep)
		sweep(samples);
	mutex_unlock(&samples->trackers.lock);
}

/* Sets *@first to the id of the first event, if it opens any. */
static int follow(struct appfp_samples *samples, struct task_struct *task, bool from_exec,
		  u64 *first)
{
	struct appfp_place place = { .cpu = -1, .task = task, .disabled = from_exec };
	unsigned long tracked = samples->tracked;
	u32 i;

	for_each_set_bit(i, &tracked, APPFP_MAX_SAMPLED_EVENTS) {
		struct tracker *entry = kzalloc(sizeof(*entry), GFP_KERNEL);
		int err = entry ? open_events(samples, entry, i, place) : -ENOMEM;

		if (entry && entry->count) {
			*first = *first ?: entry->events[0]->id;
			keep(samples, entry);
		} else {
			kfree(entry);
		}
		if (err)
			return err == -ESRCH ? 0 : err;
	}
	return 0;
}

static int follow_member(struct appfp_samples *samples, struct task_struct *task, bool from_exec)
{
	struct appfp_members *members = samples->members;
	struct appfp_member *entry;
	u64 first = 0;
	int err = follow(samples, task, from_exec, &first);

	raw_spin_lock_irq(&members->lock);
	entry = appfp_members_find(members, task);
	if (entry) {
		entry->newcomer = false;
		WRITE_ONCE(entry->first_event, max(entry->first_event, first));
	}
	raw_spin_unlock_irq(&members->lock);
	return err;
}

int appfp_trackers_follow_exec(struct appfp_samples *samples, struct task_struct *task)
{
	return follow_member(samples, task, true);
}

int appfp_trackers_welcome(struct appfp_samples *samples, const struct appfp_member *member)
{
	return member->newcomer ? follow_member(samples, member->task, false) : 0;
}

/* The test by which begin_new_exec() takes all of a task's events away. */
static bool is_set_id(void)
{
	return current->mm && get_dumpable(current->mm) != SUID_DUMP_USER;
}

bool appfp_tracker_is_superseded(const struct perf_event *event, const struct appfp_member *member)
{
	return event->cpu < 0 &&
	       (READ_ONCE(event->parent) ?: event)->id < READ_ONCE(member->first_event);
}

/* Under RCU: the tracker of @task that follows @event, or its first for NULL. */
static struct perf_event *next_tracker(const struct appfp_samples *samples,
				       const struct task_struct *task, struct perf_event *event)
{
	/* In Linux 6.1 it is an array. */
	struct perf_event_context *const *contexts = (const void *)&task->perf_event_ctxp;
	struct perf_event *candidate;
	bool passed = !event;

	for (size_t i = 0; i * sizeof(void *) < sizeof(task->perf_event_ctxp); i++) {
		struct perf_event_context *context = READ_ONCE(contexts[i]);

		if (!context)
			continue;
		list_for_each_entry_rcu(candidate, &context->event_list, event_entry) {
			if (passed && appfp_samples_own(samples, candidate))
				return candidate;
			passed |= candidate == event;
		}
	}
	return NULL;
}

struct perf_event *appfp_trackers_find_batching(const struct appfp_samples *samples)
{
	struct perf_event *event = NULL;

	rcu_read_lock();
	do
		event = next_tracker(samples, current, event);
	while (event && !appfp_pmu_is_batching(event));
	rcu_read_unlock();
	return event;
}

/* Whether @task, which is the current one or has not run yet, has all of @member's events. */
static bool has_all(const struct appfp_samples *samples, const struct task_struct *task,
		    const struct appfp_member *member)
{
	struct perf_event *event = NULL;
	unsigned long found = 0;

	rcu_read_lock();
	while ((event = next_tracker(samples, task, event))) {
		const struct appfp_sampler *sampler = event->overflow_handler_context;

		if (!appfp_tracker_is_superseded(event, member))
			found |= BIT(sampler - samples->samplers);
	}
	rcu_read_unlock();
	return found == samples->tracked;
}

/* The parent got its events in the midst of the fork, or lost them to an earlier, set-id program. */
bool appfp_trackers_are_missing(const struct appfp_samples *samples,
				const struct task_struct *child, const struct appfp_member *parent)
{
	return appfp_trackers_are_used(samples) && !has_all(samples, child, parent) &&
	       (!is_set_id() || has_all(samples, current, parent));
}

void appfp_trackers_check_exec(struct appfp_samples *samples)
{
	if (appfp_trackers_are_used(samples) && is_set_id())
		appfp_stream_lose(samples->stream, APPFP_LOSS_UNSAMPLED_EXECS, 1);
}

void appfp_trackers_stop(struct appfp_samples *samples)
{
	struct tracker *entry, *next;

	list_for_each_entry_safe(entry, next, &samples->trackers.list, link)
		close_tracker(samples, entry);
	mutex_destroy(&samples->trackers.lock);
}
