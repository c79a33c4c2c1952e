/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_MEMBER_WAIT_H
#define APPFP_MEMBER_WAIT_H

/* What is kept about a member's time off the CPUs. The hooks in account/ work on it. */

#include <appfp/causes.h>

#define APPFP_FUTEX_PLACES 4

/* A futex that a thread has waited on. */
struct appfp_futex_place {
	u32 address;
	u32 depth;  /* of the thread's stack, which tells places in the code apart */
	u32 chain;  /* a bit for each thread that has passed the turn here on, as far as this one */
	u8 outcome; /* the reason for a wait here that times out */
};

/*
 * Whoever wakes the thread writes this, and may do so before the thread's switch-out. It is read
 * only at the wake-up and at the next switch-in, which the scheduler orders after both.
 */
struct appfp_waking {
	struct appfp_party party;
	u64 held_since; /* the waker has passed on a futex, which was taken from then on; else 0 */
	/* Unless this is 0, the scheduler had a time of queueing already, and will not note another. */
	u64 old_stamp;
	u32 chain;
	u8 flags;
	u8 reason; /* for which one of io_uring's threads has ended a poll, or 0 */
};

/* What has been said of its waits while they were under way. It is written under the table's lock. */
struct appfp_wait_report {
	u64 at;
	u64 next_search;
	u32 key;
	bool server; /* the search has found a server's socket in its process */
};

/* A wait whose stack was taken. */
struct appfp_wait_sample {
	u64 time;  /* of the capture */
	u64 scale; /* how many waits it stands for, in fixed point; 0 if the stack was not taken */
};

struct appfp_member_wait {
	u64 left;      /* when it last left a CPU; 0 while it runs, or if that was not seen */
	u64 ready;     /* when it became runnable after that, or 0 */
	bool runnable; /* it was when it left */
	bool far;      /* `blocked` has its party already */
	bool asking;   /* as APPFP_WAIT_ASKING */
	u32 asked_fd;  /* that it last asked on */
	u32 queued_on; /* 1 + the CPU that it waited for before it was moved, or 0 */
	struct appfp_waking waking;
	/*
	 * What it is blocked on. After a poll this stays, with a count of 1, until the thread shows
	 * which descriptor it was waiting for.
	 */
	struct appfp_wait blocked;
	u64 woke;	/* when that ended */
	u64 busy_since; /* since when it has not waited for work */
	bool submitted; /* it has submitted to io_uring since then */
	/* For the thread that polls a ring: the reason and flags of a wait for its last completion. */
	u8 completed_reason;
	u8 completed_flags;
	u8 place; /* the latest */
	struct appfp_futex_place places[APPFP_FUTEX_PLACES];
	/* The last request that it read. It has been answered if its entry no longer has this key. */
	u32 request_entry;
	u32 request_fd;
	u64 request_key;
	struct appfp_wait_report report;
	/* Of its last wait in which it slept, and of the last in which it did not. */
	struct appfp_wait_sample samples[2];
	u8 latest_sample;
};

/* For a thread that begins to be recorded. @left is 0 if it is on a CPU. */
static inline void appfp_wait_reset(struct appfp_member_wait *wait, u64 left, bool runnable)
{
	*wait = (struct appfp_member_wait){ .left = left,
					    .ready = runnable ? left : 0,
					    .runnable = runnable };
}

#endif
