// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/growth.h"

#include "analysis/compare/change.h"
#include "util/sort.h"

#include <math.h>

/* A rise matters if it is this part of the earlier working time, and more than a late wake-up. */
#define LEAST_PART 0.03
#define STRAY_NS 1e7
/* The deviation to expect in the logarithm of a small cause, as for context switches. */
#define MOST_SPREAD 0.35
/* However much of a side was stalled, this part of its time still counts. */
#define LEAST_UNSTALLED 0.1
/* A cause is named for its kind's growth if it has this part of the rise. */
#define LARGE_PART 0.2

static gboolean has_causes(const struct sides *sides, enum side side)
{
	for (guint i = 0; i < sides->runs[side]->len; i++)
		if (!sides_run(sides, side, i)->causes)
			return FALSE;
	return TRUE;
}

static double work_of(const struct growth *growth, const struct totals *run)
{
	if (growth->unit)
		return totals_event(run, growth->unit).value;
	return growth->by_time ? fmax(run->recorded_ns, 1) : 1;
}

/* Twice as long a recording of a program that goes on running has twice as much of every cause. */
static void choose_scale(struct growth *growth, const struct sides *sides, gboolean ignore_unit)
{
	guint before = sides->runs[SIDE_BEFORE]->len;

	growth->unit = ignore_unit ? NULL : sides->unit;
	growth->by_time = sides->unequal || ignore_unit;
	for (guint i = 0; i < before; i++)
		growth->work += work_of(growth, sides_run(sides, SIDE_BEFORE, i)) / before;
}

double growth_scale(const struct growth *growth, const struct totals *run, enum cause_kind kind)
{
	return run->cause_parts[kind] * growth->work / work_of(growth, run);
}

static struct growth_row *need_row(struct growth *growth, const struct cause *cause)
{
	guint at = 0;

	while (at < growth->rows->len && (growth_row(growth, at)->cause.kind != cause->kind ||
					  growth_row(growth, at)->cause.name != cause->name))
		at++;
	if (at == growth->rows->len)
		g_array_set_size(growth->rows, at + 1);
	growth_row(growth, at)->cause = *cause;
	return growth_row(growth, at);
}

static void add_run(struct growth *growth, const struct totals *run, enum side side, guint runs)
{
	for (guint i = 0; i < run->causes->len; i++) {
		const struct cause *cause = &g_array_index(run->causes, struct cause, i);
		double ns = cause->ns * growth_scale(growth, run, cause->kind) / runs;

		need_row(growth, cause)->ns[side] += ns;
		growth->working_ns[side] += ns;
	}
}

static double kind_ns(const struct growth *growth, const struct totals *run, enum cause_kind kind)
{
	double ns = 0;

	for (guint i = 0; i < run->causes->len; i++)
		if (g_array_index(run->causes, struct cause, i).kind == kind)
			ns += g_array_index(run->causes, struct cause, i).ns;
	return ns * growth_scale(growth, run, kind);
}

double growth_least_rise_ns(const struct growth *growth)
{
	return LEAST_PART * growth->working_ns[SIDE_BEFORE] + STRAY_NS;
}

static double unstalled_part(const struct sides *sides, enum side side)
{
	double stalled_ns = 0;

	for (guint i = 0; i < sides->runs[side]->len; i++)
		stalled_ns += sides_run(sides, side, i)->stalled_ns;
	return fmax(1 - stalled_ns / fmax(sides_cpu_ns(sides, side), 1), LEAST_UNSTALLED);
}

double growth_discount(const struct sides *sides, enum side side, enum cause_kind kind)
{
	if (side == SIDE_BEFORE || kind == CAUSE_STEAL)
		return 1;
	return fmin(unstalled_part(sides, SIDE_AFTER) / unstalled_part(sides, SIDE_BEFORE), 1);
}

/*
 * The least rise is added to each run, so that nothing and next to nothing are not far apart. A
 * kind cannot vary by more than the whole of which it is a part.
 */
static struct change_sides sides_of_kind(const struct growth *growth, const struct sides *sides,
					 enum cause_kind kind, double spread)
{
	struct change_sides both = { 0 };
	double whole = 0;

	for (enum side side = 0; side < SIDES; side++) {
		double discount = growth_discount(sides, side, kind);

		whole += discount * growth->working_ns[side];
		for (guint i = 0; i < sides->runs[side]->len; i++)
			change_add_run(side == SIDE_BEFORE ? &both.before : &both.after,
				       discount * kind_ns(growth, sides_run(sides, side, i), kind) +
					       growth_least_rise_ns(growth));
	}
	both.expected = fmin(MOST_SPREAD, hypot(spread * whole, 2 * STRAY_NS) /
						  (both.before.mean_x + both.after.mean_x));
	return both;
}

/* The rows are in order, so the first of the kind rose most. */
static void flag_rows(struct growth *growth, enum cause_kind kind, double rise_ns)
{
	gboolean first = TRUE;

	for (guint i = 0; i < growth->rows->len; i++) {
		struct growth_row *row = growth_row(growth, i);

		if (row->cause.kind != kind)
			continue;
		row->grew = first || growth_rise_ns(row) >= fmax(LARGE_PART * rise_ns,
								 growth_least_rise_ns(growth));
		first = FALSE;
	}
}

/*
 * Kinds are tested, and not names: one neighbour in place of another is no growth. The chance is
 * shared among the kinds that are large enough to matter.
 */
static void judge(struct growth *growth, const struct sides *sides, struct growth_terms terms)
{
	struct change_sides kinds[CAUSE_IDLE];
	double least = growth_least_rise_ns(growth);
	guint tests = 0;

	for (enum cause_kind kind = 0; kind < CAUSE_IDLE; kind++) {
		kinds[kind] = sides_of_kind(growth, sides, kind, terms.spread);
		tests += fmax(kinds[kind].before.mean_x, kinds[kind].after.mean_x) >= 2 * least;
	}
	for (enum cause_kind kind = 0; tests && kind < CAUSE_IDLE; kind++) {
		double rise_ns = kinds[kind].after.mean_x - kinds[kind].before.mean_x;

		if (rise_ns >= least && change_judge(&kinds[kind], terms.chance / tests).real)
			flag_rows(growth, kind, rise_ns);
	}
}

static int largest_rise_first(const void *a, const void *b)
{
	return sort_descending(growth_rise_ns(a), growth_rise_ns(b));
}

struct growth *growth_new(const struct sides *sides, struct growth_terms terms)
{
	struct growth *growth = g_new0(struct growth, 1);

	growth->spread = terms.spread;
	growth->rows = g_array_new(FALSE, TRUE, sizeof(struct growth_row));
	for (enum side side = 0; side < SIDES; side++)
		growth->known[side] = has_causes(sides, side);
	if (!growth->known[SIDE_BEFORE] || !growth->known[SIDE_AFTER])
		return growth;
	choose_scale(growth, sides, terms.ignore_unit);
	for (enum side side = 0; side < SIDES; side++)
		for (guint i = 0; i < sides->runs[side]->len; i++)
			add_run(growth, sides_run(sides, side, i), side, sides->runs[side]->len);
	g_array_sort(growth->rows, largest_rise_first);
	judge(growth, sides, terms);
	return growth;
}

void growth_free(struct growth *growth)
{
	g_array_unref(growth->rows);
	g_free(growth);
}

guint growth_count(const struct growth *growth)
{
	guint count = 0;

	for (guint i = 0; i < growth->rows->len; i++)
		count += growth_row(growth, i)->grew;
	return count;
}
