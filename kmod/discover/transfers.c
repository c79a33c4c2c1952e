// SPDX-License-Identifier: GPL-2.0-only
/* Finds what a read or a write of any sort has moved, and through which descriptors. */

#include <linux/file.h>
#include <linux/socket.h>
#include <linux/uio.h>
#include "base/callmap.h"
#include "base/compat.h"
#include "base/user.h"
#include "discover/files.h"
#include "discover/transfers.h"

/* Where a struct msghdr has its vector, and a struct mmsghdr its length and end, in words. */
#define MSG_IOV 2
#define MSG_IOVLEN 3
#define MMSG_LEN 7
#define MMSG_WORDS 8
/* How many parts of a vector are searched for the first bytes. */
#define MAX_PARTS 64

static_assert(APPFP_MAX_DATA_BYTES <= PATH_MAX);

struct transfer {
	const struct appfp_syscall *call;
	int fd;
	bool written;
	u64 bytes;
};

/* The kernel has just written these lengths, so they are in memory. */
static u64 message_bytes(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			 u32 count)
{
	size_t word = call->compat ? sizeof(u32) : sizeof(long);
	u64 bytes = 0;

	for (u32 i = 0; i < min_t(u32, count, UIO_MAXIOV); i++) {
		u32 length = 0;

		if (!appfp_user_copy(&length, call->args[1] + (i * MMSG_WORDS + MMSG_LEN) * word,
				     sizeof(length)))
			appfp_stream_lose(discovery->stream, APPFP_LOSS_FACTS, 1);
		bytes += length;
	}
	return bytes;
}

static size_t copy_vector(u8 *to, size_t size, unsigned long vector, unsigned long parts,
			  bool compat)
{
	unsigned long base, length;
	size_t done = 0;

	for (size_t i = 0; i < min_t(size_t, parts, MAX_PARTS) && done < size; i++) {
		size_t copied;

		if (!appfp_user_word(&base, vector, 2 * i, compat) ||
		    !appfp_user_word(&length, vector, 2 * i + 1, compat))
			break;
		length = min_t(size_t, length, size - done);
		copied = appfp_user_copy(to + done, base, length);
		done += copied;
		if (copied < length)
			break;
	}
	return done;
}

/* Of several messages, only the first is kept. */
static size_t copy_bytes(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			 u8 *to, size_t *size)
{
	unsigned long vector, parts;

	switch (call->deed) {
	case APPFP_DEED_READ:
	case APPFP_DEED_RECV:
	case APPFP_DEED_WRITE:
		/* With MSG_TRUNC, a call returns more than its buffer holds. */
		*size = min_t(size_t, *size, call->args[2]);
		return appfp_user_copy(to, call->args[1], *size);
	case APPFP_DEED_READV:
	case APPFP_DEED_WRITEV:
	case APPFP_DEED_VMSPLICE:
		return copy_vector(to, *size, call->args[1], call->args[2], call->compat);
	case APPFP_DEED_RECVMMSG:
	case APPFP_DEED_SENDMMSG:
		*size = min_t(size_t, *size, message_bytes(discovery, call, 1));
		fallthrough;
	default:
		if (!appfp_user_word(&vector, call->args[1], MSG_IOV, call->compat) ||
		    !appfp_user_word(&parts, call->args[1], MSG_IOVLEN, call->compat))
			return 0;
		return copy_vector(to, *size, vector, parts, call->compat);
	}
}

static noinline void keep_data(struct appfp_discovery *discovery, const struct appfp_member *member,
			       const struct transfer *transfer, u64 object)
{
	struct appfp_data *data = appfp_stream_scratch(discovery->stream);
	size_t size = min_t(u64, transfer->bytes, discovery->data_bytes);
	size_t length = copy_bytes(discovery, transfer->call, data->bytes, &size);

	*data = (struct appfp_data){
		.head = appfp_head(APPFP_RECORD_DATA, sizeof(*data) + length, 0),
		.thread = member->thread,
		.object = object,
		.size = transfer->bytes,
		.fd = transfer->fd,
		.flags = (transfer->written ? APPFP_DATA_WRITTEN : 0) |
			 (length < size ? APPFP_DATA_FAULT : 0),
		.length = length,
	};
	memset(data->bytes + length, 0, APPFP_RECORD_ALIGN);
	appfp_stream_put(discovery->stream, &data->head);
}

/* Returns whether the current task is a member. */
static bool account(struct appfp_discovery *discovery, struct transfer *transfer)
{
	const struct appfp_member *member = appfp_discovery_member(discovery);
	struct fd held = fdget(transfer->fd);
	struct file *file = fd_file(held);
	struct appfp_object object = {};

	if (file && transfer->call->deed == APPFP_DEED_VMSPLICE)
		transfer->written = file->f_mode & FMODE_WRITE;
	if (file && (discovery->details & APPFP_WATCH_OBJECTS)) {
		u32 use = transfer->written ? APPFP_USE_WRITTEN : 0;

		object.id = member ? appfp_file_recall(discovery, member, file, use) : 0;
		if (!object.id)
			member = appfp_file_use(discovery, file, use, &object);
	}
	fdput(held);
	if (!member)
		return false;
	if (object.id)
		appfp_traffic_add(discovery->tasks->account, member->process, object.id,
				  transfer->written, transfer->bytes);
	else if (discovery->details & APPFP_WATCH_OBJECTS) /* another thread has closed it */
		appfp_stream_lose(discovery->stream, APPFP_LOSS_FACTS, transfer->bytes > 0);
	if (discovery->data_bytes && transfer->bytes &&
	    transfer->call->deed <= APPFP_DEED_VMSPLICE && appfp_member_is_of_root(member))
		keep_data(discovery, member, transfer, object.id);
	return true;
}

static bool only_peeks(const struct appfp_syscall *call)
{
	if (call->deed == APPFP_DEED_RECVMSG)
		return call->args[2] & MSG_PEEK;
	return (call->deed == APPFP_DEED_RECV || call->deed == APPFP_DEED_RECVMMSG) &&
	       (call->args[3] & MSG_PEEK);
}

static void account_both(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			 int from, int to, u64 bytes)
{
	/* tee leaves in its source what it copies. */
	struct transfer ends[] = {
		{ call, from, false, call->deed == APPFP_DEED_TEE ? 0 : bytes },
		{ call, to, true, bytes },
	};
	bool counted[2] = {};

	/* If the destination is what makes it a member, the source needs a second turn. */
	for (int turn = 0; turn < 3 && !counted[turn % 2]; turn++)
		counted[turn % 2] = account(discovery, &ends[turn % 2]);
}

void appfp_transfers_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			  long result)
{
	struct transfer transfer = { call, call->args[0], call->deed >= APPFP_DEED_WRITE, result };

	if (result < 0)
		return;
	switch (call->deed) {
	case APPFP_DEED_SENDFILE:
		account_both(discovery, call, call->args[1], call->args[0], result);
		return;
	case APPFP_DEED_SPLICE:
		account_both(discovery, call, call->args[0], call->args[2], result);
		return;
	case APPFP_DEED_TEE:
		account_both(discovery, call, call->args[0], call->args[1], result);
		return;
	case APPFP_DEED_RECVMMSG:
	case APPFP_DEED_SENDMMSG:
		transfer.bytes = message_bytes(discovery, call, result);
		break;
	default:
		break;
	}
	if (only_peeks(call))
		transfer.bytes = 0;
	account(discovery, &transfer);
}
