/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * What a trace says about where each thread's time went. The module writes facts, such as what a
 * thread was blocked on and who woke it. The reader decides which of them are causes of delay, and
 * which are only waiting for work.
 *
 * A trace has these if its RECORDING record has APPFP_RECORDING_CAUSES.
 */
#ifndef _UAPI_APPFP_CAUSES_H
#define _UAPI_APPFP_CAUSES_H

#include <appfp/trace.h>

enum appfp_party_type {
	APPFP_PARTY_NONE = 0,	  /* an interrupt, or an idle CPU */
	APPFP_PARTY_MEMBER = 1,	  /* a recorded process */
	APPFP_PARTY_OUTSIDER = 2, /* any other process */
	APPFP_PARTY_KERNEL = 3,	  /* a kernel thread */
	APPFP_PARTY_CGROUP = 4,
	APPFP_PARTY_SEVERAL = 5, /* the slice had no room to tell them apart */
	APPFP_PARTY_MACHINE = 6, /* another; it has an address only where sockets are discovered */
};

/* Whom a thread waited for. What its type does not use is zero. */
struct appfp_party {
	__u32 type;
	__u32 pid; /* of a process; the port of an address */
	union {
		struct {
			__u64 process;
			__u64 image;
		} member;
		char comm[APPFP_COMM_LEN]; /* of an outsider's main thread; it may lack a NUL */
		__u64 cgroup;		   /* as in a CGROUP record */
		__u8 address[16];	   /* IPv6, or IPv4 mapped to that */
	};
};

enum appfp_wait_reason {
	APPFP_WAIT_UNSEEN = 0,	 /* it began before the thread was recorded */
	APPFP_WAIT_OVERFLOW = 1, /* the slice had no room for another reason */
	/* The thread was runnable. These two add up to the slice's wait_ns, but for an overflow. */
	APPFP_WAIT_CPU = 2,   /* the party had the CPU */
	APPFP_WAIT_QUOTA = 3, /* the party is the cgroup that had used up its quota */
	/* For the rest the thread was blocked, and the party woke it. */
	APPFP_WAIT_CALL = 4,   /* none of those below: the system call says what for */
	APPFP_WAIT_IO = 5,     /* iowait, or a wait for io_uring to read or write a file */
	APPFP_WAIT_KERNEL = 6, /* any other uninterruptible sleep */
	APPFP_WAIT_STOPPED = 7,
	APPFP_WAIT_MUTEX = 8, /* a futex that is used as a lock */
	APPFP_WAIT_FUTEX = 9, /* any other futex, such as a condition variable's */
	/* The same, which timed out, but is woken at other times; or for or by io_uring's workers. */
	APPFP_WAIT_CONDITION = 10,
	APPFP_WAIT_SHARED_FUTEX = 11,
	APPFP_WAIT_POLL = 12, /* poll, select, epoll or io_uring, for an unknown descriptor */
	/* The rest tell the kind of descriptor, be it read, written or polled. */
	APPFP_WAIT_ACCEPTED = 13,  /* a server's socket: it listens, was accepted or is bound */
	APPFP_WAIT_CONNECTED = 14, /* a client's socket */
	APPFP_WAIT_PIPE = 15,	   /* a pipe or a socket pair */
	APPFP_WAIT_FILE = 16,	   /* a file or a block device */
	APPFP_WAIT_DEVICE = 17,	   /* a terminal, an eventfd or anything else */
};

/* The thread had read from an accepted connection, and had yet to write to it. */
#define APPFP_WAIT_SERVING (1U << 0)
/* It had written to a connection that it made, and had yet to read from one. */
#define APPFP_WAIT_ASKING (1U << 1)
#define APPFP_WAIT_WRITING (1U << 2)	  /* it waited for room to write */
#define APPFP_WAIT_ENDLESS (1U << 3)	  /* the poll had no time-out */
#define APPFP_WAIT_BY_INTERRUPT (1U << 4) /* a hardware interrupt, such as a timer's, ended it */
#define APPFP_WAIT_BY_SIGNAL (1U << 5)	  /* the party sent a signal, which ended it */
/* These two are only in a WAITING record. */
#define APPFP_WAIT_OPEN (1U << 6)   /* always set there */
#define APPFP_WAIT_SERVER (1U << 7) /* the process has a server's socket */

/* In place of a call's key: the thread was in no system call. */
#define APPFP_NO_CALL 0x800U

/* The sum of the waits that ended in a slice, and that have the same reason, flags, call and party. */
struct appfp_wait {
	__u64 ns; /* all of their length, which may reach back before the slice */
	__u64 longest_ns;
	__u32 count;
	union {
		struct {
			__u8 reason;
			__u8 flags;
			__u16 call; /* as a slice's entries have it, or APPFP_NO_CALL */
		};
		__u32 key;
	};
	struct appfp_party party;
};

static inline int appfp_wait_is_runnable(const struct appfp_wait *wait)
{
	return wait->reason == APPFP_WAIT_CPU || wait->reason == APPFP_WAIT_QUOTA;
}

/*
 * The keys of the entries below. A key under APPFP_NO_CALL is a system call's, and its value is how
 * many of the slice's kernel_ticks fell in that call. Any ticks that no entry has are of a kernel
 * thread, or had no room.
 */
enum appfp_cause_key {
	APPFP_KEY_FAULT_TICKS =
		APPFP_NO_CALL, /* or on the way back to user mode from an interrupt */
	APPFP_KEY_INTERRUPT_TICKS,
	APPFP_KEY_STOLEN_NS, /* the hypervisor took this much of cpu_ns */
	/* The service times of the slice's replies: their sum, the longest, and a histogram. */
	APPFP_KEY_SERVICE_NS,
	APPFP_KEY_LONGEST_SERVICE_NS,
	APPFP_KEY_SERVICE_BUCKETS = 0x900, /* plus appfp_service_bucket() */
};

#define APPFP_SERVICE_BUCKETS 128

/* Each doubling from 1,024 ns up has four buckets. The first and the last take all that is beyond. */
static inline unsigned int appfp_service_bucket(__u64 ns)
{
	unsigned int bits = 63 - __builtin_clzll(ns | 1);

	if (bits < 10)
		return 0;
	if (bits >= 10 + APPFP_SERVICE_BUCKETS / 4)
		return APPFP_SERVICE_BUCKETS - 1;
	return 4 * (bits - 10) + (ns >> (bits - 2) & 3);
}

/* It follows the entries of a slice that has APPFP_SLICE_CAUSES. The waits follow its own entries. */
struct appfp_slice_causes {
	__u16 nr_entries;
	__u16 nr_waits;
	__u32 reserved;
	__u64 entries[];
};

/* A wait is reported while it is under way, once it is this old, and at most this much later. */
#define APPFP_WAITING_NS 50000000

/*
 * A wait that is under way, so that a trace which ends before the wait does can account for it. Its
 * `ns` is its length so far, and the slice in which it ends will have all of that again. Like waits
 * of one thread are reported once a second at most, and at a stop every wait is. Its party is
 * whoever has had the CPU for longest or, if one was found, the holder of a file's lock or of the other
 * end of a pipe or a connection.
 */
struct appfp_waiting {
	struct appfp_record head;
	__u64 thread;
	struct appfp_wait wait;
};

#endif
