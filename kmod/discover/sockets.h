/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_SOCKETS_H
#define APPFP_DISCOVER_SOCKETS_H

/* What all sockets have in common. It needs preemption off, in a task's context. */

#include <linux/sock_diag.h>
#include <net/sock.h>
#include "discover/adopt.h"

struct appfp_syscall;

/* A socket's cookie is never reused, and outlives its descriptors. It is 0 until someone asks. */
static inline u64 appfp_socket_cookie(struct sock *sk, bool ask)
{
	u32 halves[2];

	if (ask && !atomic64_read(&sk->sk_cookie))
		sock_diag_save_cookie(sk, halves);
	return atomic64_read(&sk->sk_cookie);
}

static inline struct appfp_key appfp_socket_key(enum appfp_key_kind kind, u64 cookie)
{
	return (struct appfp_key){ cookie, 0, kind };
}

static inline bool appfp_socket_is_inet(const struct sock *sk)
{
	return sk->sk_family == AF_INET || sk->sk_family == AF_INET6;
}

/* Fills in all but the addresses and the peer. */
void appfp_socket_begin(struct appfp_socket *record, const struct appfp_member *member,
			const struct appfp_object *object, struct sock *sk,
			enum appfp_socket_op op);
/* Writes a member's socket into the stream, and sets up the aliases that lead to it. */
void appfp_socket_describe(struct appfp_discovery *discovery, const struct appfp_member *member,
			   const struct appfp_object *object, struct sock *sk,
			   enum appfp_socket_op op);
/* Adopts the current process if a member holds this socket, or its other end. */
void appfp_socket_meet(struct appfp_discovery *discovery, struct sock *sk);
/* These two come after a bind, a listen or a connect that succeeded, or is under way. */
void appfp_socket_changed(struct appfp_discovery *discovery, struct file *file,
			  enum appfp_socket_op op);
void appfp_sockets_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call);
/* The file of a socket that the current task is using, or NULL for one of the kernel's own. */
struct file *appfp_socket_file(const struct sock *sk);

#endif
