// SPDX-License-Identifier: GPL-2.0-only
/* Addresses and ports, and the aliases that are made of them. */

#include <linux/jhash.h>
#include <net/dst.h>
#include <net/inet_sock.h>
#include <net/ipv6.h>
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

struct appfp_flow appfp_flow_of(const struct sock *sk)
{
	struct appfp_flow flow = {
		.netns = appfp_net_cookie(sock_net(sk)),
		.near_port = ntohs(inet_sk(sk)->inet_sport),
		.far_port = ntohs(sk->sk_dport),
		.type = sk->sk_type,
	};

	if (sk->sk_family == AF_INET) {
		map_ipv4(sk->sk_rcv_saddr, &flow.near);
		map_ipv4(sk->sk_daddr, &flow.far);
	}
#if IS_ENABLED(CONFIG_IPV6)
	if (sk->sk_family == AF_INET6) {
		flow.near = sk->sk_v6_rcv_saddr;
		flow.far = sk->sk_v6_daddr;
	}
#endif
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

void appfp_flow_describe(const struct appfp_flow *flow, struct appfp_socket *record)
{
	memcpy(record->local.ip, &flow->near, sizeof(record->local.ip));
	memcpy(record->remote.ip, &flow->far, sizeof(record->remote.ip));
	record->local.port = flow->near_port;
	record->remote.port = flow->far_port;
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

/* Every address of this namespace is reached through its loopback device. */
bool appfp_inet_has_local_peer(struct sock *sk, const struct appfp_flow *flow)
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
	if (flow.far_port && appfp_inet_has_local_peer(sk, &flow))
		record->flags |= APPFP_SOCKET_LOCAL_PEER;
	if (sk->sk_type == SOCK_DGRAM || (record->flags & APPFP_SOCKET_LISTENING)) {
		appfp_inet_own(discovery, object, sk);
	} else if ((record->flags & APPFP_SOCKET_LOCAL_PEER) &&
		   appfp_object_adopts(object, APPFP_USE_HELD)) {
		struct appfp_key key = appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, &flow);

		appfp_objects_alias(discovery, &key, object, 0);
	}
}
