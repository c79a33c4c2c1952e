/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An observation is what one thread did in one stretch of time. Every input is reduced to a stream
 * of them: one for each slice of a trace, and one for each interval of perf stat.
 */
#ifndef APPFP_INPUT_OBSERVATION_H
#define APPFP_INPUT_OBSERVATION_H

#include "input/cause.h"

#include <math.h>

struct catalog_event;

struct observed_count {
	guint64 event; /* its id in the catalog */
	guint64 count;
};

struct observation {
	guint64 time_ns; /* of its start, from that of the input */
	guint64 cpu_ns;
	guint64 stolen_ns;  /* what a hypervisor has taken of this time, or of the last slice's */
	guint64 service_ns; /* the sum of the service times of its replies */
	guint64 times[TIME_SHOWN]; /* by key: the others that the module measured */
	guint64 thread;		   /* any number that tells interleaved series apart */
	guint run; /* which repeat of a command it belongs to, from 0. The model sets it. */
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
	guint64 replies;  /* the count of that event, or 0 */
	gboolean serving; /* its thread has sent a reply, here or earlier */
	/*
	 * The event that counts the cycles which rates are per, or NULL if they are per second, and
	 * its count here: 0 if it has none. The series sets both, and only for a ranking.
	 */
	const struct catalog_event *per;
	double cycles;
	/*
	 * By kind: its time on the CPU, as sampled, and the waits that ended in it. The model sets them.
	 * It tells a sleep from idle time by what the thread has done so far.
	 */
	double cause_ns[CAUSE_KINDS];
};

/* Takes an observation for its owner, such as a group. */
typedef void observation_fn(void *owner, const struct observation *seen, void *data);

/* The bytes of its two arrays. */
static inline size_t observation_counts_size(const struct observation *seen)
{
	return (seen->nr_counts + seen->nr_calls) * sizeof(*seen->counts);
}

static inline size_t observation_stands_for_size(const struct observation *seen)
{
	return seen->stands_for ? seen->nr_counts * sizeof(*seen->stands_for) : 0;
}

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

/*
 * The CPU time that its ticks stand for. Only some of the slices that are briefer than a tick get
 * one, which then stands for the others.
 */
static inline double observation_ticked_ns(const struct observation *seen)
{
	guint64 ticks = (guint64)seen->user_ticks + seen->kernel_ticks;

	return ticks ? (double)(ticks == 1 ? MAX(seen->cpu_ns, seen->tick_ns) : seen->cpu_ns) : 0;
}

/* Copies the times that the module measured. Unrolled, the loop costs nothing for the others. */
static inline void observation_read_times(struct observation *seen,
					  const struct appfp_slice *record)
{
#pragma GCC unroll 32
	for (guint key = 0; key < TIME_SHOWN; key++)
		if (times_measure(key)->field)
			seen->times[key] = G_STRUCT_MEMBER(__u64, record,
							   times_measure(key)->field);
}

/* Adds its times to a sum. What perf stat does not measure becomes unknown. */
static inline void observation_add_times(const struct observation *seen, struct times *times)
{
	double ticked_ns = observation_ticked_ns(seen);

	times->ns[TIME_CPU] += (double)seen->cpu_ns;
	times->ns[TIME_STOLEN] += (double)seen->stolen_ns;
	if (seen->stalled)
		times->ns[TIME_STALLED] += (double)seen->cpu_ns;
	if (ticked_ns) {
		times->ns[TIME_TICKED] += ticked_ns;
		times->ns[TIME_TICKED_USER] += ticked_ns * observation_user_share(seen);
	}
#pragma GCC unroll 32
	for (guint key = 0; key < TIME_SHOWN; key++)
		if (times_measure(key)->field)
			times->ns[key] += seen->coarse ? NAN : (double)seen->times[key];
}

#endif
