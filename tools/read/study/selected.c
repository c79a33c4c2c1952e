// SPDX-License-Identifier: GPL-2.0-only
#include "selected.h"

#include "util/text.h"

#define MOST_CHOICES 12

static void list_choices(GString *list, const struct study *study)
{
	g_autoptr(GList) members = series_group_members(&study->series->unselected);
	GList *link = members;

	for (guint i = 0; link && i < MOST_CHOICES; i++, link = link->next) {
		const struct series_member *member = link->data;

		text_list(list, "%s", member->name);
		if (study->selection.pid)
			g_string_append_printf(list, " (pid %u)", member->pid);
	}
	if (link)
		g_string_append_printf(list, " and %u more, which --by %s --all lists",
				       g_list_length(link),
				       study->selection.pid ? "process" : "program");
}

static double longest_ns(const struct study *study)
{
	guint64 longest = 0;

	for (guint i = 0; i < study->inputs->len; i++) {
		const struct trace *trace = study_input(study, i)->trace;

		longest = MAX(longest, trace->latest - trace->start);
	}
	return (double)longest;
}

double selected_elapsed_ns(const struct study *study)
{
	double ns = 0;

	for (guint i = 0; i < study->inputs->len; i++)
		ns += selection_length_ns(&study->selection, study_input(study, i)->trace);
	return ns;
}

char *selected_options(const struct selection *selection)
{
	GString *asked = g_string_new(NULL);

	if (selection->program)
		g_string_append_printf(asked, " --program '%s'", selection->program);
	if (selection->pid)
		g_string_append_printf(asked, " --pid %u", selection->pid);
	if (selection->from_ns)
		g_string_append_printf(asked, " --from %g", (double)selection->from_ns / 1e9);
	if (selection->to_ns != G_MAXUINT64)
		g_string_append_printf(asked, " --to %g", (double)selection->to_ns / 1e9);
	return g_string_free(asked, FALSE);
}

gboolean selected_check(const struct study *study, GError **error)
{
	g_autofree char *asked = selected_options(&study->selection);
	g_autoptr(GString) choices = g_string_new(NULL);

	if (study->series->groups->len || !*asked)
		return TRUE;
	list_choices(choices, study);
	return view_fail(error, "nothing matches%s; the recording lasts %s%s%s", asked,
			 text_duration(longest_ns(study)).text, choices->len ? " and has " : "",
			 choices->str);
}
