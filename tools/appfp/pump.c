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
	g_free(pump);
}

static size_t unwritten(const struct pump *pump)
{
	return inserter_output(pump->inserter)->len - pump->written;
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
	return true;
}

static bool flush(struct pump *pump, GError **error)
{
	const guint8 *bytes = inserter_output(pump->inserter)->data + pump->written;
	ssize_t size = write(pump->output->fd, bytes, unwritten(pump));

	if (size < 0)
		return errno == EAGAIN || errno == EINTR ||
		       cli_errno(error, "cannot write the trace to '%s'", pump->output->name);
	ledger_feed(pump->ledger, bytes, size);
	pump->written += size;
	return true;
}

bool pump_step(struct pump *pump, GError **error)
{
	if ((unwritten(pump) || fill(pump, error)) && (!unwritten(pump) || flush(pump, error)))
		return true;
	end(pump);
	return false;
}
