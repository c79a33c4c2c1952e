/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SUPPORT_FAKE_TRACEFS_H
#define SUPPORT_FAKE_TRACEFS_H

#include "events/tracefs.h"

/*
 * Has kmem:mm_page_alloc (id 500), sched:sched_waking (300) and syscalls:sys_enter_read (700).
 * Its files are removed when the program exits.
 */
struct tracefs *fake_tracefs(void);

#endif
