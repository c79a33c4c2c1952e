/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_STATE_H
#define APPFP_DISCOVER_STATE_H

/* The state that the files of this folder share. */

#include <linux/workqueue.h>
#include "account/account.h"
#include "base/uring.h"
#include "discover/datagrams.h"
#include "discover/objects.h"
#include "discover/paths.h"
#include "discover/recent.h"
#include "task/join.h"

/* Each CPU has one. Only a task touches it, with preemption off. */
struct appfp_workspace {
	struct appfp_recent recents[1 << APPFP_RECENT_BITS];
	struct appfp_prefixes prefixes;
	/* For a record with up to four paths, where the stream's scratch space holds one. */
	char room[512 + 4 * PATH_MAX] __aligned(APPFP_RECORD_ALIGN);
	char prefix[PATH_MAX + APPFP_RECORD_ALIGN]; /* for one that is being learnt */
};

struct appfp_discovery {
	struct appfp_stream *stream;
	struct appfp_members *members;
	struct appfp_tasks *tasks;
	u32 details; /* APPFP_WATCH_* */
	u32 data_bytes;
	bool is_limited; /* the owner may not see everything */
	u8 hops;
	u8 epoch; /* an object is named once in each */
	u32 blind;
	u32 follows; /* APPFP_FOLLOWS_* */
	struct appfp_objects objects;
	struct appfp_cpu __percpu *cpus; /* the account's */
	struct appfp_workspace __percpu *workspaces;
	atomic_t mounts;	   /* counts the calls that may have changed a mount */
	const struct dentry *root; /* the recorder's, which is only compared */
	struct appfp_datagrams datagrams;
	struct appfp_uring uring;
	struct delayed_work search;
	unsigned long next_search; /* in jiffies */
	int search_wanted;
};

struct appfp_member *appfp_discovery_find_member(struct appfp_discovery *discovery);

/* It needs a task's context, and preemption off. */
static inline void *appfp_discovery_room(struct appfp_discovery *discovery)
{
	return this_cpu_ptr(discovery->workspaces)->room;
}

/* The current task's entry, in any state, with no search in the usual case. Preemption is off. */
static __always_inline struct appfp_member *appfp_discovery_own_entry(
	struct appfp_discovery *discovery)
{
	struct appfp_member *member = this_cpu_read(discovery->cpus->slices.member);

	if (likely(member && member->task == current))
		return member;
	return appfp_members_find(discovery->members, current);
}

/* appfp_current_in_detail(), with no search in the usual case. It needs preemption off. */
static __always_inline struct appfp_member *appfp_discovery_member(
	struct appfp_discovery *discovery)
{
	struct appfp_member *member = this_cpu_read(discovery->cpus->slices.member);

	if (likely(appfp_member_is_recorded(member) && member->task == current &&
		   !discovery->is_limited))
		return member;
	return appfp_discovery_find_member(discovery);
}

#endif
