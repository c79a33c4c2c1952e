// SPDX-License-Identifier: GPL-2.0-only
#include <appfp/version.h>
#include <locale.h>
#include <stdio.h>

#include "../common/descriptors.h"
#include "cli.h"

static const struct subcommand {
	const char *name;
	const char *arguments;
	const char *summary;
	int (*run)(GOptionContext *context, char **argv);
} subcommands[] = {
	{ "record", "(-- COMMAND... | -p PID | -G CGROUP | --unit NAME | --container ID | -a)",
	  "Record a command, a process, a service, a container or the whole machine", record_main },
	{ "events", "[PATTERN]", "List the events that this machine can count", events_main },
	{ "status", NULL, "Show the module, who is recording, and whether there is a PMU",
	  status_main },
	{ "config", NULL, "Show or change what a plain 'cat /dev/appfp' records", config_main },
	{ "mark", "TEXT...", "Put a note or the start of a phase into the recording", mark_main },
};

static int usage(FILE *stream, int status)
{
	fputs("Usage: appfp COMMAND [OPTION...]\n\n", stream);
	for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
		fprintf(stream, "  %-9s%s\n", subcommands[i].name, subcommands[i].summary);
	fputs("\n'appfp COMMAND --help' lists its options, and 'appfp --version' gives the version.\n"
	      "All but events need root and the module. appfp-read analyses a trace with neither.\n",
	      stream);
	return status;
}

static int run(const struct subcommand *subcommand, char **argv)
{
	g_autoptr(GOptionContext) context = g_option_context_new(subcommand->arguments);
	g_autofree char *name = g_strconcat("appfp ", subcommand->name, NULL);

	g_set_prgname(name);
	g_option_context_set_summary(context, subcommand->summary);
	g_option_context_set_strict_posix(context, TRUE);
	return subcommand->run(context, argv);
}

static int dispatch(char **argv)
{
	if (!argv[0])
		return usage(stderr, EXIT_USAGE);
	if (g_strv_contains((const char *[]){ "--help", "-h", "help", NULL }, argv[0]))
		return usage(stdout, EXIT_SUCCESS);
	if (g_str_equal(argv[0], "--version")) {
		puts("appfp " APPFP_VERSION);
		return EXIT_SUCCESS;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
		if (g_str_equal(argv[0], subcommands[i].name))
			return run(&subcommands[i], argv);
	cli_say("unknown command '%s'; see 'appfp --help'", argv[0]);
	return EXIT_USAGE;
}

int main(int argc, char **argv)
{
	int status;

	descriptors_reserve_standard();
	setlocale(LC_CTYPE, "");
	status = dispatch(argv + 1);
	if (fflush(stdout) || ferror(stdout)) {
		cli_say("cannot write to standard output: %m");
		return EXIT_FAILURE;
	}
	return status;
}
