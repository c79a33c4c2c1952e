// SPDX-License-Identifier: GPL-2.0-only
#include "util/text.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* The least value that three significant digits would round up to 1000. */
#define NEXT_UNIT 999.5

static gboolean is_invisible(gunichar c)
{
	switch (g_unichar_type(c)) {
	case G_UNICODE_CONTROL:
	case G_UNICODE_LINE_SEPARATOR:
	case G_UNICODE_PARAGRAPH_SEPARATOR:
		return TRUE;
	case G_UNICODE_FORMAT:
		/* The joiner and the non-joiner are part of ordinary Persian and Indic words. */
		return c != 0x200c && c != 0x200d;
	default:
		return FALSE;
	}
}

static gboolean is_plain(const char *bytes)
{
	while (g_ascii_isprint(*bytes))
		bytes++;
	return !*bytes;
}

char *text_clean(const char *bytes)
{
	GString *clean;

	if (is_plain(bytes))
		return g_strdup(bytes);
	clean = g_string_new(NULL);
	while (*bytes) {
		gunichar c = g_utf8_get_char_validated(bytes, -1);

		if (!g_unichar_validate(c) || (c < 0x80 && is_invisible(c))) {
			g_string_append_printf(clean, "\\x%02x", (guchar)*bytes++);
			continue;
		}
		if (is_invisible(c))
			g_string_append_printf(clean, "\\u{%04x}", c);
		else
			g_string_append_unichar(clean, c);
		bytes = g_utf8_next_char(bytes);
	}
	return g_string_free(clean, FALSE);
}

char *text_escape(const void *bytes, size_t length)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (const char *byte = bytes; byte < (const char *)bytes + length; byte++) {
		if (*byte == '\\' || *byte == '"')
			g_string_append_c(text, '\\');
		if (!*byte || *byte == '\n')
			g_string_append(text, *byte ? "\\n" : "\\x00");
		else
			g_string_append_c(text, *byte);
	}
	return text_clean(text->str);
}

const char *text_intern(const char *bytes)
{
	g_autofree char *clean = is_plain(bytes) ? NULL : text_clean(bytes);

	return g_intern_string(clean ?: bytes);
}

size_t text_width(const char *text)
{
	size_t width = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		gunichar c = g_utf8_get_char(text);

		if (!g_unichar_iszerowidth(c))
			width += g_unichar_iswide(c) ? 2 : 1;
	}
	return width;
}

static const char *three_digits(double value)
{
	if (fabs(value) >= NEXT_UNIT || fabs(value) < NEXT_UNIT / 1000)
		return "%.3g";
	if (fabs(value) >= NEXT_UNIT / 10)
		return "%.0f";
	return fabs(value) >= NEXT_UNIT / 100 ? "%.1f" : "%.2f";
}

/* Each of `units` is 1000 times the one before it, and NULL ends them. */
static struct text_number scaled(double value, const char *const *units)
{
	struct text_number number;
	gboolean whole = value == floor(value) && fabs(value) < NEXT_UNIT;

	for (; units[1] && fabs(value) >= NEXT_UNIT; units++)
		value /= 1000;
	g_ascii_formatd(number.text, sizeof(number.text), whole ? "%.0f" : three_digits(value),
			value);
	g_strlcat(number.text, *units, sizeof(number.text));
	return number;
}

struct text_number text_count(double count)
{
	static const char *const units[] = { "", " k", " M", " G", " T", " P", " E", NULL };

	return scaled(count, units);
}

struct text_number text_whole(double count)
{
	struct text_number digits, number = { "" };
	int left = g_snprintf(digits.text, sizeof(digits.text), "%.0f", CLAMP(count, 0, 1e18));
	char *to = number.text;

	for (const char *digit = digits.text; left--; digit++) {
		*to++ = *digit;
		if (left && left % 3 == 0)
			*to++ = ',';
	}
	return number;
}

struct text_number text_bytes(unsigned long long bytes)
{
	static const char *const units[] = { " B", " kB", " MB", " GB", " TB", " PB", NULL };

	return scaled((double)bytes, units);
}

struct text_number text_duration(double ns)
{
	static const char *const units[] = { " ns", " us", " ms", " s", NULL };
	double seconds = round(ns / 1e9), minutes = round(ns / 60e9);
	struct text_number number = { "0 s" };

	if (seconds >= 3600)
		g_snprintf(number.text, sizeof(number.text), "%.0f h %02.0f min",
			   floor(minutes / 60), fmod(minutes, 60));
	else if (seconds >= 100)
		g_snprintf(number.text, sizeof(number.text), "%.0f min %02.0f s",
			   floor(seconds / 60), fmod(seconds, 60));
	else if (ns != 0)
		number = scaled(ns, units);
	return number;
}

struct text_number text_percent(double share)
{
	struct text_number number;

	if (share > 0 && share < 0.005)
		return (struct text_number){ "<1%" };
	if (share < 1 && share >= 0.995)
		return (struct text_number){ ">99%" };
	g_snprintf(number.text, sizeof(number.text), "%.0f%%", 100 * share);
	return number;
}

const char *text_plural(unsigned long long count)
{
	return count == 1 ? "" : "s";
}

struct text_number text_signal(unsigned int number)
{
	const char *name = sigabbrev_np((int)number);
	struct text_number text;

	if (name)
		g_snprintf(text.text, sizeof(text.text), "SIG%s", name);
	else
		g_snprintf(text.text, sizeof(text.text), "signal %u", number);
	return text;
}

void text_list(GString *list, const char *format, ...)
{
	va_list arguments;

	if (list->len)
		g_string_append(list, ", ");
	va_start(arguments, format);
	g_string_append_vprintf(list, format, arguments);
	va_end(arguments);
}

void text_list_rest(GString *list, guint count, guint shown)
{
	if (count > shown)
		g_string_append_printf(list, " and %u more", count - shown);
}

gboolean text_matches(const char *const *patterns, const char *text)
{
	while (*patterns && fnmatch(*patterns, text, 0))
		patterns++;
	return *patterns != NULL;
}
