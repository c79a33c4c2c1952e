// SPDX-License-Identifier: GPL-2.0-only
/* What appfp says before it needs the module. */
#include <glib.h>
#include <sys/wait.h>

static int run(const char *arguments, char **out, char **err)
{
	g_autofree char *line = g_strconcat("appfp ", arguments, NULL);
	int status;

	g_assert_true(g_spawn_command_line_sync(line, out, err, &status, NULL));
	g_assert_true(WIFEXITED(status));
	return WEXITSTATUS(status);
}

static void refused(const char *arguments, int status, const char *part)
{
	g_autofree char *out = NULL, *err = NULL;

	g_assert_cmpint(run(arguments, &out, &err), ==, status);
	g_assert_cmpstr(out, ==, "");
	g_assert_true(g_regex_match_simple("^appfp: [ -~]+\n\\z", err, 0, 0));
	g_assert_nonnull(strstr(err, part));
}

static void prints(const char *arguments, int status, const char *part)
{
	g_autofree char *out = NULL, *err = NULL;

	g_assert_cmpint(run(arguments, &out, &err), ==, status);
	g_assert_nonnull(strstr(out, part));
}

static void test_help(void)
{
	prints("--help", 0, "  config ");
	prints("record --help", 0, "--duration");
	prints("config -h", 0, "--reset");
	prints("status --help", 0, "appfp status");
	prints("events FAULT --csv", 0, "\nminor-faults,generic,1,0x5,");
	prints("--version", 0, "appfp ");
}

static void test_wrong_usage(void)
{
	refused("recrod", 2, "'recrod'");
	refused("record", 2, "-- COMMAND, -p PID, -G CGROUP, --unit NAME, --container ID or -a");
	refused("record --", 2, "nothing to record");
	refused("record -a -- true", 2, "more than one target");
	refused("record -a -G /", 2, "more than one target");
	refused("record -ecache-misses --user root -I0 -p1", 2, "from 1 to 1000, not '0'");
	refused("record -ohello -p1x", 2, "not '1x'");
	refused("events cycles faults", 2, "one pattern");
	refused("record -p 1 -p 2", 2, "more than one target");
	refused("record -a --repeat 2", 2, "--repeat needs -- COMMAND");
	refused("record --repeat 0 -- true", 2, "auto or a number from 1");
	refused("record -a --bogus", 2, "--bogus");
	refused("record -a -o ''", 2, "-o takes");
	refused("status now", 2, "'now'");
}

static void test_values_out_of_range(void)
{
	refused("record -a -I 0", 2, "from 1 to 1000");
	refused("config -I 1001", 2, "from 1 to 1000");
	refused("config -I 5ms", 2, "'5ms'");
	refused("record -p -1", 2, "'-1'");
	refused("record -a --duration 0", 2, "above 0");
	refused("record -a --duration nan", 2, "'nan'");
	refused("record -a --duration inf", 2, "'inf'");
}

static void test_unknown_names(void)
{
	refused("record -e cs,page-fault -- true", 2, "are page-faults, ");
	refused("config --reference instrucions", 2, "are instructions, ");
	refused("record --env =1 -- true", 2, "NAME or NAME=VALUE, not '=1'");
	refused("record --env NO_SUCH_NAME -- true", 2, "give --env NO_SUCH_NAME=VALUE");
	refused("record --preserve-env -a", 2, "go with -- COMMAND");
	refused("record --user no-such-user -- true", 1, "no such user 'no-such-user'");
}

static void test_names_cannot_disturb_a_terminal(void)
{
	refused("record -a -e 'a\033[2J\n\377'", 2, "\\x1b");
}

static void test_no_module(void)
{
	if (g_file_test("/sys/module/appfp", G_FILE_TEST_EXISTS)) {
		g_test_skip("the module is loaded");
		return;
	}
	refused("record -- echo ran", 1, "insmod appfp.ko");
	refused("config", 1, "not loaded");
	prints("status", 1, "module        not loaded");
	prints("status", 1, "\nPMU ");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/cli/help", test_help);
	g_test_add_func("/cli/wrong-usage", test_wrong_usage);
	g_test_add_func("/cli/values-out-of-range", test_values_out_of_range);
	g_test_add_func("/cli/unknown-names", test_unknown_names);
	g_test_add_func("/cli/names-cannot-disturb-a-terminal",
			test_names_cannot_disturb_a_terminal);
	g_test_add_func("/cli/no-module", test_no_module);
	return g_test_run();
}
