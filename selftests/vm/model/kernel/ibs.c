// SPDX-License-Identifier: GPL-2.0-only
/*
 * AMD's instruction-based sampling of ops. It counts cycles or ops, in every ring, up to a multiple
 * of 16. Then it fills its registers, interrupts, and waits for the driver to clear the valid bit.
 * A sample has no time. Fetch sampling can be switched on, and never takes a sample.
 */
#include <linux/moduleparam.h>
#include <asm/amd-ibs.h>
#include "model.h"

#define CYCLES 0x0076
#define OPS 0x00c1
#define ALWAYS (ARCH_PERFMON_EVENTSEL_ENABLE | ARCH_PERFMON_EVENTSEL_OS | ARCH_PERFMON_EVENTSEL_USR)

static struct pmu *op_pmu;
static bool follows_tasks = true;

static int set_follows_tasks(const char *text, const struct kernel_param *parameter)
{
	int err = op_pmu ? param_set_bool(text, parameter) : -ENODEV;

	if (!err)
		op_pmu->task_ctx_nr = follows_tasks ? perf_hw_context : perf_invalid_context;
	return err;
}

/* Set to N after the boot, IBS can sample a CPU but not a task, as before Linux 6.2. */
module_param_call(ibs_follows_tasks, set_follows_tasks, param_get_bool, &follows_tasks, 0644);

int pmumodel_register(struct pmu *pmu, const char *name, int type)
{
	if (!strcmp(name, "ibs_op"))
		op_pmu = pmu;
	return (perf_pmu_register)(pmu, name, type);
}

static u64 period_of(union ibs_op_ctl ctl)
{
	return (u64)ctl.opmaxcnt_ext << 20 | (u64)ctl.opmaxcnt << 4;
}

static void set_control(struct core *c, union ibs_op_ctl ctl)
{
	struct counter *k = &c->counter[IBS_COUNTER];
	bool counts = ctl.op_en && !ctl.op_val && ctl.opcurcnt < period_of(ctl);

	c->ibs.op_ctl = ctl.val;
	k->select = counts ? ALWAYS | (ctl.cnt_ctl ? OPS : CYCLES) : 0;
	k->value = counts ? WRAP - period_of(ctl) + ctl.opcurcnt : 0;
	pmumodel_connect(c, BIT(IBS_COUNTER));
}

static u64 get_control(struct core *c)
{
	union ibs_op_ctl ctl = { c->ibs.op_ctl };
	struct counter *k = &c->counter[IBS_COUNTER];

	if (k->select)
		ctl.opcurcnt = k->value + period_of(ctl) - WRAP;
	return ctl.val;
}

void pmumodel_ibs_sample(struct core *c, unsigned long counters, const struct origin *origin)
{
	const struct pmumodel_load *load = origin->load;
	union ibs_op_ctl ctl = { c->ibs.op_ctl };
	union ibs_op_data3 data3 = { .ld_op = !!load->address,
				     .dc_lin_addr_valid = !!load->address,
				     .dc_miss = !!load->latency,
				     .l2_miss = !!load->source,
				     .dc_miss_lat = load->latency };

	c->ibs.rip = origin->ip;
	c->ibs.data2 = load->source;
	c->ibs.data3 = data3.val;
	c->ibs.address = load->address;
	ctl.op_val = 1;
	ctl.opcurcnt = 0;
	set_control(c, ctl);
	c->records++;
	c->pmi = true;
}

bool pmumodel_ibs_read(struct core *c, u32 msr, u64 *val)
{
	switch (msr) {
	case MSR_AMD64_IBSCTL:
		*val = IBSCTL_LVT_OFFSET_VALID;
		return true;
	case MSR_AMD64_IBSFETCHCTL:
		*val = c->ibs.fetch_ctl;
		return true;
	case MSR_AMD64_IBSOPCTL:
		*val = get_control(c);
		return true;
	case MSR_AMD64_IBSOPRIP:
		*val = c->ibs.rip;
		return true;
	case MSR_AMD64_IBSOPDATA2:
		*val = c->ibs.data2;
		return true;
	case MSR_AMD64_IBSOPDATA3:
		*val = c->ibs.data3;
		return true;
	case MSR_AMD64_IBSDCLINAD:
		*val = c->ibs.address;
		return true;
	case MSR_AMD64_IBSOPDATA:
	case MSR_AMD64_IBSDCPHYSAD:
	case MSR_AMD64_IBSBRTARGET:
		*val = 0;
		return true;
	}
	return false;
}

bool pmumodel_ibs_write(struct core *c, u32 msr, u64 val)
{
	if (msr == MSR_AMD64_IBSOPCTL)
		set_control(c, (union ibs_op_ctl){ val });
	else if (msr == MSR_AMD64_IBSFETCHCTL)
		c->ibs.fetch_ctl = val;
	else
		return false;
	return true;
}
