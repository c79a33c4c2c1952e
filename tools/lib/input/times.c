// SPDX-License-Identifier: GPL-2.0-only
#include "input/times.h"

#include "input/observation.h"

#define FIELD(name) offsetof(struct appfp_slice, name)
/* This is done for each slice. Unrolled, it costs nothing for the rows that do not apply. */
#define UNROLLED _Pragma("GCC unroll 32")

static const struct time_measure measures[TIME_SHOWN] = {
	[TIME_CPU] = { "cpu_ns", "on a CPU", TIME_LIFE },
	[TIME_USER] = { "user_ns", "user", TIME_CPU },
	[TIME_KERNEL] = { "kernel_ns", "kernel", TIME_CPU, .rest = TRUE },
	[TIME_BLOCKED] = { "blocked_ns", "blocked", TIME_LIFE, .rest = TRUE },
	[TIME_WAITING] = { "waiting_ns", "waiting for a CPU", TIME_LIFE, .field = FIELD(wait_ns) },
};

const struct time_measure *times_measure(enum time_key key)
{
	return &measures[key];
}

const char *times_name(enum time_key key)
{
	return measures[key].name;
}

void times_read_slice(struct observation *seen, const struct appfp_slice *record)
{
	UNROLLED
	for (guint key = 0; key < TIME_SHOWN; key++)
		if (measures[key].field)
			seen->times[key] = G_STRUCT_MEMBER(__u64, record, measures[key].field);
}

void times_add(struct times *times, const struct observation *seen)
{
	double ticked_ns = observation_ticked_ns(seen);

	times->ns[TIME_CPU] += (double)seen->cpu_ns;
	if (seen->stalled)
		times->ns[TIME_STALLED] += (double)seen->cpu_ns;
	if (ticked_ns) {
		times->ns[TIME_TICKED] += ticked_ns;
		times->ns[TIME_TICKED_USER] += ticked_ns * observation_user_share(seen);
	}
	UNROLLED
	for (guint key = 0; key < TIME_SHOWN; key++)
		if (measures[key].field)
			times->ns[key] += seen->coarse ? NAN : (double)seen->times[key];
}

void times_merge(struct times *times, const struct times *other)
{
	for (guint key = 0; key < TIME_KEYS; key++)
		times->ns[key] += other->ns[key];
}

double times_user_share(const struct times *times)
{
	return times->ns[TIME_TICKED] ? times->ns[TIME_TICKED_USER] / times->ns[TIME_TICKED] : NAN;
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes up the tree of measures, which is shallow. */
double times_get(const struct times *times, enum time_key key)
{
	double ns = times->ns[TIME_CPU];

	if (key == TIME_USER)
		return ns ? round(times_user_share(times) * ns) : 0;
	if (key >= TIME_SHOWN || !measures[key].rest)
		return times->ns[key];
	ns = times_get(times, measures[key].whole);
	for (guint other = 0; other < TIME_SHOWN; other++)
		if (other != key && measures[other].whole == measures[key].whole)
			ns -= times_get(times, other);
	return ns < 0 ? 0 : ns;
}
