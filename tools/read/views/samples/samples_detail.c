// SPDX-License-Identifier: GPL-2.0-only
#include "samples_detail.h"

#include "util/sort.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* A cell that is longer than this takes no further caller. */
#define SHORT_CELL 20
#define MOST_IN_RECORD 10

/* A source file and a line in it, or a caller. Equal names are the same pointer. */
struct part {
	const char *name;
	int line;
	double weight;
};

static guint part_hash(const void *key)
{
	const struct part *part = key;

	return g_direct_hash(part->name) * 31 + (guint)part->line;
}

static gboolean part_equal(const void *a, const void *b)
{
	const struct part *left = a, *right = b;

	return left->name == right->name && left->line == right->line;
}

void detail_clear(struct detail *detail)
{
	g_clear_pointer(&detail->lines, g_hash_table_unref);
	g_clear_pointer(&detail->callers, g_hash_table_unref);
}

static void add_part(GHashTable **parts, struct part part)
{
	struct part *known;

	if (!*parts)
		*parts = g_hash_table_new_full(part_hash, part_equal, g_free, NULL);
	known = g_hash_table_lookup(*parts, &part);
	if (known)
		known->weight += part.weight;
	else
		g_hash_table_add(*parts, g_memdup2(&part, sizeof(part)));
}

void detail_add(struct detail *detail, const struct symbols_place *place,
		const struct frame *caller, double weight)
{
	if (place->source)
		add_part(&detail->lines, (struct part){ place->source, place->line, weight });
	if (caller)
		add_part(&detail->callers, (struct part){ frame_place(caller)->label, 0, weight });
}

static int heaviest_first(const void *a, const void *b)
{
	const struct part *left = a, *right = b;

	return sort_descending(left->weight, right->weight) ?:
		       strcmp(left->name, right->name)	    ?:
							      sort_ascending(left->line, right->line);
}

static GList *sort_parts(GHashTable *parts)
{
	return parts ? g_list_sort(g_hash_table_get_keys(parts), heaviest_first) : NULL;
}

static void describe_line(struct document *doc, const struct part *line)
{
	g_autofree char *file = line ? g_path_get_basename(line->name) : NULL;

	document_text(doc, "source", line ? line->name : NULL);
	document_number(doc, "line", line ? (double)line->line : NAN);
	if (line)
		document_cell(doc, "source", "%s:%d", file, line->line);
}

static void describe_callers(struct document *doc, const GList *callers, double weight)
{
	g_autoptr(GString) cell = g_string_new(NULL);

	document_text(doc, "caller", callers ? ((const struct part *)callers->data)->name : NULL);
	document_list(doc, "callers");
	for (guint i = 0; callers && i < MOST_IN_RECORD; i++, callers = callers->next) {
		const struct part *caller = callers->data;

		document_row(doc);
		document_text(doc, "function", caller->name);
		document_real(doc, "share", caller->weight / weight);
		if (cell->len <= SHORT_CELL)
			text_list(cell, "%s (%s)", caller->name,
				  text_percent(caller->weight / weight).text);
	}
	document_end(doc);
	if (cell->len)
		document_cell(doc, "caller", "%s", cell->str);
}

void detail_describe(struct document *doc, const struct detail *detail, double weight)
{
	g_autoptr(GList) lines = sort_parts(detail->lines);
	g_autoptr(GList) callers = sort_parts(detail->callers);

	describe_line(doc, lines ? lines->data : NULL);
	describe_callers(doc, callers, weight);
}
