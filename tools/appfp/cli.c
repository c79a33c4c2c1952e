// SPDX-License-Identifier: GPL-2.0-only
#include "cli.h"

#include <errno.h>
#include <stdio.h>

#include "input/event.h"
#include "util/text.h"

#define FORMAT_ARGUMENTS(text, format)                      \
	({                                                  \
		va_list arguments;                          \
		va_start(arguments, format);                \
		text = g_strdup_vprintf(format, arguments); \
		va_end(arguments);                          \
	})

void cli_say(const char *format, ...)
{
	g_autofree char *text = NULL, *clean = NULL;

	FORMAT_ARGUMENTS(text, format);
	clean = text_clean(text);
	fprintf(stderr, "appfp: %s\n", clean);
}

void cli_row(const char *label, const char *format, ...)
{
	g_autofree char *text = NULL, *clean = NULL;

	FORMAT_ARGUMENTS(text, format);
	clean = text_clean(text);
	printf("%-14s%s\n", label, clean);
}

int cli_fail(const GError *error)
{
	cli_say("%s", error->message);
	if (error->domain == EVENT_ERROR && error->code != EVENT_ERROR_NO_ACCESS)
		return EXIT_USAGE;
	return error->domain == G_OPTION_ERROR ? EXIT_USAGE : EXIT_FAILURE;
}

bool cli_misuse(GError **error, const char *format, ...)
{
	g_autofree char *text = NULL;

	FORMAT_ARGUMENTS(text, format);
	g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, text);
	return false;
}

bool cli_errno(GError **error, const char *format, ...)
{
	g_autofree char *text = NULL;
	int errnum = errno;

	FORMAT_ARGUMENTS(text, format);
	g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errnum), "%s: %s", text,
		    g_strerror(errnum));
	return false;
}

/* Only the help tells which options a context has: "-I, --interval=MS". */
static bool takes_value(const char *help, const char *option)
{
	g_autofree char *escaped = g_regex_escape_string(option, -1);
	g_autofree char *pattern = g_strconcat(" ", escaped, "(, --[a-z-]+)?=", NULL);

	return g_str_is_ascii(option) && g_regex_match_simple(pattern, help, G_REGEX_RAW, 0);
}

/* GLib reads "-I5" as the options I and 5. A command's own arguments are left alone. */
static char **detach_values(GOptionContext *context, char **argv)
{
	g_autofree char *help = g_option_context_get_help(context, FALSE, NULL);
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	for (g_strv_builder_add(words, *argv++); *argv && **argv == '-' && strcmp(*argv, "--");
	     argv++) {
		g_autofree char *letter = g_strndup(*argv, 2);

		if (strlen(*argv) > 2 && takes_value(help, letter)) {
			g_strv_builder_add_many(words, letter, *argv + 2, NULL);
			continue;
		}
		g_strv_builder_add(words, *argv);
		if (argv[1] && takes_value(help, *argv))
			g_strv_builder_add(words, *++argv);
	}
	g_strv_builder_addv(words, (const char **)argv);
	return g_strv_builder_end(words);
}

bool cli_parse(GOptionContext *context, char **argv, GError **error)
{
	g_auto(GStrv) left = detach_values(context, argv);
	g_autoptr(GError) failure = NULL;

	if (!g_option_context_parse_strv(context, &left, &failure))
		return cli_misuse(error, "%s; see '%s --help'", failure->message, g_get_prgname());
	if (left[1])
		return cli_misuse(error, "unexpected argument '%s'; see '%s --help'", left[1],
				  g_get_prgname());
	return true;
}

bool cli_number(const char *option, const char *text, guint32 low, guint32 high, guint32 *value,
		GError **error)
{
	guint64 number;

	if (!text)
		return true;
	if (!g_ascii_string_to_unsigned(text, 10, low, high, &number, NULL))
		return cli_misuse(error, "%s takes a whole number from %u to %u, not '%s'", option,
				  low, high, text);
	*value = number;
	return true;
}
