/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines that --watch prints. Each is flushed. */
#ifndef APPFP_READ_WATCH_LINES_H
#define APPFP_READ_WATCH_LINES_H

#include "analysis/watch/report.h"
#include "read/study/view.h"

/* Writes the headings of CSV. */
void watch_lines_begin(struct document *doc);

/* Adds a report, and writes it at once. */
void watch_lines_add(struct document *doc, const struct trace *trace, const struct report *report);

#endif
