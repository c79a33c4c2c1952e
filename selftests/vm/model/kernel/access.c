// SPDX-License-Identifier: GPL-2.0-only
/* The driver's register accesses, which wiring.h sends here. */
#include <linux/moduleparam.h>
#include "model.h"

/* A PMI that falls due inside the driver lets this many more register accesses pass. */
static unsigned int pmi_delay;
module_param(pmi_delay, uint, 0644);

/* Each access to the PMU takes this much longer, as it does where a hypervisor traps it. */
static unsigned int access_ns;
module_param(access_ns, uint, 0644);

static void trap(struct core *c)
{
	c->accesses++;
	pmumodel_stall(c, access_ns);
}

/* A PMI that is held back comes, at the latest, when interrupts are on. */
static void leave_late(struct core *c, unsigned long flags)
{
	if (!c->pmi || c->held++ >= pmi_delay)
		return pmumodel_leave(c, flags);
	irq_work_queue(&c->work);
	local_irq_restore(flags);
}

int pmumodel_rdmsr(u32 msr, u64 *val)
{
	unsigned long flags;
	struct core *c = pmumodel_enter(&flags);
	int err = 0;

	if (pmumodel_cpu.vendor->read(c, msr, val))
		trap(c);
	else
		*val = native_read_msr_safe(msr, &err);
	leave_late(c, flags);
	return err;
}

int pmumodel_wrmsr(u32 msr, u64 val)
{
	unsigned long flags;
	struct core *c = pmumodel_enter(&flags);
	int err = 0;
	u64 ns;

	if (pmumodel_cpu.vendor->write(c, msr, val))
		trap(c);
	else
		err = native_write_msr_safe(msr, val, val >> 32);
	/* The timer cannot be moved from here: this may be an NMI. */
	ns = pmumodel_quiet_ns(c);
	if (ns != NEVER && c->last + ns < c->deadline && cpu_online(smp_processor_id()))
		irq_work_queue(&c->work);
	leave_late(c, flags);
	return err;
}

static void write_here(void *arg)
{
	struct msr_info *m = arg;

	m->err = pmumodel_wrmsr(m->msr_no, m->reg.q);
}

int pmumodel_wrmsr_on_cpu(unsigned int cpu, u32 msr, u32 lo, u32 hi)
{
	struct msr_info m = { .msr_no = msr, .reg = { .l = lo, .h = hi } };

	return smp_call_function_single(cpu, write_here, &m, 1) ?: m.err;
}

u64 pmumodel_rdpmc(u32 index)
{
	return pmumodel_get(pmumodel_cpu.vendor->rdpmc_register(index));
}

void pmumodel_apic_write(u32 reg, u32 val)
{
	if (reg == APIC_LVTPC)
		this_cpu_write(pmumodel_cores.masked, !!(val & APIC_LVT_MASKED));
	(apic_write)(reg, val);
}
