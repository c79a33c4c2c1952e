// SPDX-License-Identifier: GPL-2.0-only
/* A task that runs a guest, as a thread of KVM does, and a hypervisor that takes a CPU away. */
#include <linux/kvm_host.h>
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>
#include <asm/paravirt.h>
#include "model.h"

/* A real guest is left as soon as an interrupt comes. This one is left this often. */
#define VISIT_NS 50000

/* Intel loads the registers that the driver lists, and AMD's counters have a bit for each side. */
static void cross(struct core *c, bool to_guest, struct perf_guest_switch_msr *list, int n)
{
	c->in_guest = to_guest;
	for (int i = 0; i < n; i++)
		pmumodel_cpu.vendor->write(c, list[i].msr, to_guest ? list[i].guest : list[i].host);
	pmumodel_connect(c, c->present);
}

/* Runs with interrupts off. A PMI ends the visit, and is handled with the host's registers. */
static void visit_guest(u64 end)
{
	static struct kvm_pmu no_counters; /* the guest has no PMU of its own */
	struct perf_guest_switch_msr *list = NULL;
	unsigned long flags;
	struct core *c = pmumodel_enter(&flags);
	int n = 0;

	if (pmumodel_cpu.vendor == &pmumodel_intel)
		list = perf_guest_get_msrs(&n, &no_counters);
	cross(c, true, list, n);
	for (end = min(end, c->last + VISIT_NS); c->last < end && !c->pmi; pmumodel_advance(c))
		for (int i = 0; i < 20; i++)
			dawdle();
	cross(c, false, list, n);
	pmumodel_leave(c, flags);
	pmumodel_resume(NULL);
}

static void enable_svm(void *unused)
{
	amd_pmu_enable_virt();
}

/* As in KVM, the interrupts that wait are taken before the guest's time ends. */
long pmumodel_run_guest(u64 ns)
{
	static atomic_t started;
	u64 end = sched_clock() + ns;

	if (pmumodel_cpu.vendor == &pmumodel_amd && !atomic_xchg(&started, 1))
		on_each_cpu(enable_svm, NULL, 1);
	while (sched_clock() < end && !fatal_signal_pending(current)) {
		preempt_disable();
		local_irq_disable();
		guest_timing_enter_irqoff();
		visit_guest(end);
		local_irq_enable();
		cpu_relax();
		local_irq_disable();
		guest_timing_exit_irqoff();
		local_irq_enable();
		preempt_enable();
		cond_resched();
	}
	return 0;
}

static u64 steal_clock(int cpu)
{
	return READ_ONCE(per_cpu(pmumodel_cores, cpu).stolen_ns);
}

long pmumodel_steal(u64 ns)
{
	unsigned long flags;
	struct core *c;

	if (ns > NSEC_PER_SEC)
		return -EINVAL;
	if (!static_key_enabled(&paravirt_steal_enabled)) {
		static_call_update(pv_steal_clock, steal_clock);
		static_key_slow_inc(&paravirt_steal_enabled);
	}
	c = pmumodel_enter(&flags);
	pmumodel_stall(c, ns);
	WRITE_ONCE(c->stolen_ns, c->stolen_ns + ns);
	pmumodel_leave(c, flags);
	return 0;
}
