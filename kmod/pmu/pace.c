// SPDX-License-Identifier: GPL-2.0-only
/* Bounds the share of a CPU that rotation takes, and tells the stream how long the turns were. */

#include "base/param.h"
#include "pmu/pace.h"
#include "stream/stream.h"

/* The thread's own time leaves out its wake-up and its switch back, for which a quarter is added. */
#define PERCENT_WITH_MARGIN 125
/* A change that seems to take this many times the last one was stalled by a hypervisor. */
#define MOST_GROWTH 4
#define REPORT_NS (250 * NSEC_PER_MSEC)

static unsigned int rotation_percent = 1;
APPFP_BOUNDED_PARAM(rotation_percent, 1, 100,
		    "The most that multiplexing may take of a CPU's time");

void appfp_pace_init(struct appfp_pace *pace, struct appfp_stream *stream, int cpu)
{
	*pace = (struct appfp_pace){ .stream = stream, .charged_ns = NSEC_PER_MSEC };
	pace->turns.head = appfp_head(APPFP_RECORD_TURNS, sizeof(pace->turns), 0);
	pace->turns.head.cpu = cpu;
}

u64 appfp_pace_rest_after(u64 ns)
{
	return ns * PERCENT_WITH_MARGIN / READ_ONCE(rotation_percent);
}

static void charge(struct appfp_pace *pace, u64 ns)
{
	pace->turns.cost_ns += ns;
	pace->charged_ns = min_t(u64, ns,
				 max_t(u64, MOST_GROWTH * pace->charged_ns, NSEC_PER_MSEC));
	pace->due += appfp_pace_rest_after(pace->charged_ns);
}

bool appfp_pace_is_due(struct appfp_pace *pace, u64 now, u64 busy_ns, u64 thread_ns,
		       u64 interval_ns)
{
	if (thread_ns != pace->thread_ns)
		charge(pace, thread_ns - pace->thread_ns);
	pace->thread_ns = thread_ns;
	/*
	 * A group also stays until members have run a while under it. Closing events makes work for
	 * RCU's threads, which would otherwise keep an idle CPU rotating.
	 */
	return now >= pace->due && busy_ns - pace->busy_ns >= interval_ns / 4;
}

void appfp_pace_report(struct appfp_pace *pace)
{
	struct appfp_turns turns = pace->turns;

	if (!turns.count)
		return;
	appfp_stream_put(pace->stream, &turns.head);
	pace->turns = (struct appfp_turns){ pace->turns.head };
}

void appfp_pace_end_turn(struct appfp_pace *pace, u64 now, u64 busy_ns, u64 interval_ns)
{
	/* The first turn began with no change of the thread's, and at a time that is not known. */
	if (pace->busy_ns) {
		pace->turns.count++;
		pace->turns.cpu_ns += busy_ns - pace->busy_ns;
	} else {
		pace->turns.cost_ns = 0;
	}
	pace->busy_ns = busy_ns;
	/* Turns end with intervals, so what one has overpaid goes towards the next. */
	pace->due = max(pace->due, now - min(now, interval_ns));
	if (now - pace->reported >= REPORT_NS) {
		appfp_pace_report(pace);
		pace->reported = now;
	}
}
