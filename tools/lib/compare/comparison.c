// SPDX-License-Identifier: GPL-2.0-only
#include "compare/comparison.h"

#include "base/sort.h"
#include "compare/nature.h"

#include <math.h>
#include <string.h>

/* What one cold cache or one late wake-up adds to a run of any length. */
#define STRAY_CPU_NS 2e6
#define STRAY_ELAPSED_NS 1e7

#define ELAPSED "elapsed"
#define CPU_TIME "cpu-time"

/* The deviation to expect in a time. */
static const double time_spreads[] = {
	[TOTALS_BARE] = 0.03,
	[TOTALS_GUEST] = 0.05,
	[TOTALS_NO_PMU] = 0.08,
};

/* The runs of one program. */
struct pair {
	GPtrArray *sides[2];
	const char *reference; /* NULL unless every run has the same one, with a count */
	const char *unit;
	double work;		     /* the mean of the unit before, to which every run is scaled */
	enum totals_machine machine; /* the least steady */
	gboolean cut;
};

static const struct totals *run_at(const GPtrArray *runs, guint index)
{
	return runs->pdata[index];
}

static struct total total_of(const struct totals *run, const char *name)
{
	if (g_str_equal(name, ELAPSED))
		return run->elapsed;
	return g_str_equal(name, CPU_TIME) ? run->cpu : totals_event(run, name);
}

static gboolean always_above_zero(const struct pair *pair, const char *name)
{
	for (int side = 0; side < 2; side++)
		for (guint i = 0; i < pair->sides[side]->len; i++)
			if (!(totals_event(run_at(pair->sides[side], i), name).value > 0))
				return FALSE;
	return TRUE;
}

/* Whole runs do the same work. Otherwise the program's own measure of it is best. */
static void find_unit(struct pair *pair)
{
	const char *progress = g_intern_static_string(NATURE_PROGRESS);
	const GPtrArray *before = pair->sides[0];

	for (int side = 0; side < 2; side++) {
		for (guint i = 0; i < pair->sides[side]->len; i++) {
			pair->machine = MAX(pair->machine, run_at(pair->sides[side], i)->machine);
			pair->cut |= run_at(pair->sides[side], i)->cut;
		}
	}
	if (always_above_zero(pair, run_at(before, 0)->setting.reference))
		pair->reference = run_at(before, 0)->setting.reference;
	if (always_above_zero(pair, progress))
		pair->unit = progress;
	else if (pair->cut)
		pair->unit = pair->reference;
	for (guint i = 0; pair->unit && i < before->len; i++)
		pair->work += totals_event(run_at(before, i), pair->unit).value / before->len;
}

static double usual_spread(const struct pair *pair, const struct comparison_row *row)
{
	double size = fmin(row->sides.before.mean_x, row->sides.after.mean_x);
	double time = time_spreads[pair->machine];
	double stray = g_str_equal(row->name, ELAPSED) ? STRAY_ELAPSED_NS : STRAY_CPU_NS;

	if (row->kind == COMPARISON_TIME)
		return hypot(time, stray / (size + stray));
	if (nature_of(row->name) == NATURE_CYCLES)
		return fmax(time, nature_spread(NATURE_CYCLES, size));
	return nature_spread(nature_of(row->name), size);
}

/* Adds the runs that measured it. `errors` gets the square of each error that is known. */
static void add_side(const struct pair *pair, const GPtrArray *runs, const char *name,
		     struct moments *side, struct moments *errors)
{
	for (guint i = 0; i < runs->len; i++) {
		struct total total = total_of(run_at(runs, i), name);

		if (!(total.value >= 0))
			continue;
		if (pair->unit)
			total.value *= pair->work / totals_event(run_at(runs, i), pair->unit).value;
		moments_add(side, total.value, log(total.value + NATURE_FEW), 1);
		if (!isnan(total.error))
			moments_add(errors, total.error * total.error, 0, 1);
	}
}

static void add_row(struct comparison *comparison, const struct pair *pair, const char *name,
		    enum comparison_kind kind)
{
	struct comparison_row row = { .name = name, .kind = kind };
	struct moments errors = { 0 };

	add_side(pair, pair->sides[0], name, &row.sides.before, &errors);
	add_side(pair, pair->sides[1], name, &row.sides.after, &errors);
	if (name == pair->unit || !(row.sides.before.mean_x + row.sides.after.mean_x))
		return;
	if (!row.sides.before.n || !row.sides.after.n) {
		g_ptr_array_add(comparison->one_sided, (char *)name);
		return;
	}
	row.estimated = kind != COMPARISON_TIME && errors.mean_x > 0;
	row.sides.expected = hypot(usual_spread(pair, &row), sqrt(errors.mean_x));
	g_array_append_val(comparison->rows, row);
}

static void add_events(struct comparison *comparison, const struct pair *pair)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (int side = 0; side < 2; side++) {
		for (guint i = 0; i < pair->sides[side]->len; i++) {
			const GPtrArray *names = run_at(pair->sides[side], i)->names;

			for (guint n = 0; n < names->len; n++)
				if (names->pdata[n] != pair->reference &&
				    g_hash_table_add(seen, names->pdata[n]))
					add_row(comparison, pair, names->pdata[n],
						COMPARISON_EVENT);
		}
	}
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
	g_free(comparison);
}

/*
 * Where a program lies in memory can make its mispredictions or misses several times as many, at
 * no cost. A single run cannot show that, so such an event then needs a cost to bear it out.
 */
static gboolean needs_support(const struct comparison_row *row)
{
	return row->kind == COMPARISON_EVENT && nature_of(row->name) >= NATURE_HARDWARE &&
	       fmin(row->sides.before.n, row->sides.after.n) < 2;
}

/* Bonferroni's rule shares the chance among the events, and among the programs. */
static void judge_rows(GArray *rows, guint costs, guint programs)
{
	gboolean supported = FALSE;

	for (guint i = 0; i < rows->len; i++) {
		struct comparison_row *row = &g_array_index(rows, struct comparison_row, i);
		double tests = (double)programs * (i < costs ? 1 : rows->len - costs);

		row->change = change_judge(&row->sides, COMPARISON_CHANCE / tests);
		row->changed = row->change.real && (supported || !needs_support(row));
		supported |= i < costs && row->changed;
	}
}

static struct comparison *compare(struct pair *pair, guint programs)
{
	struct comparison *comparison = g_new0(struct comparison, 1);
	guint costs;

	find_unit(pair);
	comparison->program = run_at(pair->sides[1], 0)->program;
	comparison->before_runs = pair->sides[0]->len;
	comparison->after_runs = pair->sides[1]->len;
	comparison->unit = pair->unit;
	comparison->unequal = pair->cut && !pair->unit;
	comparison->rows = g_array_new(FALSE, FALSE, sizeof(struct comparison_row));
	comparison->one_sided = g_ptr_array_new();
	add_row(comparison, pair, ELAPSED, COMPARISON_TIME);
	add_row(comparison, pair, CPU_TIME, COMPARISON_TIME);
	if (pair->reference)
		add_row(comparison, pair, pair->reference, COMPARISON_REFERENCE);
	costs = comparison->rows->len;
	add_events(comparison, pair);
	judge_rows(comparison->rows, costs, programs);
	g_array_sort(comparison->rows, surest_first);
	return comparison;
}

static gboolean all_whole(const GPtrArray *runs)
{
	for (guint i = 0; i < runs->len; i++)
		if (!run_at(runs, i)->whole)
			return FALSE;
	return TRUE;
}

static void pair_free(void *data)
{
	struct pair *pair = data;

	g_ptr_array_unref(pair->sides[0]);
	g_ptr_array_unref(pair->sides[1]);
	g_free(pair);
}

static void sort_runs(GHashTable *pairs, const GPtrArray *runs, int side, gboolean by_name)
{
	for (guint i = 0; i < runs->len; i++) {
		const char *key = by_name ? run_at(runs, i)->program : NULL;
		struct pair *pair = g_hash_table_lookup(pairs, key);

		if (!pair) {
			pair = g_new0(struct pair, 1);
			pair->sides[0] = g_ptr_array_new();
			pair->sides[1] = g_ptr_array_new();
			g_hash_table_insert(pairs, (char *)key, pair);
		}
		g_ptr_array_add(pair->sides[side], runs->pdata[i]);
	}
}

static gboolean is_one_sided(void *key, void *value, void *data)
{
	const struct pair *pair = value;

	return !pair->sides[0]->len || !pair->sides[1]->len;
}

static int busiest_first(const void *a, const void *b)
{
	const struct totals *left = run_at(((const struct pair *)a)->sides[1], 0);
	const struct totals *right = run_at(((const struct pair *)b)->sides[1], 0);

	return sort_descending(left->cpu.value, right->cpu.value) ?:
		       strcmp(left->program, right->program);
}

GPtrArray *comparison_pair(const GPtrArray *before, const GPtrArray *after)
{
	g_autoptr(GHashTable) pairs = g_hash_table_new_full(NULL, NULL, NULL, pair_free);
	GPtrArray *comparisons = g_ptr_array_new_with_free_func(comparison_free);
	gboolean by_name = !all_whole(before) || !all_whole(after);
	g_autoptr(GList) shared = NULL;

	sort_runs(pairs, before, 0, by_name);
	sort_runs(pairs, after, 1, by_name);
	g_hash_table_foreach_remove(pairs, is_one_sided, NULL);
	shared = g_list_sort(g_hash_table_get_values(pairs), busiest_first);
	for (GList *link = shared; link; link = link->next)
		g_ptr_array_add(comparisons, compare(link->data, g_hash_table_size(pairs)));
	return comparisons;
}

gboolean comparison_exceeds(const struct comparison_row *row, double part)
{
	return row->kind != COMPARISON_EVENT && row->change.ratio > 1 + part;
}
