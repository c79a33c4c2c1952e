// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/rank.h"
#include "../support/builder.h"

#define CPUS 4
#define ROUNDS 5

static void log_slice(const struct trace_slice *slice, void *log)
{
	g_string_append_printf(log, "%s/%u:%llu ", slice->image->text, slice->thread->tid,
			       slice->record->cpu_ns);
}

static void log_other(const struct appfp_record *record, struct tasks *tasks, void *log)
{
	if (record->type >= APPFP_RECORD_RECORDER)
		g_string_append_printf(log, "type%x ", record->type);
}

static const struct decoder_ops log_ops = { .slice = log_slice, .other = log_other };

static void expect_log(const GByteArray *bytes, const char *expected)
{
	g_autoptr(GString) log = g_string_new(NULL);

	trace_free(build_decode(bytes, bytes->len, &log_ops, log));
	g_assert_cmpstr(log->str, ==, expected);
}

static GByteArray *one_program(void)
{
	GByteArray *bytes = build_trace(APPFP_SCOPE_COMMAND);

	build_program(bytes, 0, 1, 0, "a");
	return bytes;
}

static void test_provisional(void)
{
	struct built_slice open = { 1, 1, .flags = APPFP_SLICE_PROVISIONAL, .end = 10,
				    .cpu_ns = 1 };
	g_autoptr(GByteArray) bytes = one_program();

	build_slice(bytes, open);
	open.cpu = 1;
	build_slice(bytes, open);
	build_round(bytes, 15);
	open.end = 20;
	open.cpu_ns = 2;
	build_slice(bytes, open);
	expect_log(bytes, "a/101:1 a/101:2 ");
	build_exit(bytes, 25, 1, 0);
	build_run(bytes, 30, 1, 1, 3);
	expect_log(bytes, "a/101:3 a/101:2 ");
}

static void test_slice_of_the_old_image(void)
{
	g_autoptr(GByteArray) bytes = one_program();

	build_name(bytes, APPFP_RECORD_IMAGE, 10, 2, "b");
	build_task(bytes, APPFP_RECORD_EXEC, 10, (struct appfp_task){ .thread = 1, .image = 2 });
	build_run(bytes, 20, 1, 1, 1);
	build_run(bytes, 30, 1, 2, 2);
	expect_log(bytes, "a/101:1 b/101:2 ");
}

static void test_names_after_a_loss(void)
{
	g_autoptr(GByteArray) bytes = one_program();

	build_run(bytes, 10, 2, 2, 1);
	build_run(bytes, 20, 3, 3, 2);
	build_round(bytes, 100 * MS);
	build_name(bytes, APPFP_RECORD_IMAGE, 200 * MS, 2, "b");
	build_task(bytes, APPFP_RECORD_THREAD, 200 * MS,
		   (struct appfp_task){ .thread = 2, .image = 2 });
	build_round(bytes, 2000 * MS);
	build_run(bytes, 2001 * MS, 1, 1, 3);
	expect_log(bytes, "b/102:1 [unknown]/0:2 a/101:3 ");
}

static void test_late_and_unknown_records(void)
{
	struct appfp_record head = { .type = G_MAXUINT16, .time = BUILD_START + 30 };
	g_autoptr(GByteArray) bytes = one_program();

	build_run(bytes, 20, 1, 1, 2);
	build_round(bytes, 25);
	build_record(bytes, head, &head, sizeof(head), "from a newer recorder");
	build_run(bytes, 10, 1, 1, 1);
	expect_log(bytes, "a/101:2 a/101:1 typeffff ");
}

static void add_child(GByteArray **rings, GRand *rand, guint64 id, GString *truth)
{
	guint64 time = 100 * id;
	g_autofree char *name = g_strdup_printf("p%u", (guint)id);
	guint ns = g_rand_int_range(rand, 1, 50);

	build_program(rings[g_rand_int_range(rand, 0, CPUS)], time, id, 1, name);
	build_run(rings[g_rand_int_range(rand, 0, CPUS)], time + 50, id, id, ns);
	build_exit(rings[g_rand_int_range(rand, 0, CPUS)], time + 60, id, 0);
	g_string_append_printf(truth, "%s/%u:%u ", name, (guint)id + BUILD_PID, ns);
}

/* Children that fork, run and exit on any CPUs, whose rings are drained in any order. */
static GByteArray *shuffled(GRand *rand, GString *truth)
{
	GByteArray *bytes = one_program();
	guint64 id = 2;

	for (guint round = 0; round < ROUNDS; round++) {
		GByteArray *rings[CPUS];

		for (guint cpu = 0; cpu < CPUS; cpu++)
			rings[cpu] = g_byte_array_new();
		for (int n = g_rand_int_range(rand, 1, 6); n; n--)
			add_child(rings, rand, id++, truth);
		for (int left = CPUS; left; left--) {
			int pick = g_rand_int_range(rand, 0, left);

			g_byte_array_append(bytes, rings[pick]->data, rings[pick]->len);
			g_byte_array_unref(rings[pick]);
			rings[pick] = rings[left - 1];
		}
		build_round(bytes, 100 * id - g_rand_int_range(rand, 1, 150));
	}
	return bytes;
}

static void test_shuffled_cpus(void)
{
	for (guint seed = 0; seed < 200; seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		g_autoptr(GString) truth = g_string_new(NULL);
		g_autoptr(GByteArray) bytes = shuffled(rand, truth);

		expect_log(bytes, truth->str);
	}
}

static void test_cut_at_every_byte(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);
	g_autoptr(GString) log = g_string_new(NULL);
	g_autoptr(GByteArray) bytes = shuffled(rand, log);
	guint whole = sizeof(struct appfp_trace_header), records = 0, slices = 0;

	for (guint size = 0; size < whole; size++)
		g_assert_null(build_decode(bytes, size, &log_ops, log));
	for (guint size = whole; size <= bytes->len; size++) {
		const struct appfp_record *next = (const void *)(bytes->data + whole);
		struct trace *trace = build_decode(bytes, size, &log_ops, log);

		if (size == whole + next->size) {
			whole = size;
			records++;
			slices += next->type == APPFP_RECORD_SLICE;
		}
		g_assert_cmpuint(trace->records, ==, records);
		g_assert_cmpuint(trace->slices, ==, slices);
		g_assert_cmpuint(trace->cut_bytes, ==, size - whole);
		g_assert_cmpuint(trace->damaged, ==, 0);
		trace_free(trace);
	}
}

static void rank_all(const GByteArray *bytes, enum series_kind by)
{
	struct series *series = build_series(bytes, (struct selection){ .by = by });

	for (guint i = 0; i < series->groups->len; i++) {
		const struct series_group *group = series->groups->pdata[i];

		g_assert_true(g_utf8_validate(group->name, -1, NULL));
		rank_free(rank_new(group->sums.tallies->pdata[0]));
	}
	series_free(series);
}

static void test_damaged_bytes(void)
{
	guint noticed = 0;

	for (guint seed = 0; seed < 2000; seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		g_autoptr(GString) before = g_string_new(NULL);
		g_autoptr(GByteArray) bytes = shuffled(rand, before);
		struct trace *trace;

		for (guint n = 1 + seed % 20; n; n--)
			bytes->data[g_rand_int_range(rand, 16, (int)bytes->len)] =
				g_rand_int(rand) >> g_rand_int_range(rand, 24, 32);
		trace = build_decode(bytes, bytes->len, &log_ops, before);
		g_assert_cmpuint(trace->slices + trace->damaged, <=, trace->records);
		g_assert_true(!trace->damaged == !trace->first_damage);
		noticed += trace->damaged || trace->unreadable;
		trace_free(trace);
		rank_all(bytes, seed % (SERIES_CGROUP + 1));
	}
	g_assert_cmpuint(noticed, >, 500);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/decoder/provisional", test_provisional);
	g_test_add_func("/decoder/slice-of-the-old-image", test_slice_of_the_old_image);
	g_test_add_func("/decoder/names-after-a-loss", test_names_after_a_loss);
	g_test_add_func("/decoder/late-and-unknown-records", test_late_and_unknown_records);
	g_test_add_func("/decoder/shuffled-cpus", test_shuffled_cpus);
	g_test_add_func("/decoder/cut-at-every-byte", test_cut_at_every_byte);
	g_test_add_func("/decoder/damaged-bytes", test_damaged_bytes);
	return g_test_run();
}
