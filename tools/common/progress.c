// SPDX-License-Identifier: GPL-2.0-only
#include "progress.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define DEFAULT_COLUMNS 80

void progress_start(struct progress *progress, gint64 due, bool at_right)
{
	bool shown = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;

	*progress = (struct progress){
		.due = shown ? due : G_MAXINT64,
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

bool progress_is_due(struct progress *progress, gint64 now)
{
	if (now < progress->due)
		return false;
	progress->due = now + PROGRESS_PERIOD_US;
	return !in_background();
}

void progress_show(struct progress *progress, const char *text)
{
	int columns = usable_columns(), length = (int)strlen(text);
	int column = progress->at_right ? MAX(columns - length, 0) + 1 : 1;
	const char *end;

	g_utf8_validate(text, MIN(length, columns), &end);
	if (column > progress->column)
		progress_erase(progress);
	progress->column = column;
	draw(column, (int)(end - text), text);
}

void progress_erase(struct progress *progress)
{
	if (progress->column && !in_background())
		draw(progress->column, 0, "");
	progress->column = 0;
}
