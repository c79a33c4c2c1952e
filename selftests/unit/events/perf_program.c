// SPDX-License-Identifier: GPL-2.0-only
/* Scripts stand in for perf, on an Alder Lake for which libpfm4 has no table. */
#include "record/events/perf_program.h"

#include <sys/stat.h>

#include "../support/fake_sources.h"
#include "record/events/plan.h"

#define UBUNTU_WRAPPER "echo 'WARNING: perf not found for kernel 6.8.0-1' >&2; exit 2"

static struct sources sources;
static char *root;

static char *install(const char *name, const char *script)
{
	g_autofree char *place = g_strconcat(strrchr(root, '/') + 1, name, NULL);
	g_autofree char *text = g_strconcat("#!/bin/sh\n", script, "\n", NULL);
	static char path[PATH_MAX];

	g_strlcpy(path, fake_file(place, text), sizeof(path));
	g_assert_no_errno(chmod(path, 0755));
	return path;
}

/* A machine with no perf yet, whose PATH is its /bin. */
static void begin(const char *name)
{
	g_autofree char *top = g_path_get_dirname(fake_file("top", ""));
	g_autofree char *bin = g_build_filename(top, name, "bin", NULL);

	g_free(root);
	root = g_path_get_dirname(bin);
	sources_clear(&sources);
	sources = (struct sources){ .sysfs = fake_sources(FAKE_HYBRID)->sysfs,
				    .tracefs.path = root,
				    .opens = fake_sources(FAKE_HYBRID)->opens,
				    .model = g_strdup("GenuineIntel-6-97"),
				    .perf_root = root };
	g_setenv("LIBPFM_FORCE_PMU", "ix86arch", TRUE);
	g_setenv("PATH", bin, TRUE);
}

static void add_event(GString *text, bool json, const char *pmu, const char *name, guint code)
{
	if (json)
		g_string_append_printf(
			text,
			"{\"EventName\": \"%s\", \"Encoding\": \"%s/event=0x%x,period=0x186a3/\"},\n",
			name, pmu, code);
	else
		g_string_append_printf(
			text,
			"  %-50s\n       [Counts [some]. Unit: %s]\n        %s/event=0x%x,period=0x186a3/%c\n",
			name, pmu, pmu, code, ' ');
}

/* A perf that has new.miss with this code on P-cores, and the next on E-cores. */
static void install_perf(const char *name, bool json, guint code, bool knows_cpu)
{
	g_autoptr(GArray) built_in = sources_bottleneck_events(&sources);
	g_autoptr(GString) text = g_string_new(
		json ? "[ $2 = -j ] && cat <<END\n[" :
		       "[ $2 = --details ] && cat <<END\n  slots OR cpu_core/slots/  [Kernel PMU event]\n\ncache:\n");

	for (guint i = 0; knows_cpu && i < built_in->len; i++) {
		g_auto(GStrv)
			parts = g_strsplit(g_array_index(built_in, struct event, i).name, "/", 3);

		if (parts[1])
			add_event(text, json, parts[0], parts[1], 1);
	}
	add_event(text, json, "cpu_core", "new.miss", code);
	add_event(text, json, "cpu_atom", "new.miss", code + 1);
	add_event(text, json, "cpu_atom", "uops_retired.slots", 2);
	g_string_append(text, json ? "{}]\nEND" : "END");
	install(name, text->str);
}

static guint64 code_in(const char *list, const char *name)
{
	plan_autofree struct plan *plan = plan_new();
	g_autoptr(GError) error = NULL;

	if (plan_add(plan, &sources, list, APPFP_ROLE_COUNTED, &error))
		plan_settle(plan, &sources, true, &error);
	g_assert_no_error(error);
	for (guint i = 0; i < plan->events->len; i++)
		if (g_str_equal(plan_event(plan, i)->name, name))
			return plan_event(plan, i)->config[0];
	return 0;
}

static void test_each_type_of_core_gets_its_events_from_either_format(void)
{
	for (int json = 0; json < 2; json++) {
		begin("formats");
		install_perf("/bin/perf", json, 0x50, true);
		g_assert_cmphex(code_in("all", "cpu_core/new.miss/"), ==, 0x50);
		g_assert_cmphex(code_in("all", "cpu_atom/new.miss/"), ==, 0x51);
		g_assert_null(sources_need_table(&sources));
		begin("formats");
		g_assert_cmphex(code_in("cpu_atom/new.miss/u", "cpu_atom/new.miss/u"), ==, 0x51);
		/* This name is built in for P-cores alone. */
		begin("formats");
		g_assert_cmphex(code_in("uops_retired.slots", "cpu_atom/uops_retired.slots/"), ==,
				2);
	}
}

static void test_perf_is_not_run_for_other_events(void)
{
	begin("idle");
	g_assert_cmphex(code_in("cycles,faults,r02c4:u,cpu_atom/event=3/", "r02c4:u"), ==, 0x2c4);
	g_assert_false(sources.asked_perf);
}

static void test_the_newest_perf_behind_a_wrapper_is_found(void)
{
	begin("ubuntu");
	install("/bin/perf", UBUNTU_WRAPPER);
	install_perf("/usr/lib/linux-tools/6.8.0-9-generic/perf", true, 0x50, true);
	install_perf("/usr/lib/linux-tools/6.11.0-1-generic/perf", true, 0x60, true);
	g_assert_cmphex(code_in("new.miss", "cpu_core/new.miss/"), ==, 0x60);
}

static void test_the_table_of_another_cpu_is_passed_over(void)
{
	begin("debian");
	install_perf("/bin/perf", false, 0x50, false);
	g_assert_cmphex(code_in("all", "cpu_core/new.miss/"), ==, 0);
	g_assert_nonnull(strstr(sources_need_table(&sources), "install a newer perf"));
	begin("debian");
	install("/bin/perf",
		"[ $2 = --details ] && echo '  slots OR cpu/slots/  [Kernel PMU event]'");
	g_assert_nonnull(strstr(sources_need_table(&sources), "install a newer perf"));
	begin("debian");
	install_perf("/usr/bin/perf_5.19", false, 0x60, true);
	g_assert_cmphex(code_in("all", "cpu_core/new.miss/"), ==, 0x60);
}

static void test_an_unknown_name_says_what_to_install(void)
{
	plan_autofree struct plan *plan = plan_new();
	g_autoptr(GError) error = NULL;

	begin("bare");
	install("/bin/perf", UBUNTU_WRAPPER);
	g_assert_false(plan_add(plan, &sources, "new.miss", APPFP_ROLE_COUNTED, &error));
	g_assert_nonnull(strstr(error->message, "install perf ("));
}

static void test_a_perf_in_the_working_directory_is_not_found(void)
{
	g_autoptr(GPtrArray) paths = NULL;

	begin("relative");
	install("/perf", "");
	g_assert_no_errno(chdir(root));
	g_setenv("PATH", ":.", TRUE);
	paths = perf_program_find(root);
	g_assert_cmpuint(paths->len, ==, 0);
	g_assert_no_errno(chdir("/"));
}

static void check_user(const char *path, const char *expected)
{
	g_autoptr(GPtrArray) entries = perf_program_list(path);

	g_assert_cmpstr(((struct perflist_entry *)entries->pdata[0])->name, ==, expected);
}

static void test_root_gives_nothing_to_a_perf_that_others_can_change(void)
{
	g_autofree char *top = NULL;
	const char *path;

	if (geteuid()) {
		g_test_skip("needs root");
		return;
	}
	begin("owner");
	path = install("/perf",
		       "echo '[{\"EventName\": \"'$(id -u)$SECRET'\", \"Encoding\": \"a/b/\"}]'");
	top = g_path_get_dirname(root);
	g_setenv("SECRET", "-secret", TRUE);
	g_assert_false(chmod(top, 0755) || chmod(root, 0755));
	check_user(path, "0-secret");
	g_assert_no_errno(chown(root, 1000, 0));
	check_user(path, "65534");
	g_assert_false(chown(root, 0, 0) || chmod(path, 0775));
	check_user(path, "65534");
}

int main(int argc, char **argv)
{
	int status;

	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/perf-program/each-type-of-core-gets-its-events-from-either-format",
			test_each_type_of_core_gets_its_events_from_either_format);
	g_test_add_func("/perf-program/perf-is-not-run-for-other-events",
			test_perf_is_not_run_for_other_events);
	g_test_add_func("/perf-program/the-newest-perf-behind-a-wrapper-is-found",
			test_the_newest_perf_behind_a_wrapper_is_found);
	g_test_add_func("/perf-program/the-table-of-another-cpu-is-passed-over",
			test_the_table_of_another_cpu_is_passed_over);
	g_test_add_func("/perf-program/an-unknown-name-says-what-to-install",
			test_an_unknown_name_says_what_to_install);
	g_test_add_func("/perf-program/a-perf-in-the-working-directory-is-not-found",
			test_a_perf_in_the_working_directory_is_not_found);
	g_test_add_func("/perf-program/root-gives-nothing-to-a-perf-that-others-can-change",
			test_root_gives_nothing_to_a_perf_that_others_can_change);
	status = g_test_run();
	sources_clear(&sources);
	return status;
}
