// SPDX-License-Identifier: GPL-2.0-only
/*
 * lengths simulate [SEEDS]        the targets of Documentation/performance.rst, on simulated slices
 * lengths script CASE < CODES     the case's phases for `drive`, with an event for each hex code
 * lengths truth CASE < CODES      each code's r over those phases; the planted ones come first
 */
#include "../../unit/support/simulator.h"
#include "analysis/rank/rank.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SEEDS 21
#define INTERVAL_MS 5
#define REPEAT_INTERVAL_MS 1
#define HORIZON_NS (400 * TRACE_SECOND)
#define PARTS 4

enum {
	STRONG,
	WEAK,
	WEAK_LONG,
	SHORT,
};

static const struct {
	const char *name;
	struct script_recipe recipe;
} cases[] = {
	[STRONG] = { "strong", { 420, 60, 100, 500, 0.95, 0.8, 0.3 } },
	[WEAK] = { "weak", { 420, 200, 10, 90, 0.9, 0.5, 0.3 } },
	[WEAK_LONG] = { "weak-long", { 420, 60, 100, 500, 0.9, 0.5, 0.3 } },
	[SHORT] = { "short", { 300, 8, 1, 4, 0.95, 0.8, 0.6 } },
};

static guint seeds = SEEDS;
static int status;

/* Seconds of CPU time. */
struct outcome {
	double right; /* from which the leaders stayed right, for as long again and until the stop */
	double stopped;
	gboolean stopped_right;
};

static int ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* Leaves the values sorted. */
static double median(double *values)
{
	qsort(values, seeds, sizeof(*values), ascending);
	return (values[(seeds - 1) / 2] + values[seeds / 2]) / 2;
}

static void check(gboolean met, const char *target)
{
	printf("  %s: %s\n", target, met ? "met" : "MISSED");
	status |= !met;
}

static struct outcome record_endless(const struct script *script, gboolean focus, guint seed)
{
	struct simulator *simulator = simulator_new(script, INTERVAL_MS, seed);
	struct outcome outcome = { .stopped = INFINITY };
	double now = 0;

	simulator->advisor = advisor_new(FALSE);
	simulator->focus = focus;
	simulator_exec(simulator);
	while (simulator->cpu_ns < HORIZON_NS &&
	       (isinf(outcome.stopped) || now < 2 * outcome.right)) {
		gboolean right;

		simulator_run(simulator, ADVISOR_REVIEW_NS);
		now = simulator->cpu_ns / 1e9;
		right = simulator_leaders_are_right(simulator);
		if (!right)
			outcome.right = now + ADVISOR_REVIEW_NS / 1e9;
		if (isinf(outcome.stopped) && advisor_advice(simulator->advisor)->standing.ending)
			outcome = (struct outcome){ outcome.right, now, right };
	}
	simulator_free(simulator);
	return outcome;
}

/* Prints a row. Gives the medians, and the slowest seed's time to be right in `worst`. */
static struct outcome measure_endless(guint which, gboolean focus, double *worst)
{
	g_autofree double *right = g_new(double, seeds), *stopped = g_new(double, seeds);
	const char *rotation = focus ? "focus" : "even";
	struct outcome medians;
	guint stopped_right = 0;

	for (guint seed = 0; seed < seeds; seed++) {
		struct script *script = script_new(&cases[which].recipe, seed);
		struct outcome outcome = record_endless(script, focus, seed);

		right[seed] = outcome.right;
		stopped[seed] = outcome.stopped;
		stopped_right += outcome.stopped_right;
		script_free(script);
	}
	medians = (struct outcome){ .right = median(right), .stopped = median(stopped) };
	*worst = right[seeds - 1];
	printf("%-10s %-6s %8.1f %8.1f %9.1f %8.1f %8u/%u\n", cases[which].name, rotation,
	       medians.right, *worst, medians.stopped, stopped[seeds - 1], stopped_right, seeds);
	return medians;
}

static void compare_rotations(guint which)
{
	double worst_even, worst;
	struct outcome even = measure_endless(which, FALSE, &worst_even);
	struct outcome focus = measure_endless(which, TRUE, &worst);

	if (which == STRONG)
		check(fmax(worst, worst_even) <= 20, "the top 10 within 20 s, for every seed");
	else
		check(focus.right <= even.right / 2, "focus is right in half the time");
}

struct coverage {
	guint64 run_ns;
	guint64 cpu_ns;
	guint8 *parts; /* by id: a bit for each part of the run that the event was seen in */
};

static void cover(const struct trace_slice *slice, void *data)
{
	const struct appfp_slice *record = slice->record;
	struct coverage *coverage = data;
	guint64 middle = (coverage->cpu_ns + record->cpu_ns / 2) % coverage->run_ns;

	for (guint i = 0; i < record->nr_counts; i++)
		coverage->parts[APPFP_ENTRY_KEY(record->entries[i])] |=
			1 << middle * PARTS / coverage->run_ns;
	coverage->cpu_ns += record->cpu_ns;
}

/* The share of the events that were counted in every part of the run. */
static double share_covered(const struct simulator *simulator)
{
	static const struct decoder_ops ops = { .slice = cover };
	guint events = simulator->script->events, covered = 0;
	g_autofree guint8 *parts = g_malloc0(events + 1);
	struct coverage coverage = { .run_ns = script_length_ns(simulator->script),
				     .parts = parts };

	trace_free(build_decode(simulator->bytes, simulator->bytes->len, &ops, &coverage));
	for (guint event = 1; event <= events; event++)
		covered += parts[event] == (1 << PARTS) - 1;
	return (double)covered / events;
}

/* An event that is not ranked counts as having an r of zero. */
static double mean_error(const struct simulator *simulator, double *least_slices)
{
	struct series *series = build_series(simulator->bytes, (struct selection){ 0 });
	const struct series_group *group = series->groups->pdata[0];
	struct ranking *ranking = rank_new(group->sums.tallies->pdata[0]);
	const struct script *script = simulator->script;
	g_autofree double *r = g_new0(double, script->events);
	double sum = 0;

	*least_slices = ranking->unranked->len ? 0 : INFINITY;
	for (guint i = 0; i < ranking->ranked->len; i++) {
		const struct rank_event *row = &g_array_index(ranking->ranked, struct rank_event,
							      i);

		r[atoi(row->event->name + 1)] = row->result.r;
		*least_slices = fmin(*least_slices, row->result.moments.n);
	}
	for (guint event = 0; event < script->events; event++)
		sum += fabs(r[event] - script->r[event]);
	rank_free(ranking);
	series_free(series);
	return sum / script->events;
}

/* The phases keep their proportions, and so every r. */
static struct script *short_script(guint events, guint seed)
{
	struct script_recipe recipe = cases[SHORT].recipe;
	struct script *script;

	recipe.events = events;
	script = script_new(&recipe, seed);
	script_scale(script, 20.0 * MS);
	return script;
}

static void measure_repeats(guint interval_ms)
{
	g_autofree double *runs = g_new(double, seeds), *errors = g_new(double, seeds);
	double least = INFINITY, covered = 0, typical_runs, typical_error, slices;

	for (guint seed = 0; seed < seeds; seed++) {
		struct script *script = short_script(cases[SHORT].recipe.events, seed);
		struct simulator *simulator = simulator_new(script, interval_ms, seed);

		simulator->advisor = advisor_new(TRUE);
		simulator->focus = TRUE;
		while (!advisor_after_run(simulator->advisor, simulator->runs))
			simulator_run_once(simulator);
		runs[seed] = simulator->runs;
		errors[seed] = mean_error(simulator, &slices);
		least = fmin(least, slices);
		covered += share_covered(simulator) / seeds;
		simulator_free(simulator);
		script_free(script);
	}
	typical_runs = median(runs);
	typical_error = median(errors);
	printf("%5u ms %8.0f %8.0f %9.3f %8.3f %8.0f %9.1f%%\n", interval_ms, typical_runs,
	       runs[seeds - 1], typical_error, errors[seeds - 1], least, 100 * covered);
	if (interval_ms == REPEAT_INTERVAL_MS)
		check(errors[seeds - 1] <= 0.15 && runs[seeds - 1] <= 300 && least >= 15,
		      "r within 0.15 in 300 runs, and 15 slices of each, for every seed");
}

static int simulate(void)
{
	printf("Simulated slices, %u seeds. Seconds of CPU time, as the median and the worst:\n",
	       seeds);
	printf("%-17s %17s %18s %11s\n", "", "Top 10 right", "Stops", "Right then");
	for (guint which = STRONG; which < SHORT; which++)
		compare_rotations(which);
	printf("--repeat auto, 20 ms, 300 events:\n%8s %17s %18s %8s %10s\n", "Interval", "Runs",
	       "Mean error of r", "Slices", "All parts");
	measure_repeats(INTERVAL_MS);
	measure_repeats(REPEAT_INTERVAL_MS);
	return status;
}

static int print_case(guint which, gboolean truth)
{
	g_autoptr(GPtrArray) codes = g_ptr_array_new_with_free_func(g_free);
	struct script_recipe recipe = cases[which].recipe;
	struct script *script;
	char code[16];

	while (scanf("%15s", code) == 1)
		g_ptr_array_add(codes, g_strdup(code));
	recipe.events = codes->len;
	script = which == SHORT ? short_script(codes->len, 0) : script_new(&recipe, 0);
	if (!truth)
		script_print(script, (char **)codes->pdata);
	for (guint event = 0; truth && event < script->events; event++)
		printf("%s %.4f\n", (char *)codes->pdata[event], script->r[event]);
	script_free(script);
	return 0;
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";

	if (g_str_equal(mode, "simulate")) {
		seeds = argc > 2 ? MAX(atoi(argv[2]), 1) : SEEDS;
		return simulate();
	}
	for (guint which = 0; argc == 3 && which < G_N_ELEMENTS(cases); which++)
		if (g_str_equal(argv[2], cases[which].name) &&
		    (g_str_equal(mode, "script") || g_str_equal(mode, "truth")))
			return print_case(which, g_str_equal(mode, "truth"));
	fputs("usage: lengths simulate [SEEDS] | (script | truth) CASE < CODES\n", stderr);
	return 2;
}
