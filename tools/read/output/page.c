// SPDX-License-Identifier: GPL-2.0-only
#include "page.h"

#include <string.h>

/* Joins files of page/ into one string. It is global, since -flto may part it from its users. */
#define EMBED(name, files)                                           \
	__asm__(".pushsection .rodata\n.globl " name "\n" name ":\n" \
		".irp file, " files "\n"                             \
		".incbin \"tools/read/output/page/\\file\"\n"        \
		".endr\n.byte 0\n.popsection")
#define CHARTS "charts.js, ranking.js, event.js, heat.js, lanes.js, marks.js, cursor.js, run.js"

EMBED("page_html", "page.html");
EMBED("page_style", "page.css, charts.css, causes.css, flame.css");
EMBED("page_script",
      "dom.js, blocks.js, " CHARTS ", flame.js, causes.js, sections.js, address.js, main.js");

/* Only a < can end a script element, or begin a comment in it. */
static char *dump(const json_t *value)
{
	char *json = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
	g_auto(GStrv) parts = g_strsplit(json, "<", 0);

	free(json);
	return g_strjoinv("\\u003c", parts);
}

static char *hash(const char *text)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	guint8 digest[32];
	gsize size = sizeof(digest);

	g_checksum_update(sum, (const guchar *)text, -1);
	g_checksum_get_digest(sum, digest, &size);
	return g_base64_encode(digest, size);
}

GString *page_new(const json_t *data)
{
	g_autofree char *style_hash = hash(page_style);
	g_autofree char *script_hash = hash(page_script);
	g_autofree char *json = dump(data);
	GString *page = g_string_new(page_html);

	g_string_replace(page, "@STYLE_HASH@", style_hash, 1);
	g_string_replace(page, "@SCRIPT_HASH@", script_hash, 1);
	g_string_replace(page, "@STYLE@", page_style, 1);
	g_string_replace(page, "@SCRIPT@", page_script, 1);
	/* It is last, since a name may look like any of these. */
	g_string_replace(page, "@DATA@", json, 1);
	return page;
}

gboolean page_fits(const json_t *value, gssize *room)
{
	g_autofree char *json = dump(value);
	gssize size = (gssize)strlen(json) + 1;

	if (size > *room)
		return FALSE;
	*room -= size;
	return TRUE;
}

size_t page_cut(json_t *list, gssize *room)
{
	size_t count = json_array_size(list), kept = 0;

	while (kept < count && page_fits(json_array_get(list, kept), room))
		kept++;
	for (size_t i = count; i > kept; i--)
		json_array_remove(list, i - 1);
	return count - kept;
}

static json_t *describe_table(const struct table *table)
{
	json_t *columns = json_array(), *cells = json_array();

	for (guint i = 0; i < table->columns->len; i++)
		json_array_append_new(columns,
				      json_pack("{ss sb}", "name", table_text(table, i), "right",
						column_is_right(table_column(table, i))));
	for (guint i = table->columns->len; i < table->cells->len; i++)
		json_array_append_new(cells, json_string(table_text(table, i)));
	return json_pack("{so so sI}", "columns", columns, "cells", cells, "folded",
			 (json_int_t)table->folded);
}

static json_t *describe_paragraph(const char *lead, const char *text)
{
	return json_pack("{ss ss}", "lead", lead ?: "", "text", text);
}

struct document *page_document(void)
{
	return document_new(FORMAT_PAGE, FALSE);
}

json_t *page_blocks(struct document *doc)
{
	const GPtrArray *blocks = document_blocks(doc);
	json_t *list = json_array();

	for (guint i = 0; i < blocks->len; i++) {
		const struct block *block = blocks->pdata[i];

		if (block->kind == BLOCK_HEADING)
			json_array_append_new(list, json_pack("{ss}", "heading", block->text));
		else if (block->kind != BLOCK_TABLE)
			json_array_append_new(list, describe_paragraph(block->lead, block->text));
		else if (block->table->columns->len)
			json_array_append_new(list, describe_table(block->table));
	}
	document_free(doc);
	return list;
}

json_t *page_section(struct document *doc, gssize room)
{
	json_t *list = page_blocks(doc);

	if (page_cut(list, &room))
		json_array_append_new(list,
				      describe_paragraph("", "The page has no room for the rest."));
	return list;
}

json_t *page_floats(const float *values, guint count)
{
	g_autofree char *text = g_base64_encode((const guchar *)values, count * sizeof(*values));

	G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
	return json_string(text);
}
