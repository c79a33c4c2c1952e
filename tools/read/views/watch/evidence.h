/* SPDX-License-Identifier: GPL-2.0-only */
/* --keep: saves the recent past of the stream in the folder of -o, within a bound on disk. */
#ifndef APPFP_READ_WATCH_EVIDENCE_H
#define APPFP_READ_WATCH_EVIDENCE_H

#include "read/study/view.h"

struct evidence;

/* Checks the value of --keep, and makes the folder. The study outlasts the result. */
struct evidence *evidence_new(struct study *study, const char *seconds, GError **error);
void evidence_free(struct evidence *evidence);

/* Before each input is read. `decoder` is NULL for perf's output, of which nothing is kept. */
void evidence_begin(struct evidence *evidence, const struct trace *trace, struct decoder *decoder);

struct saved {
	const char *path; /* NULL if nothing was saved; it lasts until the next call */
	guint64 start_ns; /* from the start of the input */
};

/* Reports that come within a second of each other share one file. */
struct saved evidence_save(struct evidence *evidence, guint64 now_ns, GError **error);

#endif
