// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf_event.h>

#include "record/events/trial.h"

static void test_tells_an_event_from_none(void)
{
	struct event event = { .type = PERF_TYPE_SOFTWARE,
			       .config = { PERF_COUNT_SW_PAGE_FAULTS } };
	enum trial_result result = trial_open(&event);

	if (result == TRIAL_FORBIDDEN) {
		g_test_skip("perf_event_open() is not allowed");
		return;
	}
	g_assert_cmpint(result, ==, TRIAL_OPENS);
	event.config[0] = 1000;
	g_assert_cmpint(trial_open(&event), ==, TRIAL_FAILS);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/trial/tells-an-event-from-none", test_tells_an_event_from_none);
	return g_test_run();
}
