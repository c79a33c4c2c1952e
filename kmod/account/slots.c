// SPDX-License-Identifier: GPL-2.0-only
/* A CPU's pool of slots. */

#include <linux/mm.h>
#include <linux/slab.h>
#include "account/slots.h"

/* This keeps the hash chains short. */
#define MAX_SLOTS (4 * APPFP_SLOT_BUCKETS)

struct appfp_slot_block {
	struct appfp_slot_block *next;
	u64 slots[];
};

size_t appfp_slots_block_size(const struct appfp_slots *slots)
{
	return sizeof(struct appfp_slot_block) + APPFP_BLOCK_SLOTS * slots->slot_size;
}

struct appfp_slot_block *appfp_slots_alloc_block(struct appfp_slots *slots, int node)
{
	struct appfp_slot_block *block = kvmalloc_node(appfp_slots_block_size(slots),
						       GFP_KERNEL | __GFP_NOWARN, node);

	if (block) {
		block->next = slots->blocks;
		slots->blocks = block;
	}
	return block;
}

void appfp_slots_add(struct appfp_slots *slots, struct appfp_slot_block *block)
{
	for (u32 i = 0; i < APPFP_BLOCK_SLOTS; i++) {
		struct appfp_slot *slot = (void *)block->slots + i * slots->slot_size;

		list_add_tail(&slot->link, &slots->free);
	}
	slots->nr_free += APPFP_BLOCK_SLOTS;
	slots->capacity += APPFP_BLOCK_SLOTS;
}

int appfp_slots_init(struct appfp_slots *slots, u32 counters, int node)
{
	if (slots->blocks)
		return 0;
	INIT_LIST_HEAD(&slots->free);
	slots->slot_size = struct_size((struct appfp_slot *)NULL, sums, counters);
	if (!slots->buckets)
		slots->buckets = kvzalloc_node(APPFP_SLOT_BUCKETS * sizeof(*slots->buckets),
					       GFP_KERNEL, node);
	if (!slots->buckets || !appfp_slots_alloc_block(slots, node))
		return -ENOMEM;
	appfp_slots_add(slots, slots->blocks);
	return 0;
}

void appfp_slots_destroy(struct appfp_slots *slots)
{
	while (slots->blocks) {
		struct appfp_slot_block *block = slots->blocks;

		slots->blocks = block->next;
		kvfree(block);
	}
	kvfree(slots->buckets);
}

bool appfp_slots_want_more(const struct appfp_slots *slots)
{
	return READ_ONCE(slots->nr_free) < APPFP_BLOCK_SLOTS / 2 &&
	       READ_ONCE(slots->capacity) < MAX_SLOTS;
}

struct appfp_slot *appfp_slots_take(struct appfp_slots *slots, u64 thread, struct list_head *list)
{
	struct appfp_slot *slot = list_first_entry(&slots->free, struct appfp_slot, link);

	slots->nr_free--;
	slot->thread = thread;
	list_move_tail(&slot->link, list);
	hlist_add_head(&slot->bucket, &slots->buckets[thread % APPFP_SLOT_BUCKETS]);
	return slot;
}

void appfp_slots_give_back(struct appfp_slots *slots, struct appfp_slot *slot)
{
	slots->nr_free++;
	hlist_del(&slot->bucket);
	list_move(&slot->link, &slots->free);
}
