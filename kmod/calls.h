/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CALLS_H
#define APPFP_CALLS_H

struct appfp_cpu;
struct appfp_recording;

/* Attaches only what the recording needs: any hook here slows every task's system calls. */
int appfp_calls_attach(struct appfp_recording *rec);
void appfp_calls_detach(struct appfp_recording *rec);
/* Counts the call that the current task is in, having entered it as a stranger. Interrupts off. */
void appfp_calls_count_current(struct appfp_cpu *cpu);

#endif
