/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_CAUSES_H
#define APPFP_ACCOUNT_CAUSES_H

/* The part of an open slice that says where its thread's time went. It has a fixed size. */

#include <linux/minmax.h>
#include <linux/stddef.h>
#include "account/observer.h"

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
	struct appfp_wait waits[APPFP_SLOT_WAITS];
	u64 entries[APPFP_SLOT_CAUSE_ENTRIES];
};

/* The most that appfp_causes_write() writes. */
#define APPFP_CAUSES_SIZE (sizeof(struct appfp_slice_causes) + sizeof(struct appfp_causes))

/* Adds 1 to an entry. Returns false if it has no room. */
bool appfp_causes_count(struct appfp_causes *causes, u16 key);
/* Returns the size of what it has written, which is 0 if there is nothing to say. */
size_t appfp_causes_write(const struct appfp_causes *causes, struct appfp_slice_causes *to);

struct appfp_wait *appfp_causes_new_wait(struct appfp_causes *causes, u32 key,
					 const struct appfp_party *party);

static __always_inline bool appfp_party_equal(const struct appfp_party *a,
					      const struct appfp_party *b)
{
	return a->words[0] == b->words[0] && a->words[1] == b->words[1] && a->type == b->type &&
	       a->pid == b->pid;
}

static __always_inline struct appfp_wait *appfp_causes_find_wait(struct appfp_causes *causes,
								 u32 key,
								 const struct appfp_party *party)
{
	for (struct appfp_wait *wait = causes->waits; wait < causes->waits + causes->nr_waits;
	     wait++)
		if (wait->key == key && appfp_party_equal(&wait->party, party))
			return wait;
	return NULL;
}

/* Adds one wait. @key is as in struct appfp_wait. */
static __always_inline void appfp_causes_add_wait(struct appfp_causes *causes, u32 key,
						  const struct appfp_party *party, u64 ns)
{
	struct appfp_wait *wait = appfp_causes_find_wait(causes, key, party) ?:
					  appfp_causes_new_wait(causes, key, party);

	wait->ns += ns;
	wait->count++;
	wait->longest_ns = max(wait->longest_ns, ns);
	if (static_branch_unlikely(&appfp_waits_observed))
		appfp_observer->wait(key, party, ns);
}

static inline u32 appfp_wait_key(u8 reason, u8 flags, u16 call)
{
	return (struct appfp_wait){ .reason = reason, .flags = flags, .call = call }.key;
}

#endif
