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

char *synonyms_key(const char *name)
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
