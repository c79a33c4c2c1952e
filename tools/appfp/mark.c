// SPDX-License-Identifier: GPL-2.0-only
/* appfp mark: root speaks to any recording through netlink, and others to their own by prctl. */
#include <appfp/mark.h>

#include "cli.h"
#include "record/control/control.h"

static bool check_text(const char *text, GError **error)
{
	if (!*text)
		return cli_misuse(error, "the mark has no text: try 'appfp mark warm-up done'");
	if (strlen(text) > APPFP_MAX_MARK)
		return cli_misuse(error, "the text has %zu bytes, and a mark holds at most %d",
				  strlen(text), APPFP_MAX_MARK);
	return true;
}

static bool send_mark(enum appfp_mark_kind kind, const char *text, GError **error)
{
	control_autoclose struct control *control = control_open(error);
	struct control_status status;

	if (!control)
		return false;
	if (control_status(control, &status, error) && control_mark(control, kind, text, error))
		return true;
	if (!g_error_matches(*error, CONTROL_ERROR, EPERM))
		return false;
	g_clear_error(error);
	if (appfp_mark(kind, text))
		return true;
	g_set_error(error, CONTROL_ERROR, ENOENT, "no recording took the mark: %s",
		    "run this as root, or inside a recording with --discover or --syscalls");
	return false;
}

int mark_main(GOptionContext *context, char **argv)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *text = NULL;
	g_auto(GStrv) words = NULL;
	gboolean phase = FALSE;
	const GOptionEntry entries[] = {
		CLI_FLAG("phase", 0, &phase, "TEXT names a phase, which lasts until the next"),
		CLI_TEXTS(G_OPTION_REMAINING, 0, &words, NULL, NULL),
		G_OPTION_ENTRY_NULL,
	};

	g_option_context_add_main_entries(context, entries, NULL);
	g_option_context_set_strict_posix(context, FALSE);
	if (!cli_parse(context, argv, &error))
		return cli_fail(error);
	text = words ? g_strjoinv(" ", words) : g_strdup("");
	if (!check_text(text, &error) ||
	    !send_mark(phase ? APPFP_MARK_PHASE : APPFP_MARK_NOTE, text, &error))
		return cli_fail(error);
	return EXIT_SUCCESS;
}
