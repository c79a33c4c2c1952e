/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_CONFIG_H
#define APPFP_PMU_CONFIG_H

#include <linux/types.h>
#include <appfp/netlink.h>
#include "base/owner.h"

#define APPFP_EVENT_MODES (APPFP_EVENT_NO_USER | APPFP_EVENT_NO_KERNEL | APPFP_EVENT_NO_HV)

/* Where an event's counts come from. */
enum appfp_source {
	APPFP_SOURCE_NONE,     /* it has none: it failed, it is sampled, or it is user-share */
	APPFP_SOURCE_STEADY,   /* a perf event that is always on */
	APPFP_SOURCE_ROTATING, /* a perf event that takes turns on the hardware counters */
	APPFP_SOURCE_TIME,     /* this and the rest: what a slice knows anyway */
	APPFP_SOURCE_SWITCHES,
	APPFP_SOURCE_CGROUP_SWITCHES,
	APPFP_SOURCE_CALLS,
	APPFP_SOURCE_PROGRESS,
	APPFP_SOURCE_REPLIES,
	APPFP_SOURCE_HITS, /* plus an enum appfp_hooked */
};

/* Up to `error`, the fields are those of struct appfp_event_info. */
struct appfp_event {
	u32 type;
	u32 flags;
	u64 config[3];
	u64 period;
	u8 role;
	u8 precise;
	int error;
	enum appfp_source source;
	u16 stride;	/* its turns on the counters for each APPFP_FULL_STRIDE laps */
	bool favoured;	/* the reader needs it to find the bottleneck */
	bool cpus_only; /* its PMU cannot follow a task, as IBS before Linux 6.2 */
	char name[APPFP_MAX_EVENT_NAME + 1];
};

/* What a recording is asked to count. Free it with kvfree(). */
struct appfp_config {
	u32 interval_ms;
	bool generic;
	bool add_samples; /* add samples of cycles, with no addresses, where they are precise */
	u64 cgroup;
	int cgroup_stem; /* or -1 */
	u32 details;	 /* APPFP_WATCH_* */
	u32 data_bytes;
	u8 hops;
	u8 stacks; /* enum appfp_stacks */
	struct appfp_owner owner;
	u32 count;
	struct appfp_event events[];
};

static inline bool appfp_scope_has_roots(enum appfp_scope scope)
{
	return scope == APPFP_SCOPE_COMMAND || scope == APPFP_SCOPE_PROCESS;
}

struct appfp_config *appfp_config_alloc(u32 capacity);
struct appfp_config *appfp_config_copy(const struct appfp_config *config, u32 spare);
bool appfp_config_has_role(const struct appfp_config *config, enum appfp_role role);

/* The defaults are what a recording gets when a read starts it. Getting gives a copy. */
struct appfp_config *appfp_config_get_defaults(void);
/* Takes @config over; NULL restores the built-in ones. */
void appfp_config_set_defaults(struct appfp_config *config);

#endif
