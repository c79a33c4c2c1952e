// SPDX-License-Identifier: GPL-2.0-only
#include "counters.h"

#include <math.h>

/* Of a counter's highest value so far: on its scale, -1 would look like zero. */
#define DEPTH_PART 5
#define MOST_RATE 0x1p62

struct counter {
	char *name;
	gboolean is_share;
	gboolean written;
	gint64 value;
	gint64 peak;
	guint64 step; /* the last in which it was counted */
};

struct counters {
	struct chrome *chrome;
	struct chrome_track track;
	GHashTable *by_name; /* an event that was asked for twice has one counter */
	GPtrArray *counted;  /* those that are not below zero */
	guint64 step;
	guint64 time;
	gboolean opened; /* this step has its event */
};

static void counter_free(void *data)
{
	struct counter *counter = data;

	g_free(counter->name);
	g_free(counter);
}

struct counters *counters_new(struct chrome *chrome, struct chrome_track track)
{
	struct counters *counters = g_new(struct counters, 1);

	*counters = (struct counters){
		.chrome = chrome,
		.track = track,
		.by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, counter_free),
		.counted = g_ptr_array_new(),
	};
	return counters;
}

void counters_free(struct counters *counters)
{
	g_ptr_array_unref(counters->counted);
	g_hash_table_unref(counters->by_name);
	g_free(counters);
}

static struct counter *find_counter(struct counters *counters, const struct trace_event *event)
{
	struct counter *counter = g_hash_table_lookup(counters->by_name, event->name);
	gboolean rotates = event->flags & APPFP_EVENT_HARDWARE && event->role == APPFP_ROLE_COUNTED;

	if (counter)
		return counter;
	counter = g_new0(struct counter, 1);
	counter->is_share = trace_event_is_own(event, APPFP_OWN_USER_SHARE);
	counter->name = g_strconcat(event->name, counter->is_share ? " %" : "/s",
				    rotates || counter->is_share ? " (<0: not counted)" : "", NULL);
	g_hash_table_insert(counters->by_name, event->name, counter);
	return counter;
}

static void set(struct counters *counters, struct counter *counter, gint64 value)
{
	if (counter->written && counter->value == value)
		return;
	if (!counters->opened)
		chrome_counters(counters->chrome, counters->track, counters->time);
	counters->opened = counter->written = TRUE;
	counter->value = value;
	counter->peak = MAX(counter->peak, value);
	chrome_integer(counters->chrome, counter->name, value);
}

static void count(struct counters *counters, const struct trace_event *event, double value)
{
	struct counter *counter = find_counter(counters, event);

	if (counter->step == counters->step)
		return;
	counter->step = counters->step;
	if (!counter->written || counter->value < 0)
		g_ptr_array_add(counters->counted, counter);
	set(counters, counter, llround(fmin(value, MOST_RATE)));
}

static void begin_step(struct counters *counters, guint64 time)
{
	counters->step++;
	counters->time = time;
	counters->opened = FALSE;
}

static void sink_the_rest(struct counters *counters)
{
	for (guint i = counters->counted->len; i--;) {
		struct counter *counter = counters->counted->pdata[i];

		if (counter->step == counters->step)
			continue;
		set(counters, counter, -MAX(1, counter->peak / DEPTH_PART));
		g_ptr_array_remove_index_fast(counters->counted, i);
	}
}

void counters_run(struct counters *counters, guint64 time, const struct appfp_slice *slice)
{
	const struct trace *trace = counters->chrome->trace;
	double ticks = (double)slice->user_ticks + slice->kernel_ticks;

	begin_step(counters, time);
	if (ticks && trace->reference && trace_event_is_own(trace->reference, APPFP_OWN_USER_SHARE))
		count(counters, trace->reference, 100.0 * slice->user_ticks / ticks);
	for (guint i = 0; i < slice->nr_counts; i++) {
		const struct trace_event *event = trace_event(trace,
							      APPFP_ENTRY_KEY(slice->entries[i]));
		double value = (double)APPFP_ENTRY_VALUE(slice->entries[i]);

		if (!(event->flags & APPFP_EVENT_CLOCK))
			count(counters, event, value * 1e9 / (double)slice->cpu_ns);
	}
	sink_the_rest(counters);
}

void counters_rest(struct counters *counters, guint64 time)
{
	begin_step(counters, time);
	for (guint i = 0; i < counters->counted->len; i++) {
		struct counter *counter = counters->counted->pdata[i];

		/* No time has no share. */
		if (counter->is_share)
			continue;
		counter->step = counters->step;
		set(counters, counter, 0);
	}
	sink_the_rest(counters);
}

void counters_lose(struct counters *counters, guint64 time)
{
	begin_step(counters, time);
	sink_the_rest(counters);
}
