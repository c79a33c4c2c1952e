/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_TASK_TASKS_H
#define APPFP_TASK_TASKS_H

/*
 * Decides which tasks are members: it follows fork, exec and rename, finds the tasks that exist
 * already, and lets processes join and leave. This header has the state that the folder shares.
 */

#include <linux/workqueue.h>
#include "account/account.h"
#include "sample/samples.h"

/* How many renames a CPU has seen lately. */
struct appfp_rename_budget {
	u64 until;
	u32 taken;
};

struct appfp_tasks {
	struct appfp_stream *stream;
	struct appfp_members *members;
	struct appfp_account *account;
	struct appfp_samples *samples;
	/* Called for each root as its recording begins. Unless that is the current task, it may sleep. */
	void (*root_begins)(struct appfp_tasks *tasks, const struct appfp_member *root);
	enum appfp_scope scope;
	struct cgroup *cgroup; /* in that scope */
	int cgroup_stem;       /* APPFP_ATTR_CGROUP_STEM, or -1 */
	u64 first_successor; /* the serial number of the first cgroup made after that one emptied */
	pid_t recorder_pid;
	u64 kernel_image;
	struct appfp_rename_budget __percpu *renames;
	struct appfp_named_cgroup announced; /* room for a record, under the recording's lock */
	u64 next_report;		     /* of the waits that are under way */
	u64 next_holder_search;
	/* For join.c. */
	struct delayed_work welcome;
	bool ending;
	unsigned long deadline; /* in jiffies, for the workers, once it is ending */
	pid_t refused[64];	/* by their low bits: processes that were not let in */
};

/* All of these sleep. The current task's process is taken for the recorder. */

int appfp_tasks_init(struct appfp_tasks *tasks, struct appfp_account *account,
		     struct appfp_samples *samples, enum appfp_scope scope);
/* Once no hook can run. */
void appfp_tasks_destroy(struct appfp_tasks *tasks);
/* The hooks on fork, exec and rename. They may run on until appfp_hooks_wait(). */
int appfp_tasks_attach(struct appfp_tasks *tasks);
void appfp_tasks_detach(struct appfp_tasks *tasks);

#endif
