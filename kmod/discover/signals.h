/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_SIGNALS_H
#define APPFP_DISCOVER_SIGNALS_H

struct kernel_siginfo;
struct task_struct;

void appfp_signals_on_generate(void *data, int signal, struct kernel_siginfo *info,
			       struct task_struct *target, int group, int result);

#endif
