// SPDX-License-Identifier: GPL-2.0-only
#include "sparkline.h"

#include "analysis/rank/kinds.h"

#include <math.h>

/* As a part of the highest rate, so that a steady one does not look wild. */
#define LEAST_RANGE 0.1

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

static struct sparkline draw(const struct history_sum *sums, guint width)
{
	static const char *const blocks[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	const guint steps = G_N_ELEMENTS(blocks) - 1;
	struct sparkline line = { "" };
	double rates[SPARKLINE_WIDEST], highest = 0, lowest = INFINITY;

	for (guint i = 0; i < width; i++) {
		rates[i] = sums[i].ns ? sums[i].count / sums[i].ns : NAN;
		highest = fmax(highest, rates[i]);
		lowest = fmin(lowest, rates[i]);
	}
	lowest = fmin(lowest, (1 - LEAST_RANGE) * highest);
	for (guint i = 0; i < width; i++) {
		double height = highest > lowest ? (rates[i] - lowest) / (highest - lowest) : 0;

		g_strlcat(line.text, isnan(rates[i]) ? " " : blocks[lround(height * steps)],
			  sizeof(line.text));
	}
	g_strchomp(line.text);
	return line;
}

struct sparkline sparkline_reference(const struct sparklines *lines)
{
	const struct track *track = &lines->ranking->tally->track;
	struct history_sum sums[SPARKLINE_WIDEST] = { 0 };

	for (guint i = 0; lines->width && i < track->bins->len; i++) {
		sums[lines->columns[i]].count += track_bin(track, i)->sum;
		sums[lines->columns[i]].ns += track_bin(track, i)->weight;
	}
	return draw(sums, lines->width);
}

struct sparkline sparkline_event(const struct sparklines *lines, const struct rank_event *event)
{
	struct history_sum sums[SPARKLINE_WIDEST] = { 0 };

	if (lines->width)
		kinds_sums(lines->ranking, event, lines->columns, lines->width, sums);
	return draw(sums, lines->width);
}
