/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * What the record of a system call holds beyond its registers. In a trace of 0.1.0, it holds nothing
 * more. The rules of <appfp/trace.h> apply.
 */
#ifndef _UAPI_APPFP_CALLS_H
#define _UAPI_APPFP_CALLS_H

#include <appfp/discovery.h>

enum appfp_calls_record_type {
	/* struct appfp_whole_call: the details of a call that closes a descriptor, before it does. */
	APPFP_RECORD_CALL_ENTRY = 43,
};

struct appfp_whole_call {
	struct appfp_call call;
	__u64 ns; /* from its entry to its return, or 0 if either was not seen */
	/* Each struct appfp_call_detail, up to the end of the record or to one of no type. */
	__u32 details[];
};

enum appfp_detail_type {
	APPFP_DETAIL_NAME = 1,	  /* of a descriptor, as /proc/PID/fd shows it */
	APPFP_DETAIL_PIPE = 2,	  /* the same, as the __u64 number of the inode */
	APPFP_DETAIL_SOCKET = 3,  /* the same */
	APPFP_DETAIL_BYTES = 4,	  /* what an argument points to; strings end with their NULs */
	APPFP_DETAIL_PARTIAL = 5, /* the same, but there was more */
};

/* Beyond the six arguments: the result, and the descriptors of a pipe or a pair of sockets. */
#define APPFP_PLACE_RESULT 6
#define APPFP_PLACE_PAIR 7 /* and 8 */

/* What was not in memory has none. */
struct appfp_call_detail {
	__u8 place;
	__u8 type;
	__u16 length;
	__u8 bytes[]; /* padded to a multiple of 4 */
};

#define APPFP_DETAIL_SIZE(length) (sizeof(struct appfp_call_detail) + ((length) + 3U) / 4 * 4)

#endif
