// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/sides.h"

#include "util/sort.h"
#include "analysis/compare/nature.h"

#include <math.h>
#include <string.h>

/* A program is busy if it has this part of the CPU time of the busiest on its side. */
#define BUSY_PART 0.25
#define KERNEL_IMAGE "[kernel]"

const char *sides_name(enum side side)
{
	return side == SIDE_BEFORE ? "before" : "after";
}

const struct totals *sides_any_run(const struct sides *sides, guint index)
{
	guint before = sides->runs[SIDE_BEFORE]->len;

	if (index < before)
		return sides_run(sides, SIDE_BEFORE, index);
	index -= before;
	return index < sides->runs[SIDE_AFTER]->len ? sides_run(sides, SIDE_AFTER, index) : NULL;
}

double sides_cpu_ns(const struct sides *sides, enum side side)
{
	double sum = 0;

	for (guint i = 0; i < sides->runs[side]->len; i++)
		sum += sides_run(sides, side, i)->cpu.value;
	return sum;
}

static gboolean always_above_zero(const struct sides *sides, const char *name)
{
	const struct totals *run;

	sides_for_each_run(sides, run)
		if (!(totals_event(run, name).value > 0))
			return FALSE;
	return TRUE;
}

/*
 * The program's own measure of its work is best, and then a server's replies, since its clients
 * decide how much it does. Other whole runs do the same work. Cycles are no measure of work:
 * scaled to the same cycles, every run takes the same time.
 */
static void find_unit(struct sides *sides)
{
	const char *reference = sides_any_run(sides, 0)->setting.reference;
	const char *progress = g_intern_static_string(CATALOG_PROGRESS);
	const char *replies = g_intern_static_string(CATALOG_REPLIES);
	gboolean whole = TRUE, attached = FALSE, only_server = TRUE;
	const struct totals *run;

	sides->server = always_above_zero(sides, replies);
	sides_for_each_run(sides, run) {
		sides->server &= run->service.value > 0;
		only_server &= !run->not_only_server;
		whole &= run->fitness.extent == FITNESS_WHOLE;
		attached |= run->fitness.extent == FITNESS_ATTACHED;
	}
	if (reference != replies && always_above_zero(sides, reference))
		sides->reference = reference;
	if (always_above_zero(sides, progress))
		sides->unit = progress;
	else if (sides->server && (only_server || !whole))
		sides->unit = replies;
	else if (attached && nature_of(reference) != NATURE_CYCLES)
		sides->unit = sides->reference;
	sides->unequal = !whole && !sides->unit;
}

static char *describe_run(const struct totals *run)
{
	g_autofree char *words = fitness_describe(&run->fitness);

	if (run->fitness.flaw >= FITNESS_CUT)
		return g_strdup_printf("%s %s", run->source, words);
	return g_strdup_printf("%s in %s %s", run->program, run->source, words);
}

static char *explain(const struct totals *run, const char *sequel)
{
	g_autofree char *words = describe_run(run);

	return g_strconcat(words, "; ", sequel, NULL);
}

static char *find_flaw(const struct sides *sides)
{
	const struct totals *run, *worst = sides_any_run(sides, 0);

	sides_for_each_run(sides, run)
		if (run->fitness.flaw > worst->fitness.flaw)
			worst = run;
	return worst->fitness.flaw ? explain(worst, fitness_advice(worst->fitness.flaw)) : NULL;
}

static char *find_other_ending(const struct sides *sides)
{
	const struct totals *run, *first = sides_any_run(sides, 0);

	sides_for_each_run(sides, run) {
		g_autofree char *one = NULL, *other = NULL;

		if (fitness_same_ending(&first->fitness, &run->fitness))
			continue;
		one = describe_run(first);
		other = describe_run(run);
		return g_strdup_printf("%s, but %s; compare runs that end alike", one, other);
	}
	return NULL;
}

static char *find_unknown_work(const struct sides *sides)
{
	const struct totals *run;

	sides_for_each_run(sides, run)
		if (run->fitness.extent != FITNESS_WHOLE && sides->unequal)
			return explain(
				run,
				"nothing measures its work, so compare whole runs, or have the program report its progress");
	return NULL;
}

/* Nothing else shows that a trace with no END record was cut between two runs of a program. */
static char *find_missing_processes(const struct sides *sides)
{
	const struct totals *run;
	double most = 0;

	sides_for_each_run(sides, run)
		most = fmax(most, run->processes);
	sides_for_each_run(sides, run)
		if (run->open_ended && run->processes < most && !sides->unit)
			return g_strdup_printf(
				"%s has only %.0f of the %.0f processes of %s, and may be cut short; record it with 'appfp record'",
				run->source, run->processes, most, run->program);
	return NULL;
}

static char *find_missing_side(const struct sides *sides)
{
	if (sides_has_both(sides))
		return NULL;
	return g_strdup_printf("%s ran only %s; choose what to judge with --program",
			       sides->program,
			       sides_name(sides->runs[SIDE_AFTER]->len ? SIDE_AFTER : SIDE_BEFORE));
}

/* Returns how many it has taken out. */
static guint keep_successes(GPtrArray *runs)
{
	guint kept = 0, all = runs->len;

	for (guint i = 0; i < all; i++)
		if (fitness_is_success(&((const struct totals *)runs->pdata[i])->fitness))
			runs->pdata[kept++] = runs->pdata[i];
	g_ptr_array_set_size(runs, (int)(kept ?: all));
	return all - runs->len;
}

static void examine(struct sides *sides)
{
	sides->unfit = find_flaw(sides) ?: find_missing_side(sides) ?: find_other_ending(sides);
	for (enum side side = 0; side < SIDES; side++)
		sides->left_out += keep_successes(sides->runs[side]);
	find_unit(sides);
	if (!sides->unfit)
		sides->unfit = find_unknown_work(sides) ?: find_missing_processes(sides);
}

static gboolean is_kernel(const struct sides *sides)
{
	return g_str_equal(sides->program, KERNEL_IMAGE);
}

static gboolean is_background(const struct sides *sides, enum side side)
{
	for (guint i = 0; i < sides->runs[side]->len; i++)
		if (!sides_run(sides, side, i)->background)
			return is_kernel(sides);
	return TRUE;
}

/* A program in the background is busy only if none in the foreground did as much. */
static void flag_busy(GPtrArray *programs, enum side side)
{
	double most = 0;

	for (guint i = 0; i < programs->len; i++)
		if (!is_background(programs->pdata[i], side))
			most = fmax(most, sides_cpu_ns(programs->pdata[i], side));
	for (guint i = 0; i < programs->len; i++) {
		struct sides *sides = programs->pdata[i];
		double least = is_background(sides, side) ? most : BUSY_PART * most;

		sides->busy |= programs->len == 1 ||
			       (!is_kernel(sides) && sides_cpu_ns(sides, side) > least);
	}
}

static gboolean all_whole(const GPtrArray *runs)
{
	for (guint i = 0; i < runs->len; i++)
		if (!((const struct totals *)runs->pdata[i])->whole)
			return FALSE;
	return TRUE;
}

static void sides_free(void *data)
{
	struct sides *sides = data;

	g_ptr_array_unref(sides->runs[SIDE_BEFORE]);
	g_ptr_array_unref(sides->runs[SIDE_AFTER]);
	g_free(sides->unfit);
	g_free(sides);
}

static void add_runs(GPtrArray *programs, GHashTable *by_name, const GPtrArray *runs,
		     enum side side)
{
	for (guint i = 0; i < runs->len; i++) {
		struct totals *run = runs->pdata[i];
		struct sides *sides = programs->len ? programs->pdata[0] : NULL;

		if (by_name)
			sides = g_hash_table_lookup(by_name, run->program);
		if (!sides) {
			sides = g_new0(struct sides, 1);
			sides->program = run->program;
			sides->runs[SIDE_BEFORE] = g_ptr_array_new();
			sides->runs[SIDE_AFTER] = g_ptr_array_new();
			g_ptr_array_add(programs, sides);
		}
		if (by_name)
			g_hash_table_insert(by_name, (char *)run->program, sides);
		g_ptr_array_add(sides->runs[side], run);
	}
}

static double most_cpu_ns(const struct sides *sides)
{
	return fmax(sides_cpu_ns(sides, SIDE_BEFORE), sides_cpu_ns(sides, SIDE_AFTER));
}

static int busiest_first(const void *a, const void *b)
{
	const struct sides *left = *(void *const *)a, *right = *(void *const *)b;

	return sort_descending(most_cpu_ns(left), most_cpu_ns(right)) ?:
		       strcmp(left->program, right->program);
}

GPtrArray *sides_pair(const GPtrArray *before, const GPtrArray *after)
{
	GPtrArray *programs = g_ptr_array_new_with_free_func(sides_free);
	gboolean commands[SIDES] = { all_whole(before), all_whole(after) };
	g_autoptr(GHashTable) by_name = NULL;

	if (!commands[SIDE_BEFORE] || !commands[SIDE_AFTER])
		by_name = g_hash_table_new(NULL, NULL);
	add_runs(programs, by_name, after, SIDE_AFTER);
	add_runs(programs, by_name, before, SIDE_BEFORE);
	for (enum side side = 0; side < SIDES; side++)
		flag_busy(programs, side);
	for (guint i = 0; i < programs->len; i++) {
		struct sides *sides = programs->pdata[i];

		/* Beside a command or a fingerprint, the machine's other programs do not matter. */
		if (!sides_has_both(sides) &&
		    commands[sides->runs[SIDE_AFTER]->len ? SIDE_BEFORE : SIDE_AFTER])
			sides->busy = FALSE;
		examine(sides);
	}
	g_ptr_array_sort(programs, busiest_first);
	return programs;
}
