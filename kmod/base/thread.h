/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_THREAD_H
#define APPFP_BASE_THREAD_H

#include <linux/kthread.h>

/* Ends one of the module's real-time threads. It sleeps. */
static inline void appfp_thread_stop(struct task_struct *thread)
{
	/* A real-time task could keep the thread from its CPU for ever. This CPU is free. */
	sched_set_normal(thread, 0);
	set_cpus_allowed_ptr(thread, cpumask_of(raw_smp_processor_id()));
	kthread_stop(thread);
}

#endif
