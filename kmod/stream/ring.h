/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_STREAM_RING_H
#define APPFP_STREAM_RING_H

/*
 * A ring of bytes with one producer and one consumer, and no lock. Positions count bytes from
 * the start and never wrap. A zeroed ring is valid: it is empty and has no room.
 */

#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/types.h>
#include <asm/barrier.h>

struct appfp_ring {
	char *data;
	u64 size; /* a power of two */
	u64 head; /* only the producer writes it */
	u64 tail; /* only the consumer writes it */
};

/* For the producer. */
static inline u64 appfp_ring_used(struct appfp_ring *ring)
{
	/* Pairs with appfp_ring_consume(): the bytes were read before they are written again. */
	return ring->head - smp_load_acquire(&ring->tail);
}

static inline void *appfp_ring_at(const struct appfp_ring *ring, u64 position)
{
	return ring->data + (position & (ring->size - 1));
}

/* How many bytes lie between the head and the end of `data`. */
static inline u64 appfp_ring_ahead(const struct appfp_ring *ring)
{
	return ring->size - (ring->head & (ring->size - 1));
}

/* Adds the bytes that have been written at the head. */
static inline void appfp_ring_advance(struct appfp_ring *ring, u64 size)
{
	/* Pairs with appfp_ring_head(). */
	smp_store_release(&ring->head, ring->head + size);
}

/* Adds all of the bytes, or none. */
static inline bool appfp_ring_put(struct appfp_ring *ring, const void *bytes, u64 size)
{
	u64 first = min(size, appfp_ring_ahead(ring));

	if (size > ring->size - appfp_ring_used(ring))
		return false;
	memcpy(appfp_ring_at(ring, ring->head), bytes, first);
	if (first < size)
		memcpy(ring->data, (const char *)bytes + first, size - first);
	appfp_ring_advance(ring, size);
	return true;
}

/* Gives room for @size bytes in one piece, or NULL. `data` must have that many to spare at its end. */
static inline void *appfp_ring_reserve(struct appfp_ring *ring, u64 size)
{
	if (size > ring->size - appfp_ring_used(ring))
		return NULL;
	return appfp_ring_at(ring, ring->head);
}

/* Adds the first @size bytes of that room. */
static inline void appfp_ring_commit(struct appfp_ring *ring, u64 size)
{
	u64 end = (ring->head & (ring->size - 1)) + size;

	if (end > ring->size)
		memcpy(ring->data, ring->data + ring->size, end - ring->size);
	appfp_ring_advance(ring, size);
}

/* For the consumer: the position up to which it may read, which lies between two puts. */
static inline u64 appfp_ring_head(struct appfp_ring *ring)
{
	/* Pairs with appfp_ring_advance(). */
	return smp_load_acquire(&ring->head);
}

/* Points at the oldest bytes before @end that lie in one piece, and returns their number. */
static inline u64 appfp_ring_peek(struct appfp_ring *ring, u64 end, const char **bytes)
{
	u64 offset;

	if (ring->tail == end)
		return 0;
	offset = ring->tail & (ring->size - 1);
	*bytes = ring->data + offset;
	return min(end - ring->tail, ring->size - offset);
}

static inline void appfp_ring_consume(struct appfp_ring *ring, u64 size)
{
	/* Pairs with appfp_ring_used(). */
	smp_store_release(&ring->tail, ring->tail + size);
}

#endif
