/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_DEVICE_H
#define APPFP_CONTROL_DEVICE_H

#include <linux/sched.h>

struct appfp_recording;
struct file;

struct appfp_holder {
	pid_t pid; /* 0 if the device is not open */
	char comm[TASK_COMM_LEN];
	bool started; /* the rest is filled in */
	u32 scope;
	u32 interval_ms;
	u32 nr_events;
};

int appfp_device_init(void);
void appfp_device_exit(void);
/* 0, or -EPERM if the kernel is locked down against what a trace shows. */
int appfp_device_check_lockdown(void);
/* NULL for a file that is not the device. */
struct appfp_recording *appfp_device_recording(const struct file *file);
/* Puts a note into the running recording, or returns -ENOENT. */
int appfp_device_mark(u32 kind, const char *text);
void appfp_device_get_holder(struct appfp_holder *holder);

#endif
