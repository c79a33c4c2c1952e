/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SAMPLE_CAPTURE_H
#define APPFP_SAMPLE_CAPTURE_H

/* Writes a thread's registers and stacks. The caller has filled @head in up to its flags. */

#include <appfp/captures.h>
#include "stream/stream.h"

/* These two are for the current task, from an interrupt that found it at @regs. */
void appfp_capture_place(struct appfp_stream *stream, const struct appfp_capture *head,
			 struct pt_regs *regs);
/* Here @regs may be NULL, as it is in an irq_work on x86. */
void appfp_capture_stack(struct appfp_stream *stream, const struct appfp_capture *head,
			 struct pt_regs *regs);

/* Of a task that is off the CPUs, and has these user registers. It needs the recording's lock. */
void appfp_capture_waiter(struct appfp_stream *stream, const struct appfp_capture *head,
			  struct task_struct *task, struct mm_struct *mm, struct pt_regs *user);

#endif
