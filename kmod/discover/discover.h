/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_DISCOVER_H
#define APPFP_DISCOVER_DISCOVER_H

/* Discovery, as the rest of the module sees it. Each call does nothing unless it is on. */

#include <linux/workqueue.h>
#include "objects.h"

struct appfp_member;
struct appfp_syscall;

struct appfp_discovery {
	struct appfp_objects objects;
	struct delayed_work work;
	unsigned long next_search; /* in jiffies */
	unsigned long deadline;	   /* for the worker, once it is ending */
	int search_wanted;
	bool ending;
	u8 hops;
	u8 epoch; /* an object is named once in each */
	u32 blind;
	pid_t refused[64]; /* by their low bits: processes that were not let in */
};

/* The stop waits for the worker, which any user can give work for minutes. */
static inline bool appfp_discover_is_overdue(const struct appfp_discovery *discovery)
{
	/* Pairs with the stop, which sets the deadline first. */
	return smp_load_acquire(&discovery->ending) && time_after(jiffies, discovery->deadline);
}

int appfp_discover_start(struct appfp_recording *rec, u8 hops);
/*
 * Once the hooks on system calls are detached, and while the members are still followed. It also
 * undoes a start that failed.
 */
void appfp_discover_stop(struct appfp_recording *rec);
/* Has each object named again when it is next used. */
void appfp_discover_forget_names(struct appfp_recording *rec);
/* Takes in what a root holds already. Unless that is the current task, it sleeps. */
void appfp_discover_root(struct appfp_recording *rec, const struct appfp_member *root);

/* From the hooks on system calls, with preemption off, and only while it is on. */
void appfp_discover_enter(struct appfp_recording *rec, const struct appfp_syscall *call);
void appfp_discover_exit(struct appfp_recording *rec, const struct appfp_syscall *call,
			 long result);

#endif
