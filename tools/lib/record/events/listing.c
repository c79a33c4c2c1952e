// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/listing.h"

#include <fnmatch.h>

static void clear_listed(void *data)
{
	g_free(((struct listed *)data)->description);
}

GArray *listing_new(void)
{
	GArray *listing = g_array_new(FALSE, FALSE, sizeof(struct listed));

	g_array_set_clear_func(listing, clear_listed);
	return listing;
}

void listing_add(GArray *listing, const struct event *event, enum listed_source source, bool core,
		 const char *description)
{
	struct listed listed = { *event, source, g_strdup(description ?: ""), core };

	g_array_append_val(listing, listed);
}

static char *fold(const char *text)
{
	return g_strdelimit(g_ascii_strdown(text, -1), ".", ':');
}

static bool matches(const char *folded_pattern, const char *name)
{
	g_autofree char *folded = fold(name);
	g_auto(GStrv) parts = g_strsplit(folded, "/", 3);

	return !fnmatch(folded_pattern, folded, 0) ||
	       (parts[0] && parts[1] && !fnmatch(folded_pattern, parts[1], 0));
}

void listing_keep_matches(GArray *listing, const char *pattern)
{
	g_autofree char *folded = fold(pattern);

	for (guint i = listing->len; i-- > 0;)
		if (!matches(folded, listing_at(listing, i)->event.name))
			g_array_remove_index(listing, i);
}

bool listing_is_pattern(const char *text)
{
	return strpbrk(text, "*?[") && !strchr(text, '=');
}
