/* SPDX-License-Identifier: GPL-2.0-only */
/* What the commands share: their options, their messages and their exit statuses. */
#ifndef APPFP_CLI_H
#define APPFP_CLI_H

#include <glib.h>
#include <stdbool.h>

#define EXIT_USAGE 2

/* Each gets the options and the usage from its row in main.c, and gives the exit status. */
int record_main(GOptionContext *context, char **argv);
int events_main(GOptionContext *context, char **argv);
int status_main(GOptionContext *context, char **argv);
int config_main(GOptionContext *context, char **argv);
int mark_main(GOptionContext *context, char **argv);

/* One line on stderr. Whatever the arguments hold, it cannot disturb a terminal. */
void cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Says the error, and gives the exit status for its kind. */
int cli_fail(const GError *error);

/* Both set `error` and give false. The second adds the text of errno. */
bool cli_misuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool cli_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes "-I5" as "-I 5". Fails if an argument is left that no entry takes. */
bool cli_parse(GOptionContext *context, char **argv, GError **error);

/* Leaves `value` alone if `text` is NULL. */
bool cli_number(const char *option, const char *text, guint32 low, guint32 high, guint32 *value,
		GError **error);

/* A row of a two-column table on stdout, cleaned like cli_say()'s line. */
void cli_row(const char *label, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* GLib's FILENAME arguments are bytes; its STRING ones must be valid in the locale. */
#define CLI_TEXT(name, letter, place, value, help)                         \
	{                                                                  \
		name, letter, 0, G_OPTION_ARG_FILENAME, place, help, value \
	}
#define CLI_TEXTS(name, letter, place, value, help)                              \
	{                                                                        \
		name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, place, help, value \
	}
#define CLI_FLAG(name, letter, place, help)                           \
	{                                                             \
		name, letter, 0, G_OPTION_ARG_NONE, place, help, NULL \
	}

#endif
