/* SPDX-License-Identifier: GPL-2.0-only */
/* What every source of counts is reduced to, be it a slice or a row of another tool. */
#ifndef APPFP_INPUT_OBSERVATION_H
#define APPFP_INPUT_OBSERVATION_H

#include <glib.h>
#include <math.h>

struct catalog_event;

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
	guint32 tick_ns; /* the time from one tick to the next */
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
	/*
	 * The event that counts the cycles which rates are per, or NULL if they are per second, and
	 * its count here: 0 if it has none. The series sets both, and only for a ranking.
	 */
	const struct catalog_event *per;
	double cycles;
};

/* An event's count. NaN if it was not counted. */
static inline double observation_count(const struct observation *seen, guint id)
{
	for (guint i = 0; i < seen->nr_counts; i++)
		if (seen->counts[i].event == id)
			return (double)seen->counts[i].count;
	return NAN;
}

/*
 * The length of an observation in a ranking, and so its weight: its cycles, or its nanoseconds on
 * the CPU. A ranking's rates are counts for each billion of these.
 */
static inline double observation_length(const struct observation *seen)
{
	return seen->per ? seen->cycles : (double)seen->cpu_ns;
}

/* The share of its ticks that found user mode. NaN with no ticks. */
static inline double observation_user_share(const struct observation *seen)
{
	double ticks = (double)seen->user_ticks + seen->kernel_ticks;

	return ticks ? seen->user_ticks / ticks : NAN;
}

#endif
