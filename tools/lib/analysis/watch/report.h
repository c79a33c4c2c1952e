/* SPDX-License-Identifier: GPL-2.0-only */
/* What watching finds. See Documentation/watch.rst. */
#ifndef APPFP_ANALYSIS_WATCH_REPORT_H
#define APPFP_ANALYSIS_WATCH_REPORT_H

#include "analysis/fingerprint/match.h"
#include "analysis/watch/pace.h"

enum report_kind {
	REPORT_IDENTIFIED,
	REPORT_UNKNOWN,
	REPORT_MISMATCH, /* it has an enrolled name, or was identified, and behaves otherwise */
	REPORT_SLOW,
	REPORT_RECOVERED,
	REPORT_AMBIGUOUS,
	REPORT_NOT_COMPARABLE,
	NR_REPORT_KINDS
};

/* What is known about one process. */
struct report_state {
	guint32 pid; /* 0 if it is not known */
	char *name;  /* of the file that it executed */
	double cpu_ns;
	const struct fingerprint *program;  /* that it behaves like, or NULL */
	const struct fingerprint *expected; /* that it should behave like and does not, or NULL */
	gboolean unknown;
	gboolean slow;
	struct pace_reading pace; /* the latest, if it has a program */
};

/* It lasts for the call that it is handed to. */
struct report {
	enum report_kind kind;
	guint64 time_ns; /* from the start of the input */
	const struct report_state *state;
	const struct match *match; /* NULL in a report on speed */
	double distance;	   /* to its program, or else to the nearest; may be NaN */
	const char *obstacle;	   /* why it is not comparable */
	guint nr_moves;
	struct pace_move moves[PACE_MOVED];
};

typedef void report_fn(const struct report *report, void *data);

#endif
