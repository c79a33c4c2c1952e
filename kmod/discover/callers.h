/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_CALLERS_H
#define APPFP_DISCOVER_CALLERS_H

#include <linux/types.h>

struct appfp_discovery;
struct appfp_object;
struct sock;

/*
 * Finds a member's socket, of one that may adopt, whose connection or message waits in @sk's
 * queue. It needs process context, and a reference to @sk's file.
 */
bool appfp_callers_find(struct appfp_discovery *discovery, struct sock *sk,
			struct appfp_object *object);

#endif
