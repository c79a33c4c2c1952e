/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_INET_H
#define APPFP_DISCOVER_INET_H

/* Sockets of IPv4 and IPv6, whose ends hold no reference to each other. */

#include "discover/flow.h"
#include "discover/sockets.h"

struct appfp_flow appfp_flow_of(const struct sock *sk);
/* Takes the addresses from @sk, which may be a mere request for a connection. */
void appfp_flow_set_addresses(struct appfp_flow *flow, const struct sock *sk);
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
/* Finds the socket with this cookie, if a member has used it. */
bool appfp_inet_find(struct appfp_discovery *discovery, u64 cookie, struct appfp_object *object);
/* Adopts the current process, which is using @sk, if @key leads to a socket that may adopt. */
bool appfp_inet_adopt_by(struct appfp_discovery *discovery, const struct appfp_key *key,
			 const struct sock *sk);
/* Writes a PAIRING record, in any context. */
void appfp_inet_put_pairing(struct appfp_discovery *discovery, u64 id,
			    const struct appfp_flow_end *end, bool of_member);
/* Adds the addresses to @record, and sets up the aliases. */
void appfp_inet_describe(struct appfp_discovery *discovery, struct appfp_socket *record,
			 const struct appfp_object *object, struct sock *sk);

/* The alias that the other end has, if it is a member's. */
struct appfp_key appfp_tcp_peer_key(const struct sock *sk);
/* Lets a member's end be found from the other. Returns false unless it is a TCP connection. */
bool appfp_tcp_publish(struct appfp_discovery *discovery, struct sock *sk,
		       const struct appfp_object *object);
/* Tells the stream of an end that no member has used, if the other end is a member's. */
void appfp_tcp_report(struct appfp_discovery *discovery, struct sock *sk);
void appfp_tcp_meet(struct appfp_discovery *discovery, const struct sock *sk);
void appfp_tcp_on_state(void *data, const struct sock *sk, const int old, const int new);
void appfp_tcp_on_synack(void *data, struct pt_regs *regs);

/* Of a datagram in @sk's namespace, as its sender sees it. */
struct appfp_flow appfp_udp_flow(const struct sock *sk, const struct sk_buff *skb);
void appfp_udp_meet(struct appfp_discovery *discovery, struct sock *sk);
void appfp_udp_on_send(void *data, void *net, void *skb);
void appfp_udp_on_send6(void *data, void *skb, void *unused);
void appfp_udp_on_deliver(void *data, void *sk, void *skb);
void appfp_udp_on_receive(void *data, void *sk, void *skb);

#endif
