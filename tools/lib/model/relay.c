// SPDX-License-Identifier: GPL-2.0-only
#include "model/relay.h"

#include <signal.h>
#include <string.h>

/* It has room for the longest slice. */
#define BATCH_BYTES (256 << 10)
#define BATCHES 4
/* A thread would save fewer observations no time. */
#define LEAST_FOR_A_THREAD 4096

/* Its counts follow it, and then what they stand for. */
struct item {
	size_t size;
	void *owner;
	struct observation seen;
};

struct batch {
	size_t size; /* 0 tells the thread to end */
	guint64 items[BATCH_BYTES / sizeof(guint64)];
};

struct relay {
	observation_fn *take;
	void *data;
	guint64 count;
	GThread *thread;
	GAsyncQueue *full;
	GAsyncQueue *empty;
	struct batch *open;
};

static struct item *item_at(struct batch *batch, size_t offset)
{
	return (void *)((char *)batch->items + offset);
}

/* It gets a copy of the relay, so as to share no cache line that the first thread writes. */
static void *take_batches(void *data)
{
	g_autofree const struct relay *relay = data;
	struct batch *batch;

	while ((batch = g_async_queue_pop(relay->full))->size) {
		for (size_t at = 0; at < batch->size; at += item_at(batch, at)->size)
			relay->take(item_at(batch, at)->owner, &item_at(batch, at)->seen,
				    relay->data);
		batch->size = 0;
		g_async_queue_push(relay->empty, batch);
	}
	g_free(batch);
	return NULL;
}

struct relay *relay_new(observation_fn *take, void *data)
{
	struct relay relay = { take, data, .full = g_async_queue_new(),
			       .empty = g_async_queue_new_full(g_free) };

	return g_memdup2(&relay, sizeof(relay));
}

/* Signals stay with the first thread, whose read() they must interrupt. */
static void start_thread(struct relay *relay)
{
	struct relay *copy = g_memdup2(relay, sizeof(*relay));
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	relay->thread = g_thread_try_new("sum", take_batches, copy, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (!relay->thread) {
		g_free(copy);
		return;
	}
	for (guint i = 0; i < BATCHES; i++)
		g_async_queue_push(relay->empty, g_new0(struct batch, 1));
	relay->open = g_async_queue_pop(relay->empty);
}

static void send_batch(struct relay *relay)
{
	g_async_queue_push(relay->full, relay->open);
	relay->open = g_async_queue_pop(relay->empty);
}

static void add_to_batch(struct relay *relay, void *owner, const struct observation *seen)
{
	size_t counts = observation_counts_size(seen),
	       stands_for = observation_stands_for_size(seen);
	size_t size = sizeof(struct item) + counts + stands_for;
	struct item *item;

	g_assert(size <= BATCH_BYTES);
	if (relay->open->size + size > BATCH_BYTES)
		send_batch(relay);
	item = item_at(relay->open, relay->open->size);
	relay->open->size += size;
	item->size = size;
	item->owner = owner;
	item->seen = *seen;
	item->seen.counts = memcpy(item + 1, seen->counts, counts);
	if (stands_for)
		item->seen.stands_for = memcpy((char *)(item + 1) + counts, seen->stands_for,
					       stands_for);
}

gboolean relay_offer(struct relay *relay, void *owner, const struct observation *seen)
{
	if (++relay->count == LEAST_FOR_A_THREAD && g_get_num_processors() > 1)
		start_thread(relay);
	if (relay->thread)
		add_to_batch(relay, owner, seen);
	return relay->thread != NULL;
}

void relay_finish(struct relay *relay)
{
	if (relay->thread) {
		if (relay->open->size)
			send_batch(relay);
		g_async_queue_push(relay->full, relay->open);
		g_thread_join(relay->thread);
	}
	g_async_queue_unref(relay->full);
	g_async_queue_unref(relay->empty);
	g_free(relay);
}
