/* SPDX-License-Identifier: GPL-2.0-only */
/* How a server usually serves, and by how much it is slower than that. See Documentation/watch.rst. */
#ifndef APPFP_ANALYSIS_WATCH_USUAL_H
#define APPFP_ANALYSIS_WATCH_USUAL_H

#include "analysis/fingerprint/fingerprint.h"
#include "model/causes/causes.h"

#define PAST_LEVELS 32

enum measure {
	/* The load. */
	MEASURE_RATE,	  /* replies a second */
	MEASURE_THREADS,  /* that sent them */
	MEASURE_TURNOVER, /* processes a second that begin to serve, or exit */
	/* The service time. */
	MEASURE_MEAN,
	MEASURE_MEDIAN,
	/* The working time for each reply, which is NaN in a trace without causes, and some parts. */
	MEASURE_WORK,
	MEASURE_CPU,
	MEASURE_OWN_LOCK,
	MEASURE_NEIGHBOUR,
	MEASURE_DENIED, /* the CPU, by a quota or a hypervisor */
	MEASURES
};

/* The measures of a stretch of time. The times are in nanoseconds. */
struct level {
	double of[MEASURES];
};

enum usual_source {
	USUAL_UNKNOWN,
	USUAL_RECENT,
	USUAL_EARLIER,
	USUAL_ENROLLED,
};

/* All zero when it is not known. */
struct usual {
	enum usual_source source;
	struct level level;
	/* A slowdown is at least this factor, in the service time and in the working time. */
	double service_limit;
	double work_limit;
	struct causes causes; /* for each reply */
};

void usual_clear(struct usual *usual);

/* Replaces `usual`. */
void usual_copy(struct usual *usual, const struct usual *other);

/* Takes the slowest of the program's runs that are a server's and can be compared with `nearest`. */
void usual_enrol(struct usual *usual, const struct fingerprint *program, const struct run *nearest);

struct slowness {
	/* 1 at the limit of a slowdown, and 0 at the usual speed. It grows with the factor's logarithm. */
	double score;
	gboolean for_cpu; /* it is the waits for a CPU, which also come before a request is read */
};

struct slowness usual_compare(const struct usual *usual, const struct level *level);

/* The latest levels of a server, whose medians are what is usual. All zero when empty. */
struct past {
	struct level levels[PAST_LEVELS]; /* oldest first */
	guint count;
	struct usual usual; /* its `source` is the owner's to set */
};

void past_clear(struct past *past);

/* `causes` are of `replies` replies. */
void past_add(struct past *past, const struct level *level, const struct causes *causes,
	      double replies);

#endif
