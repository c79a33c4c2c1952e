// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/counts.h"

#include "input/synonyms.h"
#include "util/memo.h"

struct counts {
	const char *like;
	GHashTable *events; /* struct candidate, by key */
};

struct candidate {
	struct counted event;
	guint fit;
};

struct key {
	const char *bare;
	const char *limited; /* with the modes that the name is limited to, if it is */
};

/* What a name answers to. The keys are interned. */
struct keys {
	struct key own;
	struct key usual;
};

static struct key key_for(const char *bare, const char *name)
{
	const char *modes = cycles_modes_fit(name, "a:u") == CYCLES_SAME_MODES ? ":u" :
			    cycles_modes_fit(name, "a:k") == CYCLES_SAME_MODES ? ":k" :
										 "";
	g_autofree char *limited = g_strconcat(bare, modes, NULL);

	return (struct key){ g_intern_string(bare), g_intern_string(limited) };
}

static void *find_keys(const char *name)
{
	g_autofree char *bare = synonyms_key(name);
	struct keys keys = { key_for(bare, name), key_for(synonyms_usual(bare), name) };

	return g_memdup2(&keys, sizeof(keys));
}

static const struct keys *keys_of(const char *name)
{
	static struct memo known;

	return memo_get(&known, name, find_keys);
}

static void offer(struct counts *counts, const char *key, struct counted event, guint fit)
{
	const struct candidate *best = g_hash_table_lookup(counts->events, key);
	struct candidate candidate = { event, fit };

	if (!best || fit > best->fit)
		g_hash_table_insert(counts->events, (char *)key,
				    g_memdup2(&candidate, sizeof(candidate)));
}

/* An event answers to a key with its modes, and to the bare key if those modes suit. */
static void offer_both(struct counts *counts, struct key key, struct counted event, gboolean own)
{
	guint fit = cycles_modes_fit(event.name, counts->like);

	if (fit)
		offer(counts, key.bare, event, 2 * fit + own);
	if (key.limited != key.bare)
		offer(counts, key.limited, event, own);
}

void counts_add(struct counts *counts, struct counted event)
{
	const struct keys *keys = keys_of(event.name);

	offer_both(counts, keys->own, event, TRUE);
	offer_both(counts, keys->usual, event, FALSE);
}

struct counts *counts_new(const char *like)
{
	struct counts *counts = g_new(struct counts, 1);

	counts->like = like;
	counts->events = g_hash_table_new_full(NULL, NULL, NULL, g_free);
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
			offer_both(counts, key_for(synonyms_usual(event->vendor_name), event->name),
				   counted, FALSE);
	}
	return counts;
}

void counts_free(struct counts *counts)
{
	g_hash_table_unref(counts->events);
	g_free(counts);
}

const struct counted *counts_find(const struct counts *counts, const char *name)
{
	const struct keys *keys = keys_of(name);
	const struct candidate *found = g_hash_table_lookup(counts->events, keys->own.limited) ?:
						g_hash_table_lookup(counts->events,
								    keys->usual.limited);

	return found ? &found->event : NULL;
}
