// SPDX-License-Identifier: GPL-2.0-only
#include "progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define PERIOD_US (G_USEC_PER_SEC / 2)
#define DEFAULT_COLUMNS 80

void progress_start(struct progress *progress, bool at_right)
{
	bool shown = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;

	*progress = (struct progress){
		.due = shown ? g_get_monotonic_time() + PERIOD_US : G_MAXINT64,
		.at_right = at_right,
	};
}

/* The cursor goes back to where it was, so that a command's prompt is not disturbed. */
static void draw(int column, int width, const char *text)
{
	fprintf(stderr, "\0337\033[%dG\033[K%.*s\0338", column, width, text);
}

static bool in_background(void)
{
	pid_t foreground = tcgetpgrp(STDERR_FILENO);

	return foreground > 0 && foreground != getpgrp();
}

static int usable_columns(void)
{
	struct winsize size = { 0 };

	ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
	return (size.ws_col ?: DEFAULT_COLUMNS) - 1;
}

void progress_update(struct progress *progress, const struct ledger *ledger, gint64 now)
{
	g_autofree char *totals = NULL, *text = NULL;
	int columns, column;

	if (now < progress->due)
		return;
	progress->due = now + PERIOD_US;
	if (in_background())
		return;
	totals = ledger_describe(ledger);
	text = g_strconcat("recording: ", totals, NULL);
	columns = usable_columns();
	column = progress->at_right ? MAX(columns - (int)strlen(text), 0) + 1 : 1;
	if (column > progress->column)
		progress_erase(progress);
	progress->column = column;
	draw(column, columns, text);
}

void progress_erase(struct progress *progress)
{
	if (progress->column && !in_background())
		draw(progress->column, 0, "");
	progress->column = 0;
}
