// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/periods.h"

#include <linux/perf_event.h>

/* Primes, so that sampling does not fall in step with a loop or a timer. */
#define CLOCK_NS 1003001
#define FREQUENT 2000003
#define OCCASIONAL 100003

/* A driver's only limit is a least period, which lies far below this. */
#define ALWAYS_TAKEN 1048576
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
	return search->works(&search->event, search->data);
}

/* The least period from `asked` up that works, or 0 if there is none. */
static guint64 nearest_period(struct search *search, guint64 asked)
{
	guint64 bad = asked, good = ALWAYS_TAKEN;

	if (takes(search, asked))
		return asked;
	if (asked >= good || !takes(search, good))
		return 0;
	while (good - bad > 1) {
		guint64 middle = (good + bad) / 2;

		if (takes(search, middle))
			good = middle;
		else
			bad = middle;
	}
	return good;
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
