// SPDX-License-Identifier: GPL-2.0-only
#include "copier.h"

#include <appfp/netlink.h>
#include <errno.h>
#include <unistd.h>

#include "../cli.h"

#define READ_BYTES (1 << 18)

struct copier *copier_new(int device, const struct output *output, struct receipt *receipt)
{
	struct copier *copier = g_new0(struct copier, 1);

	copier->device = device;
	copier->output = output;
	copier->receipt = receipt;
	copier->inserter = inserter_new();
	copier->batch = inserter_output(copier->inserter);
	if (g_str_has_suffix(output->name, ".zst"))
		copier->packer = packer_new();
	return copier;
}

static void end(struct copier *copier)
{
	if (copier->device >= 0)
		close(copier->device);
	copier->device = -1;
}

void copier_free(struct copier *copier)
{
	end(copier);
	inserter_free(copier->inserter);
	g_clear_pointer(&copier->packer, packer_free);
	g_free(copier);
}

static size_t unwritten(const struct copier *copier)
{
	return copier->batch->len - copier->written;
}

struct pollfd copier_wanted(const struct copier *copier)
{
	if (copier->device >= 0 && unwritten(copier))
		return (struct pollfd){ .fd = copier->output->fd, .events = POLLOUT };
	return (struct pollfd){ .fd = copier->device, .events = POLLIN };
}

static bool fill(struct copier *copier, GError **error)
{
	ssize_t size;
	void *room;

	inserter_clear(copier->inserter);
	copier->batch = inserter_output(copier->inserter);
	copier->written = 0;
	copier->counted = 0;
	room = inserter_room(copier->inserter, READ_BYTES);
	size = read(copier->device, room, READ_BYTES);
	if (size < 0)
		return errno == EAGAIN || errno == EINTR ||
		       cli_errno(error, "cannot read " APPFP_DEVICE);
	if (!size)
		end(copier);
	else if (copier->tap)
		copier->tap(room, size, copier->tap_data);
	inserter_feed(copier->inserter, size);
	/* A frame for each read loses no more than a plain trace does when the recorder dies. */
	if (copier->packer)
		copier->batch = packer_pack(copier->packer, inserter_output(copier->inserter));
	return true;
}

/* The output has accepted `size` more bytes of the inserter's, and so its first `end`. */
static void count(struct copier *copier, size_t size, size_t end)
{
	const struct appfp_record *record;

	copier->receipt->bytes += size;
	for (; (record = inserter_record(copier->inserter, copier->counted, end));
	     copier->counted++)
		receipt_see(copier->receipt, record);
}

static void count_frame(struct copier *copier)
{
	size_t size = inserter_output(copier->inserter)->len;

	count(copier, size, size);
	copier->receipt->packed_bytes += copier->batch->len;
}

/* zstd(1) refuses a file that ends inside a frame. A pipe cannot take its bytes back. */
static void drop_cut_frame(const struct copier *copier)
{
	off_t end = lseek(copier->output->fd, 0, SEEK_CUR);

	if (copier->packer && copier->written && end > 0)
		(void)!ftruncate(copier->output->fd, end - (off_t)copier->written);
}

static bool flush(struct copier *copier, GError **error)
{
	const guint8 *bytes = copier->batch->data + copier->written;
	ssize_t size = write(copier->output->fd, bytes, unwritten(copier));

	if (size < 0 && (errno == EAGAIN || errno == EINTR))
		return true;
	if (size < 0) {
		cli_errno(error, "cannot write the trace to '%s'", copier->output->name);
		drop_cut_frame(copier);
		return false;
	}
	copier->written += size;
	if (!copier->packer)
		count(copier, size, copier->written);
	else if (!unwritten(copier))
		count_frame(copier);
	return true;
}

bool copier_step(struct copier *copier, GError **error)
{
	if ((unwritten(copier) || fill(copier, error)) &&
	    (!unwritten(copier) || flush(copier, error)))
		return true;
	end(copier);
	return false;
}
