/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The generic netlink family that controls the module. It is visible in every network
 * namespace, and every command needs CAP_SYS_ADMIN in the initial user namespace. Unknown
 * attributes and flags are refused. Each refusal carries a message in its extended ack.
 *
 * A recording is an open /dev/appfp. Its first read starts it with the configured defaults,
 * unless START came first, and closing it ends it. A command for a recording names it by
 * APPFP_ATTR_FD, a descriptor of the sender's. An open fails with EBUSY while there are
 * APPFP_MAX_RECORDINGS.
 */
#ifndef _UAPI_APPFP_NETLINK_H
#define _UAPI_APPFP_NETLINK_H

#include <appfp/discovery.h>

#define APPFP_DEVICE "/dev/appfp"
#define APPFP_GENL_NAME "appfp"
#define APPFP_GENL_VERSION 1

#define APPFP_MAX_RECORDINGS 8
#define APPFP_MAX_EVENTS 4096	      /* counted, beside the reference */
#define APPFP_MAX_SOFTWARE_EVENTS 256 /* of those: each is read at every context switch */
#define APPFP_MAX_SAMPLED_EVENTS 8
#define APPFP_MAX_EVENT_NAME 255
#define APPFP_MIN_INTERVAL_MS 1
#define APPFP_MAX_INTERVAL_MS 1000
#define APPFP_DEFAULT_INTERVAL_MS 5
#define APPFP_MAX_DATA_BYTES 4096

enum appfp_command {
	APPFP_CMD_UNSPEC,
	/*
	 * Reply: TRACE_VERSION, MACHINE_FLAGS, and then these for each recording, oldest first:
	 * HOLDER_PID, HOLDER_COMM and, once it has started, SCOPE, INTERVAL_MS, NR_EVENTS and STATE.
	 */
	APPFP_CMD_STATUS,
	/* A dump of the defaults: a message with INTERVAL_MS and GENERIC, then one an EVENT. */
	APPFP_CMD_GET_CONFIG,
	/*
	 * Replaces the defaults whole: INTERVAL_MS, GENERIC and any number of EVENT, none of
	 * them sampled. With no attribute, the defaults are those of a freshly loaded module.
	 */
	APPFP_CMD_SET_CONFIG,
	/*
	 * FD, SCOPE, INTERVAL_MS, GENERIC and any number of EVENT; WATCH, HOPS and DATA_BYTES;
	 * OWNER_UID and OWNER_GID; STACKS; and CGROUP_ID for that scope. The defaults play no part.
	 *
	 * With no reference among the events, it is `instructions`, under the name of a counted
	 * event if that is the same, or `user-share` where there is no PMU. With no counted event
	 * among them, GENERIC is implied. A counted event that does not open has its errno in its
	 * EVENT record. A reference or a sampled event that does not open fails the command with
	 * the PMU driver's errno, and the message names it. After a failure it can be tried again.
	 * A counted event that is the same as the reference is left out.
	 */
	APPFP_CMD_START,
	/*
	 * FD and PID: adds a root to a started recording of a command or a process. For
	 * APPFP_SCOPE_COMMAND, that is a child which waits to call exec until this has returned.
	 */
	APPFP_CMD_FOLLOW,
	/*
	 * FD. Waits for the last context switch of the threads that have exited, closes the open
	 * slices and writes END. Reads then drain the stream and come to end of file.
	 */
	APPFP_CMD_STOP,
	/* TEXT and MARK_KIND: marks every recording that is running, or fails with ENOENT. */
	APPFP_CMD_MARK,
	/* FD and WEIGHTS: shares the counters out anew, and writes a WEIGHTS record. */
	APPFP_CMD_WEIGH,
	/*
	 * ADDRESS, in the kernel. The reply has the function that holds it, if there is one: TEXT,
	 * which is "FUNCTION" or "FUNCTION [MODULE]", OFFSET and SIZE.
	 */
	APPFP_CMD_LOOK_UP,
	__APPFP_CMD_COUNT
};

enum appfp_attr {
	APPFP_ATTR_UNSPEC,
	APPFP_ATTR_FD,		/* u32 */
	APPFP_ATTR_SCOPE,	/* u32, enum appfp_scope; the machine if absent */
	APPFP_ATTR_INTERVAL_MS, /* u32 */
	/*
	 * Flag: adds each of perf's generic hardware, cache and software events that opens, this CPU's
	 * from <appfp/cpu_events.h>, `progress`, `syscalls` and `replies`. One that the message holds
	 * already is not added.
	 */
	APPFP_ATTR_GENERIC,
	/* Nested, enum appfp_event_attr. Repeated: a nest of them all could not hold 4,096. */
	APPFP_ATTR_EVENT,
	APPFP_ATTR_PID,		  /* u32, in the sender's namespace */
	APPFP_ATTR_TRACE_VERSION, /* u32 */
	APPFP_ATTR_MACHINE_FLAGS, /* u32, APPFP_MACHINE_* */
	APPFP_ATTR_HOLDER_PID,	  /* u32, in the initial namespace */
	APPFP_ATTR_HOLDER_COMM,	  /* string */
	APPFP_ATTR_NR_EVENTS,	  /* u32, that opened */
	APPFP_ATTR_PAD,
	APPFP_ATTR_WATCH, /* u32, APPFP_WATCH_*; objects cannot be watched on PREEMPT_RT */
	/*
	 * u8, 1 if absent: how many steps from the root's tree an outsider may be, to be adopted.
	 * APPFP_HOPS_ALL also adopts whoever opens a file that a member wrote.
	 */
	APPFP_ATTR_HOPS,
	APPFP_ATTR_DATA_BYTES, /* u32; not for the whole machine, nor on PREEMPT_RT */
	APPFP_ATTR_TEXT,       /* string; in a request, of 1 to APPFP_MAX_MARK bytes */
	APPFP_ATTR_CGROUP_ID,  /* u64: the inode number of its directory in the unified hierarchy */
	APPFP_ATTR_WEIGHTS,    /* a byte, 1 or more, for each EVENT record of the stream */
	APPFP_ATTR_MARK_KIND,  /* u8: APPFP_MARK_NOTE, if it is absent, or APPFP_MARK_PHASE */
	/*
	 * u32, both or neither, in the sender's namespace: the user who will be given the trace. Beyond
	 * what the default stream holds, it then has details only of the tasks that this user could
	 * trace, and no kernel address.
	 */
	APPFP_ATTR_OWNER_UID,
	APPFP_ATTR_OWNER_GID,
	APPFP_ATTR_STACKS,  /* u8, enum appfp_stacks */
	APPFP_ATTR_ADDRESS, /* u64 */
	APPFP_ATTR_OFFSET,  /* u32: of the address in its function */
	APPFP_ATTR_SIZE,    /* u32: of that function */
	APPFP_ATTR_STATE,   /* u32, APPFP_STATE_* */
	/*
	 * u8, with CGROUP_ID: follows the service across restarts. Any later cgroup with the same path
	 * is recorded too. So is one that is made in the same place after the first has emptied, if its
	 * name is as long, and begins with the same bytes, up to this many.
	 */
	APPFP_ATTR_CGROUP_STEM,
	__APPFP_ATTR_COUNT
};

#define APPFP_STATE_PLAIN (1U << 0) /* a read started it */
#define APPFP_STATE_STOPPED (1U << 1)
#define APPFP_STATE_HAS_COUNTERS (1U << 2)   /* the rotating ones */
#define APPFP_STATE_LACKS_COUNTERS (1U << 3) /* it would use those, and another has them */

/* What the stream has of <appfp/captures.h>. Those records hold addresses, whoever the owner is. */
enum appfp_stacks {
	APPFP_STACKS_NONE = 0,
	/* The innermost frame, now and then, if the recording has APPFP_RECORDING_TICKS anyway. */
	APPFP_STACKS_PLACES = 1,
	APPFP_STACKS_WHOLE = 2,
};

/* The fields of struct appfp_event_info. NAME and TYPE are required; the rest default to 0. */
enum appfp_event_attr {
	APPFP_EVENT_ATTR_UNSPEC,
	APPFP_EVENT_ATTR_NAME,	  /* string, which means nothing to the module */
	APPFP_EVENT_ATTR_TYPE,	  /* u32 */
	APPFP_EVENT_ATTR_CONFIG,  /* u64 */
	APPFP_EVENT_ATTR_CONFIG1, /* u64 */
	APPFP_EVENT_ATTR_CONFIG2, /* u64 */
	APPFP_EVENT_ATTR_FLAGS, /* u32, APPFP_EVENT_{NO_*,ONE_PMU} and, if it is counted, OPTIONAL */
	APPFP_EVENT_ATTR_ROLE,	/* u8, enum appfp_role */
	APPFP_EVENT_ATTR_PRECISE, /* u8, 0 to 3; for a sampled event only */
	APPFP_EVENT_ATTR_PERIOD,  /* u64, above 0; for a sampled event only, which needs it */
	APPFP_EVENT_ATTR_PAD,
	__APPFP_EVENT_ATTR_COUNT
};

#endif
