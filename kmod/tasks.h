/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_TASKS_H
#define APPFP_TASKS_H

#include <appfp/trace.h>

struct appfp_member;
struct appfp_recording;
struct task_struct;

/* How many renames a CPU has seen lately. */
struct appfp_rename_budget {
	u64 until;
	u32 taken;
};

/* The hooks on fork, exec and rename. */
int appfp_tasks_attach(struct appfp_recording *rec);
void appfp_tasks_detach(void);
/* At the context switch that leaves any task dead. */
void appfp_tasks_bury(struct appfp_recording *rec, struct task_struct *task);
/* Fills in a THREAD, FORK or EXEC record. */
void appfp_task_describe(struct appfp_task *record, enum appfp_record_type type,
			 const struct appfp_member *member, u64 time);
void appfp_task_describe_leave(struct appfp_leave *record, const struct appfp_member *member,
			       u64 time);

#endif
