// SPDX-License-Identifier: GPL-2.0-only
/* Decodes io_uring's requests. Most come to a tracepoint as they complete, with their file. */

#include <linux/compat.h>
#include <linux/hash.h>
#include <linux/slab.h>
#include <linux/socket.h>
#include "base/compat.h"
#include "base/cost.h"
#include "base/hooks.h"
#include "base/probes.h"
#include "base/uring.h"
#include "base/user.h"

#ifdef HAVE_IO_KIOCB
#include <trace/events/io_uring.h>

#define NOTE_BITS 11

/* The opcodes that are newer than the oldest kernel's header. They are the same everywhere. */
enum {
	OP_READ_MULTISHOT = 49,
	OP_WAITID,
	OP_FTRUNCATE = 55,
	OP_BIND,
	OP_LISTEN,
	OP_EPOLL_WAIT = 59,
	OP_READV_FIXED,
	OP_WRITEV_FIXED,
	OP_PIPE,
	OP_NOP128,
};

static const u8 deeds[] = {
	[IORING_OP_NOP] = APPFP_URING_OTHER,
	[IORING_OP_READV] = APPFP_URING_READ,
	[IORING_OP_WRITEV] = APPFP_URING_WRITE,
	[IORING_OP_FSYNC] = APPFP_URING_STORE,
	[IORING_OP_READ_FIXED] = APPFP_URING_READ,
	[IORING_OP_WRITE_FIXED] = APPFP_URING_WRITE,
	[IORING_OP_POLL_ADD] = APPFP_URING_POLL,
	[IORING_OP_POLL_REMOVE] = APPFP_URING_OTHER,
	[IORING_OP_SYNC_FILE_RANGE] = APPFP_URING_STORE,
	[IORING_OP_SENDMSG] = APPFP_URING_WRITE,
	[IORING_OP_RECVMSG] = APPFP_URING_READ,
	[IORING_OP_TIMEOUT] = APPFP_URING_TIMEOUT,
	[IORING_OP_TIMEOUT_REMOVE] = APPFP_URING_OTHER,
	[IORING_OP_ACCEPT] = APPFP_URING_ACCEPT,
	[IORING_OP_ASYNC_CANCEL] = APPFP_URING_OTHER,
	[IORING_OP_LINK_TIMEOUT] = APPFP_URING_TIMEOUT,
	[IORING_OP_CONNECT] = APPFP_URING_CONNECT,
	[IORING_OP_FALLOCATE] = APPFP_URING_STORE,
	[IORING_OP_OPENAT] = APPFP_URING_OPEN,
	[IORING_OP_CLOSE] = APPFP_URING_CLOSE,
	[IORING_OP_FILES_UPDATE... IORING_OP_STATX] = APPFP_URING_OTHER,
	[IORING_OP_READ] = APPFP_URING_READ,
	[IORING_OP_WRITE] = APPFP_URING_WRITE,
	[IORING_OP_FADVISE... IORING_OP_MADVISE] = APPFP_URING_OTHER,
	[IORING_OP_SEND] = APPFP_URING_WRITE,
	[IORING_OP_RECV] = APPFP_URING_READ,
	[IORING_OP_OPENAT2] = APPFP_URING_OPEN,
	[IORING_OP_EPOLL_CTL] = APPFP_URING_OTHER,
	[IORING_OP_PROVIDE_BUFFERS... IORING_OP_REMOVE_BUFFERS] = APPFP_URING_OTHER,
	[IORING_OP_SHUTDOWN... IORING_OP_GETXATTR] = APPFP_URING_OTHER,
	[IORING_OP_SOCKET] = APPFP_URING_SOCKET,
	[IORING_OP_SEND_ZC... IORING_OP_SENDMSG_ZC] = APPFP_URING_WRITE,
	[OP_READ_MULTISHOT] = APPFP_URING_READ,
	[OP_WAITID... OP_FTRUNCATE] = APPFP_URING_OTHER,
	[OP_BIND] = APPFP_URING_BIND,
	[OP_LISTEN] = APPFP_URING_LISTEN,
	[OP_EPOLL_WAIT] = APPFP_URING_OTHER,
	[OP_READV_FIXED] = APPFP_URING_READ,
	[OP_WRITEV_FIXED] = APPFP_URING_WRITE,
	[OP_PIPE... OP_NOP128] = APPFP_URING_OTHER,
};

/* How the private part of a request to receive begins, from Linux 6.1 to 7.1. */
struct receive {
	struct file *file;
	const struct user_msghdr __user *header;
	u32 length;
	u32 done;
	u32 flags;
};

/*
 * A multishot operation completes under only its ring and its user_data, so what else is needed is
 * noted under those. A note holds no pointer, since user space can forge such a completion.
 */
struct note {
	u64 check; /* the key ^ the value, which shows a note that is another's or half written */
	u64 value;
};

enum note_kind {
	NOTE_HANDLE,
	NOTE_OPCODE,
	NOTE_HEADER, /* the bytes that a multishot recvmsg puts before each message */
};

struct appfp_uring_notes {
	struct note at[1 << NOTE_BITS];
};

struct request_name {
	const void *ring;
	u64 user_data;
};

static struct note *place_of(struct appfp_uring *uring, struct request_name name,
			     enum note_kind kind, u64 *key)
{
	/* Pairs with appfp_uring_attach_probes(). */
	struct appfp_uring_notes *notes = smp_load_acquire(&uring->notes);
	u64 request = (unsigned long)name.ring * GOLDEN_RATIO_64 + name.user_data;

	*key = request * GOLDEN_RATIO_64 + kind;
	return notes ? &notes->at[hash_64(request, NOTE_BITS) ^ kind] : NULL;
}

static void write_note(struct appfp_uring *uring, struct request_name name, enum note_kind kind,
		       u64 value)
{
	u64 key;
	struct note *note = place_of(uring, name, kind, &key);

	if (!note)
		return;
	WRITE_ONCE(note->value, value);
	WRITE_ONCE(note->check, key ^ value);
}

static bool read_note(struct appfp_uring *uring, struct request_name name, enum note_kind kind,
		      u64 *value)
{
	u64 key;
	const struct note *note = place_of(uring, name, kind, &key);

	*value = note ? READ_ONCE(note->value) : 0;
	return note && READ_ONCE(note->check) == (key ^ *value);
}

static struct request_name name_of(const struct io_kiocb *request)
{
	return (struct request_name){ request->ctx, request->cqe.user_data };
}

static enum appfp_uring_deed deed_of(u8 opcode)
{
	return opcode < ARRAY_SIZE(deeds) ? deeds[opcode] : APPFP_URING_UNKNOWN;
}

static struct appfp_uring_op op_of(const struct io_kiocb *request, enum appfp_uring_stage stage)
{
	struct appfp_uring_op op = {
		.stage = stage,
		.deed = deed_of(request->opcode),
		.multishot = !!(request->flags & REQ_F_APOLL_MULTISHOT),
		.fd = -1,
	};

	if (stage != APPFP_URING_SUBMITTED && op.deed >= APPFP_URING_ACCEPT)
		op.file = request->file;
	return op;
}

static void tell(struct appfp_uring *uring, struct appfp_uring_op *op)
{
	u64 began = appfp_cost_begin();

	preempt_disable();
	if (in_task())
		uring->see(uring, op);
	preempt_enable();
	appfp_cost_end(began);
}

static void miss(struct appfp_uring *uring)
{
	tell(uring, &(struct appfp_uring_op){ .stage = APPFP_URING_MISSED });
}

static const struct receive *as_receive(const struct io_kiocb *request)
{
	return request->opcode == IORING_OP_RECV || request->opcode == IORING_OP_RECVMSG ?
		       (const struct receive *)&request->cmd :
		       NULL;
}

/* The kernel has just read the header, so it is in memory. */
static void note_header(struct appfp_uring *uring, const struct io_kiocb *request)
{
	struct user_msghdr header;

	if (!in_compat_syscall() &&
	    appfp_user_copy(&header, (unsigned long)as_receive(request)->header, sizeof(header)) ==
		    sizeof(header))
		write_note(uring, name_of(request), NOTE_HEADER,
			   sizeof(struct io_uring_recvmsg_out) + header.msg_namelen +
				   header.msg_controllen);
}

static void subtract_header(struct appfp_uring *uring, struct request_name name,
			    struct appfp_uring_op *op)
{
	u64 header;

	if (!op->bytes)
		return;
	if (read_note(uring, name, NOTE_HEADER, &header) && header <= op->bytes) {
		op->bytes -= header;
	} else {
		op->bytes = 0;
		miss(uring);
	}
}

/* One that posts no completion reaches no tracepoint, and a bundle of sends completes unnamed. */
static bool will_be_missed(const struct io_kiocb *request, enum appfp_uring_deed deed)
{
	return deed == APPFP_URING_UNKNOWN ||
	       (deed >= APPFP_URING_READ && (request->flags & REQ_F_CQE_SKIP)) ||
	       (deed == APPFP_URING_WRITE && (request->flags & REQ_F_BUFFER_SELECT));
}

static void on_submit(void *data, APPFP_URING_SUBMIT_PARAMS)
{
	struct appfp_uring_op op = op_of(request, APPFP_URING_SUBMITTED);

	/* To close a direct descriptor, a request has the descriptor 0. */
	if (op.deed == APPFP_URING_CLOSE && request->cqe.fd)
		op.fd = request->cqe.fd;
	if (op.multishot && request->opcode == IORING_OP_RECVMSG)
		note_header(data, request);
	tell(data, &op);
	if (will_be_missed(request, op.deed))
		miss(data);
}

static void complete_request(struct appfp_uring *uring, const struct io_kiocb *request)
{
	struct appfp_uring_op op = op_of(request, APPFP_URING_COMPLETED);
	const struct receive *receive = as_receive(request);

	op.result = request->cqe.res;
	if (op.deed == APPFP_URING_TIMEOUT ? op.result != -ETIME : op.result < 0)
		return;
	if (op.deed == APPFP_URING_UNKNOWN)
		miss(uring);
	if (op.deed >= APPFP_URING_ACCEPT && !op.file)
		return;
	op.bytes = receive && (receive->flags & MSG_PEEK) ? 0 : op.result;
	if (op.multishot && request->opcode == IORING_OP_RECVMSG)
		subtract_header(uring, name_of(request), &op);
	tell(uring, &op);
}

/* Of those that a multishot operation posts on its way, only a read's has a buffer. */
static void complete_shot(struct appfp_uring *uring, struct request_name name, int result,
			  u32 flags)
{
	struct appfp_uring_op op = {
		.stage = APPFP_URING_COMPLETED,
		.multishot = true,
		.result = result,
		.bytes = result,
	};
	bool has_buffer = flags & IORING_CQE_F_BUFFER;
	u64 opcode;

	if (result < 0 || !(flags & IORING_CQE_F_MORE))
		return;
	if (read_note(uring, name, NOTE_OPCODE, &opcode) &&
	    read_note(uring, name, NOTE_HANDLE, &op.handle) &&
	    has_buffer == (deed_of(opcode) == APPFP_URING_READ)) {
		op.deed = deed_of(opcode);
		if (opcode == IORING_OP_RECVMSG)
			subtract_header(uring, name, &op);
	} else {
		op.deed = APPFP_URING_OTHER;
		op.stage = has_buffer ? APPFP_URING_MISSED : op.stage;
	}
	tell(uring, &op);
}

static void on_complete(void *data, APPFP_URING_COMPLETE_PARAMS)
{
	struct io_uring_cqe entry = APPFP_URING_COMPLETION;

	if (request)
		complete_request(data, request);
	else
		complete_shot(data, (struct request_name){ ring, entry.user_data }, entry.res,
			      entry.flags);
}

/* A completion that finds its queue full comes here instead, and without its request. */
static void on_overflow(void *data, void *ring, unsigned long long user_data, s32 result, u32 flags,
			void *entry)
{
	if (result >= 0)
		miss(data);
}

/* A kprobe's handler may count as an NMI, so these two call the listener themselves. */
static void on_issue(void *data, void *first, void *unused)
{
	const struct io_kiocb *request = first;
	struct appfp_uring_op op = op_of(request, APPFP_URING_ISSUED);
	struct appfp_uring *uring = data;

	if (!op.multishot || !op.file)
		return;
	uring->see(uring, &op);
	write_note(uring, name_of(request), NOTE_HANDLE, op.handle);
	write_note(uring, name_of(request), NOTE_OPCODE, request->opcode);
}

static void on_install(void *data, struct pt_regs *regs)
{
	struct appfp_uring_op op = op_of(appfp_probe_argument(regs, 0), APPFP_URING_INSTALLED);
	struct appfp_uring *uring = data;

	op.file = appfp_probe_argument(regs, 2);
	uring->see(uring, &op);
}

static struct appfp_hook hooks[] = {
#ifdef HAVE_IO_URING_SUBMIT_REQ
	APPFP_HOOK(io_uring_submit_req, on_submit),
#else
	APPFP_HOOK(io_uring_submit_sqe, on_submit),
#endif
	APPFP_HOOK(io_uring_complete, on_complete),
	APPFP_HOOK(io_uring_cqe_overflow, on_overflow),
};

/* Older kernels have no multishot read, and so lack the last. */
static struct appfp_probe probes[] = {
	{ "io_fixed_fd_install", .handler_of_all = on_install },
	{ "io_accept", on_issue },
	{ "io_recv", on_issue },
	{ "io_recvmsg", on_issue },
	{ "io_read_mshot", on_issue },
};

int appfp_uring_attach(struct appfp_uring *uring)
{
	return appfp_hooks_attach(hooks, ARRAY_SIZE(hooks), uring);
}

int appfp_uring_attach_probes(struct appfp_uring *uring)
{
	struct appfp_uring_notes *notes = kvzalloc(sizeof(*notes), GFP_KERNEL);

	if (!notes)
		return -ENOMEM;
	/* The tracepoints may use them at once. */
	smp_store_release(&uring->notes, notes);
	for (size_t i = 0; i < ARRAY_SIZE(probes); i++)
		if (!appfp_probe_attach(&probes[i], uring) && i < ARRAY_SIZE(probes) - 1)
			return -EOPNOTSUPP;
	return 0;
}

void appfp_uring_detach(struct appfp_uring *uring)
{
	appfp_hooks_detach(hooks, ARRAY_SIZE(hooks), uring);
}

u64 appfp_uring_detach_probes(struct appfp_uring *uring)
{
	return appfp_probes_detach(probes, ARRAY_SIZE(probes), uring);
}
#else
/* The kernel keeps its requests to itself. */
int appfp_uring_attach(struct appfp_uring *uring)
{
	return -EOPNOTSUPP;
}

int appfp_uring_attach_probes(struct appfp_uring *uring)
{
	return -EOPNOTSUPP;
}

void appfp_uring_detach(struct appfp_uring *uring)
{
}

u64 appfp_uring_detach_probes(struct appfp_uring *uring)
{
	return 0;
}
#endif

void appfp_uring_destroy(struct appfp_uring *uring)
{
	kvfree(uring->notes);
	uring->notes = NULL;
}
