// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/stamps.h"

#include <glib.h>

#define PEBS (APPFP_MACHINE_PMU | APPFP_MACHINE_PRECISE)
#define SKYLAKE "GenuineIntel-6-5E"

static void expect_word(const char *obstacle, const char *word)
{
	g_assert_nonnull(obstacle);
	g_assert_nonnull(strstr(obstacle, word));
}

static void test_machines(void)
{
	g_assert_null(stamps_machine_obstacle(SKYLAKE, PEBS | APPFP_MACHINE_GUEST, true));
	g_assert_null(stamps_machine_obstacle("GenuineIntel-6-4E", PEBS, true));
	g_assert_null(stamps_machine_obstacle("GenuineIntel-6-8F", PEBS, true));
	g_assert_null(stamps_machine_obstacle("GenuineIntel-19-1", PEBS, true));
	expect_word(stamps_machine_obstacle("GenuineIntel-6-3F", PEBS, true), "before Skylake");
	expect_word(stamps_machine_obstacle("GenuineIntel-6-56", PEBS, true), "before Skylake");
	expect_word(stamps_machine_obstacle("AuthenticAMD-25-1", PEBS, true), "IBS");
	expect_word(stamps_machine_obstacle("0x410fd070", APPFP_MACHINE_PMU, true), "Arm");
	expect_word(stamps_machine_obstacle(SKYLAKE, 0, true), "no PMU");
	expect_word(stamps_machine_obstacle(SKYLAKE, APPFP_MACHINE_PMU, true), "no precise");
	expect_word(stamps_machine_obstacle(SKYLAKE, PEBS | APPFP_MACHINE_GUEST, false), "virtual");
}

static void test_events(void)
{
	expect_word(stamps_event_obstacle(SKYLAKE, PEBS, 0, true), "software event");
	expect_word(stamps_event_obstacle(SKYLAKE, PEBS, APPFP_EVENT_HARDWARE, false), "add :p");
	expect_word(stamps_event_obstacle(SKYLAKE, PEBS, APPFP_EVENT_HARDWARE, true), "clock");
	expect_word(stamps_event_obstacle("AuthenticAMD-25-1", PEBS, APPFP_EVENT_HARDWARE, false),
		    "IBS");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/stamps/machines", test_machines);
	g_test_add_func("/stamps/events", test_events);
	return g_test_run();
}
