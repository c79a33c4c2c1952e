// SPDX-License-Identifier: GPL-2.0-only
#include "sampled.h"

#include "read/study/notes.h"
#include "record/events/periods.h"
#include "record/events/stamps.h"
#include "util/text.h"

static const char *any_model(const struct trace *trace)
{
	for (guint i = 0; i < trace->cpus->len; i++) {
		const struct trace_cpu *cpu = trace->cpus->pdata[i];

		if (cpu)
			return cpu->model;
	}
	return "";
}

static const struct trace_event *sampled_at(const struct trace *trace, guint index)
{
	const struct trace_event *event = trace_event(trace, index);

	return event && event->role == APPFP_ROLE_SAMPLED ? event : NULL;
}

/* Why some or all of a sampled event's times are software ones, in static words; or NULL. */
static const char *sampled_obstacle(const struct trace *trace, const struct trace_event *event)
{
	if (event->hardware_times == event->samples)
		return NULL;
	return stamps_event_obstacle(any_model(trace), trace->machine_flags, event->flags,
				     event->precise);
}

static char *describe_times(const struct trace *trace, const struct trace_event *event)
{
	const char *obstacle = sampled_obstacle(trace, event);

	if (!obstacle)
		return g_strdup(event->samples ? "; hardware times" : "");
	if (!event->hardware_times)
		return g_strdup_printf("; software times: %s", obstacle);
	return g_strdup_printf("; %" G_GUINT64_FORMAT " with software times: %s",
			       event->samples - event->hardware_times, obstacle);
}

#define NO_SOURCE \
	"no data sources, which this CPU gives only to a group of events; perf mem has them"

static void add_event(struct document *doc, const struct trace *trace,
		      const struct trace_event *event)
{
	g_autofree char *times = describe_times(trace, event);

	document_row(doc);
	document_text(doc, "name", event->name);
	document_integer(doc, "period", (gint64)event->period);
	document_integer(doc, "precise", event->precise);
	document_integer(doc, "samples", (gint64)event->samples);
	document_integer(doc, "hardware_times", (gint64)event->hardware_times);
	document_text(doc, "why_software", sampled_obstacle(trace, event));
	document_paragraph(doc, "  Sampled    ",
			   "%s: %" G_GUINT64_FORMAT " sample%s, period %" G_GUINT64_FORMAT "%s%s",
			   event->name, event->samples, text_plural(event->samples), event->period,
			   times, event->flags & APPFP_EVENT_NO_SOURCE ? "; " NO_SOURCE : "");
}

void sampled_describe(struct document *doc, const struct trace *trace)
{
	document_list(doc, "sampled");
	for (guint index = 0; index < trace->events->len; index++)
		if (sampled_at(trace, index))
			add_event(doc, trace, sampled_at(trace, index));
	document_end(doc);
}

/* The losses that leave samples out. */
static const struct {
	enum appfp_loss kind;
	const char *advice;
} remedies[] = {
	{ APPFP_LOSS_UNSAMPLED_EXECS,
	  "the kernel stopped sampling a process when it executed a set-id program. To sample that program, run it while 'appfp record -a --sample EVENT' records, and select it with --program." },
	{ APPFP_LOSS_UNSAMPLED_NS,
	  "a sampled event had no counter for a time. Sample fewer events, or stop other users of the PMU; on a hybrid CPU, keep the program on the cores that have the event." },
	{ APPFP_LOSS_SAMPLES,
	  "samples came faster than the recorder could write them. Record with a longer --period, or to a faster disk." },
	{ APPFP_LOSS_THROTTLES,
	  "the kernel throttled sampling. Record with a longer --period, or raise kernel.perf_event_max_sample_rate." },
	{ APPFP_LOSS_DRIVER,
	  "PEBS records were dropped on their way from the PMU's driver. Stop other tracers, keep kprobes switched on, and record again." },
};

static gboolean may_have_lost_samples(const struct trace *trace)
{
	for (guint i = 0; i < G_N_ELEMENTS(remedies); i++)
		if (trace->lost[remedies[i].kind])
			return TRUE;
	return trace->lost[APPFP_LOSS_THREADS] || trace->lost[APPFP_LOSS_CPUS] || trace->damaged ||
	       trace->unreadable;
}

static guint64 least_period(const struct trace_event *event)
{
	const struct event asked = { .type = event->type, .config = { event->config } };

	return periods_is_clock(&asked) ? PERIODS_LEAST_CLOCK_NS : 1;
}

static const char *why_no_sample(const struct trace *trace, const struct trace_event *event)
{
	if (event->failure)
		return event->failure;
	if (may_have_lost_samples(trace))
		return "samples were lost or could not be taken";
	if (!trace->slices)
		return "nothing ran while it was recorded";
	if (event->period <= 1)
		return "the event never occurred";
	if (event->period <= least_period(event))
		return "the run was too short; record a longer one";
	return "the event occurred too seldom; record a longer run, or with a shorter --period";
}

static const char *lack_of(const struct trace *trace, gboolean sampled)
{
	if (!sampled)
		return "no samples: record with 'appfp record --sample cpu-clock'";
	if (!(trace->flags & APPFP_RECORDING_ADDRESSES))
		return "no addresses, which only 'appfp record --sample' keeps";
	if (!(trace->flags & APPFP_RECORDING_MAPS))
		return "no mappings, and so no names: its kernel has no kprobes";
	return NULL;
}

void sampled_advise(GPtrArray *notes, const struct trace *trace, const char *name, gboolean timed)
{
	gboolean sampled = FALSE;

	for (guint index = 0; index < trace->events->len; index++) {
		const struct trace_event *event = sampled_at(trace, index);

		if (!event)
			continue;
		sampled = TRUE;
		if (!event->samples)
			notes_add(notes, "%s has no sample of %s: %s.", name, event->name,
				  why_no_sample(trace, event));
		else if (event->flags & APPFP_EVENT_HARDWARE && sampled_obstacle(trace, event))
			notes_add(notes, "%s has software times: %s.", event->name,
				  sampled_obstacle(trace, event));
		if (event->flags & APPFP_EVENT_NO_SOURCE)
			notes_add(notes, "%s has " NO_SOURCE ".", event->name);
	}
	for (guint i = 0; i < G_N_ELEMENTS(remedies); i++)
		if (trace->lost[remedies[i].kind])
			notes_add(notes, "In %s, %s", name, remedies[i].advice);
	if (!timed && lack_of(trace, sampled))
		notes_add(notes, "%s has %s.", name, lack_of(trace, sampled));
}
