/* SPDX-License-Identifier: GPL-2.0-only */
/* Has the kernel count the calls of one of its functions, or of the module's. */
#ifndef SUPPORT_KPROBE_H
#define SUPPORT_KPROBE_H

#include <stdbool.h>

/* Until the end of the test. Returns false if the kernel has no kprobe events, or no such function. */
bool kprobe_count(const char *function);
long kprobe_calls(void);

#endif
