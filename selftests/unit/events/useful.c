// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/useful.h"
#include "../support/fake_sources.h"

static void test_wide_set_adds_those_present(void)
{
	struct tracefs *tracefs = &fake_sources(FAKE_NO_PMU)->tracefs;
	g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(struct event));

	fake_file("events/lock/contention_begin/id", "42\n");
	useful_list(tracefs, false, events);
	g_assert_cmpuint(events->len, ==, 2);
	useful_list(tracefs, true, events);
	g_assert_cmpuint(events->len, ==, 2 + 3);
	g_assert_cmpuint(g_array_index(events, struct event, 4).config[0], ==, 42);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/useful/wide-set-adds-those-present", test_wide_set_adds_those_present);
	return g_test_run();
}
