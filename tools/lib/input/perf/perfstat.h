/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns what perf stat -I prints into observations. See Documentation/perf-stat.rst. */
#ifndef APPFP_INPUT_PERF_PERFSTAT_H
#define APPFP_INPUT_PERF_PERFSTAT_H

#include "input/catalog.h"
#include "input/fitness.h"
#include "input/perf/line.h"

#define PERFSTAT_ERROR perfstat_error_quark()
GQuark perfstat_error_quark(void);

enum perfstat_error {
	PERFSTAT_ERROR_NO_INTERVALS,
	PERFSTAT_ERROR_NO_REFERENCE,
	PERFSTAT_ERROR_NO_COLUMN, /* to split by */
};

/* Called in this order for each run of perf stat that the output holds. */
struct perfstat_ops {
	/* Takes the first row. It may refuse the run. */
	gboolean (*begin)(const struct perfstat_line *line, void *data, GError **error);
	/* The catalog that gets the run's events. It stays the callee's. */
	struct catalog *(*catalog)(const char *reference, void *data);
	/* Rows with one owner are summed together, and those with NULL are left out. */
	void *(*owner)(const struct perfstat_line *line, guint64 start_ns, void *data);
	/* The owner had rows in an interval of this length, whether it ran or not. */
	void (*live)(void *owner, guint64 ns);
	/* An observation has no thread, and may come many intervals late. It lasts for the call. */
	void (*observe)(void *owner, struct observation *seen, void *data);
	/* `command` is the run's name, or NULL or empty. */
	void (*end)(const char *command, void *data);
};

/* What to read, and what reading found. The caller fills in the first part. */
struct perfstat_source {
	const struct perfstat_ops *ops;
	void *data;	       /* for those */
	const char *reference; /* NULL for retired instructions */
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

/* `source` outlasts it. */
struct perfstat *perfstat_new(struct perfstat_source *source);

/* Takes the next bytes. After a failure, only perfstat_finish() may follow. */
gboolean perfstat_feed(struct perfstat *reader, const void *bytes, size_t size, GError **error);

/* Hands over all that is left and frees the reader. Fails if there was no interval. */
gboolean perfstat_finish(struct perfstat *reader, GError **error);

#endif
