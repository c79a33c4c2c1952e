/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_CONTROL_RECORDING_H
#define APPFP_CONTROL_RECORDING_H

#include <linux/mutex.h>
#include "discover/discover.h"
#include "stream/reader.h"

struct netlink_ext_ack;

enum appfp_state {
	APPFP_IDLE,
	APPFP_RUNNING,
	APPFP_STOPPED,
};

/*
 * An open /dev/appfp, which the file keeps alive. There is one at a time, and so the hooks are
 * static. Each part knows only those that stand before it.
 */
struct appfp_recording {
	struct mutex lock; /* serialises commands and reads; is not held while a read waits */
	enum appfp_state state;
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
void appfp_recording_destroy(struct appfp_recording *rec);

/* These need the lock. They leave a message in @ack with every error but -ENOMEM. */
int appfp_recording_start(struct appfp_recording *rec, const struct appfp_config *config,
			  enum appfp_scope scope, struct netlink_ext_ack *ack);
int appfp_recording_follow(struct appfp_recording *rec, pid_t pid, struct netlink_ext_ack *ack);
int appfp_recording_weigh(struct appfp_recording *rec, const u8 *weights, u32 count,
			  struct netlink_ext_ack *ack);
int appfp_recording_stop(struct appfp_recording *rec, struct netlink_ext_ack *ack);

#endif
