// SPDX-License-Identifier: GPL-2.0-only
#include "document.h"

#include "csv.h"
#include "terminal.h"

#include <math.h>
#include <stdio.h>

#define MOST_DEPTH 12

/* The depths of the top object, and of the lists in it, whose rows are written one at a time. */
enum {
	TOP,
	TOP_LIST,
	OUTERMOST_ROW
};

/* An object, a list or a row that is open. */
struct scope {
	const char *key;
	gboolean is_row;
	json_t *value;	     /* NULL if the records are not wanted */
	struct table *table; /* of a table and of its rows, if people are shown it */
};

struct document {
	enum format format;
	gboolean all;
	struct scope scopes[MOST_DEPTH];
	guint depth;
	GPtrArray *blocks; /* that have not been written */
	guint open_tables; /* among those */
	struct data_json json;
	struct csv *csv;
};

/* The arguments after `format`, formatted. Free the text with g_free(). */
#define FORMATTED(format)                                   \
	({                                                  \
		va_list arguments;                          \
		char *text;                                 \
		va_start(arguments, format);                \
		text = g_strdup_vprintf(format, arguments); \
		va_end(arguments);                          \
		text;                                       \
	})

static void block_free(void *data)
{
	struct block *block = data;

	g_clear_pointer(&block->table, table_free);
	g_free(block->lead);
	g_free(block->text);
	g_free(block);
}

struct document *document_new(enum format format, gboolean all)
{
	struct document *doc = g_new0(struct document, 1);

	doc->format = format;
	doc->all = all;
	doc->csv = format == FORMAT_CSV ? csv_new() : NULL;
	doc->blocks = g_ptr_array_new_with_free_func(block_free);
	doc->scopes[TOP].value = document_has_text(doc) ? NULL : json_object();
	return doc;
}

void document_free(struct document *doc)
{
	for (guint i = 0; i <= doc->depth; i++)
		json_decref(doc->scopes[i].value);
	g_clear_pointer(&doc->csv, csv_free);
	g_ptr_array_unref(doc->blocks);
	g_free(doc);
}

json_t *document_take_value(struct document *doc)
{
	json_t *value = g_steal_pointer(&doc->scopes[TOP].value);

	document_free(doc);
	return value;
}

const GPtrArray *document_blocks(const struct document *doc)
{
	return doc->blocks;
}

gboolean document_has_text(const struct document *doc)
{
	return doc->format == FORMAT_TEXT || doc->format == FORMAT_PAGE;
}

enum format document_format(const struct document *doc)
{
	return doc->format;
}

gboolean document_shows_all(const struct document *doc)
{
	return doc->all || !document_has_text(doc);
}

guint document_limit(const struct document *doc, guint count, guint most)
{
	return document_shows_all(doc) ? count : MIN(count, most);
}

static void write_blocks(struct document *doc)
{
	if (doc->format != FORMAT_TEXT || doc->open_tables)
		return;
	for (guint i = 0; i < doc->blocks->len; i++)
		terminal_write(doc->blocks->pdata[i]);
	g_ptr_array_set_size(doc->blocks, 0);
}

static void add_block(struct document *doc, struct block block)
{
	g_ptr_array_add(doc->blocks, g_memdup2(&block, sizeof(block)));
	write_blocks(doc);
}

void document_heading(struct document *doc, const char *format, ...)
{
	if (document_has_text(doc))
		add_block(doc, (struct block){ BLOCK_HEADING, .text = FORMATTED(format) });
}

void document_paragraph(struct document *doc, const char *lead, const char *format, ...)
{
	if (document_has_text(doc))
		add_block(doc, (struct block){ BLOCK_PARAGRAPH, .lead = g_strdup(lead),
					       .text = FORMATTED(format) });
}

void document_line(struct document *doc, const char *format, ...)
{
	if (document_has_text(doc))
		add_block(doc, (struct block){ BLOCK_LINE, .text = FORMATTED(format) });
}

void document_gap(struct document *doc)
{
	if (doc->format == FORMAT_TEXT)
		document_line(doc, "%s", "");
}

void document_note(struct document *doc, const char *text)
{
	if (doc->format == FORMAT_CSV)
		g_printerr("appfp-read: %s\n", text);
	document_paragraph(doc, "", "%s", text);
}

void document_paragraphs(struct document *doc, const GPtrArray *texts)
{
	for (guint i = 0; i < texts->len; i++)
		document_paragraph(doc, "", "%s", (char *)texts->pdata[i]);
}

static struct scope *current(struct document *doc)
{
	return &doc->scopes[doc->depth];
}

/* A member with no key is left out of the records, with all that it holds. */
static struct scope *open_scope(struct document *doc, const char *key, json_t *(*make)(void))
{
	json_t *value = key && current(doc)->value ? make() : NULL;

	g_assert(doc->depth + 1 < MOST_DEPTH);
	doc->scopes[++doc->depth] = (struct scope){ .key = key, .value = value };
	return current(doc);
}

void document_object(struct document *doc, const char *key)
{
	open_scope(doc, key, json_object);
}

void document_list(struct document *doc, const char *key)
{
	open_scope(doc, key, json_array);
}

void document_table(struct document *doc, const char *key, guint indent)
{
	struct scope *scope = open_scope(doc, key, json_array);

	if (!document_has_text(doc))
		return;
	scope->table = table_new(indent);
	doc->open_tables++;
	add_block(doc, (struct block){ BLOCK_TABLE, .table = scope->table });
}

void document_stream(struct document *doc, const char *key, guint indent,
		     const struct column *columns)
{
	document_table(doc, key, indent);
	if (!current(doc)->table)
		return;
	current(doc)->table->streams = doc->format == FORMAT_TEXT && doc->open_tables == 1;
	for (; columns->key; columns++)
		table_add_column(current(doc)->table, columns);
}

void document_column(struct document *doc, const char *key, const char *heading,
		     enum column_type type)
{
	if (current(doc)->table)
		table_add_column(current(doc)->table,
				 &(struct column){ key, heading, .type = type });
}

void document_fold(struct document *doc, guint rows)
{
	if (current(doc)->table)
		current(doc)->table->folded += rows;
}

guint document_rows(struct document *doc, guint count, guint most)
{
	guint rows = document_limit(doc, count, most);

	document_fold(doc, count - rows);
	return rows;
}

/* Whether the rows of the current list leave as they end, and are not kept. */
static gboolean is_top_list(struct document *doc)
{
	return doc->depth == TOP_LIST && doc->format != FORMAT_VALUE &&
	       json_is_array(current(doc)->value);
}

/* This waits for the first row, so that a view which fails before it has written nothing. */
static void start_top_list(struct document *doc)
{
	if (doc->format != FORMAT_JSON || doc->json.in_list)
		return;
	data_json_begin_list(&doc->json, doc->scopes[TOP].value, doc->scopes[TOP_LIST].key);
	json_object_clear(doc->scopes[TOP].value);
}

static void write_record(struct document *doc, const json_t *record)
{
	if (doc->format != FORMAT_JSON)
		return;
	if (doc->depth == TOP) {
		data_json_line(record);
	} else {
		start_top_list(doc);
		data_json_item(&doc->json, record);
	}
}

void document_end_row(struct document *doc)
{
	struct scope row = *current(doc);

	if (!row.is_row)
		return;
	doc->depth--;
	if (row.table && row.table->streams)
		terminal_write_rows(row.table);
	if (json_object_size(row.value) && (doc->depth == TOP || is_top_list(doc)))
		write_record(doc, row.value);
	else if (json_object_size(row.value))
		json_array_append(current(doc)->value, row.value);
	json_decref(row.value);
}

void document_row(struct document *doc)
{
	struct scope *row;
	struct table *table;

	document_end_row(doc);
	table = current(doc)->table;
	row = open_scope(doc, "", json_object);
	row->is_row = TRUE;
	row->table = table;
	if (table)
		table_add_row(table);
}

void document_end(struct document *doc)
{
	struct scope *scope;

	document_end_row(doc);
	scope = current(doc);
	if (is_top_list(doc) && doc->format == FORMAT_JSON) {
		start_top_list(doc);
		data_json_end_list(&doc->json);
	} else if (scope->value) {
		json_object_set(scope[-1].value, scope->key, scope->value);
	}
	json_decref(scope->value);
	if (scope->table)
		doc->open_tables--;
	doc->depth--;
	write_blocks(doc);
}

void document_flush(struct document *doc)
{
	document_end_row(doc);
	if (current(doc)->table && current(doc)->table->streams)
		terminal_write_rows(current(doc)->table);
	if (doc->csv)
		csv_write_header(doc->csv);
	(void)fflush(stdout);
}

void document_finish(struct document *doc)
{
	if (doc->format == FORMAT_JSON)
		data_json_end(&doc->json, doc->scopes[TOP].value);
	if (doc->csv)
		csv_write_header(doc->csv);
}

/* The cell of the current row that shows this key, or NULL. */
static struct cell *cell_of(struct document *doc, const char *key)
{
	return current(doc)->table ? table_find_cell(current(doc)->table, key) : NULL;
}

static void show_number(struct document *doc, const char *key, double value)
{
	struct cell *cell = cell_of(doc, key);

	if (cell)
		table_set_number(current(doc)->table, cell, value);
}

/* Evaluates `make` only if the records are wanted. */
#define set_value(doc, key, make)                                            \
	do {                                                                 \
		if (current(doc)->value)                                     \
			json_object_set_new(current(doc)->value, key, make); \
	} while (0)

void document_number(struct document *doc, const char *key, double value)
{
	show_number(doc, key, value);
	set_value(doc, key, data_number(value));
}

void document_real(struct document *doc, const char *key, double value)
{
	show_number(doc, key, value);
	set_value(doc, key, json_real(value) ?: json_null());
}

void document_integer(struct document *doc, const char *key, gint64 value)
{
	show_number(doc, key, (double)value);
	set_value(doc, key, json_integer(value));
}

void document_id(struct document *doc, const char *key, guint64 id)
{
	if (id)
		document_integer(doc, key, (gint64)id);
	else
		document_number(doc, key, NAN);
}

void document_text(struct document *doc, const char *key, const char *text)
{
	struct cell *cell = cell_of(doc, key);

	if (cell)
		cell_set_text(cell, g_strdup(text ?: CELL_UNKNOWN));
	set_value(doc, key, json_string(text) ?: json_null());
}

void document_address(struct document *doc, const char *key, gboolean known, guint64 address)
{
	set_value(doc, key,
		  known ? json_sprintf("0x%" G_GINT64_MODIFIER "x", address) : json_null());
}

void document_flag(struct document *doc, const char *key, gboolean flag)
{
	set_value(doc, key, json_boolean(flag));
}

void document_texts(struct document *doc, const char *key, const GPtrArray *texts)
{
	set_value(doc, key, data_texts(texts));
}

void document_value(struct document *doc, const char *key, json_t *value)
{
	if (key)
		set_value(doc, key, json_incref(value));
	else if (current(doc)->value)
		json_object_update(current(doc)->value, value);
	json_decref(value);
}

void document_cell(struct document *doc, const char *key, const char *format, ...)
{
	struct cell *cell = cell_of(doc, key);

	if (cell)
		cell_set_text(cell, FORMATTED(format));
}

void document_bar(struct document *doc, const char *key, double r)
{
	struct cell *cell = cell_of(doc, key);

	if (cell)
		cell_set_bar(cell, r);
}

void document_sparkline(struct document *doc, const char *key, const double *rates, guint count)
{
	struct cell *cell = cell_of(doc, key);

	if (cell)
		cell_set_sparkline(cell, rates, count);
}

void document_colour(struct document *doc, const char *key, enum colour colour)
{
	struct cell *cell = cell_of(doc, key);

	if (cell)
		cell->colour = colour;
}

void document_csv(struct document *doc, const char *columns)
{
	if (doc->csv)
		csv_add_columns(doc->csv, columns);
}

void document_csv_member(struct document *doc, const char *heading, const char *object,
			 const char *member)
{
	if (doc->csv)
		csv_add_member(doc->csv, heading, object, member);
}

void document_csv_line(struct document *doc)
{
	if (doc->csv && current(doc)->value)
		csv_write_line(doc->csv, current(doc)->value,
			       doc->scopes[MIN(doc->depth, OUTERMOST_ROW)].value);
}
