/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_RECORDING_H
#define APPFP_RECORDING_H

#include <linux/mutex.h>
#include "discover/discover.h"
#include "members.h"
#include "plan.h"
#include "reader.h"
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
	pid_t recorder_pid; /* of the process that started it */
	bool maps;	    /* are reported */
	u64 interval_ns;
	u64 start; /* 0 until the stream has been described */
	u64 end;
	u32 survivors;
	u64 kernel_image;
	struct cgroup *cgroup; /* in that scope */
	struct appfp_plan *plan;
	struct appfp_cpu __percpu *cpus;
	struct appfp_members members;
	struct appfp_stream stream;
	struct appfp_reader reader;
	struct appfp_samples samples;
	struct appfp_trackers trackers;
	struct appfp_discovery discovery;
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

#endif
