/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_OBJECTS_H
#define APPFP_DISCOVER_OBJECTS_H

/*
 * What discovery remembers: the objects that members have used, and the aliases by which an
 * outsider can be found to share one. No hook tells when a thing is freed, so keys are made of
 * what is not reused, and a full table forgets what has lain idle. All but the first two calls
 * work in any context but an NMI.
 */

#include <linux/list_nulls.h>
#include <linux/siphash.h>
#include <linux/spinlock.h>

struct appfp_discovery;

enum appfp_key_kind {
	APPFP_KEY_INODE = 1,
	APPFP_KEY_ANONYMOUS,
	APPFP_KEY_PTY,
	APPFP_KEY_SOCKET,
	/* The aliases. Each has the id of a member's socket. */
	APPFP_KEY_CALLED,    /* a socket that it has exchanged a datagram with */
	APPFP_KEY_CALLING,   /* that pair, so that the stream hears of it once */
	APPFP_KEY_UNIX_NAME, /* the name that it listens on */
	APPFP_KEY_PORT,	     /* the port that it listens on, or takes datagrams at */
	APPFP_KEY_SEQUENCES, /* the first sequence numbers of its TCP connection */
	APPFP_KEY_OUTBOUND,  /* the addresses of a datagram from it, or of any other connection */
	APPFP_KEY_INBOUND,   /* the addresses of a datagram that it took */
	/* These lead to no object. */
	APPFP_KEY_PAIRING,   /* one that the stream has heard of */
	APPFP_KEY_FORWARDER, /* a process, and the kind of socket through which it may adopt */
	APPFP_KEY_UNCOUNTED, /* a process for which the stream has that record */
};

struct appfp_key {
	u64 high;
	u64 low;
	u64 kind;
};

/* How a member that may adopt has used an object. The same use by an outsider adopts it. */
#define APPFP_USE_HELD BIT(0) /* a pipe, a FIFO or a socket */
#define APPFP_USE_MAPPED BIT(1)
#define APPFP_USE_LOCKED BIT(2)
#define APPFP_USE_WRITTEN BIT(3)
#define APPFP_USE_RECORDERS BIT(4) /* it adopts nobody */

struct appfp_object {
	u64 id;
	u32 name; /* a hash of the name last given for it; for a port, of its address */
	u8 epoch; /* in which that was, or 0 */
	u8 kind;  /* enum appfp_object_kind */
	u8 uses;
	u8 hops; /* of the nearest member behind those uses */
};

struct appfp_objects {
	raw_spinlock_t lock; /* nothing is taken under it */
	struct hlist_nulls_head *buckets;
	struct appfp_object_entry *entries;
	struct appfp_object_entry *free;
	u32 capacity;
	u32 used;
	u32 hand;	  /* where the search for an idle entry goes on */
	atomic_t version; /* changes when a file's object is forgotten, or must be named again */
	siphash_key_t secret;
};

int appfp_objects_init(struct appfp_objects *objects);
void appfp_objects_destroy(struct appfp_objects *objects);

/* Takes no lock. Zeroes @object if there is none. */
bool appfp_objects_find(struct appfp_discovery *discovery, const struct appfp_key *key,
			struct appfp_object *object);
/*
 * Adds @object's uses to the entry, and sets its other fields that are not 0. An entry that is
 * new gets an id. Leaves the result in @object, and returns what was there.
 */
struct appfp_object appfp_objects_merge(struct appfp_discovery *discovery,
					const struct appfp_key *key, struct appfp_object *object);
void appfp_objects_forget(struct appfp_discovery *discovery, const struct appfp_key *key);
/* Lets @key lead to @object, with @name, and with nothing of what it led to before. */
void appfp_objects_alias(struct appfp_discovery *discovery, const struct appfp_key *key,
			 const struct appfp_object *object, u32 name);

static inline bool appfp_object_adopts(const struct appfp_object *object, u8 use)
{
	return (object->uses & use) && !(object->uses & APPFP_USE_RECORDERS);
}

#endif
