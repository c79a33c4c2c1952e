// SPDX-License-Identifier: GPL-2.0-only
#include "sparkline.h"

#include "analysis/rank/kinds.h"

#include <math.h>

void sparklines_init(struct sparklines *lines, const struct ranking *ranking, guint room)
{
	const struct track *track = &ranking->tally->track;
	/* The events of a track that is not fine have no history. */
	guint bins = track->bins && track->fine ? track->bins->len : 0;
	double whole = 0, before = 0, last = -1;

	lines->ranking = ranking;
	lines->width = 0;
	room = MIN(room, SPARKLINE_WIDEST);
	for (guint i = 0; i < bins; i++)
		whole += track_bin(track, i)->cpu_ns;
	/* A column that got no bin would look like a gap, and so is left out. */
	for (guint i = 0; i < bins; i++) {
		double ns = track_bin(track, i)->cpu_ns;
		double place = fmin(floor((before + ns / 2) / whole * room), room - 1);

		lines->width += place != last;
		lines->columns[i] = lines->width - 1;
		last = place;
		before += ns;
	}
	if (lines->width < 2)
		lines->width = 0;
}

static void draw(struct document *doc, const struct history_sum *sums, guint width)
{
	double rates[SPARKLINE_WIDEST] = { 0 };

	for (guint i = 0; i < width; i++)
		rates[i] = sums[i].ns ? sums[i].count / sums[i].ns : NAN;
	document_sparkline(doc, SPARKLINE_KEY, rates, width);
}

void sparkline_reference(struct document *doc, const struct sparklines *lines)
{
	const struct track *track = &lines->ranking->tally->track;
	struct history_sum sums[SPARKLINE_WIDEST] = { 0 };

	for (guint i = 0; lines->width && i < track->bins->len; i++) {
		sums[lines->columns[i]].count += track_bin(track, i)->sum;
		sums[lines->columns[i]].ns += track_bin(track, i)->weight;
	}
	draw(doc, sums, lines->width);
}

void sparkline_event(struct document *doc, const struct sparklines *lines,
		     const struct rank_event *event)
{
	struct history_sum sums[SPARKLINE_WIDEST] = { 0 };

	if (lines->width)
		kinds_sums(lines->ranking, event, lines->columns, lines->width, sums);
	draw(doc, sums, lines->width);
}
