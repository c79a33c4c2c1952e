// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/function_growth.h"

#include "util/sort.h"

#include <math.h>
#include <string.h>

/* One function in 2,000 rises by this many deviations by chance: 1% for the 20 that could matter. */
#define DEVIATIONS 3.3
/* A function is named for its cause's growth if it has this part of the rise. */
#define LARGE_PART 0.2

static gboolean all_have(const struct sides *sides, guint32 flag)
{
	const struct totals *run;

	sides_for_each_run(sides, run)
		if (!run->functions || !(run->trace->flags & flag))
			return FALSE;
	return TRUE;
}

static guint function_hash(const void *key)
{
	const struct hot_function *function = key;

	return g_direct_hash(function->place->label) * 31 + g_direct_hash(function->name);
}

static gboolean same_cause(const struct hot_function *a, const struct hot_function *b)
{
	return a->kind == b->kind && a->name == b->name;
}

static gboolean function_equal(const void *a, const void *b)
{
	const struct hot_function *left = a, *right = b;

	return left->place->label == right->place->label && same_cause(left, right);
}

static struct function_row *need_row(GArray *rows, GHashTable *positions,
				     struct hot_function *function)
{
	guint after = GPOINTER_TO_UINT(g_hash_table_lookup(positions, function));

	if (!after) {
		after = g_array_set_size(rows, rows->len + 1)->len;
		g_hash_table_insert(positions, function, GUINT_TO_POINTER(after));
	}
	function_row(rows, after - 1)->function = *function;
	return function_row(rows, after - 1);
}

/* A thread that waits for a CPU may be in any function, so those waits are left out. */
static void add_side(GArray *rows, GHashTable *positions, const struct sides *sides, enum side side,
		     const struct growth *growth)
{
	gboolean waits = all_have(sides, APPFP_RECORDING_STACKS);
	guint runs = sides->runs[side]->len;

	for (guint at = 0; at < runs; at++) {
		const struct totals *run = sides_run(sides, side, at);

		for (guint i = 0; i < run->functions->len; i++) {
			struct hot_function *function = hottest_at(run->functions, i);
			struct function_row *row;

			if (function->state != TIME_CPU &&
			    (!waits || function->state != TIME_BLOCKED))
				continue;
			row = need_row(rows, positions, function);
			row->ns[side] += function->ns * growth_scale(growth, run, function->kind) /
					 runs;
			row->samples[side] += function->samples * run->cause_parts[function->kind];
		}
	}
}

static double unmatched_ns(const GArray *rows, const struct hot_function *function)
{
	double ns = 0;

	for (guint i = 0; i < rows->len; i++)
		if (function_is_unmatched(function_row(rows, i)) &&
		    same_cause(&function_row(rows, i)->function, function))
			ns += function_row(rows, i)->ns[SIDE_BEFORE];
	return ns;
}

/* How much the function's cause rose, if that is beyond the spread of the runs; else infinity. */
static double sure_rise_ns(const struct growth *growth, const struct hot_function *function)
{
	for (guint i = 0; i < growth->rows->len; i++) {
		const struct growth_row *row = growth_row(growth, i);

		if (row->grew && row->cause.kind == function->kind &&
		    row->cause.name == function->name)
			return growth_rise_ns(row);
	}
	return INFINITY;
}

/* The deviation of the rise that comes from counting samples. A long wait is not sampled. */
static double sampling_error_ns(const struct function_row *row)
{
	double variance = 0;

	for (enum side side = 0; row->function.state == TIME_CPU && side < SIDES; side++)
		if (row->samples[side])
			variance += row->ns[side] * row->ns[side] / row->samples[side];
	return sqrt(variance);
}

/*
 * A function is a large part of a cause that grew. On a CPU it may also grow by itself, by more
 * than a run's time varies.
 */
static gboolean has_grown(const GArray *rows, const struct function_row *row,
			  const struct sides *sides, const struct growth *growth)
{
	double discount = growth_discount(sides, SIDE_AFTER, row->function.kind);
	double rise_ns = discount * row->ns[SIDE_AFTER] - row->ns[SIDE_BEFORE];
	double error_ns = sampling_error_ns(row);
	double spread_ns = growth->spread * hypot(row->ns[SIDE_BEFORE], row->ns[SIDE_AFTER]);

	if (rise_ns >= growth_least_rise_ns(growth) && !row->samples[SIDE_BEFORE])
		rise_ns -= unmatched_ns(rows, &row->function);
	if (rise_ns < fmax(growth_least_rise_ns(growth), DEVIATIONS * error_ns))
		return FALSE;
	return rise_ns >= LARGE_PART * sure_rise_ns(growth, &row->function) ||
	       (row->function.state == TIME_CPU &&
		rise_ns >= DEVIATIONS * hypot(error_ns, spread_ns));
}

static int largest_rise_first(const void *a, const void *b)
{
	const struct function_row *left = a, *right = b;

	return sort_descending(function_rise_ns(left), function_rise_ns(right)) ?:
		       strcmp(left->function.place->label, right->function.place->label);
}

GArray *function_growth_new(const struct sides *sides, const struct growth *growth)
{
	g_autoptr(GHashTable) positions = g_hash_table_new(function_hash, function_equal);
	GArray *rows;

	if (!all_have(sides, APPFP_RECORDING_PLACES))
		return NULL;
	rows = g_array_new(FALSE, TRUE, sizeof(struct function_row));
	for (enum side side = 0; side < SIDES; side++)
		add_side(rows, positions, sides, side, growth);
	for (guint i = 0; i < rows->len; i++)
		function_row(rows, i)->grew = has_grown(rows, function_row(rows, i), sides, growth);
	g_array_sort(rows, largest_rise_first);
	return rows;
}
