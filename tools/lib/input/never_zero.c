// SPDX-License-Identifier: GPL-2.0-only
#include "input/never_zero.h"

#include "input/cycles.h"
#include "input/perf/name.h"

#include <string.h>

/* In lower case, and with a colon written as a dot. Instructions and cycles have lists of their own. */
/* clang-format off */
static const char *const names[] = {
	"branches", "branch-instructions", "branch-loads", "br_inst_retired.all_branches",
	"ex_ret_brn", "br_retired", "l1-dcache-loads", "l1-dcache-stores", "dtlb-loads", "dtlb-stores",
	"mem_inst_retired.all_loads", "mem_inst_retired.all_stores", "uops_issued.any",
	"uops_retired.slots", "uops_retired.retire_slots", "topdown-slots-issued",
	"topdown-slots-retired", "topdown-retiring", "topdown_retiring.all", "ex_ret_ops",
	"op_retired", "cycle_activity.stalls_total", "cycle_activity.cycles_no_execute",
	"stalled-cycles-frontend", "stalled-cycles-backend", "cpu_clk_unhalted.one_thread_active",
	"cpu_clk_thread_unhalted.one_thread_active", "cpu_clk_unhalted.thread_any",
	"cpu_clk_unhalted.thread_p_any", NULL
};
/* clang-format on */

gboolean never_zero(const char *name)
{
	const char *table = strstr(name, "::");
	struct perfstat_name *parts = perfstat_name_new(table ? table + 2 : name);
	gboolean found = perfstat_name_fit(parts, NULL) || cycles_kind(name) >= CYCLES_FIXED ||
			 g_strv_contains(names, g_strdelimit(parts->base, ":", '.'));

	perfstat_name_free(parts);
	/* A program may stay out of the kernel for a whole turn. */
	return found && cycles_modes_fit(name, "instructions:u");
}
