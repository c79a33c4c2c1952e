// SPDX-License-Identifier: GPL-2.0-only
/* Addresses and ports, and the aliases that are made of them. */

#include <linux/jhash.h>
#include <net/dst.h>
#include <net/inet_sock.h>
#include <net/ipv6.h>
#include "discover/forwarders.h"
#include "discover/inet.h"

/* A port's alias holds the addresses that it is bound to: these bits, and a hash or 0 for any. */
#define BOUND_V4 1
#define BOUND_V6 2
#define BOUND_FAMILIES (BOUND_V4 | BOUND_V6)

static void map_ipv4(__be32 address, struct in6_addr *mapped)
{
	if (address)
		ipv6_addr_set_v4mapped(address, mapped);
}

void appfp_flow_set_addresses(struct appfp_flow *flow, const struct sock *sk)
{
	if (sk->sk_family == AF_INET) {
		map_ipv4(sk->sk_rcv_saddr, &flow->near);
		map_ipv4(sk->sk_daddr, &flow->far);
	}
#if IS_ENABLED(CONFIG_IPV6)
	if (sk->sk_family == AF_INET6) {
		flow->near = sk->sk_v6_rcv_saddr;
		flow->far = sk->sk_v6_daddr;
	}
#endif
}

struct appfp_flow appfp_flow_of(const struct sock *sk)
{
	struct appfp_flow flow = {
		.netns = appfp_net_cookie(sock_net(sk)),
		.near_port = ntohs(inet_sk(sk)->inet_sport),
		.far_port = ntohs(sk->sk_dport),
		.type = sk->sk_type,
	};

	appfp_flow_set_addresses(&flow, sk);
	return flow;
}

struct appfp_flow appfp_flow_reverse(const struct appfp_flow *flow)
{
	struct appfp_flow reverse = *flow;

	swap(reverse.near, reverse.far);
	swap(reverse.near_port, reverse.far_port);
	return reverse;
}

struct appfp_key appfp_flow_key(struct appfp_discovery *discovery, enum appfp_key_kind kind,
				const struct appfp_flow *flow)
{
	return (struct appfp_key){
		siphash(flow, sizeof(*flow), &discovery->objects.secret),
		(u64)flow->near_port << 16 | flow->far_port,
		kind,
	};
}

static void copy_addresses(const struct appfp_flow *flow, struct appfp_address *local,
			   struct appfp_address *remote)
{
	memcpy(local->ip, &flow->near, sizeof(local->ip));
	memcpy(remote->ip, &flow->far, sizeof(remote->ip));
	local->port = flow->near_port;
	remote->port = flow->far_port;
}

void appfp_flow_describe(const struct appfp_flow *flow, struct appfp_socket *record)
{
	copy_addresses(flow, &record->local, &record->remote);
	if (flow->far_port)
		record->flags |= APPFP_SOCKET_HAS_PEER;
}

static struct appfp_key port_key(const struct appfp_flow *flow)
{
	return (struct appfp_key){ flow->netns, flow->type << 16 | flow->near_port,
				   APPFP_KEY_PORT };
}

static u32 address_bound(const struct in6_addr *address)
{
	return (jhash(address, sizeof(*address), 0) | 1) << 2 |
	       (ipv6_addr_v4mapped(address) ? BOUND_V4 : BOUND_V6);
}

static u32 socket_bound(const struct sock *sk, const struct appfp_flow *flow)
{
	if (!ipv6_addr_any(&flow->near))
		return address_bound(&flow->near);
	if (sk->sk_family == AF_INET)
		return BOUND_V4;
	return sk->sk_ipv6only ? BOUND_V6 : BOUND_FAMILIES;
}

static bool overlap(u32 a, u32 b)
{
	return (a & b & BOUND_FAMILIES) && (a <= BOUND_FAMILIES || b <= BOUND_FAMILIES || a == b);
}

void appfp_inet_own(struct appfp_discovery *discovery, const struct appfp_object *object,
		    const struct sock *sk)
{
	struct appfp_flow flow = appfp_flow_of(sk);
	struct appfp_key key = port_key(&flow);
	u32 bound = socket_bound(sk, &flow);
	struct appfp_object known;

	if (!flow.near_port || !appfp_object_adopts(object, APPFP_USE_HELD))
		return;
	/* Members have the port at several addresses. */
	if (appfp_objects_find(discovery, &key, &known) && known.name != bound)
		bound = (bound | known.name) & BOUND_FAMILIES;
	appfp_objects_alias(discovery, &key, object, bound);
}

void appfp_inet_disown(struct appfp_discovery *discovery, const struct sock *sk)
{
	struct appfp_flow flow = appfp_flow_of(sk);
	struct appfp_key key = port_key(&flow);
	struct appfp_object known;

	if (appfp_objects_find(discovery, &key, &known) &&
	    overlap(known.name, socket_bound(sk, &flow)))
		appfp_objects_forget(discovery, &key);
}

bool appfp_inet_find_owner(struct appfp_discovery *discovery, const struct appfp_flow *flow,
			   struct appfp_object *object)
{
	struct appfp_key key = port_key(flow);

	return appfp_objects_find(discovery, &key, object) &&
	       overlap(object->name, address_bound(&flow->near));
}

bool appfp_inet_find(struct appfp_discovery *discovery, u64 cookie, struct appfp_object *object)
{
	struct appfp_key key = appfp_socket_key(APPFP_KEY_SOCKET, cookie);

	/* What only the recorder holds has never been named. */
	return cookie && appfp_objects_find(discovery, &key, object) && object->epoch;
}

bool appfp_inet_adopt_by(struct appfp_discovery *discovery, const struct appfp_key *key,
			 const struct sock *sk)
{
	struct file *file = appfp_socket_file(sk);

	if (!appfp_adopt_by(discovery, key, APPFP_USE_HELD, APPFP_JOINED_SOCKET))
		return false;
	if (file)
		appfp_forwarders_note(discovery, file);
	return true;
}

void appfp_inet_put_pairing(struct appfp_discovery *discovery, u64 id,
			    const struct appfp_flow_end *end, bool of_member)
{
	struct appfp_pairing record = {
		.head = appfp_head(APPFP_RECORD_PAIRING, sizeof(record), 0),
		.id = id,
		.cookie = end->cookie,
	};

	if (of_member || !discovery->members->owner.limited) {
		record.netns = end->flow.netns;
		copy_addresses(&end->flow, &record.local, &record.remote);
	}
	appfp_stream_put(discovery->stream, &record.head);
}

/* Every address of this namespace is reached through its loopback device. */
static bool has_local_peer(struct sock *sk, const struct appfp_flow *flow)
{
	const struct dst_entry *route;
	bool local;

	rcu_read_lock();
	route = __sk_dst_get(sk);
	local = route && (READ_ONCE(route->dev)->flags & IFF_LOOPBACK);
	rcu_read_unlock();
	return local || ipv6_addr_equal(&flow->near, &flow->far) ||
	       (ipv6_addr_v4mapped(&flow->far) && ipv4_is_loopback(flow->far.s6_addr32[3]));
}

void appfp_inet_describe(struct appfp_discovery *discovery, struct appfp_socket *record,
			 const struct appfp_object *object, struct sock *sk)
{
	struct appfp_flow flow = appfp_flow_of(sk);

	appfp_flow_describe(&flow, record);
	if (flow.far_port && has_local_peer(sk, &flow))
		record->flags |= APPFP_SOCKET_LOCAL_PEER;
	if (sk->sk_type == SOCK_DGRAM || (record->flags & APPFP_SOCKET_LISTENING)) {
		appfp_inet_own(discovery, object, sk);
	} else if (!appfp_tcp_publish(discovery, sk, object) && sk->sk_protocol != IPPROTO_TCP &&
		   (record->flags & APPFP_SOCKET_LOCAL_PEER) &&
		   appfp_object_adopts(object, APPFP_USE_HELD)) {
		struct appfp_key key = appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, &flow);

		appfp_objects_alias(discovery, &key, object, 0);
	}
}
