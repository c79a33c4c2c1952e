// SPDX-License-Identifier: GPL-2.0-only
/*
 * TCP. A server can accept and fork before the client's connect has returned, so a member's end
 * is published as the handshake completes, and the outsider looks for it from its own end.
 */

#include <net/tcp_states.h>
#include "discover/inet.h"

struct appfp_key appfp_tcp_peer_key(struct appfp_discovery *discovery, const struct sock *sk)
{
	struct appfp_flow flow = appfp_flow_of(sk), reverse = appfp_flow_reverse(&flow);

	return appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, &reverse);
}

void appfp_tcp_meet(struct appfp_discovery *discovery, const struct sock *sk)
{
	struct appfp_key key = appfp_tcp_peer_key(discovery, sk);

	if (sk->sk_dport)
		appfp_adopt_by(discovery, &key, APPFP_USE_HELD, APPFP_JOINED_SOCKET);
}

/* An end that is yet to be accepted stands under its listener. */
static bool find_owner(struct appfp_discovery *discovery, const struct sock *sk, int old,
		       const struct appfp_flow *flow, struct appfp_object *object)
{
	struct appfp_key key = appfp_socket_key(APPFP_KEY_SOCKET, atomic64_read(&sk->sk_cookie));

	if (key.high && appfp_objects_find(discovery, &key, object))
		return appfp_object_adopts(object, APPFP_USE_HELD);
	return old == TCP_SYN_RECV && appfp_inet_find_owner(discovery, flow, object);
}

/*
 * The handshake's last packet may wait for a softirq thread while the client writes, or even
 * exits. So the end that a member's listener is about to have is published from the client's.
 */
static void publish_server(struct appfp_discovery *discovery, const struct sock *client,
			   const struct appfp_flow *flow)
{
	struct appfp_flow reverse = appfp_flow_reverse(flow);
	struct appfp_key key = appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, &reverse);
	struct appfp_object listener;

	if (appfp_inet_find_owner(discovery, &reverse, &listener) &&
	    appfp_inet_has_local_peer((struct sock *)client, flow))
		appfp_objects_alias(discovery, &key, &listener, 0);
	else
		appfp_objects_forget(discovery, &key);
}

/* Mostly in a softirq, on behalf of no task. At SYN_SENT a socket has no port yet. */
void appfp_tcp_on_state(void *data, const struct sock *sk, const int old, const int new)
{
	struct appfp_discovery *discovery = data;
	struct appfp_object object;
	struct appfp_flow flow;
	struct appfp_key key;

	if (new != TCP_ESTABLISHED || sk->sk_protocol != IPPROTO_TCP)
		return;
	flow = appfp_flow_of(sk);
	if (old == TCP_SYN_SENT)
		publish_server(discovery, sk, &flow);
	key = appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, &flow);
	/* An earlier connection of a member's may have had the same addresses. */
	if (find_owner(discovery, sk, old, &flow, &object))
		appfp_objects_alias(discovery, &key, &object, 0);
	else
		appfp_objects_forget(discovery, &key);
}
