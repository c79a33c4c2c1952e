// SPDX-License-Identifier: GPL-2.0-only
#include "pump.h"

#include <appfp/netlink.h>
#include <errno.h>
#include <unistd.h>

#include "cli.h"

struct pump *pump_new(int device, const struct output *output, struct tally *tally)
{
	struct pump *pump = g_new0(struct pump, 1);

	pump->device = device;
	pump->output = output;
	pump->tally = tally;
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
	g_free(pump);
}

struct pollfd pump_wanted(const struct pump *pump)
{
	if (pump->device >= 0 && pump->written < pump->filled)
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
	pump->filled = size;
	pump->written = 0;
	return true;
}

static bool flush(struct pump *pump, GError **error)
{
	const char *bytes = pump->buffer + pump->written;
	ssize_t size = write(pump->output->fd, bytes, pump->filled - pump->written);

	if (size < 0)
		return errno == EAGAIN || errno == EINTR ||
		       cli_errno(error, "cannot write the trace to '%s'", pump->output->name);
	tally_feed(pump->tally, bytes, size);
	pump->written += size;
	return true;
}

bool pump_step(struct pump *pump, GError **error)
{
	if ((pump->written < pump->filled || fill(pump, error)) &&
	    (pump->written == pump->filled || flush(pump, error)))
		return true;
	end(pump);
	return false;
}
