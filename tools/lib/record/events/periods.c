// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/periods.h"

#include <linux/perf_event.h>

/* Primes, so that sampling does not fall in step with a loop or a timer. */
#define CLOCK_NS 1003001
#define FREQUENT 2000003
#define OCCASIONAL 100003

/* AMD's IBS takes only multiples of this. Other limits are a least period. */
#define GRAIN 16
#define ALWAYS_TAKEN ((guint64)GRAIN << 16)
#define MAX_PRECISE 3

bool periods_is_clock(const struct event *event)
{
	return event->type == PERF_TYPE_SOFTWARE && (event->config[0] == PERF_COUNT_SW_CPU_CLOCK ||
						     event->config[0] == PERF_COUNT_SW_TASK_CLOCK);
}

static bool is_frequent(const struct event *event)
{
	guint64 config = event->config[0];

	if (event->type == PERF_TYPE_HW_CACHE)
		return (guint8)config != PERF_COUNT_HW_CACHE_LL &&
		       (guint8)(config >> 16) == PERF_COUNT_HW_CACHE_RESULT_ACCESS;
	return event->type == PERF_TYPE_HARDWARE && config != PERF_COUNT_HW_CACHE_REFERENCES &&
	       config != PERF_COUNT_HW_CACHE_MISSES && config != PERF_COUNT_HW_BRANCH_MISSES;
}

guint64 periods_default(const struct event *event)
{
	if (periods_is_clock(event))
		return CLOCK_NS;
	if (event->type == PERF_TYPE_SOFTWARE || event->type == PERF_TYPE_TRACEPOINT)
		return 1;
	return is_frequent(event) ? FREQUENT : OCCASIONAL;
}

struct search {
	struct event event;
	periods_try_fn *works;
	void *data;
};

static bool takes(struct search *search, guint64 period)
{
	search->event.period = period;
	return period && period <= G_MAXINT64 && search->works(&search->event, search->data);
}

/* The multiple of GRAIN that works and lies nearest to `refused`, on the way to ALWAYS_TAKEN. */
static guint64 bisect(struct search *search, guint64 refused)
{
	guint64 good = ALWAYS_TAKEN / GRAIN;
	guint64 bad = (refused + (refused > ALWAYS_TAKEN ? GRAIN - 1 : 0)) / GRAIN;

	while (MAX(good, bad) - MIN(good, bad) > 1) {
		guint64 middle = (good + bad) / 2;

		if (takes(search, middle * GRAIN))
			good = middle;
		else
			bad = middle;
	}
	return good * GRAIN;
}

/* 0 if there is none. */
static guint64 nearest_period(struct search *search, guint64 asked)
{
	guint64 found;

	if (takes(search, asked))
		return asked;
	if (!takes(search, ALWAYS_TAKEN))
		return 0;
	for (guint64 step = 1; step <= GRAIN / 2; step++)
		if (takes(search, asked + step) || (step < asked && takes(search, asked - step)))
			return search->event.period;
	found = bisect(search, asked);
	for (int step = 1; step < GRAIN && takes(search, found > asked ? found - 1 : found + 1);
	     step++)
		found = search->event.period;
	return found;
}

bool periods_find_nearest(struct event *event, periods_try_fn *works, void *data)
{
	/* Of two that are equally near, the more precise comes first. */
	static const int steps[] = { 0, 1, -1, 2, -2, 3, -3 };
	struct search search = { *event, works, data };

	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
		int precise = event->precise + steps[i];
		guint64 period;

		if (precise < 0 || precise > MAX_PRECISE)
			continue;
		search.event.precise = precise;
		period = nearest_period(&search, event->period);
		if (period) {
			event->precise = precise;
			event->period = period;
			return true;
		}
	}
	return false;
}
