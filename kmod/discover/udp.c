// SPDX-License-Identifier: GPL-2.0-only
/* UDP. A socket need have no peer, so the addresses come from each datagram's own headers. */

#include <linux/ip.h>
#include <linux/udp.h>
#include <net/dst.h>
#include <net/ipv6.h>
#include "discover/files.h"
#include "discover/forwarders.h"
#include "discover/inet.h"

struct appfp_flow appfp_udp_flow(const struct sock *sk, const struct sk_buff *skb)
{
	struct appfp_flow flow = {
		.netns = appfp_net_cookie(sock_net(sk)),
		.near_port = ntohs(udp_hdr(skb)->source),
		.far_port = ntohs(udp_hdr(skb)->dest),
		.type = SOCK_DGRAM,
	};

	if (ip_hdr(skb)->version == 4) {
		ipv6_addr_set_v4mapped(ip_hdr(skb)->saddr, &flow.near);
		ipv6_addr_set_v4mapped(ip_hdr(skb)->daddr, &flow.far);
	} else {
		flow.near = ipv6_hdr(skb)->saddr;
		flow.far = ipv6_hdr(skb)->daddr;
	}
	return flow;
}

static bool is_udp(const struct sock *sk)
{
	/* Newer kernels also send TCP's replies in the name of a mere request or time-wait socket. */
	return sk && sk_fullsock(sk) && sk->sk_type == SOCK_DGRAM && sk->sk_protocol == IPPROTO_UDP;
}

/*
 * Tells the stream of a member's first datagram with a peer, and returns its socket's object. A
 * peer elsewhere does not look for this alias, so to forget it is no loss.
 */
static bool put_first(struct appfp_discovery *discovery, const struct appfp_member *member,
		      struct sock *sk, const struct appfp_flow *flow, bool sent, bool local,
		      struct appfp_object *object)
{
	struct appfp_key key = appfp_flow_key(discovery,
					      sent ? APPFP_KEY_OUTBOUND : APPFP_KEY_INBOUND, flow);
	bool may_loop_back = local || ipv6_addr_is_multicast(&flow->far) ||
			     (ipv6_addr_v4mapped(&flow->far) && flow->far.s6_addr[12] >= 224);
	struct appfp_object alias;
	struct appfp_socket record;

	appfp_file_see(discovery, member, appfp_socket_file(sk), 0, object);
	if (appfp_objects_find(discovery, &key, &alias) && alias.id == object->id &&
	    alias.epoch == object->epoch)
		return false;
	alias = *object;
	alias.uses = sent && may_loop_back ? alias.uses : 0;
	appfp_objects_alias(discovery, &key, &alias, 0);
	appfp_socket_begin(&record, member, object, sk,
			   sent ? APPFP_SOCKET_SEND_TO : APPFP_SOCKET_RECEIVE_FROM);
	appfp_flow_describe(flow, &record);
	record.flags |= local ? APPFP_SOCKET_LOCAL_PEER : 0;
	appfp_stream_put(discovery->stream, &record.head);
	return true;
}

static bool is_routed_to_loopback(const struct sk_buff *skb)
{
	bool local;

	rcu_read_lock();
	local = skb_dst(skb) && (READ_ONCE(skb_dst(skb)->dev)->flags & IFF_LOOPBACK);
	rcu_read_unlock();
	return local;
}

static void on_send(struct appfp_discovery *discovery, const struct sk_buff *skb)
{
	struct appfp_flow flow = appfp_udp_flow(skb->sk, skb), reverse = appfp_flow_reverse(&flow);
	bool local = is_routed_to_loopback(skb);
	const struct appfp_member *member;
	struct appfp_object object;
	struct appfp_key key;

	appfp_datagrams_add(&discovery->datagrams, skb,
			    &(struct appfp_flow_end){ flow, appfp_socket_cookie(skb->sk, true) });
	if (local && appfp_may_join(appfp_members_find(discovery->members, current)) &&
	    appfp_inet_find_owner(discovery, &reverse, &object)) {
		appfp_adopt(discovery, current, &object, APPFP_JOINED_SOCKET, false);
		appfp_forwarders_note(discovery, appfp_socket_file(skb->sk));
	}
	member = appfp_current_in_detail(discovery->members);
	/* Its first datagram may have given the socket its port. */
	if (member && put_first(discovery, member, skb->sk, &flow, true, local, &object))
		appfp_inet_own(discovery, &object, skb->sk);
	if (member || !local)
		return;
	/* These addresses are an outsider's now, whoever had them before. */
	key = appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, &flow);
	appfp_objects_forget(discovery, &key);
	appfp_inet_disown(discovery, skb->sk);
}

/* In the sender's context, with the headers filled in. Other protocols come here too. */
void appfp_udp_on_send6(void *data, void *skb, void *unused)
{
	struct sock *sk = ((struct sk_buff *)skb)->sk;

	if (is_udp(sk) && appfp_socket_file(sk))
		on_send(data, skb);
}

void appfp_udp_on_send(void *data, void *net, void *skb)
{
	appfp_udp_on_send6(data, skb, NULL);
}

/* Returns false if the stream has heard of this pairing since an end's object last changed. */
static bool is_news(struct appfp_discovery *discovery, u64 id, const struct appfp_object *ends)
{
	struct appfp_key key = { id, READ_ONCE(discovery->epoch), APPFP_KEY_PAIRING };
	u32 state = jhash(ends, 2 * sizeof(*ends), 0);
	struct appfp_object known;

	if (appfp_objects_find(discovery, &key, &known) && known.name == state)
		return false;
	appfp_objects_alias(discovery, &key, &(struct appfp_object){}, state);
	return true;
}

/* Leaves an alias for either end's process to find. Its receiver will see the addresses @arrived. */
static void pair(struct appfp_discovery *discovery, const struct appfp_flow_end *ends,
		 const struct appfp_flow *arrived)
{
	struct appfp_key from = appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, arrived);
	struct appfp_key to = appfp_socket_key(APPFP_KEY_CALLED, ends[0].cookie);
	struct appfp_object objects[2] = {}, known;
	bool sent = appfp_inet_find(discovery, ends[0].cookie, &objects[0]);
	bool taken = appfp_inet_find(discovery, ends[1].cookie, &objects[1]);
	u64 id;

	/* Masquerading gives a member's addresses to others in time. */
	if (!sent)
		appfp_objects_forget(discovery, &from);
	else if (!appfp_objects_find(discovery, &from, &known) || known.id != objects[0].id ||
		 known.uses != objects[0].uses)
		appfp_objects_alias(discovery, &from, &objects[0], 0);
	if (!sent && !taken)
		return;
	id = siphash(ends, 2 * sizeof(*ends), &discovery->objects.secret) << 1;
	if (!is_news(discovery, id, objects))
		return;
	if (appfp_object_adopts(&objects[1], APPFP_USE_HELD))
		appfp_objects_alias(discovery, &to, &objects[1], 0);
	appfp_inet_put_pairing(discovery, id, &ends[0], sent);
	appfp_inet_put_pairing(discovery, id | 1, &ends[1], taken);
}

/* As a datagram is queued for a socket: in a softirq, but mostly before its sender's call returns. */
void appfp_udp_on_deliver(void *data, void *sk, void *skb)
{
	struct appfp_discovery *discovery = data;
	struct appfp_flow_end ends[2];
	struct appfp_flow arrived;

	if (!is_udp(sk) || !appfp_datagrams_find(&discovery->datagrams, skb, &ends[0]))
		return;
	arrived = appfp_udp_flow(sk, skb);
	ends[1].flow = appfp_flow_reverse(&arrived);
	ends[1].cookie = appfp_socket_cookie(sk, true);
	/* Where nothing has changed on the way, the addresses lead from each end to the other. */
	if (ends[0].cookie != ends[1].cookie && memcmp(&ends[0].flow, &arrived, sizeof(arrived)))
		pair(discovery, ends, &arrived);
}

void appfp_udp_meet(struct appfp_discovery *discovery, struct sock *sk)
{
	struct appfp_key key = appfp_socket_key(APPFP_KEY_CALLED, appfp_socket_cookie(sk, false));

	appfp_inet_adopt_by(discovery, &key, sk);
}

/* In the receiver's context, which has just read the same headers for the sender's address. */
void appfp_udp_on_receive(void *data, void *sk, void *skb)
{
	struct appfp_discovery *discovery = data;
	const struct appfp_member *member;
	struct appfp_flow flow, reverse;
	struct appfp_object object;
	struct appfp_key key;

	if (!is_udp(sk) || !appfp_socket_file(sk))
		return;
	flow = appfp_udp_flow(sk, skb);
	if (appfp_may_join(appfp_members_find(discovery->members, current))) {
		key = appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, &flow);
		appfp_inet_adopt_by(discovery, &key, sk);
	}
	member = appfp_current_in_detail(discovery->members);
	reverse = appfp_flow_reverse(&flow);
	if (member)
		put_first(discovery, member, sk, &reverse, false,
			  ((struct sk_buff *)skb)->skb_iif == LOOPBACK_IFINDEX ||
				  ipv6_addr_equal(&flow.near, &flow.far),
			  &object);
}
