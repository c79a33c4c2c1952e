// SPDX-License-Identifier: GPL-2.0-only
#include "data.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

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

static int write_part(const char *bytes, size_t size, void *data)
{
	for (size_t i = 0; i < size; i++)
		putchar_unlocked(bytes[i]);
	return 0;
}

/* Jansson writes a few bytes at a time, and json_dumpf() would call fwrite() for each part. */
static void write_json(const json_t *value, size_t flags)
{
	json_dump_callback(value, write_part, NULL, flags);
}

static void separate(struct data_json *json)
{
	printf("%s", json->begun ? ", " : "{");
	json->begun = TRUE;
}

static void write_members(struct data_json *json, const json_t *members)
{
	if (!json_object_size(members))
		return;
	separate(json);
	write_json(members, JSON_EMBED);
}

void data_json_begin_list(struct data_json *json, const json_t *members, const char *key)
{
	write_members(json, members);
	separate(json);
	printf("\"%s\": [", key);
	json->in_list = TRUE;
	json->has_items = FALSE;
}

void data_json_item(struct data_json *json, const json_t *item)
{
	printf("%s\n", json->has_items ? "," : "");
	write_json(item, 0);
	json->has_items = TRUE;
}

void data_json_end_list(struct data_json *json)
{
	printf("\n]");
	json->in_list = FALSE;
}

void data_json_end(struct data_json *json, const json_t *members)
{
	write_members(json, members);
	if (json->begun)
		puts("}");
}

void data_json_line(const json_t *value)
{
	write_json(value, 0);
	putchar_unlocked('\n');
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
void data_csv_text(const char *text, gboolean last)
{
	gboolean quoted = *text && strpbrk(text, ",;\"") != NULL;

	if (quoted)
		putchar_unlocked('"');
	for (const char *c = text; *c; c++) {
		if ((c == text || c[-1] == ';') && starts_formula(c))
			putchar_unlocked('\'');
		if (*c == '"')
			putchar_unlocked('"');
		putchar_unlocked(*c);
	}
	if (quoted)
		putchar_unlocked('"');
	putchar_unlocked(last ? '\n' : ',');
}

static void write_list(const json_t *list, gboolean last)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *item = json_array_get(list, i);

		if (json_is_string(item))
			g_string_append_printf(text, " %s", json_string_value(item));
		else
			g_string_append_printf(text, " %lld", json_integer_value(item));
	}
	data_csv_text(g_strchug(text->str), last);
}

void data_csv_value(const json_t *value, gboolean last)
{
	if (json_is_array(value)) {
		write_list(value, last);
		return;
	}
	if (json_is_string(value)) {
		data_csv_text(json_string_value(value), last);
		return;
	}
	if (json_is_integer(value))
		printf("%lld", json_integer_value(value));
	else if (value && !json_is_null(value))
		write_json(value, JSON_ENCODE_ANY);
	putchar_unlocked(last ? '\n' : ',');
}
