/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_SYSCALLS_H
#define APPFP_CONTROL_SYSCALLS_H

/* The hooks on system calls, which serve the counts, the marks and discovery. */

struct appfp_recording;

/* Attaches only what the recording needs: any hook here slows system calls. */
int appfp_syscalls_attach(struct appfp_recording *rec);
/* The hooks may run on until appfp_hooks_wait(). */
void appfp_syscalls_detach(struct appfp_recording *rec);

#endif
