// SPDX-License-Identifier: GPL-2.0-only
/* The probes share one ftrace_ops, since to unregister one waits for every task in the kernel. */

#include <linux/ftrace.h>
#include "base/fentry.h"
#include "base/probes.h"

#ifdef APPFP_HAS_FENTRY
struct site {
	unsigned long address; /* 0 while the place is free */
	struct appfp_probe *probe;
};

static struct site sites[4];
static unsigned int nr_sites;

/* x86 saves the arguments at their places in a struct pt_regs. */
static void on_entry(unsigned long address, unsigned long caller, struct ftrace_ops *ops,
		     struct ftrace_regs *regs)
{
	preempt_disable();
	for (struct site *site = sites; site < sites + ARRAY_SIZE(sites); site++) {
		/* Pairs with appfp_fentry_add(). */
		if (smp_load_acquire(&site->address) == address) {
			appfp_probe_run(site->probe, (struct pt_regs *)regs);
			break;
		}
	}
	preempt_enable();
}

/* Permanent: kernel.ftrace_enabled cannot switch it off unseen. */
static struct ftrace_ops ops = { .func = on_entry, .flags = FTRACE_OPS_FL_PERMANENT };

static struct site *site_at(unsigned long address)
{
	for (struct site *site = sites; site < sites + ARRAY_SIZE(sites); site++)
		if (site->address == address)
			return site;
	return NULL;
}

/* It frees the filter too. */
static void empty_filter(void)
{
	ftrace_set_filter(&ops, NULL, 0, 1);
}

/* An ftrace_ops with an empty filter traces every function, so it is registered only with one. */
bool appfp_fentry_add(struct appfp_probe *probe)
{
	unsigned long address = (unsigned long)probe->kprobe.addr;
	struct site *site = site_at(0);

	if (!site || !kprobe_ftrace(&probe->kprobe) ||
	    ftrace_set_filter_ip(&ops, address, 0, !nr_sites))
		return false;
	if (!nr_sites && register_ftrace_function(&ops)) {
		empty_filter();
		return false;
	}
	nr_sites++;
	site->probe = probe;
	/* The handler may use the probe at once. */
	smp_store_release(&site->address, address);
	return true;
}

/* If memory is short the address stays in the filter, and leads to no probe. */
void appfp_fentry_remove(struct appfp_probe *probe)
{
	unsigned long address = (unsigned long)probe->kprobe.addr;
	struct site *site = site_at(address);

	if (!site)
		return;
	WRITE_ONCE(site->address, 0);
	if (--nr_sites) {
		ftrace_set_filter_ip(&ops, address, 1, 0);
	} else {
		unregister_ftrace_function(&ops);
		empty_filter();
	}
}
#endif
