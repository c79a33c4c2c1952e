// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/counts.h"

#include "input/synonyms.h"

struct counts {
	const char *like;
	GHashTable *events; /* struct candidate, by name */
};

struct candidate {
	struct counted event;
	guint fit;
};

/* A key with the modes that the name is limited to, if it is. Free it with g_free(). */
static char *with_modes(const char *key, const char *name)
{
	const char *modes = cycles_modes_fit(name, "a:u") == CYCLES_SAME_MODES ? ":u" :
			    cycles_modes_fit(name, "a:k") == CYCLES_SAME_MODES ? ":k" :
										 "";

	return g_strconcat(key, modes, NULL);
}

static void offer(struct counts *counts, const char *key, struct counted event, guint fit)
{
	const struct candidate *best = g_hash_table_lookup(counts->events, key);
	struct candidate candidate = { event, fit };

	if (!best || fit > best->fit)
		g_hash_table_insert(counts->events, g_strdup(key),
				    g_memdup2(&candidate, sizeof(candidate)));
}

/* An event answers to a key with its modes, and to the bare key if those modes suit. */
static void offer_both(struct counts *counts, const char *key, struct counted event, gboolean own)
{
	guint fit = cycles_modes_fit(event.name, counts->like);
	g_autofree char *limited = with_modes(key, event.name);

	if (fit)
		offer(counts, key, event, 2 * fit + own);
	if (!g_str_equal(limited, key))
		offer(counts, limited, event, own);
}

void counts_add(struct counts *counts, struct counted event)
{
	g_autofree char *key = synonyms_key(event.name);

	offer_both(counts, key, event, TRUE);
	offer_both(counts, synonyms_usual(key), event, FALSE);
}

struct counts *counts_new(const char *like)
{
	struct counts *counts = g_new(struct counts, 1);

	counts->like = like;
	counts->events = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return counts;
}

struct counts *counts_of_tally(const struct tally *tally)
{
	const struct catalog *catalog = tally->catalog;
	struct counts *counts = counts_new(tally->per ? tally->per->name : catalog->reference);

	for (guint id = 0; id < catalog->events->len; id++) {
		const struct catalog_event *event = catalog_event(catalog, id);
		struct counted counted = { event->name, id };

		if (event->kind == CATALOG_CALL || !tally_event(tally, id))
			continue;
		counts_add(counts, counted);
		if (event->vendor_name)
			offer_both(counts, synonyms_usual(event->vendor_name), counted, FALSE);
	}
	return counts;
}

void counts_free(struct counts *counts)
{
	g_hash_table_unref(counts->events);
	g_free(counts);
}

/* The table's names are looked up for every program, so each is taken apart only once. */
static char *const *keys_of(const char *name)
{
	static GHashTable *known;
	char **keys;

	known = known ?: g_hash_table_new(g_str_hash, g_str_equal);
	keys = g_hash_table_lookup(known, name);
	if (!keys) {
		g_autofree char *key = synonyms_key(name);

		keys = g_new(char *, 2);
		keys[0] = with_modes(key, name);
		keys[1] = with_modes(synonyms_usual(key), name);
		g_hash_table_insert(known, g_strdup(name), keys);
	}
	return keys;
}

const struct counted *counts_find(const struct counts *counts, const char *name)
{
	char *const *keys = keys_of(name);
	const struct candidate *found = g_hash_table_lookup(counts->events, keys[0]) ?:
						g_hash_table_lookup(counts->events, keys[1]);

	return found ? &found->event : NULL;
}
