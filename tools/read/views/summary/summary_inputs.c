// SPDX-License-Identifier: GPL-2.0-only
#include "summary_inputs.h"

#include "input/trace/ending.h"
#include "read/output/table.h"
#include "read/study/notes.h"
#include "read/views/samples/sampled.h"
#include "util/text.h"

const char *summary_scope(const struct trace *trace)
{
	static const char *const scopes[] = {
		[APPFP_SCOPE_MACHINE] = "machine",
		[APPFP_SCOPE_COMMAND] = "command",
		[APPFP_SCOPE_PROCESS] = "process",
		[APPFP_SCOPE_CGROUP] = "cgroup",
	};

	return trace->scope < G_N_ELEMENTS(scopes) ? scopes[trace->scope] : "other";
}

char *summary_start(const struct trace *trace)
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

static void print_machine(const struct trace *trace)
{
	table_paragraph("  Machine    ", "%s, Linux %s, %u CPU%s%s%s, %s%s", trace->arch,
			trace->kernel, trace->nr_cpus, text_plural(trace->nr_cpus),
			*trace->cpu_name ? ": " : "", trace->cpu_name, describe_pmu(trace),
			trace->machine_flags & APPFP_MACHINE_GUEST ? ", virtual" : "");
}

static void print_recording(const struct trace *trace)
{
	g_autofree char *start = summary_start(trace);

	table_paragraph("  Recording  ",
			"%s %s for %s%s%s; %" G_GUINT64_FORMAT " slice%s of up to %s",
			trace->scope == APPFP_SCOPE_MACHINE ? "the whole" : "a",
			summary_scope(trace),
			text_duration((double)(trace_end(trace) - trace->start)).text,
			start ? " from " : "", start ?: "", trace->slices,
			text_plural(trace->slices), text_duration((double)trace->interval_ns).text);
}

static void print_events(const struct trace *trace)
{
	g_autoptr(GString) failed = g_string_new(NULL);
	guint counted = 0;

	for (guint index = 0; index < trace->events->len; index++) {
		const struct trace_event *event = trace_event(trace, index);

		if (!event)
			continue;
		counted += !event->failure && event->role == APPFP_ROLE_COUNTED;
		/* That the module's choice of reference failed is what "no PMU" means. */
		if (event->failure && (trace->machine_flags & APPFP_MACHINE_PMU ||
				       !(event->flags & APPFP_EVENT_IMPLIED)))
			notes_list(failed, "%s (%s)", event->name, event->failure);
	}
	if (trace->reference)
		table_paragraph("  Events     ", "%u, against the reference %s", counted,
				trace->reference->name);
	else
		table_paragraph("  Events     ", "%u, with no reference", counted);
	if (failed->len)
		table_paragraph("  Not opened ", "%s", failed->str);
}

static void print_ending(const struct trace *trace)
{
	g_autofree char *stopped = ending_describe(&trace->ending);
	const char *lead = "  Ending     ";

	if (trace->unreadable)
		table_paragraph(lead, "unreadable: %s", trace->unreadable);
	else if (trace->ended && trace->survivors && trace->scope != APPFP_SCOPE_MACHINE &&
		 trace->scope != APPFP_SCOPE_CGROUP)
		table_paragraph(lead, "%s, with %u process%s still running", stopped,
				trace->survivors, trace->survivors == 1 ? "" : "es");
	else if (trace->ended)
		table_paragraph(lead, "%s", stopped);
	else if (trace->cut_bytes)
		table_paragraph(lead, "cut inside a record; every whole record was read");
	else
		table_paragraph(lead, "no end record, as when cat is interrupted");
}

static void print_perf(const struct input *input)
{
	const struct trace *trace = input->trace;

	table_heading("%s", input->name);
	table_paragraph("  Recording  ",
			"perf stat; %u run%s of up to %s; %" G_GUINT64_FORMAT " interval%s of %s",
			input->runs, text_plural(input->runs),
			text_duration((double)trace->latest).text, trace->slices,
			text_plural(trace->slices), text_duration((double)trace->interval_ns).text);
	print_events(trace);
	if (input->idle)
		table_paragraph("  Idle       ", "%" G_GUINT64_FORMAT " interval%s, in totals only",
				input->idle, text_plural(input->idle));
	if (trace->cut_bytes)
		table_paragraph("  Ending     ", "cut inside a line; every whole line was read");
	table_gap();
}

static void print_trace(const struct input *input)
{
	const struct trace *trace = input->trace;
	g_autofree char *losses = notes_losses(trace);

	table_heading("%s", input->name);
	if (trace->arch)
		print_machine(trace);
	if (trace->interval_ns) {
		print_recording(trace);
		print_events(trace);
		sampled_print(trace);
	}
	print_ending(trace);
	table_paragraph("  Lost       ", "%s", losses ?: "nothing");
	table_gap();
}

void summary_print_inputs(const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++) {
		const struct input *input = study_input(study, i);

		if (input->kind == INPUT_PERF)
			print_perf(input);
		else
			print_trace(input);
	}
}
