// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/comparison.h"

#include "util/sort.h"
#include "analysis/compare/nature.h"

#include <math.h>

/* What one cold cache or one late wake-up adds to a run of any length. */
#define STRAY_CPU_NS 2e6
#define STRAY_ELAPSED_NS 1e7

/* The chance of naming a cause that did not grow, in a program that is known to be slower. */
#define BLAME_CHANCE 0.05

#define ELAPSED "elapsed"
#define CPU_TIME "cpu-time"
#define SERVICE_TIME "service-time"

/* The parts by which a server's number of replies, and a rate, may differ and be the same. */
#define SAME_WORK 0.01
#define SAME_RATE 0.1
/* With more of a CPU than this, a server may have no time for more requests. */
#define SATURATED 0.9
/* From this ratio of the rates of requests, queueing can explain up to twice it in service time. */
#define HEAVIER 1.5
#define MOST_QUEUEING 2

/* The deviation to expect in a time. */
static const double time_spreads[] = {
	[TOTALS_BARE] = 0.03,
	[TOTALS_GUEST] = 0.05,
	[TOTALS_NO_PMU] = 0.08,
};

/* A comparison that is being made. */
struct draft {
	struct comparison *comparison;
	const struct sides *sides;
	double work;		     /* the mean of the unit before, to which every run is scaled */
	enum totals_machine machine; /* the least steady */
};

/* What the runs themselves put in doubt. */
struct doubts {
	struct moments squares;	     /* of each error that is known */
	struct moments shown[SIDES]; /* each error that was measured, and zero for the others */
};

static struct total total_of(const struct totals *run, const char *name)
{
	if (g_str_equal(name, ELAPSED))
		return run->elapsed;
	if (g_str_equal(name, SERVICE_TIME))
		return run->service;
	return g_str_equal(name, CPU_TIME) ? run->cpu : totals_event(run, name);
}

static gboolean is_per_reply(const struct sides *sides)
{
	return !g_strcmp0(sides->unit, CATALOG_REPLIES);
}

/* The mean over a side's runs, as measured. Every run has that measure. */
static double mean_of(const struct sides *sides, enum side side, const char *name)
{
	double sum = 0;

	for (guint i = 0; i < sides->runs[side]->len; i++)
		sum += total_of(sides_run(sides, side, i), g_intern_string(name)).value;
	return sum / sides->runs[side]->len;
}

static double ratio_of(const struct sides *sides, const char *name)
{
	return mean_of(sides, SIDE_AFTER, name) / mean_of(sides, SIDE_BEFORE, name);
}

/* Timing decides how often a program waits, but hardly whether it ever makes the call. */
static enum nature nature_of_row(const struct comparison_row *row)
{
	if (g_str_has_prefix(row->name, CATALOG_CALL_PREFIX) &&
	    (!row->sides.before.mean_x || !row->sides.after.mean_x))
		return NATURE_WORK;
	return nature_of(row->name);
}

/* If nothing changed, both sides' means estimate the size on which the spread depends. */
static double usual_spread(const struct draft *draft, const struct comparison_row *row)
{
	double size = (row->sides.before.mean_x + row->sides.after.mean_x) / 2;
	double time = time_spreads[draft->machine];
	double stray = g_str_equal(row->name, ELAPSED) ? STRAY_ELAPSED_NS : STRAY_CPU_NS;
	enum nature nature;

	if (g_str_equal(row->name, SERVICE_TIME))
		return time;
	if (row->kind == COMPARISON_TIME)
		return hypot(time, stray / (size + stray));
	nature = nature_of_row(row);
	return fmax(nature == NATURE_CYCLES ? time : 0, nature_spread(nature, size));
}

/* Adds the runs that measured it. */
static void add_side(const struct draft *draft, enum side side, struct comparison_row *row,
		     struct doubts *doubts)
{
	const char *unit = draft->sides->unit;
	gboolean scaled = unit && row->name != unit && !g_str_equal(row->name, SERVICE_TIME);

	for (guint i = 0; i < draft->sides->runs[side]->len; i++) {
		const struct totals *run = sides_run(draft->sides, side, i);
		struct total total = total_of(run, row->name);

		if (!(total.value >= 0))
			continue;
		if (scaled)
			total.value *= draft->work / totals_event(run, unit).value;
		change_add_run(side == SIDE_BEFORE ? &row->sides.before : &row->sides.after,
			       total.value);
		if (isnan(total.error))
			continue;
		moments_add(&doubts->squares, total.error * total.error, 0, 1);
		moments_add(&doubts->shown[side], total.guessed ? 0 : total.error, 0, 1);
	}
}

/*
 * Runs can agree and still be wrong together: a rotation may miss the same burst each time, and
 * a neighbour may take the CPU from every run of one side.
 */
static double lasting_doubt(const struct comparison_row *row, const struct doubts *doubts)
{
	if (row->kind != COMPARISON_TIME)
		return sqrt(doubts->squares.mean_x);
	if (g_str_equal(row->name, SERVICE_TIME))
		return 0;
	return fabs(doubts->shown[SIDE_AFTER].mean_x - doubts->shown[SIDE_BEFORE].mean_x);
}

/*
 * Among the programs of a machine, one that mostly waits lives for as long as others keep it
 * waiting, and one that is seen in part lives for as long as the recording. A server's clients set
 * its pace, unless it is a command that ends after the same number of replies.
 */
static gboolean elapsed_is_own(const struct sides *sides)
{
	const struct totals *run, *first = sides_any_run(sides, 0);

	sides_for_each_run(sides, run) {
		if (is_per_reply(sides) && (!run->whole || run->fitness.extent != FITNESS_WHOLE ||
					    fabs(ratio_of(sides, CATALOG_REPLIES) - 1) > SAME_WORK))
			return FALSE;
		if (!run->whole && run->fitness.extent != FITNESS_WHOLE && !sides->unit)
			return FALSE;
		if (run->bystander &&
		    (run->processes > 1 || first->cpu.value < first->elapsed.value / 2))
			return FALSE;
	}
	return TRUE;
}

static void add_row(const struct draft *draft, const char *name, enum comparison_kind kind)
{
	struct comparison_row row = { .name = name, .kind = kind };
	struct doubts doubts = { 0 };

	for (enum side side = 0; side < SIDES; side++)
		add_side(draft, side, &row, &doubts);
	if ((name == draft->sides->unit && !is_per_reply(draft->sides)) ||
	    !(row.sides.before.mean_x + row.sides.after.mean_x))
		return;
	if (!row.sides.before.n || !row.sides.after.n) {
		g_ptr_array_add(draft->comparison->one_sided, (char *)name);
		return;
	}
	row.estimated = kind != COMPARISON_TIME && doubts.squares.mean_x > 0;
	row.ignored = name == draft->sides->unit ||
		      (g_str_equal(name, ELAPSED) && !elapsed_is_own(draft->sides));
	row.sides.expected = hypot(usual_spread(draft, &row), sqrt(doubts.squares.mean_x));
	row.sides.lasting = lasting_doubt(&row, &doubts);
	g_array_append_val(draft->comparison->rows, row);
}

static void add_events(const struct draft *draft)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	const struct totals *run;

	sides_for_each_run(draft->sides, run)
		for (guint i = 0; i < run->names->len; i++)
			if (run->names->pdata[i] != draft->sides->reference &&
			    g_hash_table_add(seen, run->names->pdata[i]))
				add_row(draft, run->names->pdata[i], COMPARISON_EVENT);
}

static int surest_first(const void *a, const void *b)
{
	const struct comparison_row *left = a, *right = b;

	if (left->kind != COMPARISON_EVENT || right->kind != COMPARISON_EVENT)
		return (int)left->kind - (int)right->kind;
	return sort_ascending(left->change.p, right->change.p);
}

static void comparison_free(void *data)
{
	struct comparison *comparison = data;

	g_array_unref(comparison->rows);
	g_ptr_array_unref(comparison->one_sided);
	growth_free(comparison->growth);
	g_free(comparison);
}

/*
 * Where a program lies in memory can make its mispredictions or misses several times as many, at
 * no cost. A single run cannot show that, so such an event then needs a cost to bear it out.
 */
static gboolean needs_support(const struct comparison_row *row)
{
	return row->kind == COMPARISON_EVENT && nature_of_row(row) >= NATURE_HARDWARE &&
	       fmin(row->sides.before.n, row->sides.after.n) < 2;
}

static double reply_rate_ratio(const struct sides *sides)
{
	return ratio_of(sides, CATALOG_REPLIES) / ratio_of(sides, ELAPSED);
}

static gboolean has_risen(const struct comparison_row *row)
{
	return row->changed && row->change.ratio > 1;
}

/* Whether a server replied less often, and not because its work took more of the CPU. */
static gboolean is_less_busy(const struct sides *sides)
{
	double load = ratio_of(sides, CPU_TIME) / ratio_of(sides, ELAPSED);
	gboolean saturated = mean_of(sides, SIDE_AFTER, CPU_TIME) >
			     SATURATED * mean_of(sides, SIDE_AFTER, ELAPSED);

	return reply_rate_ratio(sides) < 1 - SAME_RATE &&
	       load < (saturated ? 1 - SAME_RATE : 1 + SAME_RATE);
}

/*
 * With fewer requests, fewer of them share each wake-up and each round of housekeeping, so a
 * healthy server's costs per reply rise. Only its service time can then show that it is slower.
 */
static void excuse_lighter_load(struct comparison *comparison)
{
	comparison->lighter_load = is_less_busy(comparison->sides) &&
				   !has_risen(comparison_row(comparison, 0));
	for (guint i = 0; comparison->lighter_load && i < comparison->rows->len; i++) {
		struct comparison_row *row = comparison_row(comparison, i);

		if (row->change.ratio > 1 && !g_str_equal(row->name, SERVICE_TIME)) {
			row->ignored = TRUE;
			row->changed = FALSE;
		}
	}
}

/*
 * Under a heavier load, requests wait behind each other. If that may be all that rose, the server
 * is neither known to be slower nor known not to be. Returns the reason, or NULL.
 */
static char *find_heavier_load(const struct comparison *comparison, guint costs)
{
	struct comparison_row *service = comparison_row(comparison, 0);
	double rate = reply_rate_ratio(comparison->sides);

	if (!has_risen(service) || rate < HEAVIER || service->change.ratio > MOST_QUEUEING * rate)
		return NULL;
	for (guint i = 1; i < costs; i++)
		if (has_risen(comparison_row(comparison, i)))
			return NULL;
	service->ignored = TRUE;
	service->changed = FALSE;
	return g_strdup_printf(
		"%s got %.1f times as many requests a second, which may explain its longer service time; compare runs under a similar load",
		comparison->sides->program, rate);
}

/* Bonferroni's rule shares the chance among the events, and among the programs. */
static void judge_rows(const struct comparison *comparison, guint costs, guint programs)
{
	guint count = comparison->rows->len;
	gboolean supported = FALSE;

	for (guint i = 0; i < count; i++) {
		struct comparison_row *row = comparison_row(comparison, i);

		row->chance = COMPARISON_CHANCE / programs / (i < costs ? 1 : count - costs);
		row->change = change_judge(&row->sides, row->chance);
		row->changed = row->change.real && !row->ignored &&
			       (supported || !needs_support(row));
		supported |= i < costs && row->changed;
	}
}

static struct draft draft_new(const struct sides *sides)
{
	struct draft draft = { g_new(struct comparison, 1), sides, .machine = TOTALS_BARE };
	guint before = sides->runs[SIDE_BEFORE]->len;
	const struct totals *run;

	*draft.comparison = (struct comparison){
		.sides = sides,
		.rows = g_array_new(FALSE, FALSE, sizeof(struct comparison_row)),
		.one_sided = g_ptr_array_new(),
	};
	sides_for_each_run(sides, run)
		draft.machine = MAX(draft.machine, run->machine);
	for (guint i = 0; sides->unit && i < before; i++)
		draft.work += totals_event(sides_run(sides, SIDE_BEFORE, i), sides->unit).value /
			      before;
	return draft;
}

/* Once a cost has surely risen, chance is ruled out, and the question is only which cause it was. */
static void find_growth(const struct draft *draft, guint costs, guint programs)
{
	struct growth_terms terms = { time_spreads[draft->machine], COMPARISON_CHANCE / programs,
				      .ignore_unit = draft->comparison->lighter_load };

	for (guint i = 0; i < costs; i++) {
		const struct comparison_row *row = comparison_row(draft->comparison, i);

		if (row->changed && row->change.ratio > 1)
			terms.chance = BLAME_CHANCE;
	}
	draft->comparison->growth = growth_new(draft->sides, terms);
}

static struct comparison *compare(struct sides *sides, guint programs)
{
	struct draft draft = draft_new(sides);
	guint costs;

	if (sides->server)
		add_row(&draft, SERVICE_TIME, COMPARISON_TIME);
	add_row(&draft, ELAPSED, COMPARISON_TIME);
	add_row(&draft, CPU_TIME, COMPARISON_TIME);
	if (sides->reference)
		add_row(&draft, sides->reference, COMPARISON_REFERENCE);
	costs = draft.comparison->rows->len;
	add_events(&draft);
	judge_rows(draft.comparison, costs, programs);
	if (is_per_reply(sides))
		excuse_lighter_load(draft.comparison);
	if (is_per_reply(sides) && !sides->unfit)
		sides->unfit = find_heavier_load(draft.comparison, costs);
	g_array_sort(draft.comparison->rows, surest_first);
	find_growth(&draft, costs, programs);
	return draft.comparison;
}

GPtrArray *comparison_list(const GPtrArray *programs)
{
	GPtrArray *comparisons = g_ptr_array_new_with_free_func(comparison_free);
	guint shared = 0;

	for (guint i = 0; i < programs->len; i++)
		shared += sides_has_both(programs->pdata[i]);
	for (guint i = 0; i < programs->len; i++)
		if (sides_has_both(programs->pdata[i]))
			g_ptr_array_add(comparisons, compare(programs->pdata[i], shared));
	return comparisons;
}
