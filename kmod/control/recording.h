/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_RECORDING_H
#define APPFP_CONTROL_RECORDING_H

#include <linux/mutex.h>
#include "control/claims.h"
#include "discover/discover.h"
#include "stream/reader.h"

struct netlink_ext_ack;

enum appfp_state {
	APPFP_IDLE,
	APPFP_RUNNING,
	APPFP_STOPPED,
};

/* What the status command shows of a recording. */
struct appfp_status {
	/* Who opened the device or last read it. */
	pid_t pid;
	char comm[TASK_COMM_LEN];
	bool started; /* the rest is filled in */
	u32 scope;
	u32 interval_ms;
	u32 nr_events;
	u32 state; /* APPFP_STATE_* */
};

/* It belongs to roster.c. */
struct appfp_roster_entry {
	struct list_head link;
	u64 busy_ns; /* the members' CPU time when the cost was last divided */
	u64 weight;
	u64 cost_ns;
};

/* An open /dev/appfp, which the file keeps alive. Each part knows only those that stand before it. */
struct appfp_recording {
	struct mutex lock; /* serialises commands and reads; is not held while a read waits */
	enum appfp_state state;
	bool plain;		    /* a read starts it */
	struct appfp_status status; /* but for `started` and `state` */
	struct list_head opened;    /* in the device's list */
	struct appfp_roster_entry entry;
	struct appfp_claim claim;

	struct appfp_stream stream;
	struct appfp_reader reader;
	struct appfp_plan *plan;
	struct appfp_members members;
	struct appfp_account account;
	struct appfp_samples samples;
	struct appfp_tasks tasks;
	struct appfp_discovery discovery;
	struct appfp_hotplug_cpu __percpu *hotplug;
};

struct appfp_recording *appfp_recording_create(void);
/* Stops it, and frees all but the structure itself. */
void appfp_recording_end(struct appfp_recording *rec);
void appfp_recording_free(struct appfp_recording *rec);

/* It takes no lock, and works until the recording is freed. */
void appfp_recording_get_status(const struct appfp_recording *rec, struct appfp_status *status);

/* These need the lock. They leave a message in @ack with every error but -ENOMEM. */
int appfp_recording_start(struct appfp_recording *rec, const struct appfp_config *config,
			  enum appfp_scope scope, struct netlink_ext_ack *ack);
int appfp_recording_follow(struct appfp_recording *rec, pid_t pid, struct netlink_ext_ack *ack);
int appfp_recording_weigh(struct appfp_recording *rec, const u8 *weights, u32 count,
			  struct netlink_ext_ack *ack);
int appfp_recording_stop(struct appfp_recording *rec, struct netlink_ext_ack *ack);

#endif
