// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/meaning.h"

#include "analysis/compare/nature.h"
#include "input/catalog.h"
#include "input/perf/name.h"
#include "input/synonyms.h"

#include <string.h>

/*
 * At these rates an event takes about 1% of a program's time: a miss costs some hundred cycles,
 * and an entry to the kernel some thousands.
 */
#define RARE_IN_CPU 1e-4
#define RARE_IN_KERNEL 1e-6

#define RECENT_NAMES 509

/* The usual names of the hardware events that mean the same on any CPU. The first is the key. */
/* clang-format off */
static const char *const portable[][8] = {
	{ "branches", "branch-loads", "br_retired", "br_pred" },
	{ "branch-misses", "branch-load-misses", "br_mis_pred" },
	{ "l1-dcache-loads", "mem_inst_retired.all_loads", "mem_uops_retired.all_loads",
	  "ld_retired", "ls_dispatch.ld_dispatch" },
	{ "l1-dcache-stores", "mem_inst_retired.all_stores", "mem_uops_retired.all_stores",
	  "st_retired", "ls_dispatch.store_dispatch" },
	{ "l1-dcache-load-misses", "l1-dcache-misses", "l1d.replacement", "l1d_cache_refill" },
	{ "l1-icache-load-misses", "l1-icache-misses", "icache_64b.iftag_miss", "icache.misses",
	  "l1i_cache_refill" },
	/* To perf, "L2" is another word for the last level. */
	{ "llc-load-misses", "llc-misses", "l2-load-misses", "l2-misses", "ll_cache_miss_rd" },
	{ "llc-store-misses", "l2-store-misses" },
	{ "dtlb-load-misses", "dtlb-misses", "dtlb_load_misses.walk_completed", "dtlb_walk" },
	{ "dtlb-store-misses", "dtlb_store_misses.walk_completed" },
	{ "itlb-load-misses", "itlb-misses", "itlb_misses.walk_completed", "itlb_walk" },
};

/* Patterns of the hardware events that count cycles, or the slots or queued requests of each. */
static const char *const timing[] = {
	"*cycle*", "*stall*", "*_activity.*", "*bound*", "*outstanding*", "*occupancy*", "*pend*",
	"*_active*", "*duration*", "*.cmask*", "ld_head.*",
	"de_no_dispatch*", "ex_no_retire.*", "mem_scheduler_block.*", "power/*", NULL
};
/* Of those, these count cycles of issuing and executing, which slower memory does not add to. */
static const char *const working[] = { "*_ports*", "*recovery_cycles*", "*not_delivered*", NULL };
/* clang-format on */

static const char *find_portable(const char *key)
{
	for (guint i = 0; i < G_N_ELEMENTS(portable); i++)
		if (g_strv_contains(portable[i], key))
			return portable[i][0];
	return NULL;
}

static gboolean fits(const char *const *patterns, const char *key)
{
	while (*patterns && !g_pattern_match_simple(*patterns, key))
		patterns++;
	return *patterns != NULL;
}

static gboolean is_timing(const char *key)
{
	return cycles_kind(key) || (fits(timing, key) && !fits(working, key));
}

/* Tracepoints have a colon, and so have libpfm's names for hardware events, which are capitals. */
static gboolean is_hardware(const char *name)
{
	static const char *const own[] = { "syscalls", CATALOG_REPLIES, CATALOG_PROGRESS, NULL };
	struct perfstat_name *parts = perfstat_name_new(name);
	gboolean hardware = perfstat_name_is_hardware(parts) || g_ascii_isupper(*name) ||
			    strstr(name, "::");

	perfstat_name_free(parts);
	return hardware && !g_strv_contains(own, name);
}

/* Counts with and without the kernel's part are alike for most programs, so they share a key. */
static struct meaning *meaning_new(const char *name)
{
	g_autofree char *spelling = synonyms_key(name);
	const char *usual = synonyms_usual(spelling), *common = find_portable(usual);
	g_autofree char *key = g_strconcat(common ?: usual,
					   cycles_modes_fit(name, "a:u") ? "" : ":k", NULL);
	gboolean hardware = is_hardware(name);
	struct meaning meaning = {
		.key = g_intern_string(key),
		.portable = common || !hardware,
		.timing = hardware && is_timing(usual),
		.rare = hardware && nature_of(name) != NATURE_CIRCUMSTANCE ? RARE_IN_CPU :
									     RARE_IN_KERNEL,
	};

	return g_memdup2(&meaning, sizeof(meaning));
}

static const struct meaning *look_up(const char *name)
{
	static GHashTable *known;
	static GMutex lock;
	struct meaning *meaning;

	g_mutex_lock(&lock);
	known = known ?: g_hash_table_new(NULL, NULL);
	meaning = g_hash_table_lookup(known, name);
	if (!meaning) {
		meaning = meaning_new(name);
		g_hash_table_insert(known, (char *)name, meaning);
	}
	g_mutex_unlock(&lock);
	return meaning;
}

/* The threads that read a library ask for the same few names, and would wait for the lock. */
const struct meaning *meaning_of(const char *name)
{
	static _Thread_local const char *names[RECENT_NAMES];
	static _Thread_local const struct meaning *meanings[RECENT_NAMES];
	guint slot = g_direct_hash(name) % RECENT_NAMES;

	if (names[slot] != name) {
		names[slot] = name;
		meanings[slot] = look_up(name);
	}
	return meanings[slot];
}
