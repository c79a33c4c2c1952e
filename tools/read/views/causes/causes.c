// SPDX-License-Identifier: GPL-2.0-only
/* One group's answer, for people and for programs. */
#include "causes.h"

#include "read/views/stacks/functions.h"
#include "util/text.h"

#include <math.h>

/* A wait of this share is worth following, even where the program's own code takes more. */
#define NOTABLE_WAIT 0.25
#define NOTABLE_IDLE 0.01

/* The kind to look into: the largest, unless that is only the program's code and a wait comes next. */
static const struct lead *choose_lead(const struct lead *leads)
{
	gboolean waits = leads[1].all.state != TIME_CPU && leads[1].share >= NOTABLE_WAIT;

	return leads[0].all.kind == CAUSE_CODE && waits ? &leads[1] : &leads[0];
}

static void add_link(GString *text, const struct series_group *group, const struct link *link,
		     enum cause_kind wait)
{
	g_autofree char *words = causes_lead_phrase(&link->lead);

	g_string_append(text, text->len ? " And while it waited, " : "Meanwhile ");
	if (wait == CAUSE_LOCK && g_str_equal(link->name, group->name))
		g_string_append_printf(text, "the rest of %s", link->name);
	else if (link->pid)
		g_string_append_printf(text, "%s (pid %u)", link->name, link->pid);
	else
		g_string_append(text, link->name);
	if (link->lead.all.kind == CAUSE_IDLE)
		g_string_append_printf(
			text, " was mostly idle%s.",
			wait == CAUSE_LOCK ? ", so it kept the lock while it waited for work" : "");
	else
		g_string_append_printf(text, " spent %s of its working time %s.",
				       text_percent(link->lead.share).text, words);
}

static void add_chain(struct document *doc, const struct study *study,
		      const struct series_group *group, const struct lead *lead)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct link links[LEADING_LINKS];
	guint count = leading_chain(study->series, group->name, &group->causes, lead, links);

	for (guint i = 0; i < count; i++)
		add_link(text, group, &links[i], i ? links[i - 1].lead.all.kind : lead->all.kind);
	if (count)
		document_paragraph(doc, "", "%s", text->str);
}

static void add_footnotes(struct document *doc, const struct causes *causes)
{
	const struct service *service = &causes->service;
	g_autoptr(GArray) sorted = causes_sorted(causes);

	if (service->replies)
		document_paragraph(
			doc, "  ",
			"It sent %s repl%s. Service time: median %s, 99th percentile %s, worst %s.",
			text_whole(service->replies).text, service->replies == 1 ? "y" : "ies",
			text_duration(service_quantile(service, 0.5)).text,
			text_duration(service_quantile(service, 0.99)).text,
			text_duration(service->longest_ns).text);
	if (causes->idle_ns >= NOTABLE_IDLE * causes_working_ns(causes))
		document_paragraph(doc, "  ", "The shares leave out %s of waiting for work.",
				   text_duration(causes->idle_ns).text);
	for (guint i = 0; i < sorted->len; i++) {
		const struct cause *cause = &g_array_index(sorted, struct cause, i);

		if (cause->kind == CAUSE_OTHER && !g_strcmp0(cause->name, CAUSE_OVERFLOW))
			document_paragraph(
				doc, "  ",
				"%s of waits overflowed the module's tables, and count as other. A shorter interval (appfp record -I) has fewer in each slice.",
				text_duration(cause->ns).text);
	}
}

static void add_function_notes(struct document *doc, const struct series_group *group)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	functions_warn_if_rough(notes, &group->causes);
	functions_advise(notes, &group, 1);
	for (guint i = 0; i < notes->len; i++)
		document_paragraph(doc, "  ", "%s", (char *)notes->pdata[i]);
}

void causes_add_answer(struct document *doc, const struct study *study,
		       const struct series_group *group)
{
	g_autofree char *sentence = causes_sentence(study, group), *next = NULL;
	struct lead leads[CAUSE_KINDS];

	if (!sentence)
		return;
	document_paragraph(doc, "", "%s", sentence);
	if (leading_kinds(&group->causes, leads)) {
		add_chain(doc, study, group, choose_lead(leads));
		document_gap(doc);
		causes_add_tree(doc, group);
		add_footnotes(doc, &group->causes);
		add_function_notes(doc, group);
		next = causes_next_step(study, group, choose_lead(leads));
		document_line(doc, "  %s", next);
	}
	document_gap(doc);
}

const char *causes_column(enum cause_kind kind)
{
	g_autofree char *column = g_strconcat(cause_kind_name(kind), "_ns", NULL);

	return g_intern_string(g_strdelimit(column, "-", '_'));
}

void causes_add_csv_columns(struct document *doc, gboolean outer)
{
	for (guint kind = 0; kind < CAUSE_KINDS; kind++) {
		g_autofree char *column = g_strconcat(outer ? "/" : "", causes_column(kind), NULL);

		document_csv(doc, column);
	}
}

void causes_describe_one(struct document *doc, const struct cause *cause, double working_ns)
{
	document_text(doc, "kind", cause_kind_name(cause->kind));
	document_text(doc, "name", cause->name);
	if (cause->kind == CAUSE_THROTTLED)
		document_text(doc, "short_name", cause_short_name(cause));
	document_number(doc, "ns", cause->ns);
	document_real(doc, "share", cause->ns / working_ns);
	document_number(doc, "count", cause->count ?: NAN);
	document_number(doc, "mean_ns", cause->count ? round(cause->ns / cause->count) : NAN);
	document_number(doc, "longest_ns", cause->longest_ns ?: NAN);
	document_text(doc, "call", cause->kind == CAUSE_SYSCALL ? cause->name : cause->call);
	document_id(doc, "pid", cause_names_party(cause->kind) ? cause->pid : 0);
}

static void describe_service(struct document *doc, const struct service *service)
{
	if (!service->replies) {
		document_text(doc, "service", NULL);
		return;
	}
	document_object(doc, "service");
	document_number(doc, "replies", service->replies);
	document_number(doc, "mean_ns", round(service->ns / service->replies));
	document_number(doc, "median_ns", service_quantile(service, 0.5));
	document_number(doc, "p99_ns", service_quantile(service, 0.99));
	document_number(doc, "longest_ns", service->longest_ns);
	document_end(doc);
}

void causes_describe(struct document *doc, const struct series_group *group)
{
	const struct causes *causes = &group->causes;
	g_autoptr(GArray) sorted = NULL;
	double working_ns = causes_working_ns(causes);

	for (guint kind = 0; document_format(doc) == FORMAT_CSV && kind < CAUSE_KINDS; kind++)
		document_number(doc, causes_column(kind),
				causes->known ? causes_kind_ns(causes, kind) : NAN);
	if (document_has_text(doc) || document_format(doc) == FORMAT_CSV)
		return;
	sorted = causes_sorted(causes);
	document_list(doc, "causes");
	for (guint i = 0; i < sorted->len; i++) {
		struct cause counted = causes_counted(group,
						      &g_array_index(sorted, struct cause, i));

		document_row(doc);
		causes_describe_one(doc, &counted, working_ns);
		functions_describe(doc, causes, &counted);
	}
	document_end(doc);
	describe_service(doc, &causes->service);
}
