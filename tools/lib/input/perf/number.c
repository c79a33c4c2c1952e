// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/number.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define MOST_GROUP 4
#define LEAST_LAST_GROUP 3
#define LEAST_INNER_GROUP 2 /* as in India */

/* From glibc's locales. The last is the no-break space of Latin-1. */
static const char *const group_separators[] = {
	",", ".", " ", "'", "\u00a0", "\u202f", "\u2009", "\u2019", "\u066c", "\xa0", NULL,
};

static const char *const decimal_separators[] = { ".", ",", "\u066b", NULL };

static const char *separator_at(const char *text, const char *const *separators)
{
	while (*separators && !g_str_has_prefix(text, *separators))
		separators++;
	return *separators;
}

static size_t take_digits(const char **text, double *value)
{
	size_t count = strspn(*text, DIGITS);

	for (size_t i = 0; i < count; i++)
		*value = *value * 10 + (*(*text)++ - '0');
	return count;
}

/* The number of digits in the group that starts with `separator`, or 0 if there is none. */
static size_t group_at(const char *text, const char *separator)
{
	size_t count;

	if (!separator || !g_str_has_prefix(text, separator))
		return 0;
	text += strlen(separator);
	count = strspn(text, DIGITS);
	if (count > MOST_GROUP || count < (text[count] ? LEAST_INNER_GROUP : LEAST_LAST_GROUP))
		return 0;
	return count;
}

gboolean perfstat_number(const char *text, struct perfstat_number *number)
{
	gboolean zero = *text == '0';
	const char *group, *decimal;
	double value = 0;
	size_t count = take_digits(&text, &value);

	if (!count)
		return FALSE;
	*number = (struct perfstat_number){ 0 };
	group = count <= MOST_GROUP && !zero ? separator_at(text, group_separators) : NULL;
	while (group_at(text, group)) {
		text += strlen(group);
		count = take_digits(&text, &value);
		number->grouped = TRUE;
	}
	if (number->grouped && (count < LEAST_LAST_GROUP || g_str_has_prefix(text, group)))
		return FALSE;
	decimal = separator_at(text, decimal_separators);
	if (decimal) {
		text += strlen(decimal);
		count = take_digits(&text, &value);
		value /= pow(10, (double)count);
		number->fraction = TRUE;
	}
	number->value = value;
	return count && !*text;
}
