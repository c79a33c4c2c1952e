// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/nearest.h"

#include "util/sort.h"

#define SUGGESTIONS 3

struct candidate {
	const char *name;
	size_t distance;
};

/* Levenshtein's distance, in which case does not count. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t length = strlen(b);
	g_autofree size_t *row = g_new(size_t, length + 1);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 0; j < length; j++) {
			size_t replace = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j]));

			diagonal = row[j + 1];
			row[j + 1] = MIN(replace, MIN(row[j], diagonal) + 1);
		}
	}
	return row[length];
}

/* Leaving out the group counts as one mistake, and typing only a part of a name as two. */
static size_t distance_to(const char *typed, const char *name)
{
	size_t distance = edit_distance(typed, name);
	const char *colon = strchr(name, ':');

	if (colon) {
		size_t without_group = edit_distance(typed, colon + 1) + 1;

		distance = MIN(distance, without_group);
	}
	return strcasestr(name, typed) ? MIN(distance, 2) : distance;
}

static int by_distance(const void *a, const void *b)
{
	const struct candidate *left = a, *right = b;

	return sort_ascending(left->distance, right->distance);
}

char *nearest_names(const char *typed, const GPtrArray *names)
{
	g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
	const char *best[SUGGESTIONS + 1] = { NULL };

	for (guint i = 0; i < names->len; i++) {
		const char *name = names->pdata[i];
		struct candidate candidate = { name, distance_to(typed, name) };

		g_array_append_val(candidates, candidate);
	}
	g_array_sort(candidates, by_distance);
	for (guint i = 0; i < MIN(candidates->len, SUGGESTIONS); i++)
		best[i] = g_array_index(candidates, struct candidate, i).name;
	return g_strjoinv(", ", (char **)best);
}
