/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_STATE_H
#define APPFP_DISCOVER_STATE_H

/* The state that the files of this folder share. */

#include <linux/workqueue.h>
#include "discover/objects.h"
#include "discover/recent.h"
#include "task/join.h"

struct appfp_discovery {
	struct appfp_stream *stream;
	struct appfp_members *members;
	struct appfp_tasks *tasks;
	u32 details; /* APPFP_WATCH_* */
	u32 data_bytes;
	u8 hops;
	u8 epoch; /* an object is named once in each */
	u32 blind;
	struct appfp_objects objects;
	struct appfp_recents __percpu *recents;
	struct delayed_work search;
	unsigned long next_search; /* in jiffies */
	int search_wanted;
};

#endif
