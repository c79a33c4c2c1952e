// SPDX-License-Identifier: GPL-2.0-only
/* The table of objects and aliases. */

#include <linux/hash.h>
#include <linux/random.h>
#include <linux/rculist.h>
#include <linux/rculist_nulls.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include "base/param.h"
#include "discover/state.h"

#define BUCKET_BITS 15
/* How far the hand moves for one entry, at most. */
#define MAX_SWEEP 64

static unsigned int max_objects = SZ_128K;
APPFP_BOUNDED_PARAM(max_objects, SZ_256, SZ_1M,
		    "Objects and addresses that the next discovery can hold (256 to 1048576)");

/* An entry is reused at once, so a lookup validates what it has read against `changes`. */
struct appfp_object_entry {
	struct hlist_nulls_node node;
	struct appfp_key key;
	union {
		struct appfp_object object;
		struct appfp_object_entry *next_free;
	};
	seqcount_t changes;
	bool touched;
};

int appfp_objects_init(struct appfp_objects *objects)
{
	*objects = (struct appfp_objects){ .capacity = READ_ONCE(max_objects) };
	raw_spin_lock_init(&objects->lock);
	get_random_bytes(&objects->secret, sizeof(objects->secret));
	objects->buckets = kvmalloc_array(BIT(BUCKET_BITS), sizeof(*objects->buckets), GFP_KERNEL);
	objects->entries = kvmalloc_array(objects->capacity, sizeof(*objects->entries), GFP_KERNEL);
	if (!objects->buckets || !objects->entries)
		return -ENOMEM;
	for (u32 i = 0; i < BIT(BUCKET_BITS); i++)
		INIT_HLIST_NULLS_HEAD(&objects->buckets[i], i);
	return 0;
}

void appfp_objects_destroy(struct appfp_objects *objects)
{
	kvfree(objects->entries);
	kvfree(objects->buckets);
	*objects = (struct appfp_objects){};
}

static u32 bucket_of(const struct appfp_objects *objects, const struct appfp_key *key)
{
	return hash_64((key->high * (objects->secret.key[0] | 1)) ^ key->low ^ key->kind,
		       BUCKET_BITS);
}

static bool has_key(const struct appfp_object_entry *entry, const struct appfp_key *key)
{
	return READ_ONCE(entry->key.high) == key->high && READ_ONCE(entry->key.low) == key->low &&
	       READ_ONCE(entry->key.kind) == key->kind;
}

static __always_inline struct appfp_object_entry *lookup(struct appfp_objects *objects,
							 const struct appfp_key *key)
{
	u32 bucket = bucket_of(objects, key);
	struct appfp_object_entry *entry;
	struct hlist_nulls_node *node;

	do {
		hlist_nulls_for_each_entry_rcu(entry, node, &objects->buckets[bucket], node)
			if (has_key(entry, key))
				return entry;
	} while (get_nulls_value(node) != bucket);
	return NULL;
}

bool appfp_objects_find(struct appfp_discovery *discovery, const struct appfp_key *key,
			struct appfp_object *object)
{
	struct appfp_object_entry *entry;

	while ((entry = lookup(&discovery->objects, key))) {
		unsigned int changes = raw_read_seqcount_begin(&entry->changes);

		*object = entry->object;
		if (has_key(entry, key) && !read_seqcount_retry(&entry->changes, changes)) {
			if (!READ_ONCE(entry->touched))
				WRITE_ONCE(entry->touched, true);
			return true;
		}
	}
	*object = (struct appfp_object){};
	return false;
}

static void set(struct appfp_object_entry *entry, const struct appfp_key *key,
		const struct appfp_object *object)
{
	raw_write_seqcount_begin(&entry->changes);
	entry->key = *key;
	entry->object = *object;
	raw_write_seqcount_end(&entry->changes);
}

static void drop(struct appfp_objects *objects, struct appfp_object_entry *entry)
{
	/* The CPUs remember neither aliases nor anonymous files. */
	bool is_recent = entry->key.kind <= APPFP_KEY_SOCKET &&
			 entry->key.kind != APPFP_KEY_ANONYMOUS;

	hlist_nulls_del_rcu(&entry->node);
	set(entry, &(struct appfp_key){}, &(struct appfp_object){});
	if (is_recent)
		atomic_inc_return_release(&objects->version);
}

/* One that adopts nobody only gets a new id if it is used again. */
static int harm_of_forgetting(const struct appfp_object_entry *entry)
{
	u8 uses = entry->object.uses;

	return READ_ONCE(entry->touched) + (uses ? 2 : 0) + (uses & APPFP_USE_RECORDERS ? 2 : 0);
}

static struct appfp_object_entry *evict(struct appfp_discovery *discovery)
{
	struct appfp_objects *objects = &discovery->objects;
	struct appfp_object_entry *victim = NULL;
	int least = INT_MAX;

	for (int i = 0; i < MAX_SWEEP && least; i++) {
		struct appfp_object_entry *entry =
			&objects->entries[objects->hand++ % objects->capacity];
		int harm = harm_of_forgetting(entry);

		if (harm < least) {
			least = harm;
			victim = entry;
		}
		WRITE_ONCE(entry->touched, false);
	}
	if (victim->object.uses)
		appfp_stream_lose(discovery->stream, APPFP_LOSS_FACTS, 1);
	drop(objects, victim);
	return victim;
}

static struct appfp_object_entry *take_entry(struct appfp_discovery *discovery)
{
	struct appfp_objects *objects = &discovery->objects;
	struct appfp_object_entry *entry = objects->free;

	if (entry) {
		objects->free = entry->next_free;
		return entry;
	}
	if (objects->used == objects->capacity)
		return evict(discovery);
	entry = &objects->entries[objects->used++];
	seqcount_init(&entry->changes);
	return entry;
}

/* With the lock held. @entry is @key's, or NULL. */
static __always_inline void store(struct appfp_discovery *discovery,
				  struct appfp_object_entry *entry, const struct appfp_key *key,
				  const struct appfp_object *object)
{
	struct appfp_objects *objects = &discovery->objects;
	bool is_new = !entry;

	entry = entry ?: take_entry(discovery);
	WRITE_ONCE(entry->touched, true);
	set(entry, key, object);
	if (is_new)
		hlist_nulls_add_head_rcu(&entry->node, &objects->buckets[bucket_of(objects, key)]);
}

struct appfp_object appfp_objects_merge(struct appfp_discovery *discovery,
					const struct appfp_key *key, struct appfp_object *object)
{
	struct appfp_objects *objects = &discovery->objects;
	struct appfp_object_entry *entry;
	struct appfp_object old = {};
	unsigned long flags;

	raw_spin_lock_irqsave(&objects->lock, flags);
	entry = lookup(objects, key);
	if (entry)
		old = entry->object;
	object->id = old.id ?: appfp_members_new_id(discovery->members);
	object->name = object->name ?: old.name;
	object->epoch = object->epoch ?: old.epoch;
	object->kind = object->kind ?: old.kind;
	if (old.uses && (!object->uses || old.hops < object->hops))
		object->hops = old.hops;
	object->uses |= old.uses;
	store(discovery, entry, key, object);
	raw_spin_unlock_irqrestore(&objects->lock, flags);
	return old;
}

void appfp_objects_alias(struct appfp_discovery *discovery, const struct appfp_key *key,
			 const struct appfp_object *object, u32 name)
{
	struct appfp_objects *objects = &discovery->objects;
	struct appfp_object alias = *object;
	unsigned long flags;

	alias.name = name;
	raw_spin_lock_irqsave(&objects->lock, flags);
	store(discovery, lookup(objects, key), key, &alias);
	raw_spin_unlock_irqrestore(&objects->lock, flags);
}

void appfp_objects_forget(struct appfp_discovery *discovery, const struct appfp_key *key)
{
	struct appfp_objects *objects = &discovery->objects;
	struct appfp_object_entry *entry;
	unsigned long flags;

	/* Outsiders come here often, and rarely find anything. */
	if (!lookup(objects, key))
		return;
	raw_spin_lock_irqsave(&objects->lock, flags);
	entry = lookup(objects, key);
	if (entry) {
		drop(objects, entry);
		entry->next_free = objects->free;
		objects->free = entry;
	}
	raw_spin_unlock_irqrestore(&objects->lock, flags);
}
