/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CENSUS_H
#define APPFP_CENSUS_H

/* Work on the tasks that exist already. It all sleeps, and needs a running recording's hooks. */

#include <linux/types.h>

struct appfp_member;
struct appfp_named;
struct appfp_recording;
struct task_struct;

/* These two announce what they add, and need the recording's lock. The caller is left hidden. */
int appfp_census_follow_all(struct appfp_recording *rec);
int appfp_census_follow(struct appfp_recording *rec, struct task_struct *root);
/* Needs the recording's lock. */
void appfp_census_announce_again(struct appfp_recording *rec);

/* Makes an IMAGE record with no time in a zeroed @image, unless the name is not to be had now. */
bool appfp_census_name_image(struct appfp_recording *rec, const struct appfp_member *member,
			     struct appfp_named *image);

/* Records nothing more of a task's process, but goes on following its children. */
void appfp_census_hide(struct appfp_recording *rec, struct task_struct *process);
/* Once the CPUs have stopped counting: reports the threads that were waiting for one. */
void appfp_census_note_waits(struct appfp_recording *rec);
/* A parent can reap a task before that task's last context switch. */
void appfp_census_wait_for_exits(struct appfp_recording *rec);
/* Those of the roots' trees. */
u32 appfp_census_count_processes(struct appfp_recording *rec);

#endif
