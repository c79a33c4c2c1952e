// SPDX-License-Identifier: GPL-2.0-only
#include "data.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static gboolean list_has_items;

json_t *data_number(double value)
{
	if (!isfinite(value))
		return json_null();
	if (value == floor(value) && fabs(value) < 0x1p63)
		return json_integer((json_int_t)value);
	return json_real(value);
}

void data_set_number(json_t *object, const char *key, double value)
{
	json_object_set_new(object, key, data_number(value));
}

void data_set_text(json_t *object, const char *key, const char *text)
{
	json_object_set_new(object, key, text ? json_string(text) : json_null());
}

json_t *data_texts(const GPtrArray *texts)
{
	json_t *list = json_array();

	for (guint i = 0; i < texts->len; i++)
		json_array_append_new(list, json_string(texts->pdata[i]));
	return list;
}

void data_json_begin(json_t *head, const char *list)
{
	putchar('{');
	json_dumpf(head, stdout, JSON_EMBED);
	printf(", \"%s\": [", list);
	list_has_items = FALSE;
	json_decref(head);
}

void data_json_item(json_t *item)
{
	printf("%s\n", list_has_items ? "," : "");
	json_dumpf(item, stdout, 0);
	list_has_items = TRUE;
	json_decref(item);
}

void data_json_next(const char *list)
{
	printf("\n], \"%s\": [", list);
	list_has_items = FALSE;
}

void data_json_end(void)
{
	puts("\n]}");
}

void data_json_end_with(json_t *tail)
{
	printf("\n], ");
	json_dumpf(tail, stdout, JSON_EMBED);
	puts("}");
	json_decref(tail);
}

static gboolean starts_formula(const char *text)
{
	text += strspn(text, " \"");
	return *text && strchr("=+-@", *text);
}

/*
 * A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe
 * leads it. Where the decimal mark is a comma, it also starts a cell after each semicolon.
 */
static void print_text(const char *text)
{
	gboolean quoted = strpbrk(text, ",;\"") != NULL;

	if (quoted)
		putchar('"');
	for (const char *c = text; *c; c++) {
		if ((c == text || c[-1] == ';') && starts_formula(c))
			putchar('\'');
		if (*c == '"')
			putchar('"');
		putchar(*c);
	}
	if (quoted)
		putchar('"');
}

void data_csv_header(const char *const *columns)
{
	for (; *columns; columns++) {
		print_text(*columns);
		putchar(columns[1] ? ',' : '\n');
	}
}

void data_csv_row(const char *const *columns, const json_t *row)
{
	for (; *columns; columns++) {
		const json_t *value = json_object_get(row, *columns);

		if (json_is_string(value))
			print_text(json_string_value(value));
		else if (value && !json_is_null(value))
			json_dumpf(value, stdout, JSON_ENCODE_ANY);
		putchar(columns[1] ? ',' : '\n');
	}
}
