// SPDX-License-Identifier: GPL-2.0-only
/*
 * TCP. Two ends know each other by their first sequence numbers, which hold across namespaces and
 * NAT. A server can accept and fork before the client's connect has returned, so a member's end is
 * published during the handshake, and the outsider looks for it from its own end.
 */

#include <linux/tcp.h>
#include <net/tcp_states.h>
#include "base/channel.h"
#include "base/probes.h"
#include "discover/inet.h"

static struct appfp_key key_of(u64 sequences)
{
	return (struct appfp_key){ sequences, 0, APPFP_KEY_SEQUENCES };
}

struct appfp_key appfp_tcp_peer_key(const struct sock *sk)
{
	return key_of(appfp_sequences_reverse(appfp_channel_sequences(sk)));
}

static bool is_published(struct appfp_discovery *discovery, u64 sequences)
{
	struct appfp_key key = key_of(sequences);
	struct appfp_object object;

	return sequences && appfp_objects_find(discovery, &key, &object);
}

/* Whoever knows the numbers can forge segments, so the trace has only a hash of them. */
static void put_pairing(struct appfp_discovery *discovery, struct sock *sk, u64 sequences,
			bool of_member)
{
	struct appfp_flow_end end = { appfp_flow_of(sk), appfp_socket_cookie(sk, true) };
	u64 reverse = appfp_sequences_reverse(sequences);
	u64 hash = siphash_1u64(min(sequences, reverse), &discovery->objects.secret);

	appfp_inet_put_pairing(discovery, hash << 1 | (sequences > reverse), &end, of_member);
}

bool appfp_tcp_publish(struct appfp_discovery *discovery, struct sock *sk,
		       const struct appfp_object *object)
{
	u64 sequences = appfp_channel_sequences(sk);
	struct appfp_key key = key_of(sequences);

	if (!sequences)
		return false;
	appfp_objects_alias(discovery, &key, object, 0);
	put_pairing(discovery, sk, sequences, true);
	return true;
}

void appfp_tcp_report(struct appfp_discovery *discovery, struct sock *sk)
{
	u64 sequences = appfp_channel_sequences(sk);

	if (is_published(discovery, appfp_sequences_reverse(sequences)))
		put_pairing(discovery, sk, sequences, is_published(discovery, sequences));
}

/* The alias that the other end has if it is a member's, but of another protocol, such as MPTCP. */
static struct appfp_key address_key(struct appfp_discovery *discovery, const struct sock *sk)
{
	struct appfp_flow flow = appfp_flow_of(sk), reverse = appfp_flow_reverse(&flow);

	return appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, &reverse);
}

void appfp_tcp_meet(struct appfp_discovery *discovery, const struct sock *sk)
{
	struct appfp_key key = appfp_tcp_peer_key(sk);

	if (!sk->sk_dport || appfp_inet_adopt_by(discovery, &key, sk))
		return;
	key = address_key(discovery, sk);
	appfp_inet_adopt_by(discovery, &key, sk);
}

/*
 * The handshake's last packet may wait for a softirq thread while the client writes, or even exits.
 * So the end that a member's listener is about to have is published now, under that listener. MPTCP
 * listens through a socket of the kernel's own, which only its port leads from.
 */
void appfp_tcp_on_synack(void *data, struct pt_regs *regs)
{
	struct sock *listener = appfp_probe_argument(regs, 0);
	struct request_sock *request = appfp_probe_argument(regs, 2);
	const struct tcp_request_sock *handshake = tcp_rsk(request);
	struct appfp_key key = key_of((u64)(handshake->snt_isn + 1) << 32 |
				      (handshake->rcv_isn + 1));
	struct appfp_flow flow = appfp_flow_of(listener);
	struct appfp_discovery *discovery = data;
	struct appfp_object object;

	appfp_flow_set_addresses(&flow, req_to_sk(request));
	if (appfp_inet_find(discovery, appfp_socket_cookie(listener, false), &object) ||
	    appfp_inet_find_owner(discovery, &flow, &object))
		appfp_objects_alias(discovery, &key, &object, 0);
}

/* Mostly in a softirq, on behalf of no task. */
void appfp_tcp_on_state(void *data, const struct sock *changing, const int old, const int new)
{
	struct sock *sk = (struct sock *)changing;
	struct appfp_discovery *discovery = data;
	struct appfp_object object;
	struct appfp_flow flow;
	struct appfp_key key;

	if (new != TCP_ESTABLISHED || sk->sk_protocol != IPPROTO_TCP)
		return;
	/* An earlier connection of a member's may have had the same addresses. */
	flow = appfp_flow_of(sk);
	key = appfp_flow_key(discovery, APPFP_KEY_OUTBOUND, &flow);
	if (!sk->sk_kern_sock)
		appfp_objects_forget(discovery, &key);
	if (appfp_inet_find(discovery, appfp_socket_cookie(sk, false), &object))
		appfp_tcp_publish(discovery, sk, &object);
	else
		appfp_tcp_report(discovery, sk);
}
