/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints samples one at a time, as they are read. */
#ifndef APPFP_READ_SAMPLES_ROWS_H
#define APPFP_READ_SAMPLES_ROWS_H

#include "common/data.h"
#include "read/study/view.h"
#include "symbols/symbols.h"

struct sample_row {
	const struct appfp_sample *record;
	const struct trace *trace;
	const char *event;
	const char *program;
	struct symbols_place place; /* all zero if the sample has no ip */
};

/* The heading, before the first row. */
void samples_rows_begin(enum format format);
void samples_rows_print(enum format format, const struct sample_row *row);

/* "0x1f". An address can be too large for a JSON integer. */
json_t *samples_rows_hex(guint64 value);

#endif
