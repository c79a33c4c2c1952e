// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "live.h"
#include "shell.h"

#define LARGE_READ (1 << 20)

pid_t recorder_start(const char *format, ...)
{
	pid_t recorder;

	unlink("trace");
	recorder = start("appfp record -o trace %s 2>recorder.err", FORMATTED(format));
	WAIT_UNTIL(file_size("trace"));
	return recorder;
}

struct raw recorder_stop(pid_t recorder)
{
	if (finish_with(recorder, SIGINT))
		fail("the recorder failed: %s", read_text("recorder.err"));
	return raw_load("trace");
}

struct live live_open(int flags)
{
	int fd = open(APPFP_DEVICE, O_RDONLY | O_CLOEXEC | flags);

	CHECK(fd >= 0);
	return (struct live){ fd, g_byte_array_new() };
}

struct nl_msg *live_request(struct live *live, enum appfp_scope scope, int interval_ms)
{
	struct nl_msg *msg = request_for(APPFP_CMD_START, live->fd);

	CHECK(!nla_put_u32(msg, APPFP_ATTR_SCOPE, scope));
	CHECK(!nla_put_u32(msg, APPFP_ATTR_INTERVAL_MS, interval_ms));
	return msg;
}

void live_follow(struct live *live, pid_t pid)
{
	struct nl_msg *msg = request_for(APPFP_CMD_FOLLOW, live->fd);

	CHECK(!nla_put_u32(msg, APPFP_ATTR_PID, pid));
	must_ask(msg);
}

ssize_t live_read(struct live *live, size_t size)
{
	static guint8 buffer[LARGE_READ];
	ssize_t got = read(live->fd, buffer, MIN(size, sizeof(buffer)));

	if (got > 0)
		g_byte_array_append(live->bytes, buffer, got);
	return got;
}

const struct raw *live_more(struct live *live)
{
	static struct raw raw;

	CHECK(live_read(live, LARGE_READ) > 0);
	if (raw.unpacked)
		g_free(g_byte_array_steal(raw.unpacked, NULL));
	raw = raw_parse(live->bytes->data, live->bytes->len);
	return &raw;
}

struct raw live_stop(struct live *live)
{
	ssize_t got;

	must_ask(request_for(APPFP_CMD_STOP, live->fd));
	while ((got = live_read(live, LARGE_READ)))
		CHECK(got > 0);
	CHECK(!close(live->fd));
	return raw_parse(live->bytes->data, live->bytes->len);
}
