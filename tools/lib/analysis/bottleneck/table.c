// SPDX-License-Identifier: GPL-2.0-only
/*
 * A name takes the first of its rows that the counted events give a value. So the events alone
 * select a CPU's formulas, and a new CPU needs only new rows. Documentation/bottlenecks.rst names
 * the sources. "unknown" is a name that nothing defines.
 */
#include "analysis/bottleneck/table.h"

#include "analysis/bottleneck/evaluation.h"

#include "input/never_zero.h"

#include <string.h>

/* Events that can stand in for each other, best first. One that read zero comes last, if it can be zero. */
static const struct choice {
	const char *name;
	const char *events;
} choices[] = {
	{ "cycles", "cycles" },
	{ "instructions", "instructions" },
	{ "counted_slots", "slots topdown-total-slots" },
	{ "skylake_retired", "uops_retired.retire_slots topdown-slots-retired" },
	{ "skylake_issued", "uops_issued.any topdown-slots-issued" },
	{ "alone", "cpu_clk_unhalted.one_thread_active" },
	{ "alone", "cpu_clk_thread_unhalted.one_thread_active" },
	{ "crystal", "cpu_clk_unhalted.ref_xclk cpu_clk_thread_unhalted.ref_xclk" },
	{ "crystal", "bus-cycles" },
	{ "either_thread", "cpu_clk_unhalted.thread_any cpu_clk_unhalted.thread_p_any" },
	{ "icelake_retired", "topdown-retiring uops_retired.slots" },
	{ "undelivered", "topdown-fe-bound idq_uops_not_delivered.core" },
	{ "undelivered", "idq_bubbles.core topdown-fetch-bubbles" },
	{ "none_delivered", "idq_uops_not_delivered.cycles_0_uops_deliv.core" },
	{ "none_delivered", "idq_bubbles.cycles_0_uops_deliv.core" },
	{ "backend_slots", "topdown-be-bound topdown.backend_bound_slots" },
	{ "memory_slots", "topdown-mem-bound topdown.memory_bound_slots" },
	{ "mispredict_slots", "topdown-br-mispredict topdown.br_mispredict_slots" },
	{ "clears", "int_misc.clears_count int_misc.recovery_cycles.cmask1.edge" },
	{ "atom_retired", "topdown_retiring.all" },
	{ "zen_retired", "ex_ret_ops" },
	{ "zen_none", "de_no_dispatch_per_slot.no_ops_from_frontend.cmask6" },
	{ "zen_none", "de_no_dispatch_per_slot.no_ops_from_frontend.cmask8" },
	{ "arm_retired", "op_retired" },
	{ "arm_mispredicts", "br_mis_pred branch-misses" },
	{ "restarts", "machine_clears.count resyncs_or_nc_redirects" },
	{ "restarts", "bp_redirects.resync" },

	{ "all_stalls", "cycle_activity.stalls_total cycle_activity.cycles_no_execute" },
	{ "load_stalls", "cycle_activity.stalls_mem_any exe_activity.bound_on_loads" },
	{ "load_stalls", "cycle_activity.stalls_ldm_pending" },
	{ "store_stalls", "exe_activity.bound_on_stores resource_stalls.sb" },
	{ "past_l1", "memory_activity.stalls_l1d_miss cycle_activity.stalls_l1d_miss" },
	{ "past_l1", "cycle_activity.stalls_l1d_pending" },
	{ "past_l2", "memory_activity.stalls_l2_miss cycle_activity.stalls_l2_miss" },
	{ "past_l2", "cycle_activity.stalls_l2_pending" },
	{ "past_l3", "memory_activity.stalls_l3_miss cycle_activity.stalls_l3_miss" },
	{ "buffers_full", "l1d_pend_miss.fb_full_periods l1d_pend_miss.fb_full.cmask1" },
	{ "load_walks", "dtlb_load_misses.walk_active ld_head.pgwalk_at_ret" },
	{ "frontend_stalls", "stalled-cycles-frontend" },
	{ "backend_stalls", "stalled-cycles-backend" },

	{ "branch_misses", "branch-misses br_mis_pred branch-load-misses" },
	{ "l1d_misses", "L1-dcache-load-misses L1-dcache-misses l1d.replacement" },
	{ "l1d_misses", "mem_load_retired.l1_miss mem_load_uops_retired.l1_miss" },
	{ "l1d_misses", "l1d_cache_refill l2_cache_accesses_from_dc_misses" },
	{ "l2_misses", "mem_load_retired.l2_miss mem_load_uops_retired.l2_miss" },
	{ "l2_misses", "l2_rqsts.demand_data_rd_miss LLC-loads L2-loads" },
	{ "l2_misses", "l2_rqsts.all_demand_miss l2_rqsts.miss l2_lines_in.all" },
	{ "l2_misses", "l2d_cache_refill l2_cache_misses_from_dc_misses" },
	{ "l2_misses", "l2_cache_req_stat.ls_rd_blk_c" },
	/* To perf, "L2" is another word for the last level. */
	{ "llc_misses", "LLC-load-misses LLC-misses L2-load-misses L2-misses" },
	{ "llc_misses", "mem_load_retired.l3_miss mem_load_uops_retired.l3_miss" },
	{ "llc_misses", "ll_cache_miss_rd l3d_cache_refill cache-misses" },
	{ "l1i_misses", "L1-icache-load-misses L1-icache-misses l1i_cache_refill" },
	{ "l1i_misses", "icache_64b.iftag_miss icache.misses l2_rqsts.all_code_rd" },
	{ "l1i_misses", "frontend_retired.l1i_miss ic_tag_hit_miss.instruction_cache_miss" },
	{ "dtlb_misses", "dtlb_walk dtlb_load_misses.walk_completed dTLB-load-misses" },
	{ "dtlb_misses", "dTLB-misses dtlb_load_misses.miss_causes_a_walk" },
	{ "dtlb_misses", "l2_dtlb_misses ls_l1_d_tlb_miss.all_l2_miss" },
	{ "itlb_misses", "itlb_walk itlb_misses.walk_completed iTLB-load-misses" },
	{ "itlb_misses", "iTLB-misses itlb_misses.miss_causes_a_walk" },
	{ "itlb_misses", "bp_l1_tlb_miss_l2_tlb_miss bp_l1_tlb_miss_l2_tlb_miss.all" },

	/* Zen's demand loads by where they were served: on Zen 4 and 5, on Zen 3, and on Zen 2. */
	{ "zen_l2", "ls_dmnd_fills_from_sys.local_l2 ls_dmnd_fills_from_sys.lcl_l2" },
	{ "zen_l2", "ls_refills_from_sys.ls_mabresp_lcl_l2" },
	{ "zen_l3", "ls_dmnd_fills_from_sys.local_ccx ls_dmnd_fills_from_sys.int_cache" },
	{ "zen_l3", "ls_refills_from_sys.ls_mabresp_lcl_cache" },
	{ "zen_near", "ls_dmnd_fills_from_sys.dram_io_near" },
	{ "zen_near", "ls_dmnd_fills_from_sys.mem_io_local" },
	{ "zen_near", "ls_refills_from_sys.ls_mabresp_lcl_dram" },
	{ "zen_far", "ls_dmnd_fills_from_sys.dram_io_far" },
	{ "zen_far", "ls_dmnd_fills_from_sys.mem_io_remote" },
	{ "zen_far", "ls_refills_from_sys.ls_mabresp_rmt_dram" },
};

/* A name that ends in "?" is the one without it, or zero if that has no value. */
struct row {
	const char *name;
	const char *formula;
};

/* The four shares of level 1, as td_*, and the part of the back end that is memory. */
static const struct row top_down[] = {
	/* Intel Skylake to Cooper Lake. Two busy threads of a core get half of its slots each. */
	{ "own_cycles", "cycles / 2 * (1 + min(1, alone / crystal))" },
	{ "own_cycles", "either_thread / 2" },
	{ "own_cycles", "cycles" },
	{ "skylake_slots", "counted_slots + 0 * skylake_retired" },
	{ "skylake_slots", "4 * own_cycles + 0 * skylake_retired" },
	{ "recovery", "topdown\\-recovery\\-bubbles" },
	{ "recovery", "2 * int_misc.recovery_cycles_any + 0 * either_thread" },
	{ "recovery", "4 * int_misc.recovery_cycles" },
	{ "recovery", "4 * int_misc.recovery_cycles_any * own_cycles / cycles" },
	{ "td_retiring", "skylake_retired / skylake_slots" },
	{ "td_frontend", "undelivered / skylake_slots" },
	{ "td_speculation", "(skylake_issued - skylake_retired + recovery?) / skylake_slots" },
	{ "td_backend", "1 - td_frontend - (skylake_issued + recovery?) / skylake_slots" },
	{ "td_latency", "4 * none_delivered / skylake_slots" },

	/* Intel from Ice Lake on. From Sapphire Rapids on, memory and mispredictions have slots. */
	{ "width", "6 if has_event(memory_slots) | counted_slots? > 5.5 * cycles else 5" },
	{ "width", "6 if has_event(memory_slots) else 5" },
	{ "metrics_slots",
	  "topdown\\-retiring + topdown\\-bad\\-spec + undelivered + backend_slots" },
	{ "icelake_slots", "metrics_slots + 0 * icelake_retired" },
	{ "icelake_slots", "counted_slots + 0 * icelake_retired" },
	{ "icelake_slots", "width * cycles + 0 * icelake_retired" },
	{ "dropped", "int_misc.uop_dropping / counted_slots" },
	{ "dropped", "int_misc.uop_dropping / icelake_slots" },
	{ "cleared", "0 if width > 5 else 5 * clears / counted_slots" },
	{ "td_retiring", "icelake_retired / icelake_slots" },
	{ "td_frontend", "undelivered / icelake_slots - dropped?" },
	{ "td_backend", "backend_slots / icelake_slots + cleared?" },
	{ "td_latency", "topdown\\-fetch\\-lat / icelake_slots - dropped?" },
	{ "td_latency", "width * none_delivered / icelake_slots - dropped?" },
	{ "td_mispredicts", "mispredict_slots / icelake_slots" },
	{ "td_memory", "memory_slots / icelake_slots" },

	/* Skylake and Ice Lake split the back end by the cycles in which little was executed. */
	{ "starved", "all_stalls" },
	{ "starved", "load_stalls + exe_activity.exe_bound_0_ports" },
	{ "few_ports", "exe_activity.1_ports_util + td_retiring * exe_activity.2_ports_util" },
	{ "memory_stalls", "load_stalls + store_stalls?" },
	{ "td_memory",
	  "td_backend * min(1, memory_stalls / (starved + few_ports + store_stalls?))" },

	/* Intel Gracemont: Alder Lake's E-cores. */
	{ "atom_slots", "5 * cycles + 0 * atom_retired" },
	{ "td_retiring", "atom_retired / atom_slots" },
	{ "td_frontend", "topdown_fe_bound.all / atom_slots" },
	{ "td_backend", "topdown_be_bound.all / atom_slots" },
	{ "td_latency", "topdown_fe_bound.frontend_latency / atom_slots" },
	{ "td_mispredicts", "topdown_bad_speculation.mispredict / atom_slots" },
	{ "atom_store_part", "d_ratio(mem_scheduler_block.st_buf, mem_scheduler_block.all)" },
	{ "atom_stores", "topdown_be_bound.mem_scheduler / atom_slots * atom_store_part" },
	{ "td_memory", "min(td_backend, ld_head.any_at_ret / cycles + atom_stores?)" },

	/* AMD Zen 4 has six slots and Zen 5 eight. Each is used, or else counted as lost. */
	{ "zen_empty", "de_no_dispatch_per_slot.no_ops_from_frontend" },
	{ "zen_stalled", "de_no_dispatch_per_slot.backend_stalls" },
	{ "zen_lost", "zen_empty + zen_stalled + de_no_dispatch_per_slot.smt_contention?" },
	{ "zen_width",
	  "8 if zen_lost + max(zen_retired, de_src_op_disp.all?) > 7 * cycles else 6" },
	{ "zen_slots", "zen_width * cycles" },
	{ "td_retiring", "zen_retired / zen_slots" },
	{ "td_frontend", "zen_empty / zen_slots" },
	{ "td_speculation", "(de_src_op_disp.all - zen_retired) / zen_slots" },
	{ "td_backend", "zen_stalled / zen_slots" },
	{ "sibling", "de_no_dispatch_per_slot.smt_contention / zen_slots" },
	{ "td_latency", "zen_none / cycles" },
	{ "td_memory",
	  "td_backend * min(1, ex_no_retire.load_not_complete / ex_no_retire.not_complete)" },

	/*
	 * Arm Neoverse N2 and N3 have five slots, V1 and V2 eight, and V3 ten. Before r0p3, N2 counts
	 * one empty slot too many in each cycle. A misprediction's four cycles are moved to it.
	 */
	{ "arm_seen", "(stall_slot + op_spec) / cycles + 0 * arm_retired" },
	{ "arm_slots", "cycles * (5 if arm_seen < 7 else 8 if arm_seen < 9 else 10)" },
	{ "arm_excess", "cycles * (arm_seen > 5.5 & arm_seen < 7 & stall_slot_frontend > cycles)" },
	{ "arm_used", "1 - (stall_slot - arm_excess) / arm_slots" },
	{ "arm_flushes", "arm_mispredicts? / cycles" },
	{ "td_retiring", "arm_used * arm_retired / op_spec" },
	{ "td_frontend", "(stall_slot_frontend - arm_excess) / arm_slots - arm_flushes" },
	{ "td_speculation", "arm_used * (1 - arm_retired / op_spec) + 4 * arm_flushes" },
	{ "td_backend", "stall_slot_backend / arm_slots - 3 * arm_flushes" },
	{ "td_memory", "td_backend * min(1, stall_backend_mem / backend_stalls)" },

	{ "td_speculation", "1 - td_retiring - td_frontend - td_backend - sibling?" },
	{ "td_mispredicts", "td_speculation * branch_misses / (branch_misses + restarts)" },
	{ 0 },
};

/* The same as shares of cycles, where slots were not counted. */
static const struct row stalls[] = {
	{ "stalled_frontend", "none_delivered / cycles if none_delivered else unknown" },
	/* Before Haswell, Intel's generic event for the front end counts the back end's stalls too. */
	{ "both_stalls", "frontend_stalls + backend_stalls" },
	{ "only_frontend",
	  "frontend_stalls - (backend_stalls if both_stalls > 1.05 * cycles else 0)" },
	{ "stalled_frontend", "only_frontend / cycles" },
	{ "stalled_frontend", "min(frontend_stalls / cycles, 1 - memory_guess?)" },
	{ "deepest", "load_stalls" },
	{ "deepest", "past_l1" },
	{ "deepest", "past_l2" },
	{ "deepest", "past_l3" },
	{ "deepest", "stall_backend_mem" },
	{ "deepest", "mem_bound_stalls.load" },
	{ "stalled_memory", "(deepest + store_stalls?) / cycles if deepest else unknown" },

	/* Zen 2 and 3 count the cycles in which dispatch lacked each resource. These may overlap. */
	{ "zen_queues", "de_dis_dispatch_token_stalls1.load_queue_rsrc_stall" },
	{ "zen_queues", "de_dis_dispatch_token_stalls1.load_queue_token_stall" },
	{ "zen_stores", "de_dis_dispatch_token_stalls1.store_queue_rsrc_stall" },
	{ "zen_stores", "de_dis_dispatch_token_stalls1.store_queue_token_stall" },
	{ "zen_registers", "de_dis_dispatch_token_stalls1.int_phy_reg_file_rsrc_stall" },
	{ "zen_registers", "de_dis_dispatch_token_stalls1.int_phy_reg_file_token_stall" },
	{ "zen_retire", "de_dis_dispatch_token_stalls2.retire_token_stall" },
	{ "zen_retire", "de_dis_dispatch_token_stalls0.retire_token_stall" },
	{ "zen_sch0", "de_dis_dispatch_token_stalls2.int_sch0_token_stall" },
	{ "zen_sch0", "de_dis_dispatch_token_stalls0.agsq_token_stall" },
	{ "zen_sch1", "de_dis_dispatch_token_stalls2.int_sch1_token_stall" },
	{ "zen_sch1", "de_dis_dispatch_token_stalls0.alsq1_token_stall" },
	{ "zen_sch2", "de_dis_dispatch_token_stalls2.int_sch2_token_stall" },
	{ "zen_sch2", "de_dis_dispatch_token_stalls0.alsq2_token_stall" },
	{ "zen_sch3", "de_dis_dispatch_token_stalls2.int_sch3_token_stall" },
	{ "zen_sch3", "de_dis_dispatch_token_stalls0.alu_token_stall" },
	{ "zen_fp_sch", "de_dis_dispatch_token_stalls1.fp_sch_rsrc_stall" },
	{ "zen_fp", "zen_fp_sch? + de_dis_dispatch_token_stalls1.fp_reg_file_rsrc_stall?" },
	{ "zen_units", "zen_sch0? + zen_sch1? + zen_sch2? + zen_sch3? + zen_fp" },
	{ "zen_tokens", "zen_queues + zen_stores? + zen_registers? + zen_retire + zen_units" },
	{ "zen_backend", "zen_tokens / cycles if zen_tokens else unknown" },

	{ "stalled_backend", "min(zen_backend, 1 - stalled_frontend?)" },
	{ "stalled_backend", "backend_stalls / cycles" },
	{ "executing_nothing", "(all_stalls + store_stalls?) / cycles - stalled_frontend?" },
	{ "stalled_backend", "max(executing_nothing, stalled_memory?)" },
	{ 0 },
};

/* Misses times their usual cost in cycles. Each miss is charged to one level only. */
static const struct row penalty[] = {
	{ "from_dram", "zen_near + zen_far?" },
	{ "from_dram", "min(llc_misses, l2_misses) if l2_misses else llc_misses" },
	{ "from_dram", "llc_misses" },
	{ "from_l3", "zen_l3" },
	{ "from_l3", "max(0, l2_misses - from_dram)" },
	{ "from_far", "l2_misses if has_event(from_dram) < 1 else unknown" },
	{ "from_l2", "zen_l2" },
	{ "from_l2", "max(0, l1d_misses - from_l3? - from_far? - from_dram?)" },
	{ "any_miss", "has_event(from_l2) | has_event(from_far) | has_event(from_dram)" },
	{ "l2_cost", "4 * from_l2 / cycles" },
	{ "l3_cost", "15 * from_l3 / cycles" },
	{ "far_cost", "15 * from_far / cycles" },
	{ "dram_cost", "80 * from_dram / cycles" },
	{ "memory_cost", "l2_cost? + l3_cost? + far_cost? + dram_cost? if any_miss else unknown" },
	{ "dtlb_cost", "20 * dtlb_misses / cycles" },
	{ "tlb_cost", "dtlb_cost + 30 * itlb_misses? / cycles" },
	{ "tlb_cost", "30 * itlb_misses / cycles" },
	{ "branch_cost", "20 * branch_misses / cycles" },
	{ "frontend_cost", "8 * l1i_misses / cycles" },
	{ "all_costs", "memory_cost? + tlb_cost? + branch_cost? + frontend_cost?" },
	/*
	 * Misses overlap each other and the work, so their costs can exceed the cycles that were lost.
	 * They then share those in proportion, with the instructions themselves as one more cost.
	 */
	{ "busy", "instructions / max(4 * cycles, instructions + cycles)" },
	{ "fitted", "(1 - busy?) / (all_costs + busy?) if all_costs else unknown" },
	{ "overlap", "min(1, fitted)" },
	/* With LLC misses not counted, the lost cycles decide how many L2 misses went on to DRAM. */
	{ "memory_guess",
	  "min(fitted * memory_cost, memory_cost + (80 - 15) * from_far / cycles)" },
	{ "memory_guess", "overlap * memory_cost" },
	/* A stalled back end is taken to wait for memory as far as misses' full latency allows. */
	{ "far_latency", "(40 * from_l3? + 100 * from_far? + 250 * from_dram?) / cycles" },
	{ "latency", "l2_cost? + far_latency + dtlb_cost? if memory_cost else unknown" },
	{ 0 },
};

/* What is shown, by whichever method is best. See bottleneck.c for the names. */
static const struct row results[] = {
	{ "all_backend", "td_backend" },
	{ "all_backend", "stalled_backend" },
	{ "all_memory", "td_memory" },
	{ "all_memory", "min(all_backend, stalled_memory)" },
	{ "all_memory", "stalled_memory" },
	{ "all_memory", "min(all_backend, latency)" },
	{ "all_frontend", "td_frontend" },
	{ "all_frontend", "stalled_frontend" },

	/* Stalled cycles by the level that a load waited for. Intel takes full buffers for DRAM's. */
	{ "l2_loads",
	  "mem_load_retired.l2_hit * (1 + mem_load_retired.fb_hit / mem_load_retired.l1_miss)" },
	{ "l2_part",
	  "unknown if has_event(memory_slots) else l2_loads / (l2_loads + buffers_full)" },
	{ "l2_part", "1" },
	{ "l1_bound", "max(0, load_stalls - past_l1) / cycles" },
	{ "l1_bound", "ld_head.l1_bound_at_ret / cycles" },
	{ "l2_bound", "l2_part * max(0, past_l1 - past_l2) / cycles" },
	{ "l2_bound", "mem_bound_stalls.load_l2_hit / cycles" },
	{ "l3_bound", "max(0, past_l2 - past_l3) / cycles" },
	{ "l3_bound", "mem_bound_stalls.load_llc_hit / cycles" },
	{ "dram_bound", "(past_l3 + (1 - l2_part) * max(0, past_l1? - past_l2)) / cycles" },
	{ "dram_bound", "mem_bound_stalls.load_dram_hit / cycles" },
	{ "stores_bound", "store_stalls / cycles" },
	{ "stores_bound", "atom_stores" },
	{ "all_bound", "l1_bound? + l2_bound? + l3_bound + dram_bound + stores_bound?" },
	{ "per_bound", "max(0, all_memory) / all_bound" },

	/* A walk of the page tables stalls a load before it can miss L1, or a store, or a fetch. */
	{ "load_tlb", "per_bound * min(l1_bound, load_walks / cycles)" },
	{ "store_tlb", "per_bound * min(stores_bound, dtlb_store_misses.walk_active / cycles)" },
	{ "code_walks", "itlb_misses.walk_active / cycles" },
	{ "code_walks", "topdown_fe_bound.itlb / atom_slots" },
	{ "tlb.data", "load_tlb + store_tlb?" },
	{ "tlb.code", "min(max(0, all_frontend), code_walks) + 0 * tlb.data" },

	{ "memory", "all_memory - tlb.data?" },
	{ "memory", "unknown if has_event(all_backend) else memory_guess" },
	{ "tlb", "tlb.data + tlb.code?" },
	{ "tlb", "unknown if has_event(td_backend) else overlap * tlb_cost" },
	{ "branch", "td_speculation" },
	{ "branch", "overlap * branch_cost" },
	{ "frontend", "all_frontend - tlb.code?" },
	{ "frontend", "overlap * frontend_cost" },
	{ "core", "all_backend - all_memory" },
	{ "backend", "unknown if has_event(all_memory) else all_backend" },
	{ "work", "td_retiring" },

	{ "memory.L1", "per_bound * l1_bound - load_tlb?" },
	{ "memory.L2", "per_bound * l2_bound" },
	{ "memory.L3", "per_bound * l3_bound" },
	{ "memory.DRAM", "per_bound * dram_bound" },
	{ "memory.stores", "per_bound * stores_bound - store_tlb?" },
	/* Without those stalls, the levels are estimated from their misses. */
	{ "inner_tlb", "unknown if has_event(tlb) else dtlb_cost" },
	{ "per_cost", "unknown if has_event(per_bound) else memory / (memory_cost + inner_tlb?)" },
	{ "memory.L2",
	  "per_cost * l2_cost if has_event(from_l3) | has_event(from_far) else unknown" },
	{ "memory.L3", "per_cost * l3_cost" },
	{ "memory.near", "unknown if has_event(from_l3) else per_cost * l2_cost + 0 * from_dram" },
	{ "memory.far", "per_cost * far_cost" },
	{ "memory.DRAM", "per_cost * dram_cost" },
	{ "memory.TLB", "per_cost * inner_tlb" },
	{ "branch.mispredictions", "min(branch, td_mispredicts)" },
	{ "branch.clears", "branch - branch.mispredictions" },
	{ "frontend.latency", "min(frontend, max(0, td_latency - tlb.code?))" },
	{ "frontend.bandwidth", "frontend - frontend.latency" },

	/* The evidence, for each 1,000 instructions. */
	{ "rate.LLC", "1000 * from_dram / instructions" },
	{ "rate.L2", "1000 * (from_l3 + from_dram) / instructions" },
	{ "rate.L2", "1000 * l2_misses / instructions" },
	{ "rate.L1", "1000 * l1d_misses / instructions" },
	{ "rate.dTLB", "1000 * dtlb_misses / instructions" },
	{ "rate.iTLB", "1000 * itlb_misses / instructions" },
	{ "rate.branch", "1000 * branch_misses / instructions" },
	{ "rate.L1i", "1000 * l1i_misses / instructions" },
	{ "ipc", "instructions / cycles" },
	{ 0 },
};

static void add_optional(const char *name, void *rules);

static void add_formula(GHashTable *rules, const char *name, const char *text, guint marks)
{
	struct formula *formula = formula_parse(text, NULL);

	g_assert(formula);
	rules_add(rules, name, (struct rule){ .formula = formula, .marks = marks });
	formula_foreach_name(formula, add_optional, rules);
}

static void add_optional(const char *name, void *rules)
{
	g_autofree char *plain = g_strndup(name, strlen(name) - 1);

	if (!g_str_has_suffix(name, "?") || g_hash_table_contains(rules, name))
		return;
	add_formula(rules, name, plain, 0);
	add_formula(rules, name, "0", 0);
}

static void add_rows(GHashTable *rules, const struct row *row, guint marks)
{
	for (; row->name; row++)
		add_formula(rules, row->name, row->formula, marks);
}

static void add_choice(GHashTable *rules, const struct choice *choice, gboolean nonzero)
{
	g_auto(GStrv) events = g_strsplit(choice->events, " ", 0);

	for (char **event = events; *event; event++)
		if (nonzero || !never_zero(*event))
			rules_add(rules, choice->name,
				  (struct rule){ .event = g_intern_string(*event),
						 .nonzero = nonzero });
}

GHashTable *bottleneck_rules(void)
{
	static GHashTable *rules;

	if (rules)
		return rules;
	rules = rules_new();
	for (guint i = 0; i < G_N_ELEMENTS(choices); i++)
		add_choice(rules, &choices[i], TRUE);
	for (guint i = 0; i < G_N_ELEMENTS(choices); i++)
		add_choice(rules, &choices[i], FALSE);
	add_rows(rules, top_down, METHOD_TOP_DOWN);
	add_rows(rules, stalls, METHOD_STALLS);
	add_rows(rules, penalty, METHOD_PENALTY);
	add_rows(rules, results, 0);
	return rules;
}
