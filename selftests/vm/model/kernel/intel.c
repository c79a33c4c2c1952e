// SPDX-License-Identifier: GPL-2.0-only
/* Intel's registers, for versions 4 and 5 of the architectural PMU. */
#include "model.h"

#define INSTRUCTIONS 0x00c0
#define CYCLES 0x003c
#define REF_CYCLES 0x0300
#define SLOTS 0x0400

/* The counter whose value is at this address, or NULL. */
static struct counter *find_value(struct core *c, u32 msr)
{
	if (msr - MSR_ARCH_PERFMON_PERFCTR0 < c->general)
		return &c->counter[msr - MSR_ARCH_PERFMON_PERFCTR0];
	if (msr - MSR_IA32_PMC0 < c->general)
		return &c->counter[msr - MSR_IA32_PMC0];
	if (msr - MSR_CORE_PERF_FIXED_CTR0 < c->fixed)
		return &c->counter[FIXED + msr - MSR_CORE_PERF_FIXED_CTR0];
	return NULL;
}

static u64 *find_register(struct core *c, u32 msr)
{
	struct counter *k = find_value(c, msr);

	if (k)
		return &k->value;
	if (msr - MSR_ARCH_PERFMON_EVENTSEL0 < c->general)
		return &c->counter[msr - MSR_ARCH_PERFMON_EVENTSEL0].select;
	switch (msr) {
	case MSR_CORE_PERF_FIXED_CTR_CTRL:
		return &c->intel.fixed_ctrl;
	case MSR_CORE_PERF_GLOBAL_CTRL:
		return &c->global_ctrl;
	case MSR_IA32_PEBS_ENABLE:
		return &c->intel.pebs_enable;
	case MSR_PEBS_DATA_CFG:
		return &c->intel.pebs_data_cfg;
	case MSR_IA32_DS_AREA:
		return &c->intel.ds_area;
	case MSR_PERF_METRICS: /* it holds a value, and measures nothing */
		return &c->intel.metrics;
	case MSR_OFFCORE_RSP_0 ... MSR_OFFCORE_RSP_1:
		return &c->intel.offcore[msr - MSR_OFFCORE_RSP_0];
	case MSR_PEBS_LD_LAT_THRESHOLD:
		return &c->intel.load_latency;
	case MSR_PEBS_FRONTEND:
		return &c->intel.frontend;
	}
	return NULL;
}

static bool intel_read(struct core *c, u32 msr, u64 *val)
{
	u64 *reg = find_register(c, msr);

	if (reg)
		*val = *reg;
	else if (msr == MSR_CORE_PERF_GLOBAL_STATUS)
		*val = c->status;
	else if (msr == MSR_IA32_PERF_CAPABILITIES)
		*val = pmumodel_cpu.capabilities;
	else
		return false;
	return true;
}

static void set_fixed_selects(struct core *c)
{
	static const u16 code[] = { INSTRUCTIONS, CYCLES, REF_CYCLES, SLOTS };

	for (int i = 0; i < c->fixed; i++) {
		u64 bits = c->intel.fixed_ctrl >> INTEL_FIXED_BITS_STRIDE * i;

		c->counter[FIXED + i].select =
			code[i] | ARCH_PERFMON_EVENTSEL_ENABLE |
			(bits & INTEL_FIXED_0_KERNEL ? ARCH_PERFMON_EVENTSEL_OS : 0) |
			(bits & INTEL_FIXED_0_USER ? ARCH_PERFMON_EVENTSEL_USR : 0) |
			(bits & INTEL_FIXED_0_ENABLE_PMI ? ARCH_PERFMON_EVENTSEL_INT : 0) |
			(bits & ICL_FIXED_0_ADAPTIVE ? ICL_EVENTSEL_ADAPTIVE : 0);
		if (!(bits & (INTEL_FIXED_0_KERNEL | INTEL_FIXED_0_USER)))
			c->counter[FIXED + i].select = 0;
		pmumodel_connect(c, BIT(FIXED + i));
	}
}

/* Skylake has no PEBS on fixed counters, and those bits of the register are for load latency. */
static void find_precise(struct core *c)
{
	u64 capable = pmumodel_cpu.design == SKYLAKE ? BIT(c->general) - 1 : c->present;

	c->precise = c->intel.ds_area ? c->intel.pebs_enable & capable : 0;
}

static void after_write(struct core *c, u32 msr)
{
	switch (msr) {
	case MSR_ARCH_PERFMON_EVENTSEL0 ... MSR_ARCH_PERFMON_EVENTSEL0 + MAX_GENERAL - 1:
		return pmumodel_connect(c, BIT(msr - MSR_ARCH_PERFMON_EVENTSEL0));
	case MSR_CORE_PERF_FIXED_CTR_CTRL:
		return set_fixed_selects(c);
	case MSR_IA32_PEBS_ENABLE:
	case MSR_IA32_DS_AREA:
		return find_precise(c);
	case MSR_OFFCORE_RSP_0 ... MSR_OFFCORE_RSP_1:
	case MSR_PEBS_LD_LAT_THRESHOLD:
	case MSR_PEBS_FRONTEND:
		return pmumodel_connect(c, BIT(c->general) - 1);
	case MSR_CORE_PERF_GLOBAL_CTRL:
		c->paused = !c->global_ctrl && !c->in_guest;
	}
}

static bool intel_write(struct core *c, u32 msr, u64 val)
{
	struct counter *k = find_value(c, msr);
	u64 *reg = find_register(c, msr);

	if (k) {
		/* The old addresses take 32 bits and extend the sign. */
		k->value = (msr - MSR_ARCH_PERFMON_PERFCTR0 < c->general ? (s32)val : val) % WRAP;
		k->armed = false;
	} else if (reg) {
		*reg = val;
		after_write(c, msr);
	} else if (msr == MSR_CORE_PERF_GLOBAL_OVF_CTRL) {
		c->status &= ~val;
	} else {
		return false;
	}
	return true;
}

static u32 intel_rdpmc_register(u32 index)
{
	if (index & INTEL_PMC_FIXED_RDPMC_METRICS)
		return MSR_PERF_METRICS;
	return (index & INTEL_PMC_FIXED_RDPMC_BASE ? MSR_CORE_PERF_FIXED_CTR0 : MSR_IA32_PMC0) +
	       (index & 0xff);
}

static u64 intel_alias(u64 code)
{
	switch (code & INTEL_ARCH_EVENT_MASK) {
	case INSTRUCTIONS:
	case 0x01c0: /* INST_RETIRED.PREC_DIST; inverted, it is how Skylake's driver spells cycles:p */
		return code & ARCH_PERFMON_EVENTSEL_INV ? CYCLES : INSTRUCTIONS;
	case 0x013c: /* CPU_CLK_UNHALTED.REF_TSC_P, but a slower clock before Golden Cove */
		return pmumodel_cpu.design == GOLDEN_COVE ? REF_CYCLES : code;
	case SLOTS:
		return 0x01a4; /* TOPDOWN.SLOTS_P */
	/* The driver moves an offcore event to its second code when the first's register is taken. */
	case 0x01bb:
	case 0x02b7:
		return 0x01b7;
	case 0x012b:
		return 0x012a;
	}
	return code;
}

/* A core has one of each register, so all counters that use it follow the last value written. */
static u64 intel_extra(struct core *c, u64 event)
{
	switch (event) {
	case 0x01b7:
	case 0x012a:
		return c->intel.offcore[0];
	case 0x01bb:
	case 0x02b7:
	case 0x012b:
		return c->intel.offcore[1];
	case 0x01cd:
	case 0x05d0:
		return c->intel.load_latency;
	case 0x01c6:
	case 0x40ad:
	case 0x04c2:
		return c->intel.frontend;
	}
	return 0;
}

const struct vendor pmumodel_intel = {
	.read = intel_read,
	.write = intel_write,
	.rdpmc_register = intel_rdpmc_register,
	.alias = intel_alias,
	.extra = intel_extra,
	.sample = pmumodel_pebs_assist,
	.event_mask = INTEL_ARCH_EVENT_MASK,
};
