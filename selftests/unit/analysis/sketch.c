// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/sketch.h"

static struct sums sums;

static void add(struct sketch *sketch, const char *core, guint64 cpu_ns, guint64 misses)
{
	struct observed_count counts[] = { { 0, 2 * cpu_ns }, { 1, misses } };
	struct observation seen = {
		.time_ns = (guint64)sums_cpu_ns(&sums),
		.cpu_ns = cpu_ns,
		.nr_counts = 2,
		.counts = counts,
		.core = g_intern_string(core),
	};

	sums_add(&sums, &seen);
	sketch_add(sketch, &seen);
}

static void check_ratio(const struct run_deciles *deciles, guint index, double expected)
{
	g_assert_true(deciles->known);
	g_assert_cmpfloat_with_epsilon(run_ratio(deciles->levels[index]), expected, expected / 100);
}

static void test_live_on_two_types_of_core(void)
{
	struct catalog *catalog = catalog_new("instructions", FALSE);
	struct sketch *sketch;
	struct trace *trace = trace_new();
	const struct run_event *event;
	struct run *run;

	catalog_add(catalog, "instructions", CATALOG_COUNTER, NULL);
	catalog_add(catalog, "misses", CATALOG_COUNTER, NULL);
	sums_init(&sums, catalog, (struct sums_options){ 0 });
	sketch = sketch_new(&sums);
	/* Brief slices, of which every other one has all the misses, make one steady ratio. */
	for (guint i = 0; i < 600; i++)
		add(sketch, "big", 1000000, i % 2 ? 4000 : 0);
	run_free(sketch_run(sketch, trace));
	for (guint i = 0; i < 100; i++) {
		add(sketch, "big", 5000000, 100000);
		add(sketch, "little", 4000000, 1);
	}
	run = sketch_run(sketch, trace);
	event = run_event(run, g_intern_string("misses"));
	g_assert_cmpstr(run->setting.core, ==, "big");
	g_assert_cmpfloat(run->reference_total, ==, 3e9);
	g_assert_cmpfloat(run->wall_ns, ==, 1.5e9);
	g_assert_cmpfloat(event->total, ==, 300 * 4000 + 100 * 100001);
	g_assert_cmpfloat_with_epsilon(run_speed(run, 5), 2e9, 2e6);
	check_ratio(&event->whole, 0, 0.001);
	check_ratio(&event->whole, 8, 0.01);
	check_ratio(&event->starts[0], 8, 0.001);
	g_assert_false(event->starts[1].known);
	run_free(run);
	trace_free(trace);
	sketch_free(sketch);
	sums_clear(&sums);
	catalog_free(catalog);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/sketch/live-on-two-types-of-core", test_live_on_two_types_of_core);
	return g_test_run();
}
