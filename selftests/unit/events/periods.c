// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/periods.h"

#include <linux/perf_event.h>

/* The rules of Linux's drivers, by precision: 0 for none. */
struct cpu {
	guint64 least[4];
};

static const struct cpu golden_cove = { { 1, 1, 1, 128 } };
static const struct cpu nehalem = { { 32, 32, 32, 0 } };
static const struct cpu zen = { { 1, 144, 144, 0 } };
static const struct cpu guest = { { 1, 0, 0, 0 } };
static const struct cpu odd = { { 1001, 0, 0, 0 } };
static const struct cpu none = { { 0 } };

static bool works(const struct event *event, void *data)
{
	const struct cpu *cpu = data;

	return cpu->least[event->precise] && event->period >= cpu->least[event->precise];
}

static void expect(const struct cpu *cpu, int precise, guint64 period, int nearest_precise,
		   guint64 nearest_period)
{
	struct event event = { .precise = precise, .period = period };

	g_assert_true(periods_find_nearest(&event, works, (void *)cpu));
	g_assert_cmpint(event.precise, ==, nearest_precise);
	g_assert_cmpuint(event.period, ==, nearest_period);
}

static void test_nearest(void)
{
	struct event event = { .precise = 1, .period = 5 };

	expect(&golden_cove, 3, 1, 3, 128);
	expect(&nehalem, 3, 1, 2, 32);
	expect(&zen, 3, 2000003, 2, 2000003);
	expect(&zen, 1, 16, 1, 144);
	expect(&guest, 3, 7, 0, 7);
	expect(&odd, 0, 3, 0, 1001);
	g_assert_false(periods_find_nearest(&event, works, (void *)&none));
}

static guint64 default_of(guint32 type, guint64 config)
{
	return periods_default(&(struct event){ .type = type, .config = { config } });
}

static void test_defaults(void)
{
	g_assert_cmpuint(default_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK), ==, 1003001);
	g_assert_cmpuint(default_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS), ==, 1);
	g_assert_cmpuint(default_of(PERF_TYPE_TRACEPOINT, 0), ==, 1);
	g_assert_cmpuint(default_of(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES), ==, 2000003);
	g_assert_cmpuint(default_of(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES), ==, 100003);
	g_assert_cmpuint(default_of(PERF_TYPE_RAW, 0x02c4), ==, 100003);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/periods/nearest", test_nearest);
	g_test_add_func("/periods/defaults", test_defaults);
	return g_test_run();
}
