// SPDX-License-Identifier: GPL-2.0-only
#include "../support/builder.h"

#include <math.h>

static double total(const struct series *series, const char *name)
{
	const struct series_group *group = series->groups->pdata[0];
	const struct catalog_event *event = g_hash_table_lookup(group->catalog->by_name, name);

	g_assert_nonnull(event);
	return sums_total(&group->sums, event->id);
}

static struct series *feed_slice(GByteArray *bytes, struct built_slice slice)
{
	slice.thread = 1;
	slice.image = 1;
	slice.end = 10 * MS;
	slice.cpu_ns = MS;
	build_program(bytes, 0, 1, 0, "a");
	build_slice(bytes, slice);
	return build_series(bytes, (struct selection){ 0 });
}

static void test_system_calls(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_COMMAND);
	struct built_slice slice = {
		.nr_counts = 1,
		.nr_calls = 3,
		.entries = { APPFP_ENTRY(SYSCALLS, 7), APPFP_ENTRY(0, 1), APPFP_ENTRY(3, 2),
			     APPFP_ENTRY(APPFP_CALL_COMPAT + 3, 4) },
	};
	struct series *series = feed_slice(bytes, slice);

	g_assert_cmpfloat(total(series, "syscalls"), ==, 7);
	g_assert_cmpfloat(total(series, "syscalls:read"), ==, 5);
	g_assert_cmpfloat(total(series, "syscalls:close"), ==, 2);
	g_assert_true(isnan(total(series, "misses")));
	g_assert_true(isnan(
		sums_reference_total(&((struct series_group *)series->groups->pdata[0])->sums)));
	series_free(series);
}

static void test_event_asked_for_twice(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_COMMAND);
	struct built_slice slice = {
		.nr_counts = 2,
		.entries = { APPFP_ENTRY(MISSES, 7), APPFP_ENTRY(BROKEN + 1, 7) },
	};
	struct series *series;

	build_event(bytes, (struct appfp_event_info){ .index = BROKEN + 1 }, "misses");
	series = feed_slice(bytes, slice);
	g_assert_cmpfloat(total(series, "misses"), ==, 7);
	series_free(series);
}

static void test_types_of_core(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_COMMAND);
	const struct series_group *group;
	struct series *series;

	build_cpu(bytes, 0, "cpu_core");
	build_cpu(bytes, 1, "cpu_atom");
	build_run(bytes, 5 * MS, 1, 1, MS);
	series = feed_slice(bytes, (struct built_slice){ .cpu = 1 });
	group = series->groups->pdata[0];
	g_assert_cmpuint(group->sums.tallies->len, ==, 2);
	g_assert_cmpstr(((struct tally *)group->sums.tallies->pdata[1])->core, ==, "cpu_atom");
	g_assert_true(isnan(sums_time(&group->sums, TIME_USER)));
	series_free(series);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/feed/system-calls", test_system_calls);
	g_test_add_func("/feed/event-asked-for-twice", test_event_asked_for_twice);
	g_test_add_func("/feed/types-of-core", test_types_of_core);
	return g_test_run();
}
