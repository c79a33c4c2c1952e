// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/terms.h"

#define WORD_BITS 64

/* The bits that a term fills, from the lowest up. */
struct field {
	guint word;
	guint64 mask;
};

static bool find_word(const char *name, guint *word)
{
	static const char *const words[] = { "config", "config1", "config2" };

	for (*word = 0; *word < G_N_ELEMENTS(words); ++*word)
		if (g_str_equal(name, words[*word]))
			return true;
	return false;
}

/* Such as "config:0-7,32-35". */
static bool parse_format(const char *format, struct field *field)
{
	g_auto(GStrv) parts = g_strsplit_set(format, ":,", -1);

	if (!parts[0] || !find_word(parts[0], &field->word))
		return false;
	field->mask = 0;
	for (char **range = parts + 1; *range; range++) {
		char *end;
		guint64 low = g_ascii_strtoull(*range, &end, 10);
		guint64 high = *end == '-' ? g_ascii_strtoull(end + 1, NULL, 10) : low;

		for (guint64 bit = low; bit <= high && bit < WORD_BITS; bit++)
			field->mask |= 1ULL << bit;
	}
	return field->mask;
}

static bool find_field(const struct pmu *pmu, const char *term, const struct event *event,
		       struct field *field, GError **error)
{
	g_autofree char *format = NULL, *known = NULL;
	g_autoptr(GPtrArray) names = NULL;

	field->mask = G_MAXUINT64;
	if (find_word(term, &field->word))
		return true;
	format = pmu_read(pmu, "format", term);
	if (format)
		return parse_format(format, field) ||
		       event_invalid(event, error, "the module cannot set '%s' (%s)", term, format);
	names = pmu_names(pmu, "format");
	g_ptr_array_add(names, g_strdup("config"));
	g_ptr_array_add(names, NULL);
	known = g_strjoinv(", ", (char **)names->pdata);
	return event_invalid(event, error, "%s has no event or term '%s'; its terms are %s",
			     pmu->name, term, known);
}

/* False if the value has more bits than the field. */
static bool deposit(const struct field *field, guint64 value, guint64 *config)
{
	config[field->word] &= ~field->mask;
	for (int bit = 0; bit < WORD_BITS; bit++) {
		if (!(field->mask >> bit & 1))
			continue;
		config[field->word] |= (value & 1) << bit;
		value >>= 1;
	}
	return !value;
}

/* As in perf, a leading 0 does not mean octal. */
static bool parse_value(const char *text, guint64 *value)
{
	bool hex = !g_ascii_strncasecmp(text, "0x", 2);

	return g_ascii_string_to_unsigned(text + (hex ? 2 : 0), hex ? 16 : 10, 0, G_MAXUINT64,
					  value, NULL);
}

static bool apply_term(const struct pmu *pmu, const char *term, const char *text,
		       struct event *event, GError **error)
{
	struct field field;
	guint64 value = 1;

	if (!text && event_raw_code(term, &event->config[0]))
		return true;
	if (text && !parse_value(text, &value))
		return event_invalid(event, error, "%s takes a number such as 12 or 0xc, not '%s'",
				     term, text);
	if (g_str_equal(term, "period")) {
		event->period = value;
		return true;
	}
	if (!find_field(pmu, term, event, &field, error))
		return false;
	return deposit(&field, value, event->config) ||
	       event_invalid(event, error, "%s has %d bits, and %s does not fit", term,
			     __builtin_popcountll(field.mask), text);
}

static bool is_given(char *const *items, const char *term)
{
	g_autofree char *start = g_strconcat(term, "=", NULL);

	while (*items && !g_str_has_prefix(*items, start))
		items++;
	return *items;
}

static bool rename_event(struct event *event, const char *text, GError **error)
{
	g_autofree char *name = g_shell_unquote(text, NULL);

	if (!name || !*name)
		return event_invalid(event, error, "name= takes a name");
	g_strlcpy(event->name, name, sizeof(event->name));
	return true;
}

bool terms_apply(const struct pmu *pmu, const char *terms, struct event *event, GError **error)
{
	g_auto(GStrv) items = g_strsplit(terms, ",", -1);
	const char *name = NULL;

	pmu_claim(pmu, event);
	for (char **item = items; *item; item++) {
		char *value = strchr(*item, '=');

		if (value) {
			*value++ = '\0';
			g_strstrip(value);
		}
		if (!*g_strstrip(*item) && !value)
			continue;
		if (value && g_str_equal(*item, "name"))
			name = value;
		else if (!g_strcmp0(value, "?") && is_given(item + 1, *item))
			continue;
		else if (!apply_term(pmu, *item, value, event, error))
			return false;
	}
	return !name || rename_event(event, name, error);
}
