/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The records of what members change, in a recording that watches objects. They follow the rules
 * of <appfp/trace.h>. A file that an open creates is told by its DESCRIPTOR, and a write by TRAFFIC.
 */
#ifndef _UAPI_APPFP_CHANGES_H
#define _UAPI_APPFP_CHANGES_H

#include <appfp/discovery.h>

enum appfp_changes_record_type {
	APPFP_RECORD_CHANGE = 44,  /* struct appfp_change */
	APPFP_RECORD_OUTCOME = 45, /* struct appfp_outcome */
	APPFP_RECORD_ROOT = 46,	   /* struct appfp_root */
	APPFP_RECORD_REFUSAL = 47, /* struct appfp_refusal */
};

enum appfp_change_op {
	APPFP_CHANGE_MAKE = 0,	  /* mkdir, mknod or the bind of a Unix socket */
	APPFP_CHANGE_DELETE = 1,  /* unlink or rmdir */
	APPFP_CHANGE_RENAME = 2,  /* to the second path */
	APPFP_CHANGE_LINK = 3,	  /* the second path is the file's new name */
	APPFP_CHANGE_SYMLINK = 4, /* the second string is the link's text */
	APPFP_CHANGE_TRUNCATE = 5,
	APPFP_CHANGE_MODE = 6,
	APPFP_CHANGE_ACL = 7, /* it sets the mode too */
	APPFP_CHANGE_OWNER = 8,
	APPFP_CHANGE_WRITE = 9, /* fallocate or a reflink, which move no bytes */
	APPFP_CHANGE_MAP = 10,	/* a shared mapping has become writable */
	APPFP_CHANGE_EXECUTE = 11,
};

/*
 * With neither of these two, the thread's next OUTCOME says whether the change was made. One that is
 * DONE may have an OUTCOME too.
 */
#define APPFP_CHANGE_DONE (1U << 0)
#define APPFP_CHANGE_UNSURE (1U << 1) /* it is part of no system call, as with io_uring */

#define APPFP_CHANGE_CUT (1U << 2)	 /* a path is too long or not known, and is empty */
#define APPFP_CHANGE_NAMELESS (1U << 3)	 /* the first path is empty: the file has been deleted */
#define APPFP_CHANGE_SPELLED (1U << 4)	 /* the path is absolute, but has not been resolved */
#define APPFP_CHANGE_ELSEWHERE (1U << 5) /* the paths start at the ROOT before this record */
#define APPFP_CHANGE_EXCHANGE (1U << 6)	 /* these two are a rename's flags */
#define APPFP_CHANGE_WHITEOUT (1U << 7)

struct appfp_file_owner {
	__u32 uid; /* in the initial user namespace */
	__u32 gid;
};

/*
 * It is written once the kernel has resolved the paths, and while it holds the directories' locks.
 * So the changes to one name stand in their true order. A command's first EXECUTE comes before
 * its thread's first record.
 */
struct appfp_change {
	struct appfp_record head;
	__u64 thread;
	__u64 object; /* with APPFP_CHANGE_NAMELESS, if the file has one; else 0 */
	__u16 op;
	__u16 flags;
	__u16 mode; /* st_mode of the file at the first path, or of the one being made; or 0 */
	__u16 other_mode; /* the new mode; for a rename, that of the file at the second path, or 0 */
	struct appfp_file_owner owner; /* these two for APPFP_CHANGE_OWNER */
	struct appfp_file_owner new_owner;
	char paths[]; /* two strings, of which the second may be empty */
};

struct appfp_outcome {
	struct appfp_record head;
	__u64 thread;
	__u32 error; /* an errno, or 0 */
	__u32 reserved;
};

/* The root directory of a process, if it is not the recorder's. It holds for the CPU's next path. */
struct appfp_root {
	struct appfp_record head;
	__u64 inode;
	__u32 major;
	__u32 minor;
	char path[]; /* from outside; empty for the root of a mount, as a container's is */
};

/*
 * A stream socket has failed to connect. If the connect had returned by then, the record has no
 * thread and no address: the socket's APPFP_SOCKET_CONNECT, just before it or after it, has those.
 */
struct appfp_refusal {
	struct appfp_record head;
	__u64 thread;
	__u64 object;
	__u32 error;
	__u16 family;
	__u16 reserved;
	struct appfp_address remote;
	/* Of a Unix socket: an absolute path that is not resolved, or '@' and a name. */
	char name[];
};

#endif
