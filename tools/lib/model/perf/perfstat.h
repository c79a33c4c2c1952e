/* SPDX-License-Identifier: GPL-2.0-only */
/* Feeds a series from what perf stat -I prints. See Documentation/perf-stat.rst. */
#ifndef APPFP_MODEL_PERF_PERFSTAT_H
#define APPFP_MODEL_PERF_PERFSTAT_H

#include "model/fitness.h"
#include "model/selection.h"
#include "input/trace/trace.h"

#define PERFSTAT_ERROR perfstat_error_quark()
GQuark perfstat_error_quark(void);

enum perfstat_error {
	PERFSTAT_ERROR_NO_INTERVALS,
	PERFSTAT_ERROR_NO_REFERENCE,
	PERFSTAT_ERROR_NO_COLUMN, /* to split by */
};

/* What to read, and what reading found. The caller fills in the first part. */
struct perfstat_source {
	struct series *series;
	const struct selection *selection;
	const char *reference; /* NULL for retired instructions */
	const char *name;      /* of a program that the output does not name */
	const char *file;      /* the input's name, for warnings */
	gboolean live;	       /* no interval is held back to see what later ones show */
	/* Gets the events, the reference, the interval and the length. Its `records` are rows. */
	struct trace *trace;
	GPtrArray *warnings; /* gets a sentence wherever counts are not taken as printed */

	guint runs;
	enum fitness_flaw flaw; /* it is cut, or has lines that are unreadable or missing */
	guint64 unreadable;	/* lines that start as rows do */
	guint64 first_unreadable;
	guint64 idle;	  /* intervals that count only in totals for that reason */
	gboolean elapsed; /* no time on a CPU is given */
};

/* Adds a sentence to the warnings, unless they have it. */
G_GNUC_PRINTF(2, 3)
void perfstat_warn(struct perfstat_source *source, const char *format, ...);

struct perfstat;

/* `source` outlasts it. Each run is an input of the series. */
struct perfstat *perfstat_new(struct perfstat_source *source);

/* Takes the next bytes. After a failure, only perfstat_finish() may follow. */
gboolean perfstat_feed(struct perfstat *reader, const void *bytes, size_t size, GError **error);

/* Hands over all that is left and frees the reader. Fails if there was no interval. */
gboolean perfstat_finish(struct perfstat *reader, GError **error);

#endif
