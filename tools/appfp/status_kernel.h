/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of `appfp status` on what the kernel has and allows. Any user can read them. */
#ifndef APPFP_STATUS_KERNEL_H
#define APPFP_STATUS_KERNEL_H

/* For a module that is not loaded: whether it is installed, and what to do. */
void status_kernel_installed(void);

/* The watchdog, lockdown, Secure Boot, signatures and PREEMPT_RT. */
void status_kernel_show(void);

/* The text of a file without the white space around it, or NULL. Free it with g_free(). */
char *status_kernel_read(const char *path);

#endif
