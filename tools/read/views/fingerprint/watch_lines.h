/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines that --watch prints. Each is flushed. */
#ifndef APPFP_READ_WATCH_LINES_H
#define APPFP_READ_WATCH_LINES_H

#include "analysis/watch/report.h"
#include "read/study/view.h"

void watch_lines_begin(enum format format);
void watch_lines_print(enum format format, const struct trace *trace, const struct report *report);

#endif
