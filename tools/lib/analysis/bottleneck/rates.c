// SPDX-License-Identifier: GPL-2.0-only
/*
 * An event's few turns fall on a program's phases in other proportions than the run has. The speed
 * is known in every slice, so the event's rate is corrected by whichever predicts it best from the
 * speed: a straight line, or its means in a few classes of speed.
 */
#include "analysis/bottleneck/rates.h"

#include "stats/student.h"

#include <stdlib.h>

#define MOST_CLASSES 6
/* A fit needs so many more slices than it has parameters. */
#define LEAST_FREEDOM 4
/* Classes are used only if the event's history has this part of its slices. */
#define LEAST_IN_HISTORY 0.8
/* From this many degrees of freedom on, Student's t is within 2% of the normal value. */
#define MANY 60
#define T_OF_MANY 2

struct rates {
	const struct tally *tally;
	/* The bins of the track, in classes from the slowest to the fastest. */
	guint classes;
	guint class_of[TRACK_BINS];
	double weight[MOST_CLASSES];
	/* Each class was split from the one before it as the division came to have this many. */
	guint since[MOST_CLASSES];
};

struct level {
	double speed;
	double weight;
	guint bin;
	guint since; /* as above if a class begins here, and otherwise 0 */
};

/* A prediction of an event's rate from the speed. */
struct prediction {
	double parameters;
	double unexplained; /* the weighted sum of the squared residuals */
	double correction;  /* of the event's mean rate */
};

static int slower(const void *a, const void *b)
{
	const struct level *left = a, *right = b;

	return (left->speed > right->speed) - (left->speed < right->speed);
}

/* Makes `best` the cut of this class that explains the most variance, if that is more than `gain`. */
static void find_cut(struct level *first, struct level *end, struct level **best, double *gain)
{
	double weight = 0, sum = 0, left_weight = 0, left_sum = 0;

	for (struct level *level = first; level < end; level++) {
		weight += level->weight;
		sum += level->weight * level->speed;
	}
	for (struct level *level = first; level + 1 < end; level++) {
		double excess, here;

		left_weight += level->weight;
		left_sum += level->weight * level->speed;
		excess = left_sum - left_weight * sum / weight;
		here = excess * excess * weight / (left_weight * (weight - left_weight));
		if (here > *gain && level[1].speed > level->speed) {
			*gain = here;
			*best = level + 1;
		}
	}
}

static void split(struct level *levels, struct level *end, guint classes)
{
	struct level *best = NULL, *first = levels;
	double gain = 0;

	for (struct level *level = levels + 1; level <= end; level++) {
		if (level < end && !level->since)
			continue;
		find_cut(first, level, &best, &gain);
		first = level;
	}
	if (best)
		best->since = classes;
}

static void find_classes(struct rates *rates, const struct track *track)
{
	struct level levels[TRACK_BINS];
	guint count = 0;

	for (guint i = 0; i < track->bins->len; i++)
		if (track_bin(track, i)->weight)
			levels[count++] = (struct level){ track_bin_level(track_bin(track, i)),
							  track_bin(track, i)->weight, i, 0 };
	if (!count)
		return;
	qsort(levels, count, sizeof(*levels), slower);
	levels->since = 1;
	for (guint classes = 2; classes <= MOST_CLASSES; classes++)
		split(levels, levels + count, classes);
	for (guint i = 0; i < count; i++) {
		if (levels[i].since)
			rates->since[rates->classes++] = levels[i].since;
		rates->class_of[levels[i].bin] = rates->classes - 1;
		rates->weight[rates->classes - 1] += levels[i].weight;
	}
}

struct rates *rates_new(const struct tally *tally)
{
	struct rates *rates = g_new0(struct rates, 1);

	rates->tally = tally;
	if (tally->track.fine && tally->track.bins)
		find_classes(rates, &tally->track);
	return rates;
}

static const struct moments *moments_of(const struct tally *tally, guint id)
{
	const struct tally_event *event = tally_event(tally, id);

	return event && event->correlation ? &event->correlation->moments : NULL;
}

/* The slope says nothing about speeds far from those that were seen. */
static struct prediction fit_line(const struct moments *m, const struct moments *all)
{
	double slope = m->xy / m->yy, reach = sqrt(m->yy / m->weight);

	return (struct prediction){ 2, m->xx - slope * m->xy,
				    slope * CLAMP(all->mean_y - m->mean_y, -reach, reach) };
}

/* With the first `classes` that the division had. It is NaN if one of them had no turn. */
static struct prediction fit_classes(const struct rates *rates, const struct moments *m,
				     const struct history_sum *sums, guint classes)
{
	struct moments seen = { 0 }, whole = { 0 };
	struct history_sum sum = { 0 };
	double weight = 0;

	for (guint i = 0; i < rates->classes; i++) {
		sum.count += sums[i].count;
		sum.ns += sums[i].ns;
		weight += rates->weight[i];
		if (i + 1 < rates->classes && rates->since[i + 1] > classes)
			continue;
		moments_add(&seen, 1e9 * sum.count / sum.ns, 0, sum.ns);
		moments_add(&whole, 1e9 * sum.count / sum.ns, 0, weight);
		sum = (struct history_sum){ 0 };
		weight = 0;
	}
	if (seen.weight < LEAST_IN_HISTORY * m->weight)
		return (struct prediction){ classes, NAN, NAN };
	return (struct prediction){ classes, m->xx - seen.xx * m->weight / seen.weight,
				    whole.mean_x - m->mean_x };
}

/* Fits are compared by generalised cross-validation, which charges for each parameter. */
static void consider(struct prediction *best, struct prediction fit, double slices)
{
	if (isnan(fit.unexplained) || slices - fit.parameters < LEAST_FREEDOM)
		return;
	fit.unexplained = fmax(0, fit.unexplained);
	if (fit.unexplained / pow(slices - fit.parameters, 2) <
	    best->unexplained / pow(slices - best->parameters, 2))
		*best = fit;
}

static struct prediction best_fit(const struct rates *rates, guint id)
{
	const struct tally *tally = rates->tally;
	const struct moments *m = moments_of(tally, id);
	const struct moments *all = tally->per ? moments_of(tally, tally->per->id) : NULL;
	struct history_sum sums[MOST_CLASSES] = { 0 };
	struct prediction best = { 1, m->xx, 0 };

	if (!all || !m->xx)
		return best;
	consider(&best, fit_line(m, all), moments_effective_n(m));
	if (rates->classes)
		history_sums(&tally_event(tally, id)->detail->history, &tally->track,
			     rates->class_of, sums);
	for (guint classes = 2; classes <= rates->classes; classes++)
		consider(&best, fit_classes(rates, m, sums, classes), moments_effective_n(m));
	return best;
}

/* Student's t for 95%. It takes long to compute, and every event of every program needs one. */
static double critical(double freedom)
{
	static double known[MANY];
	guint whole = (guint)CLAMP(round(freedom), 1, MANY);

	if (whole == MANY)
		return T_OF_MANY;
	if (!known[whole])
		known[whole] = student_critical(0.05, whole);
	return known[whole];
}

/* A few turns can agree by chance, so one more is taken to lie half a deviation away. */
static double error_of(const struct moments *m, struct prediction fit, double share)
{
	double slices = moments_effective_n(m), freedom = slices - fit.parameters;
	double unseen = fit.parameters > 1 ? m->xx / slices / 4 : 0;

	if (!(freedom >= 0.5))
		return NAN;
	return critical(freedom) * sqrt((fit.unexplained + unseen) / m->weight / freedom / share);
}

double rates_error(const struct rates *rates, guint id, double share)
{
	const struct moments *m = moments_of(rates->tally, id);

	if (id == rates->tally->catalog->reference_id)
		return 0;
	return m ? error_of(m, best_fit(rates, id), share) : NAN;
}

struct count rates_total(const struct rates *rates, guint id)
{
	const struct tally *tally = rates->tally;
	const struct tally_event *event = tally_event(tally, id);
	double cycles = tally_cycles_total(tally), rate;
	double error = rates_error(rates, id, 1) / 1e9;

	if (!event || !event->beside_cycles.cycles)
		return (struct count){ tally_total(tally, id), error * tally_cpu_ns(tally) };
	rate = event->beside_cycles.count / event->beside_cycles.cycles;
	if (event->correlation && event->correlation->moments.n < tally->used_slices)
		rate += best_fit(rates, id).correction / 1e9;
	return (struct count){ fmax(0, rate) * cycles, error * cycles };
}
