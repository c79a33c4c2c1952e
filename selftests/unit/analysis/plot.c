// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/plot/plot.h"

#include <math.h>

#define SLICE_NS G_GUINT64_CONSTANT(5000000)
#define PER_SECOND 200
#define ROTATING 40

static struct catalog *catalog;
static guint32 serial;

/* One event has a turn in each slice, and counts `count`. The reference counts twice that. */
static void add(struct plot *plot, guint64 start_ns, guint event, guint64 count)
{
	struct observed_count counts[] = { { 0, 2 * count }, { event, count } };
	struct observation seen = { .cpu_ns = SLICE_NS, .nr_counts = 2, .counts = counts };
	struct plot_place place = { start_ns, SLICE_NS, .serial = serial++ };

	plot_add(plot, &seen, &place);
}

static struct plot *steady(guint64 first, guint slices, guint64 count)
{
	struct plot *plot = plot_new(catalog, SLICE_NS);

	for (guint i = 0; i < slices; i++)
		add(plot, (first + i) * SLICE_NS, 1, count);
	return plot;
}

static double total_of(const struct plot *plot, guint event)
{
	struct plot_column columns[PLOT_COLUMNS];
	float rates[PLOT_COLUMNS];
	double total = 0;

	plot_rates(plot, event, 1, rates);
	for (guint i = plot_columns(plot, columns); i--;)
		total += columns[i].cpu_ns ? rates[i] * columns[i].cpu_ns / 1e9 : 0;
	return total;
}

static void test_slice_is_shared_between_columns(void)
{
	struct plot *plot = plot_new(catalog, SLICE_NS);
	struct plot_column columns[PLOT_COLUMNS];

	add(plot, 10 * SLICE_NS, 1, 100);
	/* It comes late, and a fifth of it lies in its first column. */
	add(plot, 7 * SLICE_NS - SLICE_NS / 5, 1, 50);
	g_assert_cmpuint(plot_start_ns(plot), ==, 6 * SLICE_NS);
	g_assert_cmpuint(plot_columns(plot, columns), ==, 5);
	g_assert_cmpfloat_with_epsilon(columns[0].cpu_ns, 1e6, 1e-3);
	g_assert_cmpfloat_with_epsilon(columns[1].reference, 100 * PER_SECOND, 1e-3);
	g_assert_true(!columns[2].cpu_ns && isnan(columns[2].reference));
	g_assert_cmpfloat_with_epsilon(total_of(plot, 1), 150, 1e-3);
	plot_free(plot);
}

static void test_wild_times(void)
{
	struct plot *plot = steady(0, 10, 7);

	add(plot, G_MAXUINT64, 1, 30);
	g_assert_cmpfloat_with_epsilon(total_of(plot, 1), 100, 1e-3);
	plot_free(plot);
}

static void test_sample_does_not_fall_in_step(void)
{
	struct plot *plot = plot_new(catalog, SLICE_NS);
	g_autoptr(GArray) points = NULL;
	double high = 0;
	guint sampled;

	for (guint i = 0; i < 100000; i++)
		add(plot, i * SLICE_NS, 1, i % 4 ? 1 : 9);
	points = plot_points(plot, 1, G_MAXUINT, &sampled);
	g_assert_cmpuint(sampled, ==, points->len);
	g_assert_cmpuint(points->len, >, PLOT_COLUMNS / 2 - 5);
	g_assert_cmpuint(points->len, <=, PLOT_COLUMNS);
	for (guint i = 0; i < points->len; i++)
		high += g_array_index(points, struct plot_point, i).rate == 9 * PER_SECOND;
	g_assert_cmpfloat_with_epsilon(high / points->len, 0.25, 0.05);
	g_assert_cmpuint(plot_step(plot), ==, 1);
	plot_free(plot);
}

/* Of 20,000 slices, every 1,000th counts `high`, and the others `usual`. */
static struct plot *spiky(guint64 usual, guint64 high)
{
	struct plot *plot = plot_new(catalog, SLICE_NS);

	for (guint i = 0; i < 20000; i++)
		add(plot, i * SLICE_NS, 1, i % 1000 ? usual : high);
	return plot;
}

static guint count_points(const struct plot *plot, guint most, guint64 count)
{
	guint sampled, found = 0;
	g_autoptr(GArray) points = plot_points(plot, 1, most, &sampled);

	g_assert_cmpuint(points->len, <=, most);
	for (guint i = 0; i < points->len; i++)
		found += plot_point_at(points, i)->rate == count * PER_SECOND;
	return found;
}

static void test_rare_slices_are_kept(void)
{
	static const guint64 usual[] = { 0, 30 };

	for (guint i = 0; i < G_N_ELEMENTS(usual); i++) {
		struct plot *plot = spiky(usual[i], 100), *other = spiky(usual[i], 200);

		g_assert_cmpuint(count_points(plot, G_MAXUINT, 100), ==, 20);
		g_assert_cmpuint(count_points(plot, 120, 100), ==, 20);
		g_assert_cmpuint(count_points(plot, 120, usual[i]), >, 55);
		plot_set_fine(other, FALSE);
		plot_merge(plot, other);
		plot_free(other);
		g_assert_cmpuint(count_points(plot, G_MAXUINT, 100), ==, 20);
		g_assert_cmpuint(count_points(plot, G_MAXUINT, 200), >=, PLOT_COARSE_COLUMNS / 4);
		plot_free(plot);
	}
}

static void test_burst_at_the_start_is_kept(void)
{
	struct plot *plot = plot_new(catalog, SLICE_NS);

	for (guint i = 0; i < 200000; i++)
		add(plot, i * SLICE_NS, 1, i < 700 ? 50 : 0);
	g_assert_cmpuint(count_points(plot, G_MAXUINT, 50), >, 100);
	plot_free(plot);
}

static void test_highest_peaks_are_kept(void)
{
	struct plot *plot = plot_new(catalog, SLICE_NS);

	for (guint i = 0; i < 20000; i++)
		add(plot, i * SLICE_NS, 1, i % 20 ? 0 : 1 + i / 20 * 7 % 1000);
	for (guint64 count = 900; count <= 1000; count++)
		g_assert_cmpuint(count_points(plot, G_MAXUINT, count), ==, 1);
	plot_free(plot);
}

static void test_columns_are_joined_for_events_that_take_turns(void)
{
	struct plot *plot = plot_new(catalog, SLICE_NS);
	float rates[PLOT_COLUMNS];

	for (guint i = 0; i < 4096; i++)
		add(plot, i * SLICE_NS, 1 + i % ROTATING, 3);
	/* A column has 8 slices, so it takes 8 of them to hold a lap. */
	g_assert_cmpuint(plot_step(plot), ==, 8);
	g_assert_cmpuint(plot_rates(plot, ROTATING, 8, rates), ==, 64);
	for (guint i = 0; i < 64; i++)
		g_assert_cmpfloat(rates[i], ==, 3 * PER_SECOND);
	plot_free(plot);
}

static void test_coarse_plot_keeps_its_sums(void)
{
	struct plot *plot = steady(0, 300, 5), *other = steady(300, 1000, 1);
	struct plot_column columns[PLOT_COLUMNS];
	g_autoptr(GArray) points = NULL;
	guint sampled;

	plot_set_fine(other, FALSE);
	points = plot_points(other, 1, G_MAXUINT, &sampled);
	g_assert_cmpuint(points->len, <=, PLOT_COARSE_COLUMNS);
	g_assert_cmpuint(plot_columns(other, columns), <=, PLOT_COARSE_COLUMNS);
	plot_merge(plot, other);
	plot_free(other);
	g_assert_cmpfloat_with_epsilon(total_of(plot, 1), 2500, 1e-2);
	g_assert_cmpfloat(columns[plot_columns(plot, columns) - 1].reference, ==, 2 * PER_SECOND);
	plot_free(plot);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	catalog = catalog_new("e0", FALSE);
	for (guint id = 0; id <= ROTATING; id++) {
		g_autofree char *name = g_strdup_printf("e%u", id);

		catalog_add(catalog, name, CATALOG_COUNTER, NULL);
	}
	g_test_add_func("/plot/shared", test_slice_is_shared_between_columns);
	g_test_add_func("/plot/wild-times", test_wild_times);
	g_test_add_func("/plot/sample", test_sample_does_not_fall_in_step);
	g_test_add_func("/plot/rare", test_rare_slices_are_kept);
	g_test_add_func("/plot/burst", test_burst_at_the_start_is_kept);
	g_test_add_func("/plot/peaks", test_highest_peaks_are_kept);
	g_test_add_func("/plot/turns", test_columns_are_joined_for_events_that_take_turns);
	g_test_add_func("/plot/coarse", test_coarse_plot_keeps_its_sums);
	return g_test_run();
}
