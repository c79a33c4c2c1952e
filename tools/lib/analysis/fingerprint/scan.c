// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/scan.h"

#include <jansson.h>
#include <math.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MOST_DEPTH 64

void scan_init(struct scan *scan, const char *text, size_t size)
{
	*scan = (struct scan){ text, text, text + size, .text = g_string_sized_new(128) };
	if (!strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		scan->at += strlen(BYTE_ORDER_MARK);
}

void scan_fail(struct scan *scan, const char *fault)
{
	if (scan->fault)
		return;
	scan->fault = scan->at == scan->end ? "it is cut short" : fault;
	scan->fault_line = 1;
	for (const char *c = scan->start; c < scan->at; c++)
		scan->fault_line += *c == '\n';
	scan->at = scan->end;
}

static char peek(struct scan *scan)
{
	const char *at = scan->at;

	while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
		at++;
	scan->at = at;
	return *at;
}

static gboolean take(struct scan *scan, char expected)
{
	if (peek(scan) != expected)
		return FALSE;
	scan->at++;
	return TRUE;
}

static gboolean take_word(struct scan *scan, const char *word)
{
	if (peek(scan) != *word || strncmp(scan->at, word, strlen(word)) != 0)
		return FALSE;
	scan->at += strlen(word);
	return TRUE;
}

void scan_finish(struct scan *scan)
{
	peek(scan);
	if (scan->at != scan->end)
		scan_fail(scan, "something follows its end");
	g_string_free(scan->text, TRUE);
}

void scan_open(struct scan *scan, char bracket)
{
	if (++scan->depth > MOST_DEPTH)
		scan_fail(scan, "it is nested too deeply");
	if (!take(scan, bracket))
		scan_fail(scan, bracket == '{' ? "an object is missing" : "a list is missing");
	scan->opened = TRUE;
}

static gboolean next(struct scan *scan, char closing)
{
	gboolean first = scan->opened;

	scan->opened = FALSE;
	if (take(scan, closing)) {
		scan->depth--;
		return FALSE;
	}
	if (!first && !take(scan, ','))
		scan_fail(scan, "a comma is missing");
	return !scan->fault;
}

const char *scan_key(struct scan *scan)
{
	const char *key;

	if (!next(scan, '}'))
		return NULL;
	key = scan_string(scan);
	if (!take(scan, ':'))
		scan_fail(scan, "a colon is missing");
	return scan->fault ? NULL : key;
}

gboolean scan_item(struct scan *scan)
{
	return next(scan, ']');
}

gboolean scan_null(struct scan *scan)
{
	return take_word(scan, "null");
}

/* Takes digits with at most a point, if they are few enough for the division to be exact. */
static gboolean take_plain_number(struct scan *scan, double *value)
{
	const char *at = scan->at, *point = NULL;
	guint64 digits = 0, divisor = 1;

	for (; g_ascii_isdigit(*at) || (*at == '.' && !point); at++) {
		if (*at == '.') {
			point = at;
			continue;
		}
		digits = digits * 10 + (*at - '0');
		divisor *= point ? 10 : 1;
	}
	if (at - scan->at > DBL_DIG || g_ascii_isalpha(*at))
		return FALSE;
	*value = (double)digits / (double)divisor;
	scan->at = at;
	return TRUE;
}

double scan_number(struct scan *scan)
{
	char first = peek(scan), *end = NULL;
	double value = NAN;

	if (g_ascii_isdigit(first) && take_plain_number(scan, &value))
		return value;
	if (g_ascii_isdigit(first) || first == '-')
		value = g_ascii_strtod(scan->at, &end);
	if (!end || end == scan->at || !isfinite(value)) {
		scan_fail(scan, "a number is missing");
		return 0;
	}
	scan->at = end;
	return value;
}

/* A string with escapes or with more than ASCII is rare, and is left to Jansson. */
static const char *decode_string(struct scan *scan)
{
	json_error_t error;
	json_t *value = json_loadb(scan->at, scan->end - scan->at,
				   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);

	g_string_assign(scan->text, json_string_value(value) ?: "");
	scan->at += CLAMP(error.position, 0, scan->end - scan->at);
	if (!value)
		scan_fail(scan, "a string is not valid");
	json_decref(value);
	return scan->text->str;
}

static const char *set_text(GString *text, const char *bytes, size_t size)
{
	if (size >= text->allocated_len)
		g_string_set_size(text, size);
	memcpy(text->str, bytes, size);
	text->str[size] = '\0';
	text->len = size;
	return text->str;
}

const char *scan_string(struct scan *scan)
{
	const char *start, *end;

	if (peek(scan) != '"') {
		scan_fail(scan, "a string is missing");
		return set_text(scan->text, "", 0);
	}
	start = scan->at + 1;
	for (end = start; (signed char)*end >= ' ' && *end != '"' && *end != '\\';)
		end++;
	if (*end != '"')
		return decode_string(scan);
	scan->at = end + 1;
	return set_text(scan->text, start, end - start);
}

/* NOLINTNEXTLINE(misc-no-recursion): scan_open() bounds the depth. */
void scan_skip(struct scan *scan)
{
	char first = peek(scan);

	if (first == '{' || first == '[') {
		scan_open(scan, first);
		while (first == '{' ? !!scan_key(scan) : scan_item(scan))
			scan_skip(scan);
	} else if (first == '"') {
		scan_string(scan);
	} else if (!scan_null(scan) && !take_word(scan, "true") && !take_word(scan, "false")) {
		scan_number(scan);
	}
}
