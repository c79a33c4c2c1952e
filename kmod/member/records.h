/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_MEMBER_RECORDS_H
#define APPFP_MEMBER_RECORDS_H

/* The records that tell of a member. The calls work in any context in which the entry stays put. */

#include <appfp/trace.h>

struct appfp_member;

/* Fills in a THREAD, FORK or EXEC record. With no @time, it gets one as it is written. */
void appfp_task_describe(struct appfp_task *record, enum appfp_record_type type,
			 const struct appfp_member *member, u64 time);
/* Fills in a LEAVE record, with the wait for a CPU that is under way at @time. */
void appfp_task_describe_leave(struct appfp_leave *record, const struct appfp_member *member,
			       u64 time);

#endif
