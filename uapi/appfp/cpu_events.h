/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The events from which a reader works out a program's bottleneck, for each design of core. A
 * default recording counts them. The module and the tools share this table, which can change in
 * any release.
 *
 * Each event takes an ordinary counter. A kernel counter cannot join a group, as it would have to
 * in order to read Intel's metrics register.
 */
#ifndef _UAPI_APPFP_CPU_EVENTS_H
#define _UAPI_APPFP_CPU_EVENTS_H

#include <linux/perf_event.h>
#include <linux/types.h>
#ifdef __KERNEL__
#include <linux/kernel.h>
#include <linux/string.h>
#else
#include <stdio.h>
#include <string.h>
#endif

/* Each design also stands for its successors that encode these events in the same way. */
enum appfp_core {
	APPFP_OTHER_CORE = 1 << 0,
	APPFP_SKYLAKE = 1 << 1,
	APPFP_ICE_LAKE = 1 << 2,
	APPFP_GOLDEN_COVE = 1 << 3,
	APPFP_GRACEMONT = 1 << 4,
	APPFP_ZEN2 = 1 << 5,
	APPFP_ZEN3 = 1 << 6,
	APPFP_ZEN4 = 1 << 7,
	APPFP_ZEN5 = 1 << 8,
	APPFP_NEOVERSE_N1 = 1 << 9,
	APPFP_NEOVERSE_V1 = 1 << 10,

	APPFP_INTEL_BIG = APPFP_SKYLAKE | APPFP_ICE_LAKE | APPFP_GOLDEN_COVE,
	APPFP_NEOVERSE = APPFP_NEOVERSE_N1 | APPFP_NEOVERSE_V1,
	APPFP_ANY_CORE = (1 << 11) - 1,
};

/* One number for each model of CPU, whatever its stepping or revision. */
#define APPFP_INTEL(family, model) (1U << 24 | (family) << 8 | (model))
#define APPFP_AMD(family, model) (2U << 24 | (family) << 8 | (model))
#define APPFP_ARM(implementer, part) (3U << 24 | (implementer) << 12 | (part))

static const struct appfp_cpu_models {
	__u32 first;
	__u32 more; /* how many of the models after the first are alike */
	__u16 core;
	__u16 small_core; /* of a hybrid CPU, or 0 if it is of no design here */
} appfp_cpu_models[] = {
	{ APPFP_INTEL(6, 0x4e), 0, APPFP_SKYLAKE, 0 },
	{ APPFP_INTEL(6, 0x5e), 0, APPFP_SKYLAKE, 0 },
	{ APPFP_INTEL(6, 0x55), 0, APPFP_SKYLAKE, 0 }, /* Skylake, Cascade and Cooper Lake Xeons */
	{ APPFP_INTEL(6, 0x8e), 0, APPFP_SKYLAKE, 0 }, /* Kaby and Coffee Lake */
	{ APPFP_INTEL(6, 0x9e), 0, APPFP_SKYLAKE, 0 },
	{ APPFP_INTEL(6, 0xa5), 1, APPFP_SKYLAKE, 0 }, /* Comet Lake */

	{ APPFP_INTEL(6, 0x7d), 1, APPFP_ICE_LAKE, 0 },
	{ APPFP_INTEL(6, 0x6a), 0, APPFP_ICE_LAKE, 0 }, /* Ice Lake Xeons */
	{ APPFP_INTEL(6, 0x6c), 0, APPFP_ICE_LAKE, 0 },
	{ APPFP_INTEL(6, 0x8c), 1, APPFP_ICE_LAKE, 0 }, /* Tiger Lake */
	{ APPFP_INTEL(6, 0xa7), 0, APPFP_ICE_LAKE, 0 }, /* Rocket Lake */

	{ APPFP_INTEL(6, 0x8f), 0, APPFP_GOLDEN_COVE, 0 }, /* Sapphire Rapids */
	{ APPFP_INTEL(6, 0xcf), 0, APPFP_GOLDEN_COVE, 0 }, /* Emerald Rapids */
	{ APPFP_INTEL(6, 0xad), 1, APPFP_GOLDEN_COVE, 0 }, /* Granite Rapids */
	{ APPFP_INTEL(6, 0xaa), 0, APPFP_GOLDEN_COVE, 0 }, /* Meteor Lake */
	{ APPFP_INTEL(6, 0xac), 0, APPFP_GOLDEN_COVE, 0 },

	{ APPFP_INTEL(6, 0x97), 0, APPFP_GOLDEN_COVE, APPFP_GRACEMONT }, /* Alder Lake */
	{ APPFP_INTEL(6, 0x9a), 0, APPFP_GOLDEN_COVE, APPFP_GRACEMONT },
	{ APPFP_INTEL(6, 0xb7), 0, APPFP_GOLDEN_COVE, APPFP_GRACEMONT }, /* Raptor Lake */
	{ APPFP_INTEL(6, 0xba), 0, APPFP_GOLDEN_COVE, APPFP_GRACEMONT },
	{ APPFP_INTEL(6, 0xbf), 0, APPFP_GOLDEN_COVE, APPFP_GRACEMONT },
	{ APPFP_INTEL(6, 0xbe), 0, APPFP_GRACEMONT, APPFP_GRACEMONT }, /* Alder Lake N */

	{ APPFP_AMD(0x17, 0x30), 0x7f, APPFP_ZEN2, 0 },
	{ APPFP_AMD(0x19, 0x00), 0x0f, APPFP_ZEN3, 0 },
	{ APPFP_AMD(0x19, 0x20), 0x0f, APPFP_ZEN3, 0 },
	{ APPFP_AMD(0x19, 0x40), 0x1f, APPFP_ZEN3, 0 },
	{ APPFP_AMD(0x19, 0x10), 0x0f, APPFP_ZEN4, 0 },
	{ APPFP_AMD(0x19, 0x60), 0x4f, APPFP_ZEN4, 0 },
	{ APPFP_AMD(0x1a, 0x00), 0x2f, APPFP_ZEN5, 0 },
	{ APPFP_AMD(0x1a, 0x40), 0x0f, APPFP_ZEN5, 0 },
	{ APPFP_AMD(0x1a, 0x60), 0x1f, APPFP_ZEN5, 0 },

	{ APPFP_ARM(0x41, 0xd0c), 0, APPFP_NEOVERSE_N1, 0 },
	{ APPFP_ARM(0x41, 0xd40), 0, APPFP_NEOVERSE_V1, 0 },
	{ APPFP_ARM(0x41, 0xd49), 0, APPFP_NEOVERSE_V1, 0 }, /* N2 */
	{ APPFP_ARM(0x6d, 0xd49), 0, APPFP_NEOVERSE_V1, 0 }, /* N2, as Microsoft's Cobalt 100 */
	{ APPFP_ARM(0x41, 0xd4f), 0, APPFP_NEOVERSE_V1, 0 }, /* V2 */
	{ APPFP_ARM(0x41, 0xd83), 1, APPFP_NEOVERSE_V1, 0 }, /* V3AE and V3 */
	{ APPFP_ARM(0x41, 0xd8e), 0, APPFP_NEOVERSE_V1, 0 }, /* N3 */
};

struct appfp_cpu_event {
	const char *name; /* as perf spells it; NAME.cmaskN is NAME with that counter mask */
	__u64 config;
	__u16 type;
	__u16 cores;
};

/* clang-format off */
#define APPFP_RAW(name, config, cores) { name, config, PERF_TYPE_RAW, cores }
#define APPFP_GENERIC(name, id, cores) { name, PERF_COUNT_HW_##id, PERF_TYPE_HARDWARE, cores }
#define APPFP_LOADS(name, cache, result, cores) \
	{ name, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_RESULT_##result << 16, \
	  PERF_TYPE_HW_CACHE, cores }
/* clang-format on */

static const struct appfp_cpu_event appfp_cpu_events[] = {
	APPFP_RAW("idq_uops_not_delivered.core", 0x019c, APPFP_INTEL_BIG),

	APPFP_RAW("dtlb_load_misses.walk_active", 0x1001008, APPFP_SKYLAKE | APPFP_ICE_LAKE),
	APPFP_RAW("dtlb_store_misses.walk_active", 0x1001049, APPFP_SKYLAKE | APPFP_ICE_LAKE),
	APPFP_RAW("itlb_misses.walk_active", 0x1001085, APPFP_SKYLAKE | APPFP_ICE_LAKE),
	APPFP_RAW("machine_clears.count", 0x10401c3, APPFP_SKYLAKE | APPFP_ICE_LAKE),
	APPFP_RAW("cycle_activity.stalls_total", 0x40004a3, APPFP_SKYLAKE | APPFP_ICE_LAKE),
	APPFP_RAW("cycle_activity.stalls_mem_any", 0x140014a3, APPFP_SKYLAKE | APPFP_ICE_LAKE),
	APPFP_RAW("cycle_activity.stalls_l1d_miss", 0xc000ca3, APPFP_SKYLAKE | APPFP_ICE_LAKE),
	APPFP_RAW("cycle_activity.stalls_l2_miss", 0x50005a3, APPFP_SKYLAKE | APPFP_ICE_LAKE),
	APPFP_RAW("cycle_activity.stalls_l3_miss", 0x60006a3, APPFP_SKYLAKE | APPFP_ICE_LAKE),
	APPFP_RAW("exe_activity.1_ports_util", 0x02a6, APPFP_SKYLAKE | APPFP_ICE_LAKE),
	APPFP_RAW("exe_activity.2_ports_util", 0x04a6, APPFP_SKYLAKE | APPFP_ICE_LAKE),

	APPFP_RAW("exe_activity.bound_on_stores", 0x20040a6, APPFP_ICE_LAKE | APPFP_GOLDEN_COVE),
	APPFP_RAW("topdown.slots_p", 0x01a4, APPFP_ICE_LAKE | APPFP_GOLDEN_COVE),
	APPFP_RAW("topdown.backend_bound_slots", 0x02a4, APPFP_ICE_LAKE | APPFP_GOLDEN_COVE),
	APPFP_RAW("uops_retired.slots", 0x02c2, APPFP_ICE_LAKE | APPFP_GOLDEN_COVE),

	APPFP_RAW("idq_uops_not_delivered.cycles_0_uops_deliv.core", 0x400019c, APPFP_SKYLAKE),
	APPFP_RAW("exe_activity.bound_on_stores", 0x40a6, APPFP_SKYLAKE),
	APPFP_RAW("uops_issued.any", 0x010e, APPFP_SKYLAKE),
	APPFP_RAW("uops_retired.retire_slots", 0x02c2, APPFP_SKYLAKE),
	APPFP_RAW("int_misc.recovery_cycles", 0x010d, APPFP_SKYLAKE),
	APPFP_RAW("cpu_clk_unhalted.one_thread_active", 0x023c, APPFP_SKYLAKE),

	APPFP_RAW("idq_uops_not_delivered.cycles_0_uops_deliv.core", 0x500019c, APPFP_ICE_LAKE),
	APPFP_RAW("int_misc.uop_dropping", 0x100d, APPFP_ICE_LAKE),
	APPFP_RAW("int_misc.clears_count", 0x104010d, APPFP_ICE_LAKE),

	APPFP_RAW("idq_uops_not_delivered.cycles_0_uops_deliv.core", 0x600019c, APPFP_GOLDEN_COVE),
	APPFP_RAW("dtlb_load_misses.walk_active", 0x1001012, APPFP_GOLDEN_COVE),
	APPFP_RAW("dtlb_store_misses.walk_active", 0x1001013, APPFP_GOLDEN_COVE),
	APPFP_RAW("itlb_misses.walk_active", 0x1001011, APPFP_GOLDEN_COVE),
	APPFP_RAW("int_misc.uop_dropping", 0x10ad, APPFP_GOLDEN_COVE),
	APPFP_RAW("topdown.memory_bound_slots", 0x10a4, APPFP_GOLDEN_COVE),
	APPFP_RAW("topdown.br_mispredict_slots", 0x08a4, APPFP_GOLDEN_COVE),
	APPFP_RAW("exe_activity.bound_on_loads", 0x50021a6, APPFP_GOLDEN_COVE),
	APPFP_RAW("memory_activity.stalls_l1d_miss", 0x3000347, APPFP_GOLDEN_COVE),
	APPFP_RAW("memory_activity.stalls_l2_miss", 0x5000547, APPFP_GOLDEN_COVE),
	APPFP_RAW("memory_activity.stalls_l3_miss", 0x9000947, APPFP_GOLDEN_COVE),

	APPFP_RAW("topdown_retiring.all", 0x00c2, APPFP_GRACEMONT),
	APPFP_RAW("topdown_fe_bound.all", 0x0071, APPFP_GRACEMONT),
	APPFP_RAW("topdown_be_bound.all", 0x0074, APPFP_GRACEMONT),
	APPFP_RAW("topdown_bad_speculation.mispredict", 0x0473, APPFP_GRACEMONT),
	APPFP_RAW("topdown_fe_bound.frontend_latency", 0x7271, APPFP_GRACEMONT),
	APPFP_RAW("topdown_fe_bound.itlb", 0x1071, APPFP_GRACEMONT),
	APPFP_RAW("topdown_be_bound.mem_scheduler", 0x0274, APPFP_GRACEMONT),
	APPFP_RAW("mem_scheduler_block.st_buf", 0x0104, APPFP_GRACEMONT),
	APPFP_RAW("mem_scheduler_block.all", 0x0704, APPFP_GRACEMONT),
	APPFP_RAW("ld_head.any_at_ret", 0xff05, APPFP_GRACEMONT),
	APPFP_RAW("ld_head.l1_bound_at_ret", 0xf405, APPFP_GRACEMONT),
	APPFP_RAW("ld_head.pgwalk_at_ret", 0xa005, APPFP_GRACEMONT),
	APPFP_RAW("mem_bound_stalls.load_l2_hit", 0x0134, APPFP_GRACEMONT),
	APPFP_RAW("mem_bound_stalls.load_llc_hit", 0x0234, APPFP_GRACEMONT),
	APPFP_RAW("mem_bound_stalls.load_dram_hit", 0x0434, APPFP_GRACEMONT),

	APPFP_RAW("de_dis_uop_queue_empty_di0", 0x00a9, APPFP_ZEN2 | APPFP_ZEN3),
	APPFP_RAW("de_dis_dispatch_token_stalls1.fp_sch_rsrc_stall", 0x40ae,
		  APPFP_ZEN2 | APPFP_ZEN3),
	APPFP_RAW("de_dis_dispatch_token_stalls1.fp_reg_file_rsrc_stall", 0x20ae,
		  APPFP_ZEN2 | APPFP_ZEN3),

	APPFP_RAW("de_dis_dispatch_token_stalls1.load_queue_token_stall", 0x02ae, APPFP_ZEN2),
	APPFP_RAW("de_dis_dispatch_token_stalls1.store_queue_token_stall", 0x04ae, APPFP_ZEN2),
	APPFP_RAW("de_dis_dispatch_token_stalls1.int_phy_reg_file_token_stall", 0x01ae, APPFP_ZEN2),
	APPFP_RAW("de_dis_dispatch_token_stalls0.retire_token_stall", 0x20af, APPFP_ZEN2),
	APPFP_RAW("de_dis_dispatch_token_stalls0.agsq_token_stall", 0x10af, APPFP_ZEN2),
	APPFP_RAW("de_dis_dispatch_token_stalls0.alu_token_stall", 0x08af, APPFP_ZEN2),
	APPFP_RAW("de_dis_dispatch_token_stalls0.alsq1_token_stall", 0x01af, APPFP_ZEN2),
	APPFP_RAW("de_dis_dispatch_token_stalls0.alsq2_token_stall", 0x02af, APPFP_ZEN2),
	APPFP_RAW("ls_refills_from_sys.ls_mabresp_lcl_l2", 0x0143, APPFP_ZEN2),
	APPFP_RAW("ls_refills_from_sys.ls_mabresp_lcl_cache", 0x0243, APPFP_ZEN2),
	APPFP_RAW("ls_refills_from_sys.ls_mabresp_lcl_dram", 0x0843, APPFP_ZEN2),
	APPFP_RAW("ls_refills_from_sys.ls_mabresp_rmt_dram", 0x4043, APPFP_ZEN2),

	APPFP_RAW("de_dis_dispatch_token_stalls1.load_queue_rsrc_stall", 0x02ae, APPFP_ZEN3),
	APPFP_RAW("de_dis_dispatch_token_stalls1.store_queue_rsrc_stall", 0x04ae, APPFP_ZEN3),
	APPFP_RAW("de_dis_dispatch_token_stalls1.int_phy_reg_file_rsrc_stall", 0x01ae, APPFP_ZEN3),
	APPFP_RAW("de_dis_dispatch_token_stalls2.retire_token_stall", 0x20af, APPFP_ZEN3),
	APPFP_RAW("de_dis_dispatch_token_stalls2.int_sch0_token_stall", 0x01af, APPFP_ZEN3),
	APPFP_RAW("de_dis_dispatch_token_stalls2.int_sch1_token_stall", 0x02af, APPFP_ZEN3),
	APPFP_RAW("de_dis_dispatch_token_stalls2.int_sch2_token_stall", 0x04af, APPFP_ZEN3),
	APPFP_RAW("de_dis_dispatch_token_stalls2.int_sch3_token_stall", 0x08af, APPFP_ZEN3),
	APPFP_RAW("ls_dmnd_fills_from_sys.lcl_l2", 0x0143, APPFP_ZEN3),
	APPFP_RAW("ls_dmnd_fills_from_sys.int_cache", 0x0243, APPFP_ZEN3),
	APPFP_RAW("ls_dmnd_fills_from_sys.mem_io_local", 0x0843, APPFP_ZEN3),
	APPFP_RAW("ls_dmnd_fills_from_sys.mem_io_remote", 0x4043, APPFP_ZEN3),

	APPFP_RAW("de_no_dispatch_per_slot.no_ops_from_frontend", 0x1000001a0,
		  APPFP_ZEN4 | APPFP_ZEN5),
	APPFP_RAW("de_no_dispatch_per_slot.backend_stalls", 0x100001ea0, APPFP_ZEN4 | APPFP_ZEN5),
	APPFP_RAW("de_no_dispatch_per_slot.smt_contention", 0x1000060a0, APPFP_ZEN4 | APPFP_ZEN5),
	APPFP_RAW("de_src_op_disp.all", 0x07aa, APPFP_ZEN4 | APPFP_ZEN5),
	APPFP_RAW("ex_ret_ops", 0x00c1, APPFP_ZEN4 | APPFP_ZEN5),
	APPFP_RAW("ex_no_retire.not_complete", 0x02d6, APPFP_ZEN4 | APPFP_ZEN5),
	APPFP_RAW("ex_no_retire.load_not_complete", 0xa2d6, APPFP_ZEN4 | APPFP_ZEN5),
	APPFP_RAW("ls_dmnd_fills_from_sys.local_l2", 0x0143, APPFP_ZEN4 | APPFP_ZEN5),
	APPFP_RAW("ls_dmnd_fills_from_sys.local_ccx", 0x0243, APPFP_ZEN4 | APPFP_ZEN5),
	APPFP_RAW("ls_dmnd_fills_from_sys.dram_io_near", 0x0843, APPFP_ZEN4 | APPFP_ZEN5),
	APPFP_RAW("ls_dmnd_fills_from_sys.dram_io_far", 0x4043, APPFP_ZEN4 | APPFP_ZEN5),

	APPFP_RAW("resyncs_or_nc_redirects", 0x0096, APPFP_ZEN4),
	APPFP_RAW("de_no_dispatch_per_slot.no_ops_from_frontend.cmask6", 0x1060001a0, APPFP_ZEN4),

	APPFP_RAW("bp_redirects.resync", 0x019f, APPFP_ZEN5),
	APPFP_RAW("de_no_dispatch_per_slot.no_ops_from_frontend.cmask8", 0x1080001a0, APPFP_ZEN5),

	APPFP_RAW("l2d_cache_refill", 0x0017, APPFP_NEOVERSE),

	APPFP_RAW("stall_slot", 0x003f, APPFP_NEOVERSE_V1),
	APPFP_RAW("stall_slot_frontend", 0x003e, APPFP_NEOVERSE_V1),
	APPFP_RAW("stall_slot_backend", 0x003d, APPFP_NEOVERSE_V1),
	APPFP_RAW("stall_backend_mem", 0x4005, APPFP_NEOVERSE_V1),
	APPFP_RAW("op_spec", 0x003b, APPFP_NEOVERSE_V1),
	APPFP_RAW("op_retired", 0x003a, APPFP_NEOVERSE_V1),
	APPFP_RAW("br_mis_pred", 0x0010, APPFP_NEOVERSE_V1),

	APPFP_GENERIC("branch-misses", BRANCH_MISSES, APPFP_ANY_CORE),
	APPFP_GENERIC("cache-misses", CACHE_MISSES, APPFP_OTHER_CORE),
	APPFP_GENERIC("bus-cycles", BUS_CYCLES, APPFP_SKYLAKE),
	APPFP_GENERIC("stalled-cycles-frontend", STALLED_CYCLES_FRONTEND,
		      APPFP_OTHER_CORE | APPFP_NEOVERSE),
	APPFP_GENERIC("stalled-cycles-backend", STALLED_CYCLES_BACKEND,
		      APPFP_OTHER_CORE | APPFP_NEOVERSE),
	APPFP_LOADS("L1-dcache-load-misses", L1D, MISS, APPFP_ANY_CORE),
	APPFP_LOADS("L1-icache-load-misses", L1I, MISS, APPFP_ANY_CORE),
	APPFP_LOADS("LLC-loads", LL, ACCESS, APPFP_OTHER_CORE),
	APPFP_LOADS("LLC-load-misses", LL, MISS, APPFP_ANY_CORE),
	APPFP_LOADS("dTLB-load-misses", DTLB, MISS, APPFP_ANY_CORE),
	APPFP_LOADS("iTLB-load-misses", ITLB, MISS,
		    APPFP_OTHER_CORE | APPFP_ZEN2 | APPFP_ZEN3 | APPFP_NEOVERSE),
};

#define APPFP_COUNT_OF(array) (sizeof(array) / sizeof(*(array)))

/* @model and @pmu are as in struct appfp_cpu_info. */
static inline enum appfp_core appfp_core_of(const char *model, const char *pmu)
{
	unsigned int family, implementer, number, id = 0;
	int small = !strcmp(pmu, "cpu_atom");

	if (sscanf(model, "GenuineIntel-%u-%x", &family, &number) == 2)
		id = APPFP_INTEL(family, number);
	else if (sscanf(model, "AuthenticAMD-%u-%x", &family, &number) == 2)
		id = APPFP_AMD(family, number);
	else if (sscanf(model, "0x%2x%6x", &implementer, &number) == 2)
		id = APPFP_ARM(implementer, number >> 4 & 0xfff);
	for (unsigned int i = 0; i < APPFP_COUNT_OF(appfp_cpu_models); i++) {
		const struct appfp_cpu_models *row = &appfp_cpu_models[i];

		if (id - row->first <= row->more)
			return (small ? row->small_core : row->core) ?: APPFP_OTHER_CORE;
	}
	return APPFP_OTHER_CORE;
}

/* A design's next event after @last, or its first after NULL. NULL after the last. */
static inline const struct appfp_cpu_event *appfp_core_next_event(
	enum appfp_core core, const struct appfp_cpu_event *last)
{
	const struct appfp_cpu_event *end = appfp_cpu_events + APPFP_COUNT_OF(appfp_cpu_events);

	for (const struct appfp_cpu_event *row = last ? last + 1 : appfp_cpu_events; row < end;
	     row++)
		if (row->cores & core)
			return row;
	return NULL;
}

#endif
