// SPDX-License-Identifier: GPL-2.0-only
#include "summary.h"

#include "input/trace/ending.h"
#include "read/study/notes.h"
#include "read/views/samples/sampled.h"
#include "util/text.h"

#include <math.h>

/* In intervals. */
#define SLOWED_TURN 1.5

static const char *scope_of(const struct trace *trace)
{
	static const char *const scopes[] = {
		[APPFP_SCOPE_MACHINE] = "machine",
		[APPFP_SCOPE_COMMAND] = "command",
		[APPFP_SCOPE_PROCESS] = "process",
		[APPFP_SCOPE_CGROUP] = "cgroup",
	};

	return trace->scope < G_N_ELEMENTS(scopes) ? scopes[trace->scope] : "other";
}

/* "2026-01-31T12:00:00Z", or NULL if the trace does not say. */
static char *start_of(const struct trace *trace)
{
	g_autoptr(GDateTime)
		start = g_date_time_new_from_unix_utc((gint64)(trace->realtime_ns / TRACE_SECOND));

	return trace->realtime_ns && start ? g_date_time_format_iso8601(start) : NULL;
}

static const char *describe_pmu(const struct trace *trace)
{
	if (trace->machine_flags & APPFP_MACHINE_CYCLES_ONLY)
		return "with a PMU that counts cycles but not instructions";
	return trace->machine_flags & APPFP_MACHINE_PMU ? "with a PMU" : "no PMU";
}

static void add_machine(struct document *doc, const struct trace *trace)
{
	gboolean guest = (trace->machine_flags & APPFP_MACHINE_GUEST) != 0;

	if (!trace->arch) {
		document_text(doc, "machine", NULL);
		return;
	}
	document_object(doc, "machine");
	document_text(doc, "arch", trace->arch);
	document_text(doc, "kernel", trace->kernel);
	document_text(doc, "cpu", trace->cpu_name);
	document_number(doc, "cpus", trace->nr_cpus);
	document_flag(doc, "pmu", (trace->machine_flags & APPFP_MACHINE_PMU) != 0);
	document_flag(doc, "guest", guest);
	document_end(doc);
	document_paragraph(doc, "  Machine    ", "%s, Linux %s, %u CPU%s%s%s, %s%s", trace->arch,
			   trace->kernel, trace->nr_cpus, text_plural(trace->nr_cpus),
			   *trace->cpu_name ? ": " : "", trace->cpu_name, describe_pmu(trace),
			   guest ? ", virtual" : "");
}

static void add_recording(struct document *doc, const struct input *input)
{
	const struct trace *trace = input->trace;
	double ns = (double)(trace_end(trace) - trace->start);
	double interval_ns = trace->interval_ns ? (double)trace->interval_ns : NAN;
	g_autofree char *start = start_of(trace);
	const char *lead = "  Recording  ";

	document_text(doc, "scope", trace->interval_ns ? scope_of(trace) : NULL);
	document_text(doc, "start", start);
	document_number(doc, "duration_ns", ns);
	document_number(doc, "interval_ns", interval_ns);
	document_number(doc, "records", (double)trace->records);
	document_number(doc, "slices", (double)trace->slices);
	if (input->kind == INPUT_PERF)
		document_paragraph(doc, lead,
				   "perf stat; %u run%s of up to %s; %" G_GUINT64_FORMAT
				   " interval%s of %s",
				   input->runs, text_plural(input->runs),
				   text_duration((double)trace->latest).text, trace->slices,
				   text_plural(trace->slices),
				   text_duration((double)trace->interval_ns).text);
	else if (trace->interval_ns)
		document_paragraph(doc, lead,
				   "%s %s for %s%s%s; %" G_GUINT64_FORMAT " slice%s of up to %s",
				   trace->scope == APPFP_SCOPE_MACHINE ? "the whole" : "a",
				   scope_of(trace), text_duration(ns).text, start ? " from " : "",
				   start ?: "", trace->slices, text_plural(trace->slices),
				   text_duration(interval_ns).text);
}

static void add_events(struct document *doc, const struct input *input)
{
	const struct trace *trace = input->trace;
	g_autoptr(GString) failed = g_string_new(NULL);
	guint counted = 0;

	document_text(doc, "reference", trace->reference ? trace->reference->name : NULL);
	document_list(doc, "events");
	for (guint index = 0; index < trace->events->len; index++) {
		const struct trace_event *event = trace_event(trace, index);

		if (!event)
			continue;
		document_row(doc);
		document_text(doc, "name", event->name);
		document_flag(doc, "sampled", event->role == APPFP_ROLE_SAMPLED);
		document_text(doc, "error", event->failure);
		counted += !event->failure && event->role == APPFP_ROLE_COUNTED;
		/* That the module's choice of reference failed is what "no PMU" means. */
		if (event->failure && (trace->machine_flags & APPFP_MACHINE_PMU ||
				       !(event->flags & APPFP_EVENT_IMPLIED)))
			text_list(failed, "%s (%s)", event->name, event->failure);
	}
	document_end(doc);
	if (input->kind != INPUT_PERF && !trace->interval_ns)
		return;
	if (trace->reference)
		document_paragraph(doc, "  Events     ", "%u, against the reference %s", counted,
				   trace->reference->name);
	else
		document_paragraph(doc, "  Events     ", "%u, with no reference", counted);
	if (failed->len)
		document_paragraph(doc, "  Not opened ", "%s", failed->str);
}

static void add_turns(struct document *doc, const struct trace *trace)
{
	double turn_ns = trace->turns.count ? trace->turns.cpu_ns / trace->turns.count : NAN;
	double cost_ns = trace->turns.count ? trace->turns.cost_ns / trace->turns.count : NAN;

	document_number(doc, "turn_ns", round(turn_ns));
	document_number(doc, "turn_cost_ns", round(cost_ns));
	if (isnan(turn_ns))
		return;
	document_paragraph(
		doc, "  Rotation   ",
		"the events on the counters changed after every %s of CPU time, which took %s each time%s",
		text_duration(turn_ns).text, text_duration(cost_ns).text,
		turn_ns > SLOWED_TURN * (double)trace->interval_ns ?
			"; to change them at every interval would have cost too much" :
			"");
}

static void add_counters(struct document *doc, const struct trace *trace)
{
	g_autofree char *words = notes_counters(trace);

	if (!words) {
		document_text(doc, "shared_counters", NULL);
		return;
	}
	document_object(doc, "shared_counters");
	document_number(doc, "lacked_ns", (double)trace_lacked_ns(trace));
	document_flag(doc, "taken", trace->counters.taken);
	document_text(doc, "program", trace->counters.comm);
	document_number(doc, "pid", trace->counters.pid);
	document_end(doc);
	document_paragraph(doc, "  Counters   ", "%s", words);
}

static void word_ending(struct document *doc, const struct trace *trace)
{
	g_autofree char *stopped = ending_describe(&trace->ending);
	const char *lead = "  Ending     ";

	if (trace->unreadable)
		document_paragraph(doc, lead, "unreadable: %s", trace->unreadable);
	else if (trace->ended && trace->survivors && trace->scope != APPFP_SCOPE_MACHINE &&
		 trace->scope != APPFP_SCOPE_CGROUP)
		document_paragraph(doc, lead, "%s, with %u process%s still running", stopped,
				   trace->survivors, trace->survivors == 1 ? "" : "es");
	else if (trace->ended)
		document_paragraph(doc, lead, "%s", stopped);
	else if (trace->cut_bytes)
		document_paragraph(doc, lead, "cut inside a record; every whole record was read");
	else
		document_paragraph(doc, lead, "no end record, as when cat is interrupted");
}

static void add_ending(struct document *doc, const struct input *input)
{
	const struct trace *trace = input->trace;

	document_flag(doc, "stopped", trace->ended);
	document_text(doc, "ending", ending_key(&trace->ending));
	document_id(doc, "runs", trace->ending.runs);
	document_number(doc, "survivors", trace->ended ? (double)trace->survivors : NAN);
	document_number(doc, "cut_bytes", (double)trace->cut_bytes);
	document_number(doc, "damaged", (double)trace->damaged);
	document_text(doc, "unreadable", trace->unreadable);
	if (input->kind != INPUT_PERF)
		word_ending(doc, trace);
	else if (trace->cut_bytes)
		document_paragraph(doc, "  Ending     ",
				   "cut inside a line; every whole line was read");
}

static void add_losses(struct document *doc, const struct input *input)
{
	g_autofree char *losses = notes_losses(input->trace);

	document_object(doc, "losses");
	for (guint kind = 0; kind < G_N_ELEMENTS(trace_losses); kind++)
		document_number(doc, trace_losses[kind].key, (double)input->trace->lost[kind]);
	document_end(doc);
	if (input->kind != INPUT_PERF)
		document_paragraph(doc, "  Lost       ", "%s", losses ?: "nothing");
}

static void add_input(struct document *doc, const struct input *input)
{
	document_row(doc);
	document_heading(doc, "%s", input->name);
	document_text(doc, "name", input->name);
	document_text(doc, "format", input->kind == INPUT_PERF ? "perf-stat" : "trace");
	add_machine(doc, input->trace);
	add_recording(doc, input);
	add_events(doc, input);
	add_counters(doc, input->trace);
	add_turns(doc, input->trace);
	sampled_describe(doc, input->trace);
	if (input->idle)
		document_paragraph(doc, "  Idle       ",
				   "%" G_GUINT64_FORMAT " interval%s, in totals only", input->idle,
				   text_plural(input->idle));
	add_ending(doc, input);
	add_losses(doc, input);
	document_gap(doc);
}

void summary_add_inputs(struct document *doc, const struct study *study)
{
	document_list(doc, "inputs");
	for (guint i = 0; i < study->inputs->len; i++)
		add_input(doc, study_input(study, i));
	document_end(doc);
}
