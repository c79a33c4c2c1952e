/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_DEVICE_H
#define APPFP_CONTROL_DEVICE_H

struct appfp_recording;
struct appfp_status;
struct file;

int appfp_device_init(void);
void appfp_device_exit(void);
/* 0, or -EPERM if the kernel is locked down against what a trace shows. */
int appfp_device_check_lockdown(void);
/* NULL for a file that is not the device. */
struct appfp_recording *appfp_device_recording(const struct file *file);
/* Describes up to APPFP_MAX_RECORDINGS, oldest first, and returns their number. */
unsigned int appfp_device_list(struct appfp_status *statuses);

#endif
