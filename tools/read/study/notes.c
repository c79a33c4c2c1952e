// SPDX-License-Identifier: GPL-2.0-only
#include "notes.h"

#include "util/text.h"

char *notes_losses(const struct trace *trace)
{
	GString *list = g_string_new(NULL);

	for (guint kind = 0; kind < G_N_ELEMENTS(trace_losses); kind++) {
		const struct trace_loss *loss = &trace_losses[kind];
		unsigned long long count = trace->lost[kind];

		if (count && loss->noun)
			text_list(list, "%llu %s%s%s", count, loss->noun, text_plural(count),
				  loss->rest);
		else if (count)
			text_list(list, "%s%s", text_duration((double)count).text, loss->rest);
	}
	return g_string_free(list, !list->len);
}

char *notes_counters(const struct trace *trace)
{
	const struct trace_counters *counters = &trace->counters;
	guint64 lacked = trace_lacked_ns(trace), length = trace_elapsed(trace, trace_end(trace));

	if (counters->taken)
		return g_strdup_printf(
			"took the hardware counters from %s (pid %u), a plain reader, while it ran",
			counters->comm, counters->pid);
	if (!lacked)
		return NULL;
	if (lacked == length)
		return g_strdup_printf(
			"counted no multiplexed event, because %s (pid %u) had the hardware counters",
			counters->comm, counters->pid);
	return g_strdup_printf(
		"counted no multiplexed event for %s of %s, while other recordings had the hardware counters, last %s (pid %u)",
		text_duration((double)lacked).text, text_duration((double)length).text,
		counters->comm, counters->pid);
}

/* What was not counted is a warning, and that the counters were taken only a note. */
static void add_counters(GPtrArray *notes, const struct input *input, gboolean warning)
{
	const struct trace *trace = input->trace;
	g_autofree char *text = trace->counters.taken != warning ? notes_counters(trace) : NULL;
	gboolean in_part = trace_lacked_ns(trace) < trace_elapsed(trace, trace_end(trace));

	if (text)
		notes_add(notes, "%s %s.%s", input->name, text,
			  warning && in_part ?
				  " Those events' totals are estimated from the rest of the time." :
				  "");
}

static void add_warnings(GPtrArray *notes, const struct input *input)
{
	const struct trace *trace = input->trace;
	g_autofree char *losses = notes_losses(trace);

	for (guint i = 0; i < input->warnings->len; i++)
		notes_add(notes, "%s", (char *)input->warnings->pdata[i]);
	if (losses)
		notes_add(
			notes, "%s lost %s.%s", input->name, losses,
			!trace->lost[APPFP_LOSS_RECORDS] ?
				"" :
				" Times and totals are too low. Record to a faster disk, or with a longer interval (appfp record -I).");
	add_counters(notes, input, TRUE);
	if (trace->damaged)
		notes_add(notes,
			  "%s has %" G_GUINT64_FORMAT
			  " damaged record%s, which the results leave out. The first has %s.",
			  input->name, trace->damaged, text_plural(trace->damaged),
			  trace->first_damage);
}

GPtrArray *notes_warnings(const struct study *study)
{
	GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < study->inputs->len; i++)
		add_warnings(notes, study_input(study, i));
	return notes;
}

static void add_user_share(GPtrArray *notes, const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++) {
		const struct trace *trace = study_input(study, i)->trace;

		if (!trace->reference ||
		    !trace_event_is_own(trace->reference, APPFP_OWN_USER_SHARE))
			continue;
		notes_add(
			notes,
			"The reference is user-share, the share of CPU time spent in user mode%s.",
			trace->machine_flags & APPFP_MACHINE_PMU ?
				"" :
				", because the machine has no PMU to count instructions");
		return;
	}
}

static void add_references(GPtrArray *notes, const struct study *study)
{
	const GPtrArray *groups = study->series->groups;
	guint servers = 0;

	for (guint i = 0; i < groups->len; i++)
		servers +=
			catalog_is_by_replies(((struct series_group *)groups->pdata[i])->catalog);
	if (!servers || servers < groups->len)
		add_user_share(notes, study);
	if (servers)
		notes_add(
			notes,
			"A server is ranked against its replies: its speed is how many it sends for its time on a CPU.");
}

static void add_elapsed(GPtrArray *notes, const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++) {
		const struct input *input = study_input(study, i);

		if (!input->elapsed)
			continue;
		notes_add(
			notes,
			"%s gives no time on a CPU, so elapsed time stands in for it. If the program waits or has threads, add task-clock to perf's events.",
			input->name);
		return;
	}
}

gboolean notes_has_basis(const struct study *study, const struct catalog *catalog,
			 gboolean per_cycle)
{
	for (guint i = 0; i < study->series->groups->len; i++) {
		const struct series_group *group = study->series->groups->pdata[i];

		for (guint core = 0; group->catalog == catalog && core < group->sums.tallies->len;
		     core++) {
			const struct tally *tally = group->sums.tallies->pdata[core];

			if (tally->slices && !!tally->per == per_cycle)
				return TRUE;
		}
	}
	return FALSE;
}

static void add_bases(GPtrArray *notes, const struct study *study)
{
	const GPtrArray *catalogs = study->series->catalogs;

	for (guint i = 0; study->inputs->len > 1 && i < catalogs->len; i++)
		if (notes_has_basis(study, catalogs->pdata[i], TRUE) &&
		    notes_has_basis(study, catalogs->pdata[i], FALSE)) {
			notes_add(
				notes,
				"Runs whose rates are per cycle are not pooled with those that did not count cycles throughout.");
			return;
		}
}

GPtrArray *notes_new(const struct study *study)
{
	GPtrArray *notes = notes_warnings(study);

	for (guint i = 0; i < study->inputs->len; i++)
		add_counters(notes, study_input(study, i), FALSE);
	add_references(notes, study);
	add_elapsed(notes, study);
	add_bases(notes, study);
	if (study->series->catalogs->len > 1)
		notes_add(notes, "Inputs with different references are not pooled.");
	if (!study->series->groups->len)
		notes_add(notes, "Nothing ran before the trace ended. Record for longer.");
	return notes;
}

void notes_warn(const struct study *study)
{
	g_autoptr(GPtrArray) notes = notes_warnings(study);

	for (guint i = 0; i < notes->len; i++)
		g_printerr("appfp-read: %s\n", (char *)notes->pdata[i]);
}
