/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_CALL_RECORDS_H
#define APPFP_DISCOVER_CALL_RECORDS_H

/* A record for each system call, with what its arguments name and point to. */

#include "discover/state.h"

/* Once, as the module is loaded. */
void appfp_call_records_init(void);

/* The hook on sys_enter. Its data is the discovery. */
void appfp_call_records_on_enter(void *data, struct pt_regs *regs, long number);
/* From the hook on sys_exit, with preemption off. */
void appfp_call_records_exit(struct appfp_discovery *discovery, struct pt_regs *regs, u16 key,
			     long result);

#endif
