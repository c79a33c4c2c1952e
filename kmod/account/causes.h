/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_CAUSES_H
#define APPFP_ACCOUNT_CAUSES_H

/* The part of an open slice that says where its thread's time went. It has a fixed size. */

#include <linux/build_bug.h>
#include <linux/limits.h>
#include <linux/string.h>
#include "account/observer.h"
#include "base/compat.h"

#define APPFP_SLOT_WAITS 16
#define APPFP_SLOT_CAUSE_ENTRIES 48

struct appfp_causes {
	/* clang-format off */
	struct_group(totals,
		u64 stolen_ns;
		u64 service_ns;
		u64 longest_service_ns;
		u32 replies;
		u16 nr_entries;
		u16 nr_waits;
	);
	/* clang-format on */
	struct appfp_cpu *observed;   /* the slot's CPU, if its recording observes waits */
	struct appfp_wait *latest[2]; /* that was added to: for being blocked, and runnable */
	struct appfp_wait waits[APPFP_SLOT_WAITS];
	u64 entries[APPFP_SLOT_CAUSE_ENTRIES + 3]; /* with room for the three times */
};

extern const struct appfp_party appfp_several_parties;

/* Adds 1 to an entry. Returns false if it has no room. */
bool appfp_causes_count(struct appfp_causes *causes, u16 key);
/* Puts entries for the times after the first `nr_entries`, and returns how many there are in all. */
u16 appfp_causes_list(struct appfp_causes *causes);

/* Finds the sum of such waits, or makes one. Where there is no room, it gives a less exact one. */
struct appfp_wait *appfp_causes_find_wait(struct appfp_causes *causes, u32 key,
					  const struct appfp_party *party);

static inline void appfp_causes_reset(struct appfp_causes *causes)
{
	memset(&causes->totals, 0, sizeof(causes->totals));
	causes->waits[0].key = U32_MAX;
	causes->latest[0] = causes->waits;
	causes->latest[1] = causes->waits;
}

static __always_inline bool appfp_party_equal(const struct appfp_party *a,
					      const struct appfp_party *b)
{
	const u64 *left = (const u64 *)a, *right = (const u64 *)b;

	static_assert(sizeof(*a) == 3 * sizeof(u64));
	return left[0] == right[0] && left[1] == right[1] && left[2] == right[2];
}

/* The key of a struct appfp_wait. The module runs only on little-endian machines. */
static __always_inline u32 appfp_wait_key(u8 reason, u8 flags, u16 call)
{
	return reason | flags << 8 | call << 16;
}

static __always_inline void appfp_causes_add(struct appfp_causes *causes, bool runnable, u32 key,
					     const struct appfp_party *party, u64 ns)
{
	struct appfp_wait *wait = causes->latest[runnable];

	if (unlikely(wait->key != key || !appfp_party_equal(&wait->party, party))) {
		wait = appfp_causes_find_wait(causes, key, party);
		causes->latest[runnable] = wait;
	}
	wait->ns += ns;
	wait->count++;
	if (unlikely(ns > wait->longest_ns))
		wait->longest_ns = ns;
	if (static_branch_unlikely(&appfp_waits_observed) && causes->observed)
		appfp_observe_wait(causes->observed, key, party, ns);
}

/* These two add one wait. */
#define appfp_causes_add_blocked(causes, ...) appfp_causes_add(causes, false, __VA_ARGS__)
#define appfp_causes_add_runnable(causes, ...) appfp_causes_add(causes, true, __VA_ARGS__)

#endif
