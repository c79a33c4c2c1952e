/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_BYSTANDERS_H
#define APPFP_ACCOUNT_BYSTANDERS_H

/*
 * A probe on sys_enter or sys_exit makes the kernel flag every task, and a flagged task's system calls
 * take a slow path. A bystander is a task that no recording counts the calls of. It is spared that
 * path: it loses its flag at its first call, and gets it back as it leaves the CPU.
 *
 * That is done only while the two tracepoints have no probes but the ones that count. Any other, be it
 * discovery's, perf's, ftrace's or BPF's, needs every task. The kernel flags the tasks only for the
 * first probe, so a kprobe sees each later one being added, and gives the flags back before it is.
 */

#include <linux/percpu.h>

struct appfp_account;
struct appfp_hook;

/* The current task, if it is being spared. */
DECLARE_PER_CPU(struct task_struct *, appfp_spared);

/*
 * These two sleep, and each recording calls them within the time for which it has @entry attached.
 * @entry and @exit are the hooks that have no use for a bystander.
 */
void appfp_bystanders_get(struct appfp_account *account, struct appfp_hook *entry,
			  struct appfp_hook *exit);
/* Does nothing unless @account has called the first. */
void appfp_bystanders_put(struct appfp_account *account);
/* As the module is unloaded. */
void appfp_bystanders_exit(void);

/* The rest need interrupts off. */

/* The current task enters a system call, and no recording that counts those has a slot running. */
void appfp_bystanders_spare(void);
void __appfp_bystanders_recall(void);

/* The current task leaves its CPU, or may have become a member. */
static inline void appfp_bystanders_recall(void)
{
	if (this_cpu_read(appfp_spared))
		__appfp_bystanders_recall();
}

#endif
