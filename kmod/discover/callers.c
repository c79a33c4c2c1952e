// SPDX-License-Identifier: GPL-2.0-only
/* Looks into the queues of an outsider's socket, for a server that has yet to answer a member. */

#include <linux/udp.h>
#include <net/af_unix.h>
#include <net/inet_connection_sock.h>
#include <net/tcp_states.h>
#include "discover/callers.h"
#include "discover/inet.h"

static bool leads_to_member(struct appfp_discovery *discovery, struct appfp_key key,
			    struct appfp_object *object)
{
	return appfp_objects_find(discovery, &key, object) &&
	       appfp_object_adopts(object, APPFP_USE_HELD);
}

/* A message belongs to its sender, and a connection to the end that will be accepted. */
static struct appfp_key unix_sender(const struct sock *sk, const struct sk_buff *skb)
{
	struct sock *sender = skb->sk;

	if (sender && sk->sk_state == TCP_LISTEN)
		sender = unix_sk(sender)->peer;
	return appfp_socket_key(APPFP_KEY_SOCKET, sender ? appfp_socket_cookie(sender, false) : 0);
}

static struct appfp_key udp_sender(struct appfp_discovery *discovery, const struct sock *sk,
				   const struct sk_buff *skb)
{
	struct appfp_flow flow = appfp_udp_flow(sk, skb);

	return appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, &flow);
}

static bool find_message(struct appfp_discovery *discovery, struct sock *sk,
			 struct sk_buff_head *queue, struct appfp_object *object)
{
	const struct sk_buff *skb;
	bool found = false;

	spin_lock_bh(&queue->lock);
	for (skb = skb_peek(queue); skb && !found;
	     skb = skb_peek_next((struct sk_buff *)skb, queue))
		found = leads_to_member(discovery,
					sk->sk_family == AF_UNIX ? unix_sender(sk, skb) :
								   udp_sender(discovery, sk, skb),
					object);
	spin_unlock_bh(&queue->lock);
	return found;
}

/* Its datagram may have reached another namespace only after its last call. */
static bool has_sent_to_member(struct appfp_discovery *discovery, struct sock *sk,
			       struct appfp_object *object)
{
	u64 cookie = appfp_socket_cookie(sk, false);

	return leads_to_member(discovery, appfp_socket_key(APPFP_KEY_CALLED, cookie), object);
}

static bool find_connection(struct appfp_discovery *discovery, struct sock *sk,
			    struct appfp_object *object)
{
	struct request_sock_queue *queue = &inet_csk(sk)->icsk_accept_queue;
	const struct request_sock *request;
	bool found = false;

	spin_lock_bh(&queue->rskq_lock);
	for (request = queue->rskq_accept_head; request && !found; request = request->dl_next)
		found = leads_to_member(discovery, appfp_tcp_peer_key(request->sk), object);
	spin_unlock_bh(&queue->rskq_lock);
	return found;
}

bool appfp_callers_find(struct appfp_discovery *discovery, struct sock *sk,
			struct appfp_object *object)
{
	if (sk->sk_family == AF_UNIX)
		return find_message(discovery, sk, &sk->sk_receive_queue, object);
	if (!appfp_socket_is_inet(sk))
		return false;
	/* To read one datagram moves the others to a second queue. */
	if (sk->sk_type == SOCK_DGRAM && sk->sk_protocol == IPPROTO_UDP)
		return find_message(discovery, sk, &sk->sk_receive_queue, object) ||
		       find_message(discovery, sk, &udp_sk(sk)->reader_queue, object) ||
		       has_sent_to_member(discovery, sk, object);
	if (sk->sk_type != SOCK_STREAM || sk->sk_protocol != IPPROTO_TCP)
		return false;
	if (READ_ONCE(sk->sk_state) == TCP_LISTEN)
		return find_connection(discovery, sk, object);
	/* An idle end of an older connection has yet to be heard of. */
	appfp_tcp_report(discovery, sk);
	return !skb_queue_empty_lockless(&sk->sk_receive_queue) &&
	       leads_to_member(discovery, appfp_tcp_peer_key(sk), object);
}
