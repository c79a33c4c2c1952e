// SPDX-License-Identifier: GPL-2.0-only
/*
 * Takes CPU time from the tasks named "subject", in a timer's soft interrupt on the CPU that loaded
 * it, and adds it up in `taken_ns`. With `steal`, it poses as a hypervisor: no interrupt arrives
 * meanwhile, and the time goes into the CPU's stolen time.
 */
#include <linux/kernel_stat.h>
#include <linux/module.h>
#include <linux/timer.h>

#define VISIT_NS (3 * NSEC_PER_MSEC)

static bool steal;
module_param(steal, bool, 0);
static unsigned long taken_ns;
module_param(taken_ns, ulong, 0444);

static u64 spin(void)
{
	u64 began = ktime_get_ns(), spent;

	while ((spent = ktime_get_ns() - began) < VISIT_NS)
		for (int i = 0; i < 1000; i++)
			barrier();
	taken_ns += spent;
	return spent;
}

static void visit(struct timer_list *timer)
{
	unsigned long flags;

	mod_timer(timer, jiffies + 1);
	if (strcmp(current->comm, "subject"))
		return;
	if (!steal) {
		spin();
		return;
	}
	local_irq_save(flags);
	kcpustat_this_cpu->cpustat[CPUTIME_STEAL] += spin();
	local_irq_restore(flags);
}

static struct timer_list visits;

static int __init intruder_init(void)
{
	timer_setup(&visits, visit, TIMER_PINNED);
	mod_timer(&visits, jiffies + 1);
	return 0;
}
module_init(intruder_init);

static void __exit intruder_exit(void)
{
	del_timer_sync(&visits);
}
module_exit(intruder_exit);

MODULE_DESCRIPTION("Takes CPU time as an interrupt or a hypervisor does");
MODULE_LICENSE("GPL");
