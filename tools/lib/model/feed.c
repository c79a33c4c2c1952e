// SPDX-License-Identifier: GPL-2.0-only
#include "model/feed.h"

#include "input/trace/observer.h"
#include "model/causes/attribution.h"
#include "model/grouping.h"
#include "model/lifetimes.h"
#include "model/stacks/frames.h"

struct feed {
	struct series *series;
	const struct trace *trace;
	const struct selection *selection;
	/* The rest are NULL until the trace begins. */
	struct catalog *catalog;
	struct observer *observer;
	struct grouping *grouping;	 /* unless the series diverts the slices */
	struct lifetimes *lifetimes;	 /* if the series keeps runs */
	struct attribution *attribution; /* if causes are wanted, and the trace has them */
	struct attribution *sampling;	 /* the same, or one for the stacks on a CPU alone */
};

struct feed *feed_new(struct series *series, const struct trace *trace,
		      const struct selection *selection)
{
	struct feed feed = { .series = series, .trace = trace, .selection = selection };

	series->trace = trace;
	if (series->frames)
		frames_begin(series->frames);
	return g_memdup2(&feed, sizeof(feed));
}

void feed_finish(struct feed *feed)
{
	if (feed->grouping)
		grouping_finish(feed->grouping);
	g_clear_pointer(&feed->sampling, attribution_finish);
	if (feed->lifetimes)
		lifetimes_finish(feed->lifetimes, feed->series);
	series_end_input(feed->series);
	g_clear_pointer(&feed->observer, observer_free);
	g_free(feed);
}

static void begin(void *data)
{
	struct feed *feed = data;
	const struct trace_event *reference = feed->trace->reference;

	feed->catalog =
		series_catalog(feed->series, reference ? reference->name : CATALOG_NO_REFERENCE,
			       reference && trace_event_is_own(reference, APPFP_OWN_USER_SHARE));
	feed->observer = observer_new(feed->trace, feed->catalog);
	if (reference && (reference->flags & APPFP_EVENT_IMPLIED) && feed->catalog->user_share)
		series_rank_servers(feed->series, feed->catalog);
	series_begin_trace(feed->series);
	if (!feed->series->divert)
		feed->grouping = grouping_new(feed->series, feed->catalog, feed->trace,
					      feed->selection);
	if ((feed->trace->flags & APPFP_RECORDING_CAUSES) &&
	    (!feed->series->no_causes || feed->series->frames))
		feed->sampling = attribution_new(feed->series, feed->trace, feed->selection);
	if (!feed->series->no_causes)
		feed->attribution = feed->sampling;
	if (feed->series->keep_runs)
		feed->lifetimes = lifetimes_new(feed->trace, feed->selection, TRUE);
}

static void forget_causes(struct feed *feed)
{
	if (feed->series->slice_causes)
		g_array_set_size(feed->series->slice_causes, 0);
}

static void take_slice(const struct trace_slice *slice, void *data)
{
	struct feed *feed = data;
	gboolean in_time = selection_has_moment(feed->selection, feed->trace, slice->record->start);
	struct series_group *group = in_time && feed->grouping ?
					     grouping_slice(feed->grouping, slice) :
					     NULL;
	struct observation seen;

	forget_causes(feed);
	if (!in_time && feed->attribution)
		attribution_skip(feed->attribution, slice);
	if (!in_time || (feed->grouping && !group)) {
		observer_skip(feed->observer, slice, &seen);
		if (in_time && feed->attribution)
			attribution_slice(feed->attribution, slice, NULL, &seen);
		return;
	}
	observer_read(feed->observer, slice, &seen);
	if (feed->attribution)
		attribution_slice(feed->attribution, slice, group, &seen);
	seen.run = lifetimes_run(feed->trace, slice->thread->process);
	if (group)
		series_add(feed->series, group, &seen);
	else
		feed->series->divert(slice, feed->catalog, &seen, feed->series->data);
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	struct feed *feed = data;

	if (feed->grouping && record->type != APPFP_RECORD_EXIT &&
	    record->type != APPFP_RECORD_RENAME)
		grouping_task(feed->grouping, thread);
	if (feed->lifetimes)
		lifetimes_task(feed->lifetimes, thread, record);
}

static void take_span(const struct trace_span *span, void *data)
{
	struct feed *feed = data;

	forget_causes(feed);
	if (feed->grouping) {
		struct selected_span selected = grouping_span(feed->grouping, span);

		if (feed->attribution)
			attribution_span(feed->attribution, span, &selected);
	} else if (feed->attribution && span->last) {
		attribution_forget(feed->attribution, span->thread);
	}
	if (feed->lifetimes)
		lifetimes_span(feed->lifetimes, span);
}

static void take_stack(struct feed *feed, const struct appfp_record *record, struct tasks *tasks)
{
	frames_take(feed->series->frames, record);
	if (record->type == APPFP_RECORD_STACK_RUN && feed->sampling)
		attribution_stack_run(feed->sampling, (const void *)record, tasks, feed->grouping);
	if (record->type == APPFP_RECORD_STACK_WAIT && feed->attribution)
		attribution_stack_wait(feed->attribution, (const void *)record, tasks,
				       feed->grouping);
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	struct feed *feed = data;

	if (record->type == APPFP_RECORD_WEIGHTS)
		observer_weigh(feed->observer, (const void *)record);
	if (record->type == APPFP_RECORD_WAITING && feed->attribution) {
		forget_causes(feed);
		attribution_waiting(feed->attribution, (const void *)record, tasks);
	}
	if (feed->series->frames)
		take_stack(feed, record, tasks);
	if (feed->lifetimes)
		lifetimes_other(feed->lifetimes, record);
}

const struct decoder_ops feed_ops = {
	.begin = begin,
	.task = take_task,
	.span = take_span,
	.slice = take_slice,
	.other = take_other,
};
