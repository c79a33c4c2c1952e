/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_RECORDING_H
#define APPFP_RECORDING_H

#include <linux/mutex.h>
#include "discover/discover.h"
#include "members.h"
#include "owner.h"
#include "plan.h"
#include "reader.h"
#include "relief.h"
#include "samples.h"
#include "stream.h"
#include "trackers.h"

struct appfp_cpu;

enum appfp_state {
	APPFP_IDLE,
	APPFP_RUNNING,
	APPFP_STOPPED,
};

/*
 * An open /dev/appfp, which the file keeps alive. There is one at a time, and so the hooks are
 * static. The settings do not change while it runs, and the hooks read them freely.
 */
struct appfp_recording {
	struct mutex lock; /* serialises commands and reads; is not held while a read waits */
	enum appfp_state state;
	enum appfp_scope scope;
	u32 watch;
	u32 data_bytes;
	struct appfp_owner owner;
	pid_t recorder_pid; /* of the process that started it */
	bool maps;	    /* are reported */
	u64 interval_ns;
	u64 start; /* 0 until the stream has been described */
	u64 counted_until; /* 0 until the CPUs stop counting */
	u64 end;
	u32 survivors;
	u64 kernel_image;
	struct cgroup *cgroup; /* in that scope */
	struct appfp_plan *plan;
	struct appfp_cpu __percpu *cpus;
	struct appfp_members members;
	struct appfp_stream stream;
	struct appfp_reader reader;
	struct appfp_relief relief;
	struct appfp_samples samples;
	struct appfp_trackers trackers;
	struct appfp_discovery discovery;
	struct appfp_named_cgroup announced; /* room for a record, under the lock */
};

struct appfp_recording *appfp_recording_create(void);
void appfp_recording_destroy(struct appfp_recording *rec);

/* These need the lock. They leave a message in @ack with every error but -ENOMEM. */
int appfp_recording_start(struct appfp_recording *rec, const struct appfp_config *config,
			  enum appfp_scope scope, struct netlink_ext_ack *ack);
int appfp_recording_follow(struct appfp_recording *rec, pid_t pid, struct netlink_ext_ack *ack);
int appfp_recording_weigh(struct appfp_recording *rec, const u8 *weights, u32 count,
			  struct netlink_ext_ack *ack);
int appfp_recording_stop(struct appfp_recording *rec, struct netlink_ext_ack *ack);

/* Whether the trace may say what the current task does. If not, its entry is counted as withheld. */
static inline bool appfp_may_detail(struct appfp_recording *rec, struct appfp_member *own)
{
	if (likely(!rec->owner.limited) || appfp_owner_may_trace(&rec->owner, current, current->mm))
		return true;
	appfp_stream_lose(&rec->stream, APPFP_LOSS_WITHHELD, !own->withheld);
	own->withheld = true;
	return false;
}

/* The current task's entry, if it is recorded and the trace may say what it does. */
static inline struct appfp_member *appfp_current_in_detail(struct appfp_recording *rec)
{
	struct appfp_member *own = appfp_members_current(&rec->members);

	return own && appfp_may_detail(rec, own) ? own : NULL;
}

#endif
