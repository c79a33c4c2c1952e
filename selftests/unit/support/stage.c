// SPDX-License-Identifier: GPL-2.0-only
#include "stage.h"

#include <math.h>

#define SLICE_US 5000

static void begin_input(struct stage *stage)
{
	struct catalog *catalog = series_catalog(stage->series, "0", FALSE);

	for (guint id = 0; id <= STAGE_EVENTS; id++)
		catalog_add(catalog, (char[]){ (char)('0' + id), 0 }, CATALOG_COUNTER, NULL);
	stage->group = series_group_new(stage->series, catalog, SERIES_COMMAND, "app");
	stage->now = 0;
}

struct stage *stage_new(guint stride, double noise)
{
	struct stage *stage = g_new(struct stage, 1);

	*stage = (struct stage){ .series = series_new(), .stride = stride, .noise = noise };
	stage->rand = g_rand_new_with_seed(stride);
	stage->series->correlate = TRUE;
	stage->series->explain = TRUE;
	begin_input(stage);
	return stage;
}

void stage_free(struct stage *stage)
{
	g_clear_pointer(&stage->ranking, rank_free);
	series_free(stage->series);
	g_rand_free(stage->rand);
	g_free(stage);
}

static void play_slice(struct stage *stage, const double *rates)
{
	struct observed_count counts[STAGE_EVENTS + 1];
	struct observation seen = { .time_ns = stage->now,
				    .cpu_ns = 1000 * SLICE_US,
				    .run = stage->run,
				    .counts = counts,
				    .core = g_intern_static_string("") };

	for (guint id = 0; id <= STAGE_EVENTS; id++) {
		double error = stage->noise * g_rand_double_range(stage->rand, -1, 1);

		counts[seen.nr_counts] =
			(struct observed_count){ id, llround(rates[id] * SLICE_US * (1 + error)) };
		seen.nr_counts += !id || !g_rand_int_range(stage->rand, 0, stage->stride);
	}
	series_add(stage->series, stage->group, &seen);
	stage->now += seen.cpu_ns;
}

void stage_play(struct stage *stage, guint slices, const double rates[STAGE_EVENTS + 1])
{
	while (slices--)
		play_slice(stage, rates);
}

void stage_next_input(struct stage *stage)
{
	series_end_input(stage->series);
	begin_input(stage);
}

const struct ranking *stage_rank(struct stage *stage)
{
	series_end_input(stage->series);
	stage->group = stage->series->groups->pdata[0];
	stage->ranking = rank_new(stage->group->sums.tallies->pdata[0]);
	families_find(stage->ranking);
	return stage->ranking;
}
