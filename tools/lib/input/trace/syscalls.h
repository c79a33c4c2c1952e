/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of system calls, for any ABI from any host. */
#ifndef APPFP_INPUT_TRACE_SYSCALLS_H
#define APPFP_INPUT_TRACE_SYSCALLS_H

#include "input/trace/trace.h"

/*
 * Names the key of a system call in one of `trace`'s slices: "read", or "999" where libseccomp
 * has no name. A 32-bit call has the name of its 64-bit twin. Free it with g_free().
 */
char *syscalls_name(const struct trace *trace, guint key);

#endif
