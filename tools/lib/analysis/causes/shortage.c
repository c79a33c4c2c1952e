// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/causes/shortage.h"

#include "model/causes/parties.h"
#include "util/sort.h"

#include <stdlib.h>

/* A program suffers if this many of its threads wait, on average, for this share of its working time. */
#define LEAST_THREADS 0.15
#define LEAST_SHARE 0.1
/* A program that crowds itself out suffers less than one that another crowds out. */
#define OWN_THREADS_WEIGHT 0.1
/* A program that only listens to a peer is not held up by it for more than this times its CPU time. */
#define MOST_PEER_RATIO 1000

static const struct {
	enum cause_kind kind;
	enum resource resource;
	double weight;
} waits[] = {
	{ CAUSE_NEIGHBOUR, RESOURCE_CPU, 1 },
	{ CAUSE_OWN_THREADS, RESOURCE_CPU, OWN_THREADS_WEIGHT },
	{ CAUSE_STEAL, RESOURCE_CPU, 1 },
	{ CAUSE_THROTTLED, RESOURCE_QUOTA, 1 },
	{ CAUSE_DISK, RESOURCE_DISK, 1 },
	{ CAUSE_LOCK, RESOURCE_LOCK, 1 },
};

static gboolean is_kernel(const struct series_group *group)
{
	return g_str_equal(group->name, PARTIES_KERNEL);
}

static int worst_first(const void *a, const void *b)
{
	const struct shortage *left = a, *right = b;

	return sort_descending(left->sufferer ? left->threads : 0,
			       right->sufferer ? right->threads : 0);
}

guint shortage_find(const GPtrArray *groups, double elapsed_ns,
		    struct shortage shortages[RESOURCES])
{
	double worst[RESOURCES] = { 0 };
	guint count = 0;

	for (guint resource = 0; resource < RESOURCES; resource++)
		shortages[resource] = (struct shortage){ .resource = resource };
	for (guint i = 0; i < groups->len && elapsed_ns > 0; i++) {
		const struct series_group *group = groups->pdata[i];
		double working = causes_working_ns(&group->causes);

		for (guint row = 0; row < G_N_ELEMENTS(waits) && !is_kernel(group); row++) {
			struct shortage *shortage = &shortages[waits[row].resource];
			double ns = causes_kind_ns(&group->causes, waits[row].kind);
			double suffering = ns ? waits[row].weight * ns * ns / working : 0;

			shortage->threads += ns / elapsed_ns;
			if (suffering <= worst[shortage->resource] || ns < LEAST_SHARE * working ||
			    ns < LEAST_THREADS * elapsed_ns)
				continue;
			worst[shortage->resource] = suffering;
			shortage->sufferer = group;
			shortage->lead = leading_kind(&group->causes, waits[row].kind);
		}
	}
	qsort(shortages, RESOURCES, sizeof(*shortages), worst_first);
	while (count < RESOURCES && shortages[count].sufferer)
		count++;
	return count;
}

struct place {
	struct series_group *group;
	int tier;
	double ns;
};

double shortage_weigh(const struct series_group *group)
{
	const struct causes *causes = &group->causes;
	double cpu_ns = sums_cpu_ns(&group->sums), peer_ns = causes_kind_ns(causes, CAUSE_PEER);

	if (!causes->known)
		return cpu_ns;
	return causes_working_ns(causes) - causes_kind_ns(causes, CAUSE_SLEEP) -
	       causes_kind_ns(causes, CAUSE_OTHER) - peer_ns +
	       MIN(peer_ns, MOST_PEER_RATIO * cpu_ns);
}

static int by_place(const void *a, const void *b)
{
	const struct place *left = a, *right = b;

	return sort_ascending(left->tier, right->tier) ?: sort_descending(left->ns, right->ns);
}

GPtrArray *shortage_order(const GPtrArray *groups, const struct series_group *first)
{
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(struct place));
	GPtrArray *ordered = g_ptr_array_sized_new(groups->len);

	for (guint i = 0; i < groups->len; i++) {
		struct series_group *group = groups->pdata[i];
		gboolean last = group->causes.known && (group->outsider || is_kernel(group));
		struct place place = { group, group == first ? -1 : last, shortage_weigh(group) };

		g_array_append_val(places, place);
	}
	g_array_sort(places, by_place);
	for (guint i = 0; i < places->len; i++)
		g_ptr_array_add(ordered, g_array_index(places, struct place, i).group);
	return ordered;
}
