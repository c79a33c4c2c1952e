/* SPDX-License-Identifier: GPL-2.0-only */
/* What every source of counts is reduced to, be it a slice or a row of another tool. */
#ifndef APPFP_ANALYSIS_OBSERVATION_H
#define APPFP_ANALYSIS_OBSERVATION_H

#include <glib.h>

struct observed_count {
	guint64 event; /* its id in the catalog */
	guint64 count;
};

struct observation {
	guint64 time_ns; /* of its start, from that of the input */
	guint64 cpu_ns;
	guint64 wait_ns;
	guint64 thread; /* any number that tells interleaved series apart */
	guint64 run;	/* it changes when a repeated command starts again */
	guint32 pid;
	guint32 tid;
	guint32 cpu;
	guint32 user_ticks;
	guint32 kernel_ticks;
	/* It ran far past its interval, as when a hypervisor stops the CPU but not the clock. */
	gboolean stalled;
	/* It is an interval of perf stat: long, and with no pid, CPU, ticks or waiting time. */
	gboolean coarse;
	gboolean partial; /* the program was starting, ending or idle for much of it */
	/*
	 * The events that were counted, the reference included, and then the system calls that
	 * were made. No event comes twice, and calls come only with the event that sums them.
	 */
	guint nr_counts;
	guint nr_calls;
	const struct observed_count *counts;
	/* For each event, how many slices of an even rotation this stands for. NULL if 1 for all. */
	const double *stands_for;
	const char *core; /* interned; the type of core, or empty */
};

#endif
