// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/counts.h"

#include "input/perf/name.h"

#include <string.h>

struct counts {
	const char *like;
	GHashTable *events; /* struct candidate, by name */
};

struct candidate {
	struct counted event;
	guint fit;
};

/* Names of one and the same event. The first stands for them all. */
static const char *const *const namesakes[] = {
	(const char *const[]){ "branch-misses", "br_misp_retired.all_branches", "ex_ret_brn_misp",
			       "br_mis_pred_retired", "mispredicted_branch_retired", NULL },
	(const char *const[]){ "branches", "branch-instructions", "br_inst_retired.all_branches",
			       "ex_ret_brn", NULL },
	(const char *const[]){ "cache-misses", "longest_lat_cache.miss", "llc_misses", NULL },
	(const char *const[]){ "ref-cycles", "cpu_clk_unhalted.ref_tsc", NULL },
	(const char *const[]){ "slots", "topdown.slots", "topdown.slots_p", NULL },
	(const char *const[]){ "stalled-cycles-frontend", "idle-cycles-frontend", "stall_frontend",
			       "de_dis_uop_queue_empty_di0", NULL },
	(const char *const[]){ "stalled-cycles-backend", "idle-cycles-backend", "stall_backend",
			       NULL },
};

/* "skl::A:B:u" is "a.b", and "cpu_core/A,cmask=0x1/u" is "a.cmask1". */
static char *event_key(const char *name)
{
	const char *table = strstr(name, "::");
	struct perfstat_name *parts = perfstat_name_new(table ? table + 2 : name);
	GString *key = g_string_new(g_strdelimit(parts->base, ":", '.'));
	const char *first = strchr(key->str, '/'), *last = strrchr(key->str, '/');

	if (first != last && g_str_has_prefix(key->str, "cpu")) {
		g_string_truncate(key, last - key->str);
		g_string_erase(key, 0, first + 1 - key->str);
	}
	g_string_replace(key, "cmask=0x", "cmask", 0);
	g_string_replace(key, "cmask=", "cmask", 0);
	g_strdelimit(key->str, ",", '.');
	perfstat_name_free(parts);
	return g_string_free(key, FALSE);
}

static const char *usual_key(const char *key)
{
	struct perfstat_name name = { .event = (char *)key, .base = (char *)key };

	for (guint i = 0; i < G_N_ELEMENTS(namesakes); i++)
		if (g_strv_contains(namesakes[i], key))
			return namesakes[i][0];
	if (perfstat_name_fit(&name, NULL))
		return "instructions";
	return cycles_kind(key) == CYCLES_CORE && !strstr(key, "distributed") ? "cycles" : key;
}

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
	g_autofree char *key = event_key(event.name);

	offer_both(counts, key, event, TRUE);
	offer_both(counts, usual_key(key), event, FALSE);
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
			offer_both(counts, usual_key(event->vendor_name), counted, FALSE);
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
		g_autofree char *key = event_key(name);

		keys = g_new(char *, 2);
		keys[0] = with_modes(key, name);
		keys[1] = with_modes(usual_key(key), name);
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
