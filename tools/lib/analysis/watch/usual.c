// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/usual.h"

#include "analysis/watch/blame.h"
#include "input/catalog.h"
#include "util/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The least factor that is a slowdown. It leaves room to notice a doubling through some noise. */
#define LEAST_LIMIT 1.7
/* For normal noise, this many times the 90th percentile of the spikes is about three deviations. */
#define SPIKES 1.6
/* Causes explain a rise in the service time if they add this share of it. */
#define EXPLAINS 0.7
/* A mean can double through one short hiccup. This share of the clock's time is more than that. */
#define NOTABLE 0.05
/* A request's wait for a CPU is lost among the scheduler's usual delays below this share of it. */
#define NOTABLE_FOR_CPU 0.1
/* A server is less busy than usual if it works for less than this share of the usual time. */
#define LESS_BUSY 0.7
#define MORE_REPLIES 1.5
#define FEW_PROCESSES 1.5

void usual_clear(struct usual *usual)
{
	causes_clear(&usual->causes);
	*usual = (struct usual){ 0 };
}

void usual_copy(struct usual *usual, const struct usual *other)
{
	usual_clear(usual);
	*usual = *other;
	usual->causes = (struct causes){ 0 };
	causes_merge(&usual->causes, &other->causes, 1);
}

static void take_run(struct level *level, const struct run *run)
{
	const struct run_event *replies = run_event(run, g_intern_static_string(CATALOG_REPLIES));
	double *of = level->of;

	if (!replies || !(replies->total > 0 && run->service_ns > 0))
		return;
	of[MEASURE_RATE] = fmin(of[MEASURE_RATE], replies->total * 1e9 / run->wall_ns);
	of[MEASURE_MEAN] = fmax(of[MEASURE_MEAN], run->service_ns);
	of[MEASURE_CPU] = fmax(of[MEASURE_CPU], run->cpu_ns / replies->total);
}

void usual_enrol(struct usual *usual, const struct fingerprint *program, const struct run *nearest)
{
	double *of = usual->level.of;

	usual_clear(usual);
	of[MEASURE_RATE] = NAN;
	of[MEASURE_THREADS] = NAN;
	for (guint i = 0; i < program->runs->len; i++) {
		const struct run *run = fingerprint_run(program, i);
		g_autofree char *conflict = run_setting_conflict(&run->setting, &nearest->setting);

		if (!conflict)
			take_run(&usual->level, run);
	}
	of[MEASURE_MEDIAN] = of[MEASURE_MEAN];
	of[MEASURE_WORK] = of[MEASURE_CPU];
	usual->source = of[MEASURE_MEAN] ? USUAL_ENROLLED : USUAL_UNKNOWN;
	usual->service_limit = LEAST_LIMIT;
	usual->work_limit = LEAST_LIMIT;
	blame_add_enrolled(&usual->causes, nearest, of[MEASURE_CPU]);
}

static double rise(const struct usual *usual, const struct level *level, enum measure measure)
{
	return level->of[measure] - usual->level.of[measure];
}

/* The share of the clock's time that a measure takes. A server that is stuck counts one reply. */
static double share_of(const struct level *level, enum measure measure)
{
	return level->of[measure] * level->of[MEASURE_RATE] / 1e9;
}

/*
 * The part of a rise in waiting that a heavier load accounts for. Each of more requests waits for
 * more others, so the allowance grows with the square of the load.
 */
static double queueing(const struct usual *usual, const struct level *level, enum measure measure)
{
	const double *now = level->of, *then = usual->level.of;
	double load = fmax(now[MEASURE_RATE] / then[MEASURE_RATE],
			   now[MEASURE_THREADS] / then[MEASURE_THREADS]);
	double allowance = (load * load - 1) * fmax(then[MEASURE_MEAN], then[MEASURE_WORK]);

	return fmax(0, fmin(rise(usual, level, measure), allowance));
}

/* A fingerprint does not say what a server waited for, so any of its service time may be waits. */
static double enrolled_waits(const struct usual *usual, const struct level *level)
{
	if (usual->source != USUAL_ENROLLED)
		return 0;
	return fmax(0, fmin(level->of[MEASURE_WORK] - level->of[MEASURE_CPU],
			    usual->level.of[MEASURE_MEAN] - usual->level.of[MEASURE_CPU]));
}

static double extra_work(const struct usual *usual, const struct level *level)
{
	return rise(usual, level, MEASURE_WORK) - queueing(usual, level, MEASURE_OWN_LOCK) -
	       queueing(usual, level, MEASURE_NEIGHBOUR) - enrolled_waits(usual, level);
}

static double score_of(double factor, double limit)
{
	return factor > 1 ? log(factor) / log(limit) : 0;
}

/*
 * The same code takes longer under another load, so its limit is then raised to this power. A CPU that
 * rests between requests has cold caches and a slow clock, and a busy one shares its core.
 */
static double cpu_leeway(const struct usual *usual, const struct level *level)
{
	if (share_of(level, MEASURE_WORK) < LESS_BUSY * share_of(&usual->level, MEASURE_WORK))
		return 3;
	return level->of[MEASURE_RATE] > MORE_REPLIES * usual->level.of[MEASURE_RATE] ? 2 : 1;
}

/*
 * More clients raise the service time, since they queue, but not the work for each reply. Fewer
 * clients raise that work, since they share no batches, but not the service time. So both must rise.
 */
static double score_service(const struct usual *usual, const struct level *level)
{
	const double *now = level->of, *then = usual->level.of;
	double score = score_of(now[MEASURE_MEAN] / then[MEASURE_MEAN], usual->service_limit);
	double extra = extra_work(usual, level);

	if (isnan(extra))
		return score;
	if (extra < EXPLAINS * rise(usual, level, MEASURE_MEAN))
		score = fmin(score, score_of(1 + extra / then[MEASURE_WORK], usual->work_limit));
	if (extra * now[MEASURE_RATE] < NOTABLE * 1e9)
		score = fmin(score, score_of(now[MEASURE_MEDIAN] / then[MEASURE_MEDIAN],
					     usual->service_limit));
	if (2 * rise(usual, level, MEASURE_CPU) > extra)
		score /= cpu_leeway(usual, level);
	return score;
}

static double denied_share(const struct level *level)
{
	return share_of(level, MEASURE_NEIGHBOUR) + share_of(level, MEASURE_DENIED);
}

static double score_cpu_waits(const struct usual *usual, const struct level *level)
{
	double extra = rise(usual, level, MEASURE_DENIED) + rise(usual, level, MEASURE_NEIGHBOUR) -
		       queueing(usual, level, MEASURE_NEIGHBOUR);

	if (usual->source == USUAL_ENROLLED ||
	    denied_share(level) < denied_share(&usual->level) + NOTABLE_FOR_CPU)
		return 0;
	return score_of(1 + extra / usual->level.of[MEASURE_WORK], usual->work_limit);
}

/* A server that forks for each connection spends much CPU time when many clients come or go. */
static struct level less_turnover(const struct usual *usual, const struct level *level)
{
	static const enum measure costs[] = { MEASURE_CPU, MEASURE_NEIGHBOUR };
	struct level less = *level;

	if (level->of[MEASURE_TURNOVER] <= 2 * usual->level.of[MEASURE_TURNOVER] + FEW_PROCESSES)
		return less;
	for (guint i = 0; i < G_N_ELEMENTS(costs); i++) {
		double extra = fmax(0, rise(usual, level, costs[i]));

		less.of[costs[i]] -= extra;
		less.of[MEASURE_WORK] -= extra;
	}
	return less;
}

struct slowness usual_compare(const struct usual *usual, const struct level *level)
{
	struct level less = less_turnover(usual, level);
	double service = score_service(usual, &less), cpu = score_cpu_waits(usual, &less);

	return (struct slowness){ fmax(service, cpu), service < 1 && cpu > service };
}

void past_clear(struct past *past)
{
	usual_clear(&past->usual);
	past->count = 0;
}

static int ascending(const void *a, const void *b)
{
	return sort_ascending(*(const double *)a, *(const double *)b);
}

static double median(const struct past *past, enum measure measure)
{
	double values[PAST_LEVELS];

	for (guint i = 0; i < past->count; i++)
		values[i] = past->levels[i].of[measure];
	qsort(values, past->count, sizeof(*values), ascending);
	return values[(past->count - 1) / 2];
}

/* A spike is how far a level is from the nearer of its neighbours, so a change of load makes none. */
static double limit_of(const struct past *past, enum measure measure)
{
	double spikes[PAST_LEVELS];
	guint count = 0;

	for (guint i = 1; i + 1 < past->count; i++) {
		const struct level *level = &past->levels[i];
		double spike = fmin(fabs(log(level->of[measure] / level[-1].of[measure])),
				    fabs(log(level->of[measure] / level[1].of[measure])));

		if (isfinite(spike))
			spikes[count++] = spike;
	}
	if (count < 2)
		return LEAST_LIMIT;
	qsort(spikes, count, sizeof(*spikes), ascending);
	return fmax(LEAST_LIMIT, exp(SPIKES * spikes[count - 1 - MAX(1, count / 10)]));
}

void past_add(struct past *past, const struct level *level, const struct causes *causes,
	      double replies)
{
	struct usual *usual = &past->usual;
	struct causes mean = { 0 };

	if (past->count == PAST_LEVELS)
		memmove(past->levels, past->levels + 1, --past->count * sizeof(*level));
	past->levels[past->count++] = *level;
	for (guint measure = 0; measure < MEASURES; measure++)
		usual->level.of[measure] = median(past, measure);
	usual->service_limit = limit_of(past, MEASURE_MEAN);
	usual->work_limit = limit_of(past, MEASURE_WORK);
	causes_merge(&mean, &usual->causes, 1 - 1.0 / past->count);
	causes_merge(&mean, causes, 1 / replies / past->count);
	causes_clear(&usual->causes);
	usual->causes = mean;
}
