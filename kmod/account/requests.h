/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_REQUESTS_H
#define APPFP_ACCOUNT_REQUESTS_H

/*
 * The accepted connections that have been read from and not yet written to. One thread may read a
 * request and another answer it, so all CPUs share the table. It takes no lock.
 */

#include "member/wait.h"

struct appfp_request {
	u64 key; /* the socket's inode number, or 0 while the entry is free */
	u64 read_at;
};

struct appfp_requests {
	struct appfp_request *at; /* NULL unless replies are counted */
};

/* These two sleep. */
int appfp_requests_alloc(struct appfp_requests *requests);
void appfp_requests_free(struct appfp_requests *requests);

/* Enters a request as the thread's last. Returns false if an older one had to make room for it. */
bool appfp_requests_add(struct appfp_requests *requests, struct appfp_member_wait *wait, u64 key,
			u64 now);
/* Takes a request out, and returns when it was read, or 0 if there is none. */
u64 appfp_requests_take(struct appfp_requests *requests, u64 key);

/* Whether the last request that a thread read, which it must have, is still unanswered. */
static inline bool appfp_requests_has(const struct appfp_requests *requests,
				      const struct appfp_member_wait *wait)
{
	return READ_ONCE(requests->at[wait->request_entry].key) == wait->request_key;
}

#endif
