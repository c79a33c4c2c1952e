/* SPDX-License-Identifier: GPL-2.0-only */
/* A rate over a program's run in one line, from lowest to highest. A gap was not counted. */
#ifndef APPFP_READ_SPARKLINE_H
#define APPFP_READ_SPARKLINE_H

#include "analysis/rank/rank.h"
#include "read/output/document.h"

#define SPARKLINE_WIDEST 24
#define SPARKLINE_KEY "sparkline"

/* What the lines of one ranking share, so that they can be compared. */
struct sparklines {
	const struct ranking *ranking;
	guint width; /* 0 if there is nothing to draw */
	guint columns[TRACK_BINS];
};

/* Shares the run's time on a CPU out evenly, among at most `room` columns. */
void sparklines_init(struct sparklines *lines, const struct ranking *ranking, guint room);

/* Each draws a line into the cell SPARKLINE_KEY of the document's current row. */
void sparkline_reference(struct document *doc, const struct sparklines *lines);
void sparkline_event(struct document *doc, const struct sparklines *lines,
		     const struct rank_event *event);

#endif
