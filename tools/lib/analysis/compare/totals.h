/* SPDX-License-Identifier: GPL-2.0-only */
/* What one run of one program took, and how well each figure is known. */
#ifndef APPFP_ANALYSIS_COMPARE_TOTALS_H
#define APPFP_ANALYSIS_COMPARE_TOTALS_H

#include "model/tally.h"
#include "analysis/fingerprint/run.h"

struct total {
	double value; /* NaN if it was not measured */
	/* The deviation of its logarithm that the run itself shows. NaN if that is not known. */
	double error;
	gboolean guessed; /* the error is an upper bound, for lack of a measurement */
};

/* From the steadiest clock to the least steady. */
enum totals_machine {
	TOTALS_BARE,
	TOTALS_GUEST,
	TOTALS_NO_PMU, /* mostly a guest that shares its cores */
};

/* Every string is interned. */
struct totals {
	const char *program;
	const struct trace *trace; /* of its input */
	const char *source;	   /* the name of its input */
	struct fitness fitness;
	gboolean whole; /* it is a command or a fingerprint, whatever its name */
	gboolean
		bystander; /* it is one of a machine's or a cgroup's programs, and was not selected */
	gboolean background; /* it ran before the recording and was mostly idle */
	gboolean open_ended; /* its trace has no END record */
	double processes;    /* 0 or NaN if that is not known */
	enum totals_machine machine;
	struct run_setting setting;
	struct total elapsed;
	double recorded_ns; /* for which its trace was looking at it, whether it lived or not */
	struct total cpu;
	double stalled_ns;	  /* of the CPU time, in slices that a hypervisor held up */
	struct total service;	  /* the mean service time of a reply; NaN unless it is a server */
	gboolean not_only_server; /* it does much besides replying, or may hold its own clients */
	gboolean counts_calls;
	GPtrArray *names;   /* of the events, in the order in which they came */
	GHashTable *events; /* struct total, by name */
	/* The struct causes of all the runs in its input, or NULL, and its own part of each kind. */
	GArray *causes;
	GArray *functions; /* the struct hot_functions of those causes; NULL with them */
	double cause_parts[CAUSE_KINDS];
};

/*
 * `tally` was made with `correlate`. The caller sets the fields from `program` to `machine`,
 * those of a server, the causes and the setting's CPU. It frees the result of either call.
 */
struct totals *totals_from_tally(const struct tally *tally, double elapsed_ns);
struct totals *totals_from_run(const struct run *run, const char *name);
void totals_free(struct totals *totals);

/* Widens the reference's error, given the share of it that perf estimated and did not count. */
void totals_doubt_reference(struct totals *totals, double unseen);

/* A system call that was not made is zero, if calls were counted. */
struct total totals_event(const struct totals *totals, const char *name);

#endif
