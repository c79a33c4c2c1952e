/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_DATAGRAMS_H
#define APPFP_DISCOVER_DATAGRAMS_H

/*
 * The UDP datagrams that were sent last on this machine. A datagram keeps its buffer as it crosses
 * veth pairs, bridges and NAT, so the buffer tells its sender whatever its addresses have become.
 */

#include "discover/flow.h"

struct sk_buff;

struct appfp_datagrams {
	struct appfp_datagram *at;
};

/* These two sleep. */
int appfp_datagrams_init(struct appfp_datagrams *datagrams);
void appfp_datagrams_destroy(struct appfp_datagrams *datagrams);

/* These two work in any context, on a buffer that has its IP and UDP headers. */
void appfp_datagrams_add(struct appfp_datagrams *datagrams, const struct sk_buff *skb,
			 const struct appfp_flow_end *sender);
bool appfp_datagrams_find(struct appfp_datagrams *datagrams, const struct sk_buff *skb,
			  struct appfp_flow_end *sender);

#endif
