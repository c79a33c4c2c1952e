/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_ROSTER_H
#define APPFP_CONTROL_ROSTER_H

/* The recordings that follow tasks, and what concerns all of them. No call takes a recording's lock. */

#include <linux/types.h>

struct appfp_recording;
struct task_struct;

/* These three sleep. */
void appfp_roster_add(struct appfp_recording *rec);
/* Sets the recording's cost. The calls below may use the recording for one more grace period. */
void appfp_roster_remove(struct appfp_recording *rec);
/* Returns the time at which a recording starts, which it waits for. */
u64 appfp_roster_choose_start(void);

/* Records nothing more of one of the module's own threads. */
void appfp_roster_hide_thread(struct task_struct *thread);
/* The current task reads @own, and must not give itself or another reader ever more to read. */
void appfp_roster_hide_reader(const struct appfp_recording *own);
/* Puts a note into every running recording, or returns -ENOENT. */
int appfp_roster_mark(u32 kind, const char *text);

#endif
