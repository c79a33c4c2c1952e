// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/perf_event.h>

#include "input/event.h"

static void test_same_ignores_name_and_role(void)
{
	struct event a = { .name = "cycles" };
	struct event b = { .name = "cpu-cycles", .role = APPFP_ROLE_REFERENCE };

	g_assert_true(event_same(&a, &b));
	g_assert_false(event_same(&a, &(struct event){ .type = PERF_TYPE_RAW }));
	g_assert_false(event_same(&a, &(struct event){ .config[2] = 1 }));
	g_assert_false(event_same(&a, &(struct event){ .flags = APPFP_EVENT_NO_KERNEL }));
}

static void test_cause_blames_the_pmu_only_for_hardware(void)
{
	g_assert_nonnull(strstr(event_failure_cause(PERF_TYPE_RAW, ENOENT, false), "no PMU"));
	g_assert_nonnull(strstr(event_failure_cause(PERF_TYPE_RAW, ENOENT, true), "no such event"));
	g_assert_nonnull(strstr(event_failure_cause(PERF_TYPE_MAX, EINVAL, false), "modifiers"));
	g_assert_cmpstr(event_failure_cause(PERF_TYPE_TRACEPOINT, EINVAL, false), ==,
			"Invalid argument");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/event/same-ignores-name-and-role", test_same_ignores_name_and_role);
	g_test_add_func("/event/cause-blames-the-pmu-only-for-hardware",
			test_cause_blames_the_pmu_only_for_hardware);
	return g_test_run();
}
