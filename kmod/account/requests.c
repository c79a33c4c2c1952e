// SPDX-License-Identifier: GPL-2.0-only
/* The table of unanswered requests. */

#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include "account/requests.h"

#define BUCKET_BITS 13
#define WAYS 4

int appfp_requests_alloc(struct appfp_requests *requests)
{
	requests->at = kvcalloc(WAYS << BUCKET_BITS, sizeof(*requests->at), GFP_KERNEL);
	return requests->at ? 0 : -ENOMEM;
}

void appfp_requests_free(struct appfp_requests *requests)
{
	kvfree(requests->at);
}

static struct appfp_request *bucket_of(const struct appfp_requests *requests, u64 key)
{
	return &requests->at[WAYS * hash_64(key, BUCKET_BITS)];
}

static struct appfp_request *find(struct appfp_request *bucket, u64 key)
{
	for (int i = 0; i < WAYS; i++)
		if (READ_ONCE(bucket[i].key) == key)
			return &bucket[i];
	return NULL;
}

static struct appfp_request *claim(struct appfp_request *bucket, u64 key)
{
	for (int i = 0; i < WAYS; i++)
		if (!READ_ONCE(bucket[i].key) && !cmpxchg64(&bucket[i].key, 0, key))
			return &bucket[i];
	return NULL;
}

static struct appfp_request *evict(struct appfp_request *bucket, u64 key)
{
	struct appfp_request *oldest = bucket;

	for (int i = 1; i < WAYS; i++)
		if (READ_ONCE(bucket[i].read_at) < READ_ONCE(oldest->read_at))
			oldest = &bucket[i];
	WRITE_ONCE(oldest->key, key);
	return oldest;
}

bool appfp_requests_add(struct appfp_requests *requests, struct appfp_member_wait *wait, u64 key,
			u64 now)
{
	struct appfp_request *bucket = bucket_of(requests, key);
	struct appfp_request *free = find(bucket, key) ?: claim(bucket, key);
	struct appfp_request *request = free ?: evict(bucket, key);

	WRITE_ONCE(request->read_at, now);
	wait->request_entry = request - requests->at;
	wait->request_key = key;
	return free;
}

u64 appfp_requests_take(struct appfp_requests *requests, u64 key)
{
	struct appfp_request *request = find(bucket_of(requests, key), key);
	u64 read_at = request ? READ_ONCE(request->read_at) : 0;

	return request && cmpxchg64(&request->key, key, 0) == key ? read_at : 0;
}
