// SPDX-License-Identifier: GPL-2.0-only
/*
 * estimates simulate       the figures of Documentation/performance.rst, on simulated slices
 * estimates script EVENTS  the phases of one run, for `drive`
 */
#include "../../unit/support/simulator.h"
#include "analysis/rank/rank.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SEEDS 100
/* The estimator and the order of turns were tuned on the seeds below this. */
#define FIRST_SEED 10000
#define INTERVAL_MS 5
/* They last about 10 seconds. */
#define PHASES 33
#define RUN_MS 10000
/* A second in the guest takes the host many. */
#define GUEST_PHASES 7
#define NOISE_NS (7 * MS)
#define LOOP_PHASES 4
#define TARGET 0.7
/* The mean error over so few events and seeds is itself uncertain. */
#define NO_WORSE 1.05
#define LEAST_COVERAGE 0.9
/* The r of so many phases stands for the generator's. */
#define ENDLESS_PHASES 1000

static int status;

/* Sums of relative errors. */
struct errors {
	double appfp;
	double by_time;
	double perf_250;
	double perf_1000;
};

static struct script *new_script(guint events, guint phases, guint seed)
{
	return script_new(&(struct script_recipe){ events, phases, 100, 500, 0.95, 0.8, 0.3 },
			  seed);
}

static struct script *long_phases(guint events, guint seed)
{
	return new_script(events, PHASES, seed);
}

static struct script *short_phases(guint events, guint seed)
{
	return script_new(&(struct script_recipe){ events, RUN_MS / 50, 10, 90, 0.95, 0.8, 0.3 },
			  seed);
}

/* Each rate gets noise of its own, up to a fifth for an event and a twentieth for the reference. */
static struct script *noisy(guint events, guint seed)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
	struct script *script = long_phases(events, seed);

	script_split(script, NOISE_NS);
	for (guint phase = 0; phase < script->phases; phase++)
		for (guint i = 0; i <= events; i++)
			script_row(script, phase)[i] *=
				1 + (i ? 0.2 : 0.05) * g_rand_double_range(rand, -1, 1);
	return script;
}

/* Two in three changes of phase leave the reference as it was. */
static struct script *hidden(guint events, guint seed)
{
	struct script *script = long_phases(events, seed);

	for (guint phase = 0; phase < script->phases; phase++)
		script_row(script, phase)[0] = script_row(script, phase - phase % 3)[0];
	return script;
}

/* A phase that is half as long has twice the rates, so it matters which phases are missed. */
static struct script *skewed(guint events, guint seed)
{
	struct script *script = long_phases(events, seed);

	for (guint phase = 0; phase < script->phases; phase++)
		for (guint i = 1; i <= events; i++)
			script_row(script, phase)[i] *= 300.0 * MS / script->ns[phase];
	return script;
}

static struct script *loop_of(guint events, double period_ms, guint seed)
{
	struct script *script = new_script(events, LOOP_PHASES, seed);

	script_scale(script, period_ms * MS);
	script_repeat(script, RUN_MS / period_ms);
	return script;
}

static struct script *periodic(guint events, guint seed)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(~seed);

	return loop_of(events, 10 * pow(100, g_rand_double(rand)), seed);
}

/* Its period is the time in which every event has one turn. */
static struct script *in_step(guint events, guint seed)
{
	return loop_of(events, events / SIMULATOR_ROOM * INTERVAL_MS, seed);
}

static const struct kind {
	const char *name;
	struct script *(*script)(guint events, guint seed);
} kinds[] = {
	{ "long", long_phases }, { "short", short_phases }, { "noisy", noisy },
	{ "hidden", hidden },	 { "skewed", skewed },	    { "periodic", periodic },
	{ "in step", in_step },
};

static struct series *record(const struct script *script, guint64 ns, guint seed)
{
	struct simulator *simulator = simulator_new(script, INTERVAL_MS, seed);
	struct series *series;

	simulator_exec(simulator);
	simulator_run(simulator, ns);
	series = build_series(simulator->bytes, (struct selection){ 0 });
	simulator_free(simulator);
	return series;
}

static const struct tally *tally_of(const struct series *series)
{
	return ((const struct series_group *)series->groups->pdata[0])->sums.tallies->pdata[0];
}

/*
 * The kernel counts the first events of a list that fit, and at each tick moves the first one to
 * the end. perf scales a count by the time enabled over the time running.
 */
static double *perf_totals(const struct script *script, guint64 tick_ns)
{
	g_autofree double *running = g_new0(double, script->events);
	double *totals = g_new0(double, script->events);
	guint64 now = 0, end = 0;

	for (guint phase = 0; phase < script->phases; phase++) {
		for (end += script->ns[phase]; now < end;) {
			guint64 ns = MIN(end - now, tick_ns - now % tick_ns);

			for (guint i = 0; i < SIMULATOR_ROOM; i++) {
				guint event = (now / tick_ns + i) % script->events;

				totals[event] += script_row(script, phase)[1 + event] * ns / 1e3;
				running[event] += ns;
			}
			now += ns;
		}
	}
	for (guint event = 0; event < script->events; event++)
		totals[event] *= now / running[event];
	return totals;
}

static void add_errors(struct script *script, guint seed, struct errors *strong,
		       struct errors *weak)
{
	struct series *series = record(script, script_length_ns(script), seed);
	g_autofree double *perf_250 = perf_totals(script, 4 * MS);
	g_autofree double *perf_1000 = perf_totals(script, MS);
	const struct tally *tally = tally_of(series);

	for (guint event = 0; event < script->events; event++) {
		const struct tally_event *sums = tally_event(tally, 1 + event);
		struct errors *errors = event < SCRIPT_PLANTED ? strong : weak;
		double truth = script_total(script, event);

		errors->appfp += fabs(tally_total(tally, 1 + event) / truth - 1);
		errors->by_time +=
			fabs(sums->count * tally_cpu_ns(tally) / sums->counted_ns / truth - 1);
		errors->perf_250 += fabs(perf_250[event] / truth - 1);
		errors->perf_1000 += fabs(perf_1000[event] / truth - 1);
	}
	series_free(series);
	script_free(script);
}

static void print_figure(double figure, gboolean met)
{
	printf(" %9.2f%c", figure, met ? ' ' : '!');
	status |= !met;
}

/*
 * The targets are for the first kind. On no other may the estimates be worse than scaling by time,
 * except in step, where an event sees too few phases for its slope to hold for the rest.
 */
static void measure_totals(const struct kind *kind, guint events)
{
	struct errors strong = { 0 }, weak = { 0 };
	double ours, ratio;

	for (guint seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++)
		add_errors(kind->script(events, seed), seed, &strong, &weak);
	ours = strong.appfp + weak.appfp;
	printf("%-8s %6u %9.3f%%", kind->name, events, 100 * ours / events / SEEDS);
	ratio = ours / (strong.perf_250 + weak.perf_250);
	print_figure(ratio, kind != kinds || ratio <= TARGET);
	ratio = ours / (strong.perf_1000 + weak.perf_1000);
	print_figure(ratio, kind != kinds || ratio <= 1);
	ratio = strong.appfp / strong.by_time;
	print_figure(ratio, ratio <= (kind == kinds ? TARGET : NO_WORSE));
	print_figure(weak.appfp / weak.by_time,
		     weak.appfp <= NO_WORSE * weak.by_time || kind->script == in_step);
	putchar('\n');
}

/* Counts the ranked events, and those whose intervals hold the truth, as weak or strong. */
static void add_coverage(const struct script *script, guint seconds, guint seed, double ranked[2],
			 double covered[2])
{
	struct series *series = record(script, seconds * TRACE_SECOND, seed);
	struct ranking *ranking = rank_new(tally_of(series));

	for (guint i = 0; i < ranking->ranked->len; i++) {
		const struct rank_event *row = &g_array_index(ranking->ranked, struct rank_event,
							      i);
		guint event = row->event->id - 1;

		ranked[event < SCRIPT_PLANTED]++;
		covered[event < SCRIPT_PLANTED] += row->result.low <= script->r[event] &&
						   script->r[event] <= row->result.high;
	}
	rank_free(ranking);
	series_free(series);
}

static void measure_coverage(guint stride)
{
	static const guint seconds[] = { 5, 20 };
	double ranked[2][2] = { 0 }, covered[2][2] = { 0 };

	for (guint seed = 0; seed < SEEDS; seed++) {
		struct script *script = new_script(stride * SIMULATOR_ROOM, ENDLESS_PHASES, seed);

		for (guint i = 0; i < 2; i++)
			add_coverage(script, seconds[i], seed, ranked[i], covered[i]);
		script_free(script);
	}
	printf("%6u", stride);
	for (guint i = 0; i < 4; i++) {
		double share = covered[i / 2][i % 2] / ranked[i / 2][i % 2];

		print_figure(share, share >= LEAST_COVERAGE);
	}
	putchar('\n');
}

static int simulate(void)
{
	static const guint strides[] = { 4, 16, 64, 100 };

	printf("Simulated slices, %d seeds. A figure with ! misses its target.\n", SEEDS);
	puts("The mean error of the totals, and that as a part of another method's:");
	printf("%15s %10s %10s %10s %10s %10s\n", "", "", "perf at", "perf at", "By time,",
	       "By time,");
	printf("%-8s %6s %10s %10s %10s %10s %10s\n", "Program", "Events", "Error", "250 Hz",
	       "1000 Hz", "strong", "weak");
	for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
		for (guint events = 16; events <= 256; events *= 4)
			measure_totals(&kinds[i], events);
	puts("The share of the 95% intervals that hold the generator's r:");
	printf("%6s %10s %10s %10s %10s\n", "1 in", "5 s, weak", "strong", "20 s, weak", "strong");
	for (guint i = 0; i < G_N_ELEMENTS(strides); i++)
		measure_coverage(strides[i]);
	return status;
}

/* The codes have no constraint on their counter in the Intel driver. */
static int print_script(guint events)
{
	struct script *script = new_script(events, GUEST_PHASES, 0);
	g_autoptr(GPtrArray) codes = g_ptr_array_new_with_free_func(g_free);

	for (guint event = 0; event < events; event++)
		g_ptr_array_add(codes, g_strdup_printf("%x", (event % 128 + 1) << 8 |
								     (event < 128 ? 0x24 : 0x2e)));
	script_print(script, (char **)codes->pdata);
	script_free(script);
	return 0;
}

int main(int argc, char **argv)
{
	if (argc == 2 && g_str_equal(argv[1], "simulate"))
		return simulate();
	if (argc == 3 && g_str_equal(argv[1], "script") && atoi(argv[2]) > 0)
		return print_script(atoi(argv[2]));
	fputs("usage: estimates simulate | script EVENTS\n", stderr);
	return 2;
}
