/* SPDX-License-Identifier: GPL-2.0-only */
/* Sums up each run of each program in each input apart, to enrol it or to match it. */
#ifndef APPFP_READ_RUNS_H
#define APPFP_READ_RUNS_H

#include "view.h"
#include "analysis/fingerprint/run.h"

struct found_run {
	const struct input *input;
	char *program;
	guint32 pid; /* with --by process or thread; else 0 */
	guint32 tid;
	gboolean alone; /* it is a command, and not one of the programs that were running */
	guint number;	/* from 1, if the input has several runs of it; else 0 */
	double cpu_ns;
	struct squeezed run; /* see runs_open() */
};

struct runs;

/* Takes over the series' callbacks. */
struct runs *runs_new(struct study *study);
void runs_free(struct runs *runs);

/* For a view's `fingerprint`. */
gboolean runs_load(struct runs *runs, const char *text, size_t size, GError **error);

/* A new array of the input's runs, the command first and then the busiest. */
GPtrArray *runs_of(const struct runs *runs, const struct input *input);

/* The run itself, which the caller frees. Its input must have been read to its end. */
struct run *runs_open(const struct found_run *found);

/* "a.bin: gzip", "a.bin: gzip (pid 7)" or "a.bin: gzip, run 2". Free it with g_free(). */
char *runs_title(const struct found_run *found);

#endif
