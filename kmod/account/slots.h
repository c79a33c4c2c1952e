/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_SLOTS_H
#define APPFP_ACCOUNT_SLOTS_H

/*
 * A slot is the memory in which a slice is added up. Each CPU has a pool of them, indexed by thread.
 * A hook cannot allocate, so a pool that runs low has to be given more from process context.
 */

#include <linux/list.h>
#include "account/causes.h"
#include "pmu/hooked.h"

#define APPFP_SLOT_CALLS 96
#define APPFP_CALL_HINTS 512
#define APPFP_SLOT_BUCKETS 4096
#define APPFP_BLOCK_SLOTS 128

struct appfp_slot {
	struct hlist_node bucket;
	struct list_head link; /* in the pool's free list, or in a list of whoever has taken it */
	u64 thread;
	u64 image;
	u64 cgroup;
	u64 interval;
	u64 start;
	u64 left;	/* when the thread last left the CPU */
	u32 generation; /* of the counters, when the slice began */
	bool lingers;	/* it may stay open beyond its interval */
	/* clang-format off */
	struct_group(totals,
		u64 cpu_ns;
		u64 wait_ns;
		u64 shown_ns; /* its cpu_ns when it was last written as provisional */
		u64 progress;
		u32 user_ticks;
		u32 kernel_ticks;
		u32 switches;
		u32 cgroup_switches;
		u32 hits[APPFP_NR_HOOKED];
		u32 nr_calls;
	);
	/* clang-format on */
	struct appfp_causes causes;
	/* Where in `calls` a key with those low bits was last put. */
	u8 call_hint[APPFP_CALL_HINTS];
	u64 calls[APPFP_SLOT_CALLS]; /* as entries */
	u64 sums[];		     /* one for each published counter */
};

struct appfp_slots {
	struct hlist_head *buckets;
	struct list_head free;
	u32 nr_free;
	u32 capacity;
	size_t slot_size;
	struct appfp_slot_block *blocks;
};

/* In process context. The pool starts with one block, of slots that have @counters sums. */
int appfp_slots_init(struct appfp_slots *slots, u32 counters, int node);
void appfp_slots_destroy(struct appfp_slots *slots);
/*
 * In process context: allocates another block for the pool, which owns it. Returns NULL if memory
 * is short. Only one task at a time may call it, and appfp_slots_add() puts the block to use.
 */
struct appfp_slot_block *appfp_slots_alloc_block(struct appfp_slots *slots, int node);
size_t appfp_slots_block_size(const struct appfp_slots *slots);

/* The rest belong to the pool's CPU, with interrupts off, for as long as that CPU records. */

void appfp_slots_add(struct appfp_slots *slots, struct appfp_slot_block *block);
/* Whether the pool is running low, and is allowed to grow. */
bool appfp_slots_want_more(const struct appfp_slots *slots);
/* There must be a free slot. It goes to the end of @list. */
struct appfp_slot *appfp_slots_take(struct appfp_slots *slots, u64 thread, struct list_head *list);
void appfp_slots_give_back(struct appfp_slots *slots, struct appfp_slot *slot);

static __always_inline struct appfp_slot *appfp_slots_find(const struct appfp_slots *slots,
							   u64 thread)
{
	struct appfp_slot *slot;

	hlist_for_each_entry(slot, &slots->buckets[thread % APPFP_SLOT_BUCKETS], bucket)
		if (likely(slot->thread == thread))
			return slot;
	return NULL;
}

#endif
