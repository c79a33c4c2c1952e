// SPDX-License-Identifier: GPL-2.0-only
#include "graph_waits.h"

#include "graph.h"
#include "analysis/causes/waiters.h"
#include "read/views/causes/causes.h"
#include "read/views/describe.h"

#include <math.h>

/* People are shown a cause with this share of its program's working time, and of the longest wait. */
#define LEAST_SHARE 0.05
#define LEAST_OF_LONGEST 0.01
/* What a program does when it is not waiting needs a larger share. */
#define LEAST_OWN_SHARE 0.2
#define MOST_DEPTH 6

struct walk {
	const GPtrArray *waiters;
	gboolean all;
	double least_ns;
	GHashTable *seen;
	struct document *doc;
	GString *dot;
};

static struct walk walk_begin(const struct study *study, const GPtrArray *waiters)
{
	struct walk walk = { waiters, study->all, .seen = g_hash_table_new(NULL, NULL) };

	for (guint i = 0; i < waiters->len; i++)
		walk.least_ns = MAX(walk.least_ns,
				    LEAST_OF_LONGEST * waiters_at(waiters, i)->waited_ns);
	return walk;
}

static char *title_of(const struct waiter *waiter)
{
	return waiter->group ? describe_title(waiter->group) : g_strdup(waiter->name);
}

/* Of a program that others wait for, it matters too what it does when it is not waiting. */
static GPtrArray *choose(const struct walk *walk, const struct waiter *waiter, gboolean any_kind)
{
	GPtrArray *chosen = g_ptr_array_new();

	for (guint i = 0; i < waiter->causes->len; i++) {
		struct cause *cause = &g_array_index(waiter->causes, struct cause, i);
		double share = waiters_is_wait(cause) ? LEAST_SHARE : LEAST_OWN_SHARE;
		gboolean large = cause->ns >= MAX(share * waiter->working_ns, walk->least_ns);

		if ((any_kind || waiters_is_wait(cause)) && (large || walk->all))
			g_ptr_array_add(chosen, cause);
	}
	return chosen;
}

static void add_figures(struct document *doc, const struct waiter *waiter,
			const struct cause *cause)
{
	document_cell(doc, "share", "%s", text_percent(cause->ns / waiter->working_ns).text);
	document_number(doc, "ns", cause->ns);
	if (cause->count)
		document_cell(doc, "count", "%s", text_whole(cause->count).text);
}

/* Under each wait stands the time of the program that it was for, the first time that it comes. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than MOST_DEPTH. */
static void add_branches(struct walk *walk, const struct waiter *waiter, const char *margin,
			 guint depth)
{
	g_autoptr(GPtrArray) causes = choose(walk, waiter, depth > 0);

	g_hash_table_add(walk->seen, (void *)waiter);
	for (guint i = 0; i < causes->len; i++) {
		const struct waiter *party = waiters_party(walk->waiters, causes->pdata[i]);
		g_autofree char *phrase = causes_phrase(causes->pdata[i]);
		gboolean last = i + 1 == causes->len;
		g_autofree char *inner = g_strconcat(margin, last ? BLANK : TRUNK, NULL);

		document_row(walk->doc);
		document_cell(walk->doc, "wait", "%s%s%s%s%s", margin, last ? LAST_BRANCH : BRANCH,
			      depth ? waiter->name : "", depth ? ": " : "", phrase);
		add_figures(walk->doc, waiter, causes->pdata[i]);
		if (party && depth < MOST_DEPTH && !g_hash_table_contains(walk->seen, party))
			add_branches(walk, party, inner, depth + 1);
	}
}

static void add_root(struct walk *walk, const struct waiter *waiter)
{
	g_autoptr(GPtrArray) causes = choose(walk, waiter, FALSE);
	g_autofree char *title = title_of(waiter);

	if (!causes->len || g_hash_table_contains(walk->seen, waiter))
		return;
	document_row(walk->doc);
	document_text(walk->doc, "wait", title);
	document_number(walk->doc, "ns", waiter->working_ns);
	add_branches(walk, waiter, "", 0);
}

static void add_tree(struct document *doc, const struct study *study, const GPtrArray *waiters)
{
	struct walk walk = walk_begin(study, waiters);

	walk.doc = doc;
	document_gap(doc);
	document_table(doc, NULL, 0);
	document_column(doc, "wait", "who waits for whom", COLUMN_NAME);
	document_column(doc, "share", "share", COLUMN_NUMBER);
	document_column(doc, "ns", "working time", COLUMN_DURATION);
	document_column(doc, "count", "waits", COLUMN_NUMBER);
	for (guint i = 0; i < waiters->len; i++)
		add_root(&walk, waiters_at(waiters, i));
	document_end(doc);
	if (!g_hash_table_size(walk.seen))
		document_paragraph(
			doc, "",
			"No program waited for another, or for a disk, for %s of its working time.",
			text_percent(LEAST_SHARE).text);
	g_hash_table_unref(walk.seen);
}

static void add_records(struct document *doc, const struct waiter *waiter)
{
	for (guint i = 0; i < waiter->causes->len; i++) {
		const struct cause *cause = &g_array_index(waiter->causes, struct cause, i);

		if (!waiters_is_wait(cause))
			continue;
		document_row(doc);
		document_text(doc, "program", waiter->name);
		document_id(doc, "program_pid", waiter->group ? waiter->group->pid : 0);
		causes_describe_one(doc, cause, waiter->working_ns);
		document_flag(doc, "recorded", cause->of_member && cause_names_party(cause->kind));
	}
}

void graph_waits_add(struct document *doc, const struct study *study)
{
	g_autoptr(GPtrArray) waiters = waiters_find(study->series);

	if (!waiters->len) {
		document_text(doc, "waits", NULL);
	} else if (document_has_text(doc)) {
		add_tree(doc, study, waiters);
	} else {
		document_list(doc, "waits");
		for (guint i = 0; i < waiters->len; i++)
			add_records(doc, waiters_at(waiters, i));
		document_end(doc);
	}
}

/* A node is known by its interned title, and is declared when it first comes. */
static guint need_node(struct walk *walk, const char *title, const char *look, const char *detail)
{
	void *key = (void *)g_intern_string(title);
	guint number = GPOINTER_TO_UINT(g_hash_table_lookup(walk->seen, key));
	GPtrArray *phrases;

	if (number)
		return number;
	number = g_hash_table_size(walk->seen) + 1;
	g_hash_table_insert(walk->seen, key, GUINT_TO_POINTER(number));
	phrases = g_ptr_array_new();
	g_ptr_array_add(phrases, key);
	if (detail)
		g_ptr_array_add(phrases, (char *)detail);
	g_string_append_printf(walk->dot, "\tw%u [%s", number, look);
	graph_dot_label(walk->dot, phrases);
	return number;
}

static guint need_waiter(struct walk *walk, const struct waiter *waiter)
{
	const struct cause *most = (const void *)waiter->causes->data;
	g_autofree char *title = title_of(waiter), *phrase = NULL, *detail = NULL;

	if (waiter->causes->len && !waiters_is_wait(most)) {
		phrase = causes_phrase(most);
		detail = g_strjoin(" ", text_percent(most->ns / waiter->working_ns).text, phrase,
				   NULL);
	}
	return need_node(walk, title, "style=\"filled,rounded\", fillcolor=\"#cfe2f7\"", detail);
}

static guint need_party(struct walk *walk, const struct cause *cause)
{
	const struct waiter *party = waiters_named(walk->waiters, cause);

	if (cause->kind == CAUSE_DISK)
		return need_node(walk, "[disk]", "shape=cylinder, fillcolor=gray95", NULL);
	if (cause->kind == CAUSE_THROTTLED)
		return need_node(walk, cause_short_name(cause) ?: "[cgroup]",
				 "shape=octagon, fillcolor=gray95", "CPU quota");
	if (party)
		return need_waiter(walk, party);
	return need_node(walk, cause->name ?: "[unknown]",
			 "style=\"filled,rounded\", fillcolor=\"#fde0b8\"", NULL);
}

static void add_edge(struct walk *walk, const struct waiter *waiter, const struct cause *cause)
{
	guint from = need_waiter(walk, waiter);
	guint to = cause->kind == CAUSE_OWN_THREADS ? from : need_party(walk, cause);
	GPtrArray *phrases = g_ptr_array_new_with_free_func(g_free);
	double share = cause->ns / waiter->working_ns;

	g_ptr_array_add(phrases,
			g_strjoin(" in ", cause_kind_name(cause->kind),
				  cause->kind == CAUSE_DISK ? cause->name : cause->call, NULL));
	g_ptr_array_add(phrases, g_strdup_printf("%s, %s", text_percent(share).text,
						 text_duration(cause->ns).text));
	g_string_append_printf(walk->dot, "\tw%u -> w%u [color=\"#c2410c\", penwidth=%.1f", from,
			       to, 1 + 3 * share);
	graph_dot_label(walk->dot, phrases);
}

char *graph_waits_dot(const struct study *study)
{
	g_autoptr(GPtrArray) waiters = waiters_find(study->series);
	struct walk walk = walk_begin(study, waiters);

	walk.dot = g_string_new(NULL);
	for (guint i = 0; i < waiters->len; i++) {
		g_autoptr(GPtrArray) causes = choose(&walk, waiters_at(waiters, i), FALSE);

		for (guint at = 0; at < causes->len; at++)
			add_edge(&walk, waiters_at(waiters, i), causes->pdata[at]);
	}
	g_hash_table_unref(walk.seen);
	return g_string_free(walk.dot, !walk.dot->len);
}
