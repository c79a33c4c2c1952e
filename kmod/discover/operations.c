// SPDX-License-Identifier: GPL-2.0-only
/* Leads each operation of io_uring's to the file that knows its object. */

#include "base/callmap.h"
#include "base/channel.h"
#include "discover/descriptors.h"
#include "discover/files.h"
#include "discover/inet.h"
#include "discover/operations.h"

/* A handle is an object's id, or else has this bit and the cookie of an outsider's socket. */
#define HANDLE_IS_COOKIE BIT_ULL(63)

static void put_uncounted(struct appfp_discovery *discovery)
{
	const struct appfp_member *member = appfp_current_in_detail(discovery->members);
	struct appfp_uncounted record = {
		.head = appfp_head(APPFP_RECORD_UNCOUNTED, sizeof(record), 0),
		.process = member ? member->process : 0,
	};
	struct appfp_key key = { record.process, READ_ONCE(discovery->epoch), APPFP_KEY_UNCOUNTED };
	struct appfp_object none;

	if (!member || appfp_objects_find(discovery, &key, &none))
		return;
	appfp_objects_alias(discovery, &key, &none, 0);
	appfp_stream_put(discovery->stream, &record.head);
}

/* The datagram that an outsider is about to read may make it a member. */
static u64 handle_of(struct appfp_discovery *discovery, struct file *file)
{
	const struct socket *socket = sock_from_file(file);
	struct appfp_object object;

	if (appfp_file_use(discovery, file, 0, &object))
		return object.id;
	return socket && socket->sk ? HANDLE_IS_COOKIE | appfp_socket_cookie(socket->sk, true) : 0;
}

static void count_transfer(struct appfp_discovery *discovery, const struct appfp_uring_op *op)
{
	bool written = op->deed == APPFP_URING_WRITE;
	struct appfp_object object = { .id = op->handle };
	const struct appfp_member *member;

	if (op->file)
		member = appfp_file_use(discovery, op->file, written ? APPFP_USE_WRITTEN : 0,
					&object);
	else
		member = appfp_current_in_detail(discovery->members);
	if (!member)
		return;
	if (object.id & HANDLE_IS_COOKIE)
		appfp_inet_find(discovery, object.id & ~HANDLE_IS_COOKIE, &object);
	if (object.id)
		appfp_traffic_add(discovery->tasks->account, member->process, object.id, written,
				  op->bytes);
	else
		put_uncounted(discovery);
}

static void complete_op(struct appfp_discovery *discovery, const struct appfp_uring_op *op)
{
	if (op->deed == APPFP_URING_READ || op->deed == APPFP_URING_WRITE)
		count_transfer(discovery, op);
	else if (op->deed == APPFP_URING_CONNECT)
		appfp_socket_changed(discovery, op->file, APPFP_SOCKET_CONNECT);
	else if (op->deed == APPFP_URING_BIND)
		appfp_socket_changed(discovery, op->file, APPFP_SOCKET_BIND);
	else if (op->deed == APPFP_URING_LISTEN)
		appfp_socket_changed(discovery, op->file, APPFP_SOCKET_LISTEN);
}

static void install(struct appfp_discovery *discovery, const struct appfp_uring_op *op)
{
	if (op->deed == APPFP_URING_OPEN)
		appfp_descriptors_direct(discovery, APPFP_FD_OPEN, op->file);
	else if (op->deed == APPFP_URING_SOCKET)
		appfp_descriptors_direct(discovery, APPFP_FD_SOCKET, op->file);
	else if (op->deed == APPFP_URING_ACCEPT)
		appfp_descriptors_direct(discovery, APPFP_FD_ACCEPT, op->file);
}

static void see(struct appfp_uring *uring, struct appfp_uring_op *op)
{
	struct appfp_discovery *discovery = container_of(uring, struct appfp_discovery, uring);

	switch (op->stage) {
	case APPFP_URING_SUBMITTED:
		if (op->fd >= 0)
			appfp_descriptors_close(discovery, op->fd);
		break;
	case APPFP_URING_ISSUED:
		op->handle = handle_of(discovery, op->file);
		break;
	case APPFP_URING_INSTALLED:
		install(discovery, op);
		break;
	case APPFP_URING_COMPLETED:
		complete_op(discovery, op);
		break;
	case APPFP_URING_MISSED:
		put_uncounted(discovery);
		break;
	}
}

/* An operation can run as its task returns from any call or interrupt, so its file has to tell. */
enum appfp_descriptor_op appfp_operations_origin(struct file *file)
{
	umode_t mode = file_inode(file)->i_mode;

	if (file_count(file) != 1)
		return APPFP_FD_OTHER;
	if (S_ISSOCK(mode))
		return appfp_channel_of(file) == APPFP_WAIT_ACCEPTED ? APPFP_FD_ACCEPT :
								       APPFP_FD_SOCKET;
	if ((file_inode(file)->i_sb->s_flags & SB_KERNMOUNT) ||
	    !appfp_call_is_uring(appfp_call_of_current()))
		return APPFP_FD_OTHER;
	return APPFP_FD_OPEN;
}

int appfp_operations_attach(struct appfp_discovery *discovery)
{
	int err;

	discovery->uring.see = see;
	err = appfp_uring_attach_probes(&discovery->uring) ?: appfp_uring_attach(&discovery->uring);
	if (!err)
		discovery->follows |= APPFP_FOLLOWS_IO_URING;
	return err == -EOPNOTSUPP ? 0 : err;
}

void appfp_operations_detach(struct appfp_discovery *discovery)
{
	appfp_uring_detach(&discovery->uring);
	appfp_stream_lose(discovery->stream, APPFP_LOSS_FACTS,
			  appfp_uring_detach_probes(&discovery->uring));
}
