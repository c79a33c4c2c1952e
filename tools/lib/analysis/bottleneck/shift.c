// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/shift.h"

#include "analysis/compare/comparison.h"
#include "analysis/compare/nature.h"

#include <stdlib.h>

/* A change matters from this part of all the cycles for each instruction. */
#define LEAST_CHANGE 0.02
/* The tests of change.h are made for counts, so they get the cycles of this many instructions. */
#define INSTRUCTIONS 1e9
#define DEVIATIONS_IN_INTERVAL 2

/* Some of a side's runs. An event's id is its place in the first of them. */
struct pool {
	struct totals *const *runs;
	guint count;
};

static struct count pooled_count(guint id, void *data)
{
	const struct pool *pool = data;
	struct count sum = { 0 };

	for (guint i = 0; i < pool->count; i++) {
		struct total total = totals_event(pool->runs[i], pool->runs[0]->names->pdata[id]);

		sum.value += total.value;
		sum.error = hypot(sum.error, DEVIATIONS_IN_INTERVAL * total.value * total.error);
	}
	return sum;
}

static struct bottlenecks *bottlenecks_of_pool(struct pool pool)
{
	const struct totals *first = pool.runs[0];
	struct counts *counts = counts_new(first->setting.reference);

	for (guint id = 0; id < first->names->len; id++)
		counts_add(counts, (struct counted){ first->names->pdata[id], id });
	return bottlenecks_new(evaluation_new(bottleneck_rules(), counts, pooled_count, &pool));
}

static void add_runs(const GPtrArray *runs, struct moments *kinds)
{
	for (guint i = 0; i < runs->len; i++) {
		struct bottlenecks *all =
			bottlenecks_of_pool((struct pool){ (void *)&runs->pdata[i], 1 });

		for (const struct bottleneck *kind = all->at; kind < all->at + all->count; kind++)
			change_add_run(&kinds[kind->kind],
				       INSTRUCTIONS * kind->whole.share / all->ipc);
		bottlenecks_free(all);
	}
}

/* The deviation of a share's logarithm that comes from its events' turns on the counters. */
static double counting_error(const struct bottleneck *kind)
{
	return fmin(1, fmax(0, kind->whole.error / DEVIATIONS_IN_INTERVAL / kind->whole.share));
}

static gboolean has_changed(const struct shift *shift, const struct shift_row *row,
			    const struct moments *before, const struct moments *after)
{
	struct change_sides sides = { *before, *after,
				      nature_spread(nature_of("cache-misses"), before->mean_x),
				      .lasting = hypot(counting_error(row->kind[SIDE_BEFORE]),
						       counting_error(row->kind[SIDE_AFTER])) };

	return fabs(shift_rise(row)) >= LEAST_CHANGE / shift->all[SIDE_BEFORE]->ipc && before->n &&
	       after->n && change_judge(&sides, COMPARISON_CHANCE).real;
}

static int larger_rise(const void *a, const void *b)
{
	return (shift_rise(a) < shift_rise(b)) - (shift_rise(a) > shift_rise(b));
}

static void add_rows(struct shift *shift, const struct sides *sides)
{
	struct moments runs[SIDES][BOTTLENECK_KINDS] = { 0 };

	for (enum side side = 0; side < SIDES; side++)
		add_runs(sides->runs[side], runs[side]);
	for (guint kind = 0; kind < BOTTLENECK_KINDS; kind++) {
		struct shift_row *row = &shift->at[shift->count];
		const struct bottleneck *before = bottlenecks_find(shift->all[SIDE_BEFORE], kind);
		const struct bottleneck *after = bottlenecks_find(shift->all[SIDE_AFTER], kind);

		if (!before || !after || before->method != after->method)
			continue;
		shift->count++;
		*row = (struct shift_row){ .kind = { before, after } };
		for (enum side side = 0; side < SIDES; side++)
			row->cpi[side] = row->kind[side]->whole.share / shift->all[side]->ipc;
		row->changed = has_changed(shift, row, &runs[SIDE_BEFORE][kind],
					   &runs[SIDE_AFTER][kind]);
	}
	qsort(shift->at, shift->count, sizeof(*shift->at), larger_rise);
}

struct shift *shift_new(const struct sides *sides)
{
	struct shift *shift = g_new0(struct shift, 1);

	for (enum side side = 0; side < SIDES; side++)
		shift->all[side] = bottlenecks_of_pool(
			(struct pool){ (void *)sides->runs[side]->pdata, sides->runs[side]->len });
	if (shift->all[SIDE_BEFORE]->count && shift->all[SIDE_AFTER]->count)
		add_rows(shift, sides);
	return shift;
}

void shift_free(struct shift *shift)
{
	for (enum side side = 0; side < SIDES; side++)
		bottlenecks_free(shift->all[side]);
	g_free(shift);
}
