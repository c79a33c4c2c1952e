/* SPDX-License-Identifier: GPL-2.0-only */
/* A rate over a program's run in one line, from lowest to highest. A gap was not counted. */
#ifndef APPFP_READ_SPARKLINE_H
#define APPFP_READ_SPARKLINE_H

#include "analysis/rank/rank.h"

#define SPARKLINE_WIDEST 24

/* What the lines of one ranking share, so that they can be compared. */
struct sparklines {
	const struct ranking *ranking;
	guint width; /* 0 if there is nothing to draw */
	guint columns[TRACK_BINS];
};

struct sparkline {
	char text[SPARKLINE_WIDEST * sizeof("█")];
};

/* Shares the run's time on a CPU out evenly, among at most `room` columns. */
void sparklines_init(struct sparklines *lines, const struct ranking *ranking, guint room);

struct sparkline sparkline_reference(const struct sparklines *lines);
struct sparkline sparkline_event(const struct sparklines *lines, const struct rank_event *event);

#endif
