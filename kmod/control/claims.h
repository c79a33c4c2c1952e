/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_CLAIMS_H
#define APPFP_CONTROL_CLAIMS_H

/*
 * Which recording has the rotating counters. One that was started through netlink comes before a
 * plain read, and of equals the oldest keeps them. All calls sleep.
 */

#include <linux/list.h>
#include <appfp/trace.h>

struct appfp_recording;

struct appfp_claim {
	struct list_head link; /* in the list of the recordings that count, oldest first */
	u32 state;	       /* APPFP_STATE_HAS_COUNTERS, APPFP_STATE_LACKS_COUNTERS or 0 */
	struct appfp_counters_info told; /* the last change; its state is 0 before the first */
};

/*
 * Chooses among @recordings, and writes to the stream of each whose lot changes. Returns the one that
 * has the counters from now on, or NULL if none wants them.
 */
struct appfp_recording *appfp_claims_settle(struct list_head *recordings);
/* Puts the last change, if there was one, into the notes. It needs the recording's lock. */
int appfp_claims_describe(struct appfp_recording *rec, u64 time);

#endif
