/* SPDX-License-Identifier: GPL-2.0-only */
/* In a pid namespace, /proc may show the pids of another namespace than the recorder's own. */
#ifndef APPFP_PROC_H
#define APPFP_PROC_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* Whose pids /proc shows. Outside any container, both are true. */
struct proc_view {
	bool ours;
	bool initial;
};

struct proc_view proc_look(void);
/* The number under which /proc shows a thread of the trace, or else its process, or else 0. */
pid_t proc_pid(struct proc_view proc, guint32 pid, guint32 tid);

#endif
