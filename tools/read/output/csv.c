// SPDX-License-Identifier: GPL-2.0-only
#include "csv.h"

/* Its strings are interned. */
struct csv_column {
	const char *heading;
	const char *key;
	const char *member; /* of the object at `key`, or NULL */
	gboolean outermost;
};

struct csv {
	GArray *columns;
	gboolean has_header;
};

static void add_column(struct csv *csv, const char *text)
{
	g_auto(GStrv) sides = g_strsplit(text, "=", 2);
	const char *key = sides[1] ?: sides[0];
	struct csv_column column = { .outermost = *key == '/' };

	column.key = g_intern_string(key + column.outermost);
	column.heading = sides[1] ? g_intern_string(sides[0]) : column.key;
	g_array_append_val(csv->columns, column);
}

void csv_add_columns(struct csv *csv, const char *columns)
{
	g_auto(GStrv) texts = g_strsplit(columns, ",", 0);

	for (char **text = texts; *text; text++)
		add_column(csv, *text);
}

struct csv *csv_new(void)
{
	struct csv *csv = g_new0(struct csv, 1);

	csv->columns = g_array_new(FALSE, FALSE, sizeof(struct csv_column));
	return csv;
}

void csv_free(struct csv *csv)
{
	g_array_unref(csv->columns);
	g_free(csv);
}

void csv_add_member(struct csv *csv, const char *heading, const char *object, const char *member)
{
	struct csv_column column = { g_intern_string(heading), g_intern_string(object),
				     g_intern_string(member), FALSE };

	g_array_append_val(csv->columns, column);
}

void csv_write_header(struct csv *csv)
{
	for (guint i = 0; !csv->has_header && i < csv->columns->len; i++)
		data_csv_text(g_array_index(csv->columns, struct csv_column, i).heading,
			      i + 1 == csv->columns->len);
	csv->has_header = TRUE;
}

void csv_write_line(struct csv *csv, const json_t *record, const json_t *outermost)
{
	const struct csv_column *columns = (const void *)csv->columns->data;
	const json_t *value = NULL;

	csv_write_header(csv);
	for (guint i = 0; i < csv->columns->len; i++) {
		const struct csv_column *column = &columns[i];

		/* Hundreds of columns in a row may be members of one object. */
		if (!i || !column->member || !column[-1].member || column->key != column[-1].key)
			value = json_object_get(column->outermost ? outermost : record,
						column->key);
		data_csv_value(column->member ? json_object_get(value, column->member) : value,
			       i + 1 == csv->columns->len);
	}
}
