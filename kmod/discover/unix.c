// SPDX-License-Identifier: GPL-2.0-only
/* Unix sockets. Each end holds a reference to its peer, even once that is closed. */

#include <linux/un.h>
#include <net/af_unix.h>
#include <net/tcp_states.h>
#include "discover/files.h"
#include "discover/unix.h"

struct unix_record {
	struct appfp_socket socket;
	char names[2][APPFP_UNIX_NAME_LEN];
};

/* It is set once, and lives as long as the socket. Returns its length. */
static size_t get_name(struct sock *sk, const struct unix_address **address)
{
	/* Pairs with the bind. */
	*address = smp_load_acquire(&unix_sk(sk)->addr);
	return *address ? min_t(size_t, (*address)->len - sizeof(sa_family_t), UNIX_PATH_MAX) : 0;
}

static void copy_name(char *to, struct sock *sk)
{
	const struct unix_address *address;
	size_t length = get_name(sk, &address);
	const char *name = length ? address->name->sun_path : "";

	if (*name)
		length = strnlen(name, length);
	for (size_t i = 0; i < length; i++)
		to[i] = name[i] ?: '@';
}

/* A listener and the ends that wait to be accepted from it share one address structure. */
static struct appfp_key name_key(struct appfp_discovery *discovery, struct sock *sk)
{
	const struct unix_address *address;
	size_t length = get_name(sk, &address);

	return (struct appfp_key){
		(unsigned long)address,
		length ? siphash(address->name, length, &discovery->objects.secret) : 0,
		APPFP_KEY_UNIX_NAME,
	};
}

static void begin(struct unix_record *record, const struct appfp_member *member,
		  const struct appfp_object *object, struct sock *sk, enum appfp_socket_op op)
{
	appfp_socket_begin(&record->socket, member, object, sk, op);
	record->socket.head.size = sizeof(*record);
	memset(record->names, 0, sizeof(record->names));
	copy_name(record->names[0], sk);
}

static void add_peer(struct unix_record *record, struct sock *peer)
{
	record->socket.flags |= APPFP_SOCKET_HAS_PEER | APPFP_SOCKET_LOCAL_PEER;
	record->socket.peer_cookie = appfp_socket_cookie(peer, true);
	copy_name(record->names[1], peer);
}

void appfp_unix_describe(struct appfp_discovery *discovery, const struct appfp_member *member,
			 const struct appfp_object *object, struct sock *sk,
			 enum appfp_socket_op op)
{
	struct unix_sock *end = unix_sk(sk);
	struct unix_record record;
	struct appfp_key key;

	begin(&record, member, object, sk, op);
	spin_lock(&end->lock);
	if (end->peer)
		add_peer(&record, end->peer);
	spin_unlock(&end->lock);
	appfp_stream_put(discovery->stream, &record.socket.head);
	if (!appfp_object_adopts(object, APPFP_USE_HELD))
		return;
	if (record.socket.flags & APPFP_SOCKET_LISTENING)
		key = name_key(discovery, sk);
	else if (sk->sk_type == SOCK_DGRAM && record.socket.peer_cookie)
		key = appfp_socket_key(APPFP_KEY_CALLED, record.socket.peer_cookie);
	else
		return;
	appfp_objects_alias(discovery, &key, object, 0);
}

void appfp_unix_meet(struct appfp_discovery *discovery, struct sock *sk)
{
	struct appfp_key keys[3] = {
		appfp_socket_key(APPFP_KEY_CALLED, appfp_socket_cookie(sk, false)),
	};
	struct unix_sock *end = unix_sk(sk);

	spin_lock(&end->lock);
	if (end->peer) {
		keys[1] = appfp_socket_key(APPFP_KEY_SOCKET, appfp_socket_cookie(end->peer, false));
		keys[2] = name_key(discovery, end->peer);
	}
	spin_unlock(&end->lock);
	for (int i = 0; i < ARRAY_SIZE(keys); i++)
		if (keys[i].high &&
		    appfp_adopt_by(discovery, &keys[i], APPFP_USE_HELD, APPFP_JOINED_SOCKET))
			break;
}

void appfp_unix_disown(struct appfp_discovery *discovery, struct sock *sk)
{
	struct appfp_key key = name_key(discovery, sk);

	appfp_objects_forget(discovery, &key);
}

static void send_from_member(struct appfp_discovery *discovery, const struct appfp_member *member,
			     struct file *file, struct sock *from, struct sock *to)
{
	u64 cookie = appfp_socket_cookie(to, true);
	struct appfp_key called = appfp_socket_key(APPFP_KEY_CALLED, cookie);
	struct appfp_key pair = { cookie, appfp_socket_cookie(from, true), APPFP_KEY_CALLING };
	struct appfp_object object, known;
	struct unix_record record;

	if (!appfp_file_object(discovery, member, file, 0, &object) &&
	    appfp_objects_find(discovery, &pair, &known))
		return;
	appfp_objects_alias(discovery, &pair, &(struct appfp_object){ .id = object.id }, 0);
	if (appfp_object_adopts(&object, APPFP_USE_HELD))
		appfp_objects_alias(discovery, &called, &object, 0);
	begin(&record, member, &object, from, APPFP_SOCKET_SEND_TO);
	add_peer(&record, to);
	appfp_stream_put(discovery->stream, &record.socket.head);
}

/*
 * A datagram is about to be sent, or a socket to be connected for some. Only here is the
 * destination of an address known. The caller holds one socket's lock, or both.
 */
void appfp_unix_on_send(void *data, void *from, void *to)
{
	struct appfp_discovery *discovery = data;
	struct socket *source = from, *destination = to;
	const struct appfp_member *member;
	struct appfp_key key;

	if (!source || !destination || !appfp_socket_file(source->sk) || !destination->sk)
		return;
	key = appfp_socket_key(APPFP_KEY_SOCKET, appfp_socket_cookie(destination->sk, false));
	if (key.high && appfp_may_join(appfp_members_find(discovery->members, current)))
		appfp_adopt_by(discovery, &key, APPFP_USE_HELD, APPFP_JOINED_SOCKET);
	member = appfp_current_in_detail(discovery->members);
	if (member)
		send_from_member(discovery, member, source->file, source->sk, destination->sk);
}
