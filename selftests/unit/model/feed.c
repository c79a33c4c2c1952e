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

static void describe_runs(struct series_group *group, void *text)
{
	g_string_append(text, group->name);
	for (guint i = 0; i < series_nr_runs(group); i++) {
		const struct series_run *run = series_run_at(group, i);

		g_string_append_printf(text, " %u:%g=%u", run->number, sums_cpu_ns(&run->sums) / MS,
				       run->fitness.status);
	}
	g_string_append_c(text, ';');
}

/* A child stays in its root's run however late it runs, and an outsider is in the one under way. */
static void test_runs(void)
{
	struct appfp_task server = { .thread = 9, .image = 9, .joined = APPFP_JOINED_FORK + 1 };
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_COMMAND);
	struct selection selection = { .to_ns = G_MAXUINT64 };
	g_autoptr(GString) text = g_string_new(NULL);
	struct series *series = series_new();
	struct trace *trace = trace_new();
	struct feed *feed = feed_new(series, trace, &selection);
	struct decoder *decoder = decoder_new(trace, &feed_ops, feed);

	build_program(bytes, 0, 1, 0, "app");
	build_program(bytes, 1 * MS, 2, 1, "child");
	build_run(bytes, 3 * MS, 1, 1, 1 * MS);
	build_name(bytes, APPFP_RECORD_IMAGE, 4 * MS, 9, "server");
	build_task(bytes, APPFP_RECORD_THREAD, 4 * MS, server);
	build_run(bytes, 8 * MS, 9, 9, 3 * MS);
	build_exit(bytes, 9 * MS, 1, 0);
	build_program(bytes, 10 * MS, 3, 0, "app");
	build_run(bytes, 15 * MS, 3, 3, 4 * MS);
	build_run(bytes, 18 * MS, 2, 2, 2 * MS);
	build_run(bytes, 25 * MS, 9, 9, 5 * MS);
	build_exit(bytes, 26 * MS, 3, 1 << 8);
	series->keep_runs = TRUE;
	series->end = describe_runs;
	series->data = text;
	decoder_feed(decoder, bytes->data, bytes->len, NULL);
	decoder_finish(decoder, NULL);
	feed_finish(feed);
	g_assert_cmpstr(text->str, ==, "app 0:3=0 1:4=256;server 0:3=0 1:5=256;");
	trace_free(trace);
	series_free(series);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/feed/system-calls", test_system_calls);
	g_test_add_func("/feed/event-asked-for-twice", test_event_asked_for_twice);
	g_test_add_func("/feed/types-of-core", test_types_of_core);
	g_test_add_func("/feed/runs", test_runs);
	return g_test_run();
}
