// SPDX-License-Identifier: GPL-2.0-only
/* Counts the users of each hardware event that is always on. */

#include <linux/hashtable.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include "pmu/shared.h"

struct shared {
	struct hlist_node node;
	struct perf_event *event;
	unsigned int users;
	struct appfp_event wanted;
};

/* By CPU. The lock is taken before perf's. */
static DEFINE_HASHTABLE(table, 6);
static DEFINE_MUTEX(table_lock);

static bool counts_same(const struct appfp_event *a, const struct appfp_event *b)
{
	return a->type == b->type && !memcmp(a->config, b->config, sizeof(a->config)) &&
	       !((a->flags ^ b->flags) & (APPFP_EVENT_MODES | APPFP_EVENT_ONE_PMU));
}

static struct shared *find(const struct appfp_event *wanted, int cpu)
{
	struct shared *shared;

	hash_for_each_possible(table, shared, node, cpu)
		if (shared->event->cpu == cpu && counts_same(&shared->wanted, wanted))
			return shared;
	return NULL;
}

static struct perf_event *add(const struct appfp_event *wanted, const struct appfp_place *place)
{
	struct shared *shared = kmalloc(sizeof(*shared), GFP_KERNEL);
	struct perf_event *event = shared ? appfp_pmu_open(wanted, place) : ERR_PTR(-ENOMEM);

	if (IS_ERR(event)) {
		kfree(shared);
		return event;
	}
	*shared = (struct shared){ .event = event, .users = 1, .wanted = *wanted };
	hash_add(table, &shared->node, place->cpu);
	return event;
}

struct perf_event *appfp_shared_get(const struct appfp_event *wanted,
				    const struct appfp_place *place)
{
	struct perf_event *event;
	struct shared *shared;

	mutex_lock(&table_lock);
	shared = find(wanted, place->cpu);
	if (shared)
		shared->users++;
	event = shared ? shared->event : add(wanted, place);
	mutex_unlock(&table_lock);
	return event;
}

void appfp_shared_put(struct perf_event *event)
{
	struct shared *shared;

	mutex_lock(&table_lock);
	hash_for_each_possible(table, shared, node, event->cpu)
		if (shared->event == event)
			break;
	if (!WARN_ON_ONCE(!shared) && !--shared->users) {
		hash_del(&shared->node);
		appfp_pmu_close(event);
		kfree(shared);
	}
	mutex_unlock(&table_lock);
}

u32 appfp_shared_count(const struct appfp_event *like, int cpu)
{
	struct shared *shared;
	u32 count = 0;

	mutex_lock(&table_lock);
	hash_for_each_possible(table, shared, node, cpu)
		count += shared->event->cpu == cpu && (!like || counts_same(&shared->wanted, like));
	mutex_unlock(&table_lock);
	return count;
}

static bool has(const struct appfp_plan *plan, const struct appfp_event *event)
{
	for (u32 i = 0; i < plan->steady.count; i++)
		if (counts_same(appfp_plan_event(plan, plan->steady.at[i]), event))
			return true;
	return false;
}

bool appfp_shared_covers(const struct appfp_plan *plan, const struct appfp_plan *other)
{
	for (u32 i = 0; i < other->steady.count; i++) {
		const struct appfp_event *event = appfp_plan_event(other, other->steady.at[i]);

		if (appfp_shared_applies(event) && !has(plan, event))
			return false;
	}
	return true;
}
