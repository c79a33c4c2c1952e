// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/meaning.h"

#include "analysis/compare/nature.h"
#include "input/catalog.h"
#include "input/perf/name.h"
#include "input/synonyms.h"
#include "util/memo.h"
#include "util/text.h"

#include <string.h>

/*
 * At these rates an event takes about 1% of a program's time: a miss costs some hundred cycles,
 * and an entry to the kernel some thousands.
 */
#define RARE_IN_CPU 1e-4
#define RARE_IN_KERNEL 1e-6

#define RECENT_NAMES 509

/* Patterns of the hardware events that count cycles, or the slots or queued requests of each. */
/* clang-format off */
static const char *const timing[] = {
	"*cycle*", "*stall*", "*_activity.*", "*bound*", "*outstanding*", "*occupancy*", "*pend*",
	"*_active*", "*duration*", "*.cmask*", "ld_head.*",
	"de_no_dispatch*", "ex_no_retire.*", "mem_scheduler_block.*", "power/*", NULL
};
/* Of those, these count cycles of issuing and executing, which slower memory does not add to. */
static const char *const working[] = { "*_ports*", "*recovery_cycles*", "*not_delivered*", NULL };
/* clang-format on */

static gboolean is_timing(const char *key)
{
	return cycles_kind(key) || (text_matches(timing, key) && !text_matches(working, key));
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
static void *meaning_new(const char *name)
{
	g_autofree char *spelling = synonyms_key(name);
	const char *usual = synonyms_usual(spelling), *common = synonyms_portable(usual);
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

/* The threads that read a library ask for the same few names, and would wait for the lock. */
const struct meaning *meaning_of(const char *name)
{
	static _Thread_local const char *names[RECENT_NAMES];
	static _Thread_local const struct meaning *meanings[RECENT_NAMES];
	static struct memo known;
	guint slot = g_direct_hash(name) % RECENT_NAMES;

	if (names[slot] != name) {
		names[slot] = name;
		meanings[slot] = memo_get(&known, name, meaning_new);
	}
	return meanings[slot];
}
