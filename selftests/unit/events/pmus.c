// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/pmus.h"
#include "../support/fake_sources.h"

static const struct pmu *find(enum fake_machine machine, const char *name)
{
	return pmus_find(sources_pmus(fake_sources(machine)), name);
}

static void test_kinds(void)
{
	const struct pmu *cpu = find(FAKE_SKYLAKE, PMUS_CORE);

	g_assert_cmpstr(cpu->name, ==, "cpu");
	g_assert_true(cpu->type == 4 && !cpu->hybrid && !cpu->shared);
	g_assert_true(find(FAKE_SKYLAKE, "power")->shared && !find(FAKE_SKYLAKE, "msr")->core);
	g_assert_true(find(FAKE_HYBRID, "cpu_core")->hybrid && find(FAKE_HYBRID, "cpu_atom")->core);
	g_assert_null(find(FAKE_NO_PMU, PMUS_CORE));
}

static void test_only_events_are_read(void)
{
	const struct pmu *cpu = find(FAKE_SKYLAKE, "cpu");
	g_autoptr(GPtrArray) names = pmu_names(cpu, "events");
	g_autofree char *terms = pmu_read(cpu, "events", "CPU-Cycles");

	g_assert_cmpuint(names->len, ==, 4);
	g_assert_cmpstr(terms, ==, "event=0x3c");
	g_assert_null(pmu_read(cpu, "events", "mem-loads.scale"));
	g_assert_null(pmu_read(cpu, "events", "../type"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/pmus/kinds", test_kinds);
	g_test_add_func("/pmus/only-events-are-read", test_only_events_are_read);
	return g_test_run();
}
