/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_FLOW_H
#define APPFP_DISCOVER_FLOW_H

#include <linux/in6.h>

/* The addresses of a connection or a datagram, as its near end sees them. It is hashed whole. */
struct appfp_flow {
	struct in6_addr near; /* IPv4 is mapped */
	struct in6_addr far;
	u64 netns;
	u16 near_port;
	u16 far_port;
	u32 type; /* SOCK_STREAM or SOCK_DGRAM */
};

/* A socket, and one of its flows. It is hashed whole too. */
struct appfp_flow_end {
	struct appfp_flow flow;
	u64 cookie;
};

#endif
