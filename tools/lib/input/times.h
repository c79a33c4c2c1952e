/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where a thread's time goes. Each kind of time is a measure with a key, as each event is, and the
 * measures form a tree: a thread's life is time on a CPU, waiting for one, or blocked, and each of
 * those may have parts. Sums, pooling, JSON and CSV all go by the table below.
 * The causes within those times are in cause.h.
 */
#ifndef APPFP_INPUT_TIMES_H
#define APPFP_INPUT_TIMES_H

#include <appfp/trace.h>
#include <glib.h>

/* In the order in which they are shown. */
enum time_key {
	TIME_CPU,
	TIME_USER,
	TIME_KERNEL,
	TIME_BLOCKED,
	TIME_WAITING,
	/* The rest are not shown, and serve to work out the others. */
	TIME_LIFE,
	TIME_TICKED,	  /* the CPU time that the slices with a timer's ticks stand for */
	TIME_TICKED_USER, /* how much of that the ticks found in user mode */
	TIME_STALLED,	  /* the CPU time of slices that ran far past their interval */
	TIME_STOLEN,	  /* what a hypervisor took of the slices; it counts as waiting for a CPU */
	TIME_KEYS
};

#define TIME_SHOWN TIME_LIFE

struct time_measure {
	const char *name;    /* in JSON and CSV */
	const char *title;   /* for people */
	enum time_key whole; /* the time that it is a part of */
	gboolean rest;	     /* it is what the other parts of that leave over */
	size_t field;	     /* its offset in struct appfp_slice, or 0 if it is worked out */
};

/* Sums in nanoseconds, all zero when empty. NaN stands for a time that is not known. */
struct times {
	double ns[TIME_KEYS];
};

/* The table. `key` is below TIME_SHOWN. */
static inline const struct time_measure *times_measure(enum time_key key)
{
	static const struct time_measure measures[TIME_SHOWN] = {
		[TIME_CPU] = { "cpu_ns", "on a CPU", .whole = TIME_LIFE },
		[TIME_USER] = { "user_ns", "user", .whole = TIME_CPU },
		[TIME_KERNEL] = { "kernel_ns", "kernel", TIME_CPU, .rest = TRUE },
		[TIME_BLOCKED] = { "blocked_ns", "blocked", TIME_LIFE, .rest = TRUE },
		[TIME_WAITING] = { "waiting_ns", "waiting for a CPU", TIME_LIFE,
				   .field = offsetof(struct appfp_slice, wait_ns) },
	};

	return &measures[key];
}

static inline const char *times_name(enum time_key key)
{
	return times_measure(key)->name;
}

/* The kernel learns of stolen time late, and so may put it in a slice that is too short for it. */
static inline double times_stolen_ns(const struct times *times)
{
	return MIN(times->ns[TIME_STOLEN], times->ns[TIME_CPU]);
}

/* The time for which the threads really had a CPU. */
static inline double times_cpu_ns(const struct times *times)
{
	return times->ns[TIME_CPU] - times_stolen_ns(times);
}

/* Adds `other` to `times`. */
void times_merge(struct times *times, const struct times *other);

/* Any of the times, be it measured or worked out from the others. */
double times_get(const struct times *times, enum time_key key);

/* The share of the CPU time that was in user mode. NaN with no ticks. */
double times_user_share(const struct times *times);

#endif
