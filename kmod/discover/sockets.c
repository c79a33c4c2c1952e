// SPDX-License-Identifier: GPL-2.0-only
/* Leads each socket to the file for its family. */

#include <linux/file.h>
#include <net/tcp_states.h>
#include "base/callmap.h"
#include "base/probes.h"
#include "discover/files.h"
#include "discover/inet.h"
#include "discover/sockets.h"
#include "discover/unix.h"

struct file *appfp_socket_file(const struct sock *sk)
{
	return appfp_probe_is_in_task() && sk && sk->sk_socket ? sk->sk_socket->file : NULL;
}

void appfp_socket_begin(struct appfp_socket *record, const struct appfp_member *member,
			const struct appfp_object *object, struct sock *sk, enum appfp_socket_op op)
{
	*record = (struct appfp_socket){
		.head = appfp_head(APPFP_RECORD_SOCKET, sizeof(*record), 0),
		.thread = member->thread,
		.object = object->id,
		.cookie = appfp_socket_cookie(sk, true),
		.netns = appfp_net_cookie(sock_net(sk)),
		.op = op,
		.flags = READ_ONCE(sk->sk_state) == TCP_LISTEN ? APPFP_SOCKET_LISTENING : 0,
		.family = sk->sk_family,
		.protocol = sk->sk_protocol,
		.type = sk->sk_type,
	};
}

void appfp_socket_describe(struct appfp_discovery *discovery, const struct appfp_member *member,
			   const struct appfp_object *object, struct sock *sk,
			   enum appfp_socket_op op)
{
	struct appfp_socket record;

	if (sk->sk_family == AF_UNIX) {
		appfp_unix_describe(discovery, member, object, sk, op);
		return;
	}
	appfp_socket_begin(&record, member, object, sk, op);
	if (appfp_socket_is_inet(sk))
		appfp_inet_describe(discovery, &record, object, sk);
	appfp_stream_put(discovery->stream, &record.head);
}

void appfp_socket_meet(struct appfp_discovery *discovery, struct sock *sk)
{
	u64 cookie = appfp_socket_cookie(sk, false);
	struct appfp_key held = appfp_socket_key(APPFP_KEY_SOCKET, cookie);

	if (cookie && appfp_adopt_by(discovery, &held, APPFP_USE_HELD, APPFP_JOINED_SOCKET))
		return;
	if (sk->sk_family == AF_UNIX)
		appfp_unix_meet(discovery, sk);
	else if (appfp_socket_is_inet(sk) && sk->sk_type == SOCK_STREAM)
		appfp_tcp_meet(discovery, sk);
	else if (appfp_socket_is_inet(sk) && cookie)
		appfp_udp_meet(discovery, sk);
}

static enum appfp_socket_op op_of(enum appfp_deed deed)
{
	if (deed == APPFP_DEED_CONNECT)
		return APPFP_SOCKET_CONNECT;
	return deed == APPFP_DEED_BIND ? APPFP_SOCKET_BIND : APPFP_SOCKET_LISTEN;
}

/* An address that a member once had may now be this socket's, which adopts nobody. */
static void disown_address(struct appfp_discovery *discovery, struct sock *sk)
{
	if (sk->sk_family == AF_UNIX)
		appfp_unix_disown(discovery, sk);
	else if (appfp_socket_is_inet(sk))
		appfp_inet_disown(discovery, sk);
}

void appfp_socket_changed(struct appfp_discovery *discovery, struct file *file,
			  enum appfp_socket_op op)
{
	const struct socket *socket = sock_from_file(file);
	const struct appfp_member *member;
	struct appfp_object object = {};

	if (!socket || !socket->sk)
		return;
	member = appfp_file_use(discovery, file, 0, &object);
	if (op != APPFP_SOCKET_CONNECT && !appfp_object_adopts(&object, APPFP_USE_HELD))
		disown_address(discovery, socket->sk);
	if (member)
		appfp_socket_describe(discovery, member, &object, socket->sk, op);
}

void appfp_sockets_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call)
{
	struct file *file = fget(call->args[0]);

	if (!file)
		return;
	appfp_socket_changed(discovery, file, op_of(call->deed));
	fput(file);
}
