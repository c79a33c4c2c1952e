/* SPDX-License-Identifier: GPL-2.0-only */
/* Colour for the cells of a table. It only repeats what their text says. */
#ifndef APPFP_READ_COLOUR_H
#define APPFP_READ_COLOUR_H

#include "table.h"

/* Red and cyan stay apart for those who confuse red and green. The values are SGR's. */
enum colour {
	COLOUR_NONE = 0,
	COLOUR_BOLD = 1,
	COLOUR_FAINT = 2,
	COLOUR_RED = 31,
	COLOUR_CYAN = 36,
};

/* Adds a plain cell unless standard output is a terminal whose user wants colour. */
void colour_cell(struct table *table, enum colour colour, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

#endif
