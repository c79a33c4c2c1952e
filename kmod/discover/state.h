/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_STATE_H
#define APPFP_DISCOVER_STATE_H

/* The state that the files of this folder share. */

#include <linux/workqueue.h>
#include "base/uring.h"
#include "discover/datagrams.h"
#include "discover/objects.h"
#include "discover/recent.h"
#include "task/join.h"

/* For a record with up to four paths, where the stream's scratch space holds one. */
struct appfp_room {
	char bytes[512 + 4 * PATH_MAX] __aligned(APPFP_RECORD_ALIGN);
};

struct appfp_discovery {
	struct appfp_stream *stream;
	struct appfp_members *members;
	struct appfp_tasks *tasks;
	u32 details; /* APPFP_WATCH_* */
	u32 data_bytes;
	u8 hops;
	u8 epoch; /* an object is named once in each */
	u32 blind;
	u32 follows; /* APPFP_FOLLOWS_* */
	struct appfp_objects objects;
	struct appfp_recents __percpu *recents;
	struct appfp_room __percpu *rooms;
	const struct dentry *root; /* the recorder's, which is only compared */
	struct appfp_datagrams datagrams;
	struct appfp_uring uring;
	struct delayed_work search;
	unsigned long next_search; /* in jiffies */
	int search_wanted;
};

/* It needs a task's context, and preemption off. */
static inline void *appfp_discovery_room(struct appfp_discovery *discovery)
{
	return this_cpu_ptr(discovery->rooms)->bytes;
}

#endif
