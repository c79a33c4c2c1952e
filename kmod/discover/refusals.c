// SPDX-License-Identifier: GPL-2.0-only
/* The connections that members try to make, and do not get. */

#include <linux/un.h>
#include <net/ipv6.h>
#include <net/tcp_states.h>
#include <appfp/changes.h>
#include "base/callmap.h"
#include "base/user.h"
#include "discover/files.h"
#include "discover/refusals.h"
#include "discover/roots.h"
#include "discover/sockets.h"

union address {
	sa_family_t family;
	struct sockaddr_in in;
	struct sockaddr_in6 in6;
	struct sockaddr_un un;
	char bytes[sizeof(struct sockaddr_un) + 1]; /* a name that fills its field has no NUL */
};

/* Every lookup of a user tries a Unix socket that is seldom there, so ENOENT is no refusal. */
static bool is_refusal(long result)
{
	switch (-result) {
	case ECONNREFUSED:
	case ECONNRESET:
	case ETIMEDOUT:
	case EHOSTUNREACH:
	case ENETUNREACH:
	case EADDRNOTAVAIL:
	case EACCES:
	case EPERM:
		return true;
	default:
		return false;
	}
}

/* Returns its length. */
static size_t write_unix_name(struct appfp_discovery *discovery, const union address *address,
			      size_t size, char *to)
{
	const char *name = address->bytes + offsetof(struct sockaddr_un, sun_path);
	size_t length = size - offsetof(struct sockaddr_un, sun_path);

	if (*name) {
		strscpy(to, name, UNIX_PATH_MAX + 1);
		return appfp_root_complete(discovery, to);
	}
	for (size_t i = 0; i < length; i++)
		to[i] = name[i] ?: '@';
	return length;
}

/* The socket has forgotten the address, but the kernel has just read it from the caller. */
static void put_refusal(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			const struct appfp_member *member, u64 object, long result)
{
	struct appfp_refusal *record = appfp_discovery_room(discovery);
	size_t size = min_t(u32, call->args[2], sizeof(struct sockaddr_un)), length = 0;
	union address address = { .bytes = {} };

	if (size < sizeof(address.family) ||
	    appfp_user_copy(&address, call->args[1], size) < size) {
		appfp_stream_lose(discovery->stream, APPFP_LOSS_FACTS, 1);
		return;
	}
	*record = (struct appfp_refusal){
		.thread = member->thread,
		.object = object,
		.error = -result,
		.family = address.family,
	};
	if (address.family == AF_UNIX)
		length = write_unix_name(discovery, &address, size, record->name);
	else if (address.family == AF_INET)
		ipv6_addr_set_v4mapped(address.in.sin_addr.s_addr, (void *)record->remote.ip);
	else if (address.family == AF_INET6)
		memcpy(record->remote.ip, &address.in6.sin6_addr, sizeof(record->remote.ip));
	else
		return;
	record->remote.port = address.family == AF_UNIX ? 0 : ntohs(address.in.sin_port);
	memset(record->name + length, 0, APPFP_RECORD_ALIGN);
	record->head = appfp_head(APPFP_RECORD_REFUSAL, sizeof(*record) + length + 1, 0);
	appfp_stream_put(discovery->stream, &record->head);
}

void appfp_refusals_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			 long result)
{
	const struct appfp_member *member = appfp_current_in_detail(discovery->members);
	struct file *file = member && is_refusal(result) ? fget(call->args[0]) : NULL;
	struct socket *socket = file ? sock_from_file(file) : NULL;
	struct appfp_object object;

	/* A resolver connects UDP sockets only to learn which addresses have a route. */
	if (socket && socket->sk &&
	    !(appfp_socket_is_inet(socket->sk) && socket->type != SOCK_STREAM)) {
		appfp_file_see(discovery, member, file, 0, &object);
		put_refusal(discovery, call, member, object.id, result);
	}
	if (file)
		fput(file);
}

/* Mostly in a softirq. A socket that its program closes during the handshake has no error. */
void appfp_refusals_on_state(void *data, const struct sock *sk, const int old, const int new)
{
	struct appfp_discovery *discovery = data;
	struct appfp_object object;
	struct appfp_key key;
	struct {
		struct appfp_refusal refusal;
		char name[APPFP_RECORD_ALIGN];
	} record = {};

	if (old != TCP_SYN_SENT || new != TCP_CLOSE)
		return;
	key = appfp_socket_key(APPFP_KEY_SOCKET, atomic64_read(&sk->sk_cookie));
	if (!key.high || !appfp_objects_find(discovery, &key, &object) || !object.epoch)
		return;
	record.refusal.head = appfp_head(APPFP_RECORD_REFUSAL, sizeof(record), 0);
	record.refusal.object = object.id;
	record.refusal.error = READ_ONCE(sk->sk_err) ?: ECONNABORTED;
	record.refusal.family = sk->sk_family;
	appfp_stream_put(discovery->stream, &record.refusal.head);
}
