// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/kinds.h"

#include "analysis/rank/changes.h"
#include "analysis/rank/families.h"
#include "analysis/rank/steps.h"
#include "util/sort.h"

#include <math.h>
#include <stdlib.h>

/* Levels are alike within this part of the reference's deviation, or of its mean. */
#define ALIKE_DEVIATION 0.35
#define ALIKE_MEAN 0.05
#define LOOSENING 1.3
/* The best events, which can tell apart phases of one speed, and by how much they must differ. */
#define WITNESSES 32
#define WITNESS_SLICES 3
#define WITNESS_RATIO 3
#define WITNESS_DEVIATIONS 1.5
#define WITNESS_ERRORS 3

/* A segment, or all those of a kind. */
struct part {
	guint index;
	struct track_bin bin;
	struct history_sum sums[WITNESSES];
};

struct sorting {
	const struct track *track;
	double repetition;
	struct part *segments;
	guint nr_segments;
	const struct moments *witnesses[WITNESSES];
	guint nr_witnesses;
	double tolerance;
	double looseness;
	struct part kinds[KINDS_MOST];
	guint nr_kinds;
	guint kind_of[TRACK_BINS]; /* by segment */
};

static void add_history(const struct tally *tally, guint id, const guint *labels,
			struct history_sum *sums)
{
	history_sums(&tally_event(tally, id)->detail->history, &tally->track, labels, sums);
}

void kinds_sums(const struct ranking *ranking, const struct rank_event *event, const guint *labels,
		guint count, struct history_sum *sums)
{
	const struct tally *tally = ranking->tally;
	g_autofree struct history_sum *whole = NULL;

	add_history(tally, event->event->id, labels, sums);
	if (event->event->kind != CATALOG_CALL)
		return;
	whole = g_new0(struct history_sum, count);
	add_history(tally, tally->catalog->syscalls_id, labels, whole);
	for (guint i = 0; i < count; i++)
		sums[i].ns = whole[i].ns;
}

static double tolerance_of(const struct tally *tally)
{
	struct track_bin all = { 0 };
	double mean;

	for (guint i = 0; i < tally->track.bins->len; i++)
		track_bin_join(&all, track_bin(&tally->track, i));
	mean = track_bin_level(&all);
	return fmax(ALIKE_DEVIATION * sqrt(fmax(0, all.squares / all.weight - mean * mean)),
		    ALIKE_MEAN * (tally->catalog->user_share ? 1 : mean));
}

static void call_witness(struct sorting *sorting, const struct ranking *ranking,
			 const struct rank_event *event, const guint *segments)
{
	struct history_sum sums[TRACK_BINS] = { 0 };

	kinds_sums(ranking, event, segments, sorting->nr_segments, sums);
	for (guint i = 0; i < sorting->nr_segments; i++)
		sorting->segments[i].sums[sorting->nr_witnesses] = sums[i];
	sorting->witnesses[sorting->nr_witnesses++] = &event->result.moments;
}

static int longest_first(const void *a, const void *b)
{
	const struct part *left = a, *right = b;

	return sort_descending(left->bin.weight, right->bin.weight);
}

static void describe_segments(struct sorting *sorting, const struct ranking *ranking,
			      const guint *segments)
{
	const struct rank_event *events = (const void *)ranking->ranked->data;
	const struct track *track = &ranking->tally->track;
	gboolean cuts[TRACK_BINS];

	sorting->segments = g_new0(struct part, sorting->nr_segments);
	for (guint i = 0; i < track->bins->len; i++) {
		cuts[i] = i && segments[i] != segments[i - 1];
		sorting->segments[segments[i]].index = segments[i];
		track_bin_join(&sorting->segments[segments[i]].bin, track_bin(track, i));
	}
	sorting->track = track;
	sorting->repetition = steps_repetition(track, cuts);
	for (guint i = 0; i < ranking->ranked->len && sorting->nr_witnesses < WITNESSES; i++)
		if (!families_follows(&events[i]) && rank_strength(&events[i]))
			call_witness(sorting, ranking, &events[i], segments);
	qsort(sorting->segments, sorting->nr_segments, sizeof(struct part), longest_first);
}

static gboolean differ(const struct moments *m, struct history_sum a, struct history_sum b,
		       double looseness)
{
	double slices = fmin(a.ns, b.ns) * m->n / m->weight, high, low;

	if (slices < WITNESS_SLICES)
		return FALSE;
	high = 1e9 * fmax(a.count / a.ns, b.count / b.ns);
	low = 1e9 * fmin(a.count / a.ns, b.count / b.ns);
	return high > WITNESS_RATIO * low &&
	       high - low > looseness * sqrt(m->xx / m->weight) *
				    fmax(WITNESS_DEVIATIONS, WITNESS_ERRORS / sqrt(slices));
}

static gboolean is_told_apart(const struct sorting *sorting, const struct part *a,
			      const struct part *b)
{
	for (guint i = 0; i < sorting->nr_witnesses; i++)
		if (differ(sorting->witnesses[i], a->sums[i], b->sums[i], sorting->looseness))
			return TRUE;
	return FALSE;
}

/* The next free kind if none is near. */
static guint nearest_kind(const struct sorting *sorting, const struct part *segment)
{
	double least = INFINITY;
	guint nearest = sorting->nr_kinds;

	for (guint i = 0; i < sorting->nr_kinds; i++) {
		const struct part *kind = &sorting->kinds[i];
		double apart = fabs(track_bin_level(&kind->bin) - track_bin_level(&segment->bin));

		if (apart > sorting->tolerance * sorting->looseness &&
		    steps_differ(sorting->track, sorting->repetition, &kind->bin, &segment->bin))
			continue;
		if (apart <= least && !is_told_apart(sorting, kind, segment)) {
			least = apart;
			nearest = i;
		}
	}
	return nearest;
}

static void join(struct part *kind, const struct part *segment)
{
	track_bin_join(&kind->bin, &segment->bin);
	for (guint i = 0; i < WITNESSES; i++) {
		kind->sums[i].count += segment->sums[i].count;
		kind->sums[i].ns += segment->sums[i].ns;
	}
}

/* Fails if it takes too many kinds. */
static gboolean sort_segments(struct sorting *sorting)
{
	sorting->nr_kinds = 0;
	for (guint i = 0; i < sorting->nr_segments; i++) {
		const struct part *segment = &sorting->segments[i];
		guint kind = nearest_kind(sorting, segment);

		if (kind == KINDS_MOST)
			return FALSE;
		if (kind == sorting->nr_kinds)
			sorting->kinds[sorting->nr_kinds++] = *segment;
		else
			join(&sorting->kinds[kind], segment);
		sorting->kind_of[segment->index] = kind;
	}
	return TRUE;
}

guint kinds_find(const struct ranking *ranking, guint *kinds)
{
	struct sorting sorting = { .tolerance = tolerance_of(ranking->tally), .looseness = 1 };
	const struct track *track = &ranking->tally->track;
	guint segments[TRACK_BINS], numbers[KINDS_MOST] = { 0 }, count = 0;

	sorting.nr_segments = changes_find(track, sorting.tolerance, segments);
	describe_segments(&sorting, ranking, segments);
	while (!sort_segments(&sorting))
		sorting.looseness *= LOOSENING;
	for (guint i = 0; i < track->bins->len; i++) {
		guint *number = &numbers[sorting.kind_of[segments[i]]];

		if (!*number)
			*number = ++count;
		kinds[i] = *number - 1;
	}
	g_free(sorting.segments);
	return count;
}
