// SPDX-License-Identifier: GPL-2.0-only
#include "input/synonyms.h"

#include "input/cycles.h"
#include "input/perf/name.h"

#include <string.h>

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

/* The usual names of events that count about the same on any CPU, after perf's generic name. */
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
/* clang-format on */

char *synonyms_key(const char *name)
{
	g_autofree char *base = perfstat_name_dotted(name);
	GString *key = g_string_new(base);
	const char *first = strchr(key->str, '/'), *last = strrchr(key->str, '/');

	if (first != last && g_str_has_prefix(key->str, "cpu")) {
		g_string_truncate(key, last - key->str);
		g_string_erase(key, 0, first + 1 - key->str);
	}
	g_string_replace(key, "cmask=0x", "cmask", 0);
	g_string_replace(key, "cmask=", "cmask", 0);
	g_strdelimit(key->str, ",", '.');
	return g_string_free(key, FALSE);
}

const char *synonyms_usual(const char *key)
{
	struct perfstat_name name = { .event = (char *)key, .base = (char *)key };

	for (guint i = 0; i < G_N_ELEMENTS(namesakes); i++)
		if (g_strv_contains(namesakes[i], key))
			return namesakes[i][0];
	if (perfstat_name_fit(&name, NULL))
		return "instructions";
	return cycles_kind(key) == CYCLES_CORE && !strstr(key, "distributed") ? "cycles" : key;
}

const char *synonyms_portable(const char *usual)
{
	for (guint i = 0; i < G_N_ELEMENTS(portable); i++)
		if (g_strv_contains(portable[i], usual))
			return portable[i][0];
	return NULL;
}
