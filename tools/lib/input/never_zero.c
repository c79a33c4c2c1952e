// SPDX-License-Identifier: GPL-2.0-only
#include "input/never_zero.h"

#include "input/cycles.h"
#include "input/synonyms.h"

/* Each stands for its synonyms too. The names of cycles have a list of their own. */
/* clang-format off */
static const char *const names[] = {
	"instructions", "branches", "l1-dcache-loads", "l1-dcache-stores", "dtlb-loads", "dtlb-stores",
	"uops_issued.any", "uops_retired.slots", "uops_retired.retire_slots", "topdown-slots-issued",
	"topdown-slots-retired", "topdown-retiring", "topdown_retiring.all", "ex_ret_ops",
	"op_retired", "cycle_activity.stalls_total", "cycle_activity.cycles_no_execute",
	"stalled-cycles-frontend", "stalled-cycles-backend", "cpu_clk_unhalted.one_thread_active",
	"cpu_clk_thread_unhalted.one_thread_active", "cpu_clk_unhalted.thread_any",
	"cpu_clk_unhalted.thread_p_any", NULL
};
/* clang-format on */

gboolean never_zero(const char *name)
{
	g_autofree char *key = synonyms_key(name);
	const char *usual = synonyms_usual(key);
	gboolean found = cycles_kind(name) >= CYCLES_FIXED ||
			 g_strv_contains(names, synonyms_portable(usual) ?: usual);

	/* A program may stay out of the kernel for a whole turn. */
	return found && cycles_modes_fit(name, "instructions:u");
}
