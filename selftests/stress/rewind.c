// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sets an arm64 CPU's counters back behind their driver's back, as firmware or a hypervisor may.
 * Writing N to `by` takes N from each counter of the writer's CPU, but none goes below zero.
 */
#include <linux/bitfield.h>
#include <linux/module.h>
#include <asm/sysreg.h>

#define PMCR_COUNTERS GENMASK(15, 11)

static int set_back(const char *value, const struct kernel_param *param)
{
	unsigned long flags;
	u32 by;

	if (kstrtou32(value, 0, &by))
		return -EINVAL;
	local_irq_save(flags);
	for (u64 i = 0; i < FIELD_GET(PMCR_COUNTERS, read_sysreg(pmcr_el0)); i++) {
		u32 count;

		write_sysreg(i, pmselr_el0);
		isb();
		count = read_sysreg(pmxevcntr_el0);
		write_sysreg(count - min(count, by), pmxevcntr_el0);
	}
	local_irq_restore(flags);
	return 0;
}
module_param_call(by, set_back, NULL, NULL, 0200);

MODULE_DESCRIPTION("Sets the PMU's counters back");
MODULE_LICENSE("GPL");
