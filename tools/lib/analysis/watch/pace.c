// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/pace.h"

#include "analysis/compare/nature.h"
#include "model/bins.h"

#include <math.h>
#include <string.h>

#define STEPS 32
#define FIRST_STEP_NS 125e6
/* A shorter stretch is at the mercy of a neighbour or a hypervisor. */
#define LEAST_STRETCH_NS 1e9
/* Deciles say too little about a smaller part of the enrolled run. */
#define LEAST_PART 0.2
/* How many of its usual deviations an event must move by to be named. */
#define LEAST_SURPRISE 3

/* The rows of the bins. An event's is ROW_EVENTS plus its id. */
enum {
	ROW_TIME,
	ROW_EVENTS
};

struct pace {
	const struct catalog *catalog;
	struct bins bins; /* a column for each step, oldest first */
	guint column;	  /* of the step that is still growing */
	guint steps;	  /* that are remembered, up to that one */
	double growing_ns;
	double step_ns;
	double memory_ns;
};

struct pace *pace_new(const struct catalog *catalog)
{
	struct pace pace = { .catalog = catalog, .steps = 1, .step_ns = FIRST_STEP_NS };

	return g_memdup2(&pace, sizeof(pace));
}

void pace_free(struct pace *pace)
{
	bins_clear(&pace->bins);
	g_free(pace);
}

void pace_remember(struct pace *pace, double cpu_ns)
{
	pace->memory_ns = cpu_ns;
}

/* Steps that are too old leave the bins many at a time, which is quicker than one by one. */
static void begin_step(struct pace *pace)
{
	gboolean widens = pace->steps == STEPS && pace->step_ns * (STEPS - 1) < pace->memory_ns;

	if (widens || pace->column == 2 * STEPS) {
		bins_drop_before(&pace->bins, pace->column + 1 - pace->steps);
		pace->column = pace->steps - 1;
	}
	if (widens) {
		bins_widen(&pace->bins);
		pace->column /= 2;
		pace->steps /= 2;
		pace->step_ns *= 2;
	}
	pace->column++;
	pace->steps = MIN(pace->steps + 1, STEPS);
	pace->growing_ns = 0;
}

/* The time of a stalled slice was not the program's. */
gboolean pace_add(struct pace *pace, const struct observation *seen)
{
	struct bin bin = { .column = pace->column, .ns = (double)seen->cpu_ns };

	if (seen->stalled || seen->partial)
		return FALSE;
	bins_add(&pace->bins, ROW_TIME, &bin);
	for (guint i = 0; i < seen->nr_counts + seen->nr_calls; i++) {
		bin.count = (double)seen->counts[i].count;
		bins_add(&pace->bins, ROW_EVENTS + seen->counts[i].event, &bin);
	}
	pace->growing_ns += bin.ns;
	if (pace->growing_ns < pace->step_ns)
		return FALSE;
	begin_step(pace);
	return TRUE;
}

/* Over the last steps. A system call was counted all the time. */
static struct bin sum_of(const struct pace *pace, const struct catalog_event *event, guint steps)
{
	guint first = pace->column + 1 - steps;
	struct bin sum = bins_sum(&pace->bins, ROW_EVENTS + event->id, first);

	if (event->kind == CATALOG_CALL)
		sum.ns = bins_sum(&pace->bins, ROW_TIME, first).ns;
	return sum;
}

static const struct catalog_event *find_event(const struct pace *pace, const char *name)
{
	const struct catalog_event *event = g_hash_table_lookup(pace->catalog->by_name, name);

	return event && !event->failure ? event : NULL;
}

/* NaN if the run did not count it. */
static double enrolled_total(const struct run *run, const struct catalog_event *event)
{
	const char *name = g_intern_string(event->name);
	const struct run_event *counted = run_event(run, name);
	const struct run_call *call;

	if (name == run->setting.reference)
		return run->reference_total;
	if (event->kind != CATALOG_CALL)
		return counted ? counted->total : NAN;
	call = run_call(run, g_intern_string(name + strlen(CATALOG_CALL_PREFIX)));
	if (call)
		return call->total;
	return run_counts_calls(run) ? 0 : NAN;
}

static const struct catalog_event *find_unit(const struct pace *pace, const struct run *enrolled)
{
	const struct catalog_event *progress = find_event(pace, CATALOG_PROGRESS);

	if (progress && enrolled_total(enrolled, progress) > 0)
		return progress;
	if (enrolled->speed.known &&
	    enrolled->setting.reference == g_intern_string(pace->catalog->reference))
		return find_event(pace, pace->catalog->reference);
	return NULL;
}

/*
 * The work in the slowest `part` of a run that lasts for a second. Each decile stands for the
 * tenth around it, and the twentieth below the first is taken to be half as fast.
 */
static double slowest_work(const struct run *run, double part)
{
	double work = fmin(part, 0.05) * run_speed(run, 1) / 2;

	for (guint decile = 1; decile <= DIGEST_DECILES; decile++) {
		double width = decile == DIGEST_DECILES ? 0.15 : 0.1;

		work += CLAMP(part - (decile - 0.5) / 10, 0, width) * run_speed(run, decile);
	}
	return work;
}

/* Progress has no deciles, and may come all at one end of a run and in a few large units. */
static double least_work(const struct run *run, const struct catalog_event *unit, double ns)
{
	double whole = floor(ns / run->cpu_ns), rest = ns / run->cpu_ns - whole;

	if (g_str_equal(unit->name, CATALOG_PROGRESS))
		return whole * enrolled_total(run, unit) - 1;
	if (whole + rest < LEAST_PART)
		return 0;
	return (whole * slowest_work(run, 1) + slowest_work(run, rest)) * run->cpu_ns / 1e9;
}

struct pace_reading pace_read(const struct pace *pace, const struct run *enrolled)
{
	const struct catalog_event *unit = find_unit(pace, enrolled);
	struct pace_reading reading = { NULL, NAN, NAN, NAN, NAN, 0 };

	if (!unit)
		return reading;
	reading.unit = unit->name;
	reading.enrolled = enrolled_total(enrolled, unit) * 1e9 / enrolled->cpu_ns;
	for (guint steps = 1; steps <= pace->steps; steps++) {
		struct bin sum = sum_of(pace, unit, steps);
		double least = least_work(enrolled, unit, sum.ns);

		reading.overall = sum.count * 1e9 / sum.ns;
		if (sum.ns < LEAST_STRETCH_NS || !(least > 0) ||
		    sum.count / least >= reading.standing)
			continue;
		reading.standing = sum.count / least;
		reading.speed = reading.overall;
		reading.steps = steps;
	}
	return reading;
}

/* Cycles only say again that it is slow. */
static struct pace_move move_of(const struct pace *pace, const struct run *enrolled,
				const struct pace_reading *reading,
				const struct catalog_event *event)
{
	const struct catalog_event *unit = find_event(pace, reading->unit);
	struct bin sum = sum_of(pace, event, reading->steps);
	struct bin units = sum_of(pace, unit, reading->steps);
	double work = sum.ns * units.count / units.ns;
	struct pace_move move = { event->name,
				  enrolled_total(enrolled, event) / enrolled_total(enrolled, unit),
				  sum.count / work, 0 };
	double expected = move.enrolled * work;
	enum nature nature = nature_of(event->name);

	if (event != unit && event->kind != CATALOG_CLOCK && nature != NATURE_CYCLES && work > 0)
		move.surprise = fabs(log((sum.count + NATURE_FEW) / (expected + NATURE_FEW))) /
				fmax(nature_spread(nature, fmin(sum.count, expected)),
				     nature_spread(NATURE_HARDWARE, INFINITY));
	return move;
}

guint pace_moves(const struct pace *pace, const struct run *enrolled,
		 const struct pace_reading *reading, struct pace_move moves[PACE_MOVED])
{
	guint count = 0;

	for (guint id = 0; id < pace->catalog->events->len; id++) {
		struct pace_move move = move_of(pace, enrolled, reading,
						catalog_event(pace->catalog, id));
		guint place = count;

		if (!(move.surprise >= LEAST_SURPRISE))
			continue;
		for (; place && moves[place - 1].surprise < move.surprise; place--)
			if (place < PACE_MOVED)
				moves[place] = moves[place - 1];
		if (place < PACE_MOVED)
			moves[place] = move;
		count = MIN(count + 1, PACE_MOVED);
	}
	return count;
}
