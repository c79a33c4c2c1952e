// SPDX-License-Identifier: GPL-2.0-only
/* The totals of rotated events, in programs whose speed is steady for stretches. */
#include "../support/simulator.h"
#include "model/series.h"

#include <math.h>

/* A lap takes 80 ms. */
#define EVENTS 64

/* Means over the events, relative to the truth. */
struct errors {
	double bias;
	double size;
	double size_by_time;
};

static struct series *record(const struct script *script, guint seed)
{
	struct simulator *simulator = simulator_new(script, 5, seed);
	struct series *series;

	simulator_run_once(simulator);
	series = build_series(simulator->bytes, (struct selection){ 0 });
	simulator_free(simulator);
	return series;
}

static struct tally *tally_of(const struct series *series)
{
	return ((const struct series_group *)series->groups->pdata[0])->sums.tallies->pdata[0];
}

static struct errors errors_of(const struct tally *tally, const struct script *script, guint runs)
{
	struct errors errors = { 0 };

	for (guint event = 0; event < EVENTS; event++) {
		const struct tally_event *sums = tally_event(tally, 1 + event);
		double truth = runs * script_total(script, event);
		double error = tally_total(tally, 1 + event) / truth - 1;
		double by_time = sums->count * tally_cpu_ns(tally) / sums->counted_ns / truth - 1;

		errors.bias += error / EVENTS;
		errors.size += fabs(error) / EVENTS;
		errors.size_by_time += fabs(by_time) / EVENTS;
	}
	return errors;
}

/* It frees the script. */
static struct errors measure(struct script *script)
{
	struct series *series = record(script, 1);
	struct errors errors = errors_of(tally_of(series), script, 1);

	series_free(series);
	script_free(script);
	return errors;
}

/* No event is correlated with the speed, so regression has nothing to give. */
static struct script *new_script(guint phases, double shortest_ms, double longest_ms)
{
	return script_new(
		&(struct script_recipe){ EVENTS, phases, shortest_ms, longest_ms, 0, 0, 0 }, 1);
}

static void test_long_phases_count_for_their_length(void)
{
	struct errors errors = measure(new_script(30, 200, 500));

	g_assert_cmpfloat(errors.size, <, errors.size_by_time / 2);
}

static void test_pooled_runs_keep_their_stretches(void)
{
	struct script *script = new_script(30, 200, 500);
	struct series *first = record(script, 1), *second = record(script, 2);
	struct errors errors;

	tally_merge(tally_of(first), tally_of(second));
	errors = errors_of(tally_of(first), script, 2);
	g_assert_cmpfloat(errors.size, <, errors.size_by_time * 0.6);
	series_free(second);
	series_free(first);
	script_free(script);
}

/* A short phase often gets no turn, and must weigh the more when it does. */
static void test_short_phases_of_their_own_kind_bias_nothing(void)
{
	struct script *script = new_script(600, 10, 200);

	for (guint phase = 0; phase < script->phases; phase++)
		for (guint event = 0; script->ns[phase] < 100 * MS && event < EVENTS; event++)
			script_row(script, phase)[1 + event] *= 10;
	g_assert_cmpfloat(fabs(measure(script).bias), <, 0.005);
}

static void test_changes_within_a_stretch_do_no_harm(void)
{
	struct script *script = new_script(300, 50, 150);
	struct errors errors;

	for (guint phase = 0; phase < script->phases; phase++)
		script_row(script, phase)[0] = script_row(script, phase - phase % 4)[0];
	errors = measure(script);
	g_assert_cmpfloat(errors.size, <, errors.size_by_time * 1.04);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/stretch/long-phases-count-for-their-length",
			test_long_phases_count_for_their_length);
	g_test_add_func("/stretch/pooled-runs-keep-their-stretches",
			test_pooled_runs_keep_their_stretches);
	g_test_add_func("/stretch/short-phases-of-their-own-kind-bias-nothing",
			test_short_phases_of_their_own_kind_bias_nothing);
	g_test_add_func("/stretch/changes-within-a-stretch-do-no-harm",
			test_changes_within_a_stretch_do_no_harm);
	return g_test_run();
}
