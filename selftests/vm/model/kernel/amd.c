// SPDX-License-Identifier: GPL-2.0-only
/* AMD's core counters, with the global registers of PerfMonV2. */
#include "model.h"

/* Each counter has its select register and then its value. */
static struct counter *find_counter(struct core *c, u32 msr)
{
	u32 i = (msr - MSR_F15H_PERF_CTL) / 2;

	return i < c->general ? &c->counter[i] : NULL;
}

static bool amd_read(struct core *c, u32 msr, u64 *val)
{
	struct counter *k = find_counter(c, msr);

	if (k)
		*val = msr % 2 ? k->value : k->select;
	else if (msr == MSR_AMD64_PERF_CNTR_GLOBAL_CTL)
		*val = c->global_ctrl;
	else if (msr == MSR_AMD64_PERF_CNTR_GLOBAL_STATUS)
		*val = c->status;
	else
		return pmumodel_ibs_read(c, msr, val);
	return true;
}

static bool amd_write(struct core *c, u32 msr, u64 val)
{
	struct counter *k = find_counter(c, msr);

	if (k && msr % 2) {
		k->value = val % WRAP;
	} else if (k) {
		k->select = val;
		pmumodel_connect(c, BIT(k - c->counter));
	} else if (msr == MSR_AMD64_PERF_CNTR_GLOBAL_CTL) {
		c->global_ctrl = val;
		c->paused = !val;
	} else if (msr == MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_CLR) {
		c->status &= ~val;
	} else {
		return pmumodel_ibs_write(c, msr, val);
	}
	return true;
}

static u32 amd_rdpmc_register(u32 index)
{
	return MSR_F15H_PERF_CTR + 2 * index;
}

/* Intel's codes for cycles mean nothing else here, so one table of rates can serve every model. */
static u64 amd_alias(u64 code)
{
	switch (code) {
	case 0x0076: /* ls_not_halted_cyc */
		return 0x003c;
	case 0x100000120: /* ls_not_halted_p0_cyc, the reference cycles */
		return 0x0300;
	}
	return code;
}

const struct vendor pmumodel_amd = {
	.read = amd_read,
	.write = amd_write,
	.rdpmc_register = amd_rdpmc_register,
	.alias = amd_alias,
	.sample = pmumodel_ibs_sample,
	.event_mask = AMD64_EVENTSEL_EVENT | ARCH_PERFMON_EVENTSEL_UMASK,
};
