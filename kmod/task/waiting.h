/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_TASK_WAITING_H
#define APPFP_TASK_WAITING_H

/*
 * Reports the waits that are under way. A plain read of the device can end at any moment, and a
 * thread that is stuck has no slice to say so. These need the recording's lock, and sleep.
 */

struct appfp_tasks;

/* Those that have become long. It does nothing if it has been called lately. */
void appfp_waiting_report_long(struct appfp_tasks *tasks);
/* All of them, as of the end of counting. */
void appfp_waiting_report_all(struct appfp_tasks *tasks);

#endif
