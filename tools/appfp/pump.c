// SPDX-License-Identifier: GPL-2.0-only
#include "pump.h"

#include <appfp/netlink.h>
#include <errno.h>
#include <unistd.h>

#include "cli.h"

struct pump *pump_new(int device, const struct output *output, struct ledger *ledger)
{
	struct pump *pump = g_new0(struct pump, 1);

	pump->device = device;
	pump->output = output;
	pump->ledger = ledger;
	pump->inserter = inserter_new();
	pump->batch = inserter_output(pump->inserter);
	if (g_str_has_suffix(output->name, ".zst"))
		pump->packer = packer_new();
	return pump;
}

static void end(struct pump *pump)
{
	if (pump->device >= 0)
		close(pump->device);
	pump->device = -1;
}

void pump_free(struct pump *pump)
{
	end(pump);
	inserter_free(pump->inserter);
	g_clear_pointer(&pump->packer, packer_free);
	g_free(pump);
}

static size_t unwritten(const struct pump *pump)
{
	return pump->batch->len - pump->written;
}

struct pollfd pump_wanted(const struct pump *pump)
{
	if (pump->device >= 0 && unwritten(pump))
		return (struct pollfd){ .fd = pump->output->fd, .events = POLLOUT };
	return (struct pollfd){ .fd = pump->device, .events = POLLIN };
}

static bool fill(struct pump *pump, GError **error)
{
	ssize_t size = read(pump->device, pump->buffer, sizeof(pump->buffer));

	if (size < 0)
		return errno == EAGAIN || errno == EINTR ||
		       cli_errno(error, "cannot read " APPFP_DEVICE);
	if (!size)
		end(pump);
	else if (pump->tap)
		pump->tap(pump->buffer, size, pump->tap_data);
	g_byte_array_set_size(inserter_output(pump->inserter), 0);
	pump->written = 0;
	inserter_feed(pump->inserter, pump->buffer, size);
	/* A frame for each read loses no more than a plain trace does when the recorder dies. */
	if (pump->packer)
		pump->batch = packer_pack(pump->packer, inserter_output(pump->inserter));
	return true;
}

static void count_frame(struct pump *pump)
{
	const GByteArray *plain = inserter_output(pump->inserter);

	ledger_feed(pump->ledger, plain->data, plain->len);
	pump->ledger->packed_bytes += pump->batch->len;
}

/* zstd(1) refuses a file that ends inside a frame. A pipe cannot take its bytes back. */
static void drop_cut_frame(const struct pump *pump)
{
	off_t end = lseek(pump->output->fd, 0, SEEK_CUR);

	if (pump->packer && pump->written && end > 0)
		(void)!ftruncate(pump->output->fd, end - (off_t)pump->written);
}

static bool flush(struct pump *pump, GError **error)
{
	const guint8 *bytes = pump->batch->data + pump->written;
	ssize_t size = write(pump->output->fd, bytes, unwritten(pump));

	if (size < 0 && (errno == EAGAIN || errno == EINTR))
		return true;
	if (size < 0) {
		cli_errno(error, "cannot write the trace to '%s'", pump->output->name);
		drop_cut_frame(pump);
		return false;
	}
	pump->written += size;
	if (!pump->packer)
		ledger_feed(pump->ledger, bytes, size);
	else if (!unwritten(pump))
		count_frame(pump);
	return true;
}

bool pump_step(struct pump *pump, GError **error)
{
	if ((unwritten(pump) || fill(pump, error)) && (!unwritten(pump) || flush(pump, error)))
		return true;
	end(pump);
	return false;
}
