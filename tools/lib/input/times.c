// SPDX-License-Identifier: GPL-2.0-only
#include "input/times.h"

#include <math.h>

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
	double ns = times_cpu_ns(times);

	if (key == TIME_CPU)
		return ns;
	if (key == TIME_WAITING)
		return times->ns[key] + times_stolen_ns(times);
	if (key == TIME_USER)
		return ns ? round(times_user_share(times) * ns) : 0;
	if (key >= TIME_SHOWN || !times_measure(key)->rest)
		return times->ns[key];
	ns = times_get(times, times_measure(key)->whole);
	for (guint other = 0; other < TIME_SHOWN; other++)
		if (other != key && times_measure(other)->whole == times_measure(key)->whole)
			ns -= times_get(times, other);
	return ns < 0 ? 0 : ns;
}
