/* SPDX-License-Identifier: GPL-2.0-only */
/* Plays slices with rates that a test chooses into a series, and ranks them. */
#ifndef APPFP_SUPPORT_STAGE_H
#define APPFP_SUPPORT_STAGE_H

#include "analysis/rank/families.h"
#include "model/series.h"

#define STAGE_EVENTS 8

/* The ids, and names, are 0 for the reference and 1 to STAGE_EVENTS. */
struct stage {
	struct series *series;
	struct series_group *group;
	GRand *rand;
	guint stride; /* each event is counted in one slice of so many, by lot */
	double noise; /* each count is off by up to this part of itself */
	guint64 run;
	guint64 now;
	struct ranking *ranking;
};

struct stage *stage_new(guint stride, double noise);
void stage_free(struct stage *stage);

/* Slices of 5 ms. `rates` are for each microsecond, by id. */
void stage_play(struct stage *stage, guint slices, const double rates[STAGE_EVENTS + 1]);

/* What follows is another file's. */
void stage_next_input(struct stage *stage);

/* Ends the input, and finds the families. The stage owns the result. */
const struct ranking *stage_rank(struct stage *stage);

#endif
