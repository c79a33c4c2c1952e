/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_UNIX_H
#define APPFP_DISCOVER_UNIX_H

#include "discover/sockets.h"

/* These two take the socket's lock. */
void appfp_unix_describe(struct appfp_discovery *discovery, const struct appfp_member *member,
			 const struct appfp_object *object, struct sock *sk,
			 enum appfp_socket_op op);
void appfp_unix_meet(struct appfp_discovery *discovery, struct sock *sk);
void appfp_unix_disown(struct appfp_discovery *discovery, struct sock *sk);
void appfp_unix_on_send(void *data, void *from, void *to);

#endif
