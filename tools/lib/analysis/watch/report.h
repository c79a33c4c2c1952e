/* SPDX-License-Identifier: GPL-2.0-only */
/* What watching finds. See Documentation/watch.rst. */
#ifndef APPFP_ANALYSIS_WATCH_REPORT_H
#define APPFP_ANALYSIS_WATCH_REPORT_H

#include "analysis/fingerprint/match.h"
#include "analysis/watch/pace.h"
#include "analysis/watch/usual.h"

enum report_kind {
	REPORT_IDENTIFIED,
	REPORT_UNKNOWN,
	REPORT_MISMATCH, /* it has an enrolled name, or was identified, and behaves otherwise */
	REPORT_SLOW,
	REPORT_RECOVERED,
	REPORT_AMBIGUOUS,
	REPORT_NOT_COMPARABLE,
	REPORT_ACCEPTED, /* a server has been slow for so long that this is now its usual speed */
	NR_REPORT_KINDS
};

/* A server's latest stretch, and what that was compared with. */
struct server_reading {
	enum usual_source source; /* USUAL_UNKNOWN while its speed cannot be judged */
	struct level now;
	struct level usual;
	gboolean for_cpu; /* as in struct slowness */
};

/* What is known about one server. */
struct server_state {
	char *unit;  /* or the path of a cgroup that belongs to none */
	char *name;  /* of its program's file */
	guint32 pid; /* that replied last */
	double cpu_ns;
	const struct fingerprint *program; /* that one of its processes behaves like, or NULL */
	guint64 replied_ns;		   /* when, from the start of the input */
	double silent_ns;		   /* since then, if it is stuck; else 0 */
	gboolean slow;
	guint slowdowns;
	struct server_reading reading;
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
	struct pace_reading pace;	   /* the latest, if it has a program */
	const struct server_state *server; /* if its speed is judged as a part of that; else NULL */
};

/* It lasts for the call that it is handed to. */
struct report {
	enum report_kind kind;
	guint64 time_ns; /* from the start of the input */
	/* It is about one of these two, and the other is NULL. */
	const struct report_state *state;
	const struct server_state *server;
	/* Of a slowdown: when it began, and its cause, whose kind is CAUSE_IDLE if it is not known. */
	guint64 onset_ns;
	struct cause cause;
	const struct match *match; /* NULL in a report on speed */
	double distance;	   /* to its program, or else to the nearest; may be NaN */
	const char *obstacle;	   /* why it is not comparable */
	guint nr_moves;
	struct pace_move moves[PACE_MOVED];
};

typedef void report_fn(const struct report *report, void *data);

struct report_sink {
	report_fn *take;
	void *data;
};

static inline void report_send(const struct report_sink *sink, const struct report *report)
{
	sink->take(report, sink->data);
}

#endif
