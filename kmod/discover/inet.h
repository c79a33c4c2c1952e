/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_INET_H
#define APPFP_DISCOVER_INET_H

/* Sockets of IPv4 and IPv6, whose ends know each other only by their addresses. */

#include <linux/in6.h>
#include "discover/sockets.h"

/* The addresses of a connection or a datagram, as its near end sees them. It is hashed whole. */
struct appfp_flow {
	struct in6_addr near; /* IPv4 is mapped */
	struct in6_addr far;
	u64 netns;
	u16 near_port;
	u16 far_port;
	u32 type; /* SOCK_STREAM or SOCK_DGRAM */
};

struct appfp_flow appfp_flow_of(const struct sock *sk);
struct appfp_flow appfp_flow_reverse(const struct appfp_flow *flow);
struct appfp_key appfp_flow_key(struct appfp_discovery *discovery, enum appfp_key_kind kind,
				const struct appfp_flow *flow);
void appfp_flow_describe(const struct appfp_flow *flow, struct appfp_socket *record);

/* Lets the port that a member's socket is bound to lead to it, if it may adopt. */
void appfp_inet_own(struct appfp_discovery *discovery, const struct appfp_object *object,
		    const struct sock *sk);
void appfp_inet_disown(struct appfp_discovery *discovery, const struct sock *sk);
/* Finds the member's socket that takes what arrives at the flow's near end. */
bool appfp_inet_find_owner(struct appfp_discovery *discovery, const struct appfp_flow *flow,
			   struct appfp_object *object);
bool appfp_inet_has_local_peer(struct sock *sk, const struct appfp_flow *flow);
/* Adds the addresses to @record, and sets up the aliases. */
void appfp_inet_describe(struct appfp_discovery *discovery, struct appfp_socket *record,
			 const struct appfp_object *object, struct sock *sk);

/* The alias that the other end has, if it is a member's. */
struct appfp_key appfp_tcp_peer_key(struct appfp_discovery *discovery, const struct sock *sk);
void appfp_tcp_meet(struct appfp_discovery *discovery, const struct sock *sk);
void appfp_tcp_on_state(void *data, const struct sock *sk, const int old, const int new);

/* Of a datagram in @sk's namespace, as its sender sees it. */
struct appfp_flow appfp_udp_flow(const struct sock *sk, const struct sk_buff *skb);
void appfp_udp_on_send(void *data, void *net, void *skb);
void appfp_udp_on_send6(void *data, void *skb, void *unused);
void appfp_udp_on_receive(void *data, void *sk, void *skb);

#endif
