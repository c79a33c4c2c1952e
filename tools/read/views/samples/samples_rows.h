/* SPDX-License-Identifier: GPL-2.0-only */
/* The list of samples, which is written as they are read. */
#ifndef APPFP_READ_SAMPLES_ROWS_H
#define APPFP_READ_SAMPLES_ROWS_H

#include "read/study/view.h"
#include "symbols/symbols.h"

struct sample_row {
	const struct appfp_sample *record;
	const struct trace *trace;
	const char *event;
	const char *program;
	struct symbols_site *site;  /* NULL if the sample does not say where it was taken */
	struct symbols_place place; /* as far as it is known yet; all zero with no site */
};

/* Opens the list, which the caller ends with document_end(). */
void samples_rows_begin(struct document *doc);

/* Adds one sample to it. */
void samples_rows_add(struct document *doc, const struct sample_row *row);

#endif
