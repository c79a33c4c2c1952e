// SPDX-License-Identifier: GPL-2.0-only
#include "../support/builder.h"

#include <math.h>

/* sh runs cc, whose second thread executes ld, and then sh itself executes app. */
static GByteArray *script(enum appfp_scope scope)
{
	struct appfp_task second = { .thread = 3, .process = 2, .image = 2, .parent = 2 };
	GByteArray *bytes = build_trace(scope);

	build_program(bytes, 0, 1, 0, "sh");
	build_run(bytes, 1 * MS, 1, 1, 1 * MS);
	build_program(bytes, 10 * MS, 2, 1, "cc");
	build_run(bytes, 12 * MS, 2, 2, 2 * MS);
	build_task(bytes, APPFP_RECORD_FORK, 13 * MS, second);
	build_name(bytes, APPFP_RECORD_IMAGE, 20 * MS, 3, "ld");
	second.image = 3;
	build_task(bytes, APPFP_RECORD_EXEC, 20 * MS, second);
	build_exit(bytes, 21 * MS, 2, 0);
	build_run(bytes, 25 * MS, 3, 3, 4 * MS);
	build_exit(bytes, 30 * MS, 3, 7 << 8);
	build_name(bytes, APPFP_RECORD_IMAGE, 40 * MS, 4, "app");
	build_task(bytes, APPFP_RECORD_EXEC, 40 * MS,
		   (struct appfp_task){ .thread = 1, .image = 4 });
	build_run(bytes, 50 * MS, 1, 4, 8 * MS);
	build_round(bytes, 60 * MS);
	return bytes;
}

/* Each group as name:processes:threads:CPU ms:blocked ms, with pid<parent=status if it has any. */
static void expect(const GByteArray *bytes, struct selection selection, const char *expected)
{
	struct series *series = build_series(bytes, selection);
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0; i < series->groups->len; i++) {
		const struct series_group *group = series->groups->pdata[i];

		g_string_append_printf(text, "%s%s:%g:%g:%g:%g", i ? " " : "", group->name,
				       group->processes, group->threads,
				       sums_cpu_ns(&group->sums) / MS,
				       sums_time(&group->sums, TIME_BLOCKED) / MS);
		if (group->pid)
			g_string_append_printf(text, ",%u<%u=%d", group->tid ?: group->pid,
					       group->parent_pid, (int)group->status);
	}
	g_assert_cmpstr(text->str, ==, expected);
	series_free(series);
}

static void test_command_is_one_program(void)
{
	g_autoptr(GByteArray) bytes = script(APPFP_SCOPE_COMMAND);

	expect(bytes, (struct selection){ 0 }, "app:2:3:15:73");
	expect(bytes, (struct selection){ .to_ns = 5 * MS }, "app:1:1:1:4");
	build_loss(bytes, 60 * MS, APPFP_LOSS_RECORDS, 1);
	build_run(bytes, 70 * MS, 9, 9, 1 * MS);
	expect(bytes, (struct selection){ 0 }, "app:3:4:16:nan");
}

static void test_runs_are_one_program(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_COMMAND);

	for (guint run = 1; run <= 3; run++) {
		build_program(bytes, 2 * MS * run, run, 0, run == 1 ? "cc" : "app");
		build_run(bytes, 2 * MS * run + MS, run, run, MS);
		build_exit(bytes, 2 * MS * run + MS, run, 0);
	}
	expect(bytes, (struct selection){ 0 }, "app:3:3:3:0");
}

static void test_machine_is_split_by_program(void)
{
	g_autoptr(GByteArray) bytes = script(APPFP_SCOPE_MACHINE);

	expect(bytes, (struct selection){ 0 }, "app:1:1:8:12 ld:1:1:4:6 cc:1:1:2:16 sh:1:1:1:39");
}

static void test_splits(void)
{
	g_autoptr(GByteArray) bytes = script(APPFP_SCOPE_COMMAND);

	expect(bytes, (struct selection){ .by = SERIES_PROCESS },
	       "app:1:1:9:51,101<0=-1 ld:1:2:6:22,102<101=1792");
	expect(bytes, (struct selection){ .by = SERIES_THREAD },
	       "app:1:1:9:51,101<0=-1 ld:1:1:4:13,103<101=1792 cc:1:1:2:9,102<101=0");
}

static void test_selections(void)
{
	g_autoptr(GByteArray) bytes = script(APPFP_SCOPE_COMMAND);

	expect(bytes, (struct selection){ .program = "ld" }, "ld:1:1:4:6");
	expect(bytes, (struct selection){ .program = "cc", .by = SERIES_PROCESS },
	       "cc:1:2:2:16,102<101=1792");
	expect(bytes, (struct selection){ .pid = 101 }, "app:1:1:9:51,101<0=-1");
	expect(bytes, (struct selection){ .from_ns = 35 * MS }, "app:1:1:8:17");
	expect(bytes, (struct selection){ .from_ns = 61 * MS }, "");
	expect(bytes, (struct selection){ .program = "ld", .pid = 101 }, "");
}

static void test_cgroups(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);

	build_name(bytes, APPFP_RECORD_CGROUP, 0, 5, "web");
	build_name(bytes, APPFP_RECORD_CGROUP, 0, 6, "db");
	for (guint id = 1; id <= 3; id++) {
		build_program(bytes, 0, id, 0, "a");
		build_slice(bytes,
			    (struct built_slice){ id, id, 5 + id / 3, 10 * MS, .cpu_ns = MS });
	}
	expect(bytes, (struct selection){ .by = SERIES_CGROUP }, "web:2:2:2:18 db:1:1:1:9");
}

/* A client and a server that run one program, as two Python scripts do. */
static void test_outsiders_are_apart(void)
{
	struct appfp_task server = { .thread = 2, .image = 2, .joined = APPFP_JOINED_SOCKET };
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_COMMAND);

	build_program(bytes, 0, 1, 0, "py");
	build_name(bytes, APPFP_RECORD_IMAGE, 0, 2, "py");
	/* Another CPU's clock puts a child before its parent's adoption. */
	build_program(bytes, 0, 3, 2, "worker");
	build_task(bytes, APPFP_RECORD_THREAD, 0, server);
	build_program(bytes, 0, 4, 1, "cat");
	for (guint id = 1; id <= 4; id++)
		build_run(bytes, 10 * MS, id, id, (id == 1 ? 9 : id) * MS);
	expect(bytes, (struct selection){ 0 }, "py:2:2:13:7 py:2:2:5:15");
	build_loss(bytes, 10 * MS, APPFP_LOSS_RECORDS, 1);
	build_program(bytes, 10 * MS, 6, 5, "orphan");
	build_run(bytes, 20 * MS, 6, 6, MS);
	expect(bytes, (struct selection){ 0 }, "py:2:2:13:nan py:2:2:5:nan orphan:1:1:1:nan");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/grouping/command-is-one-program", test_command_is_one_program);
	g_test_add_func("/grouping/runs-are-one-program", test_runs_are_one_program);
	g_test_add_func("/grouping/machine-is-split-by-program", test_machine_is_split_by_program);
	g_test_add_func("/grouping/splits", test_splits);
	g_test_add_func("/grouping/selections", test_selections);
	g_test_add_func("/grouping/cgroups", test_cgroups);
	g_test_add_func("/grouping/outsiders-are-apart", test_outsiders_are_apart);
	return g_test_run();
}
