// SPDX-License-Identifier: GPL-2.0-only
/* The answer for a whole machine or cgroup: what is short, and who suffers. */
#include "causes.h"

#include "analysis/causes/shortage.h"
#include "read/study/selected.h"
#include "read/views/describe.h"

#define MOST_PROGRAMS 8

static const struct {
	const char *key;
	const char *verb;
	const char *state;
	const char *waiting;
} resources[RESOURCES] = {
	[RESOURCE_CPU] = { "cpu", "is", "short of CPU", "waiting for one" },
	[RESOURCE_QUOTA] = { "quota", "has", "a cgroup that is short of CPU quota", "throttled" },
	[RESOURCE_DISK] = { "disk", "is", "short of disk speed", "blocked on disk" },
	[RESOURCE_LOCK] = { "lock", "has", "a contended lock", "blocked on locks" },
};

gboolean causes_has_overview(const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++) {
		const struct trace *trace = study_input(study, i)->trace;

		if (!(trace->flags & APPFP_RECORDING_CAUSES) ||
		    (trace->scope != APPFP_SCOPE_MACHINE && trace->scope != APPFP_SCOPE_CGROUP))
			return FALSE;
	}
	return study->series->groups->len > 1 && !selection_names_task(&study->selection);
}

static const char *subject(const struct study *study)
{
	return study_input(study, 0)->trace->scope == APPFP_SCOPE_CGROUP ? "The cgroup" :
									   "The machine";
}

static void add_shortage(struct document *doc, const struct study *study,
			 const struct shortage *shortage, gboolean first)
{
	g_autofree char *predicate = causes_predicate(shortage->sufferer, &shortage->lead);
	g_autofree char *title = describe_title(shortage->sufferer);

	document_row(doc);
	document_text(doc, "resource", resources[shortage->resource].key);
	document_real(doc, "threads", shortage->threads);
	document_text(doc, "program", shortage->sufferer->name);
	document_paragraph(
		doc, "",
		"%s %s %s%s, and %s suffers most: it %s. On average, %.1f threads were %s.",
		first ? subject(study) : "It", resources[shortage->resource].verb,
		first ? "" : "also ", resources[shortage->resource].state, title, predicate,
		shortage->threads, resources[shortage->resource].waiting);
}

/* If the busiest program mostly waits for a recorded peer, that peer is the one to look at. */
static void add_plenty(struct document *doc, const struct study *study,
		       const struct series_group *busiest)
{
	g_autofree char *sentence = causes_sentence(study, busiest), *title = NULL, *words = NULL;
	struct link links[LEADING_LINKS];
	struct lead leads[CAUSE_KINDS];
	guint count = 0;

	if (leading_kinds(&busiest->causes, leads) && leads[0].all.kind == CAUSE_PEER)
		count = leading_chain(study->series, busiest->name, &busiest->causes, leads, links);
	if (!count || links[count - 1].lead.all.kind == CAUSE_IDLE) {
		document_paragraph(doc, "", "%s is not short of CPU, disk or a lock; %s",
				   subject(study), sentence);
		return;
	}
	title = describe_title(busiest);
	words = causes_lead_phrase(&links[count - 1].lead);
	document_paragraph(
		doc, "",
		"%s is not short of CPU, disk or a lock, but %s is held up by its peer %s, which spent %s of its working time %s.",
		subject(study), title, links[count - 1].name,
		text_percent(links[count - 1].lead.share).text, words);
}

static void add_program(struct document *doc, const struct series_group *group)
{
	g_autofree char *title = describe_title(group), *words = NULL;
	struct lead leads[CAUSE_KINDS];

	if (!leading_kinds(&group->causes, leads))
		return;
	document_row(doc);
	document_text(doc, "name", title);
	document_number(doc, "ns", causes_working_ns(&group->causes));
	words = causes_lead_phrase(&leads[0]);
	document_cell(doc, "share", "%s", text_percent(leads[0].share).text);
	document_text(doc, "cause", words);
}

static void add_programs(struct document *doc, const GPtrArray *groups)
{
	document_gap(doc);
	document_table(doc, NULL, 2);
	document_column(doc, "name", "program", COLUMN_NAME);
	document_column(doc, "ns", "working time", COLUMN_DURATION);
	document_column(doc, "share", "share", COLUMN_NUMBER);
	document_column(doc, "cause", "main cause", COLUMN_TEXT);
	for (guint i = 0, rows = document_rows(doc, groups->len, MOST_PROGRAMS); i < rows; i++)
		add_program(doc, groups->pdata[i]);
	document_end(doc);
	document_gap(doc);
}

GPtrArray *causes_add_overview(struct document *doc, const struct study *study)
{
	const GPtrArray *groups = study->series->groups;
	struct shortage shortages[RESOURCES];
	GPtrArray *ordered;
	guint count;

	if (!causes_has_overview(study))
		return shortage_order(groups, NULL);
	count = shortage_find(groups, selected_elapsed_ns(study), shortages);
	ordered = shortage_order(groups, count ? shortages[0].sufferer : NULL);
	document_list(doc, "shortages");
	for (guint i = 0; i < count; i++)
		add_shortage(doc, study, &shortages[i], !i);
	document_end(doc);
	if (!count)
		add_plenty(doc, study, ordered->pdata[0]);
	if (document_has_text(doc))
		add_programs(doc, ordered);
	return ordered;
}
