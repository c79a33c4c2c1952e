// SPDX-License-Identifier: GPL-2.0-only
#include "colour.h"

#include <unistd.h>

static gboolean is_wanted(void)
{
	const char *refusal = g_getenv("NO_COLOR") ?: "", *terminal = g_getenv("TERM") ?: "";

	return !*refusal && *terminal && !g_str_equal(terminal, "dumb") && isatty(STDOUT_FILENO);
}

void colour_cell(struct table *table, enum colour colour, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	if (colour && *text && is_wanted())
		table_cellf(table, "\033[%dm%s\033[0m", colour, text);
	else
		table_cell(table, text);
}
