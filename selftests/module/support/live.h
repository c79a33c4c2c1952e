/* SPDX-License-Identifier: GPL-2.0-only */
/* Recordings that go on while a test acts. */
#ifndef SUPPORT_LIVE_H
#define SUPPORT_LIVE_H

#include "raw.h"
#include "request.h"

/* Runs `appfp record -o trace` with these arguments, and returns once it is recording. */
pid_t recorder_start(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Ends it as Ctrl-C would. */
struct raw recorder_stop(pid_t recorder);

/* A recording that the test itself holds and reads. */
struct live {
	int fd;
	GByteArray *bytes; /* read so far */
};

struct live live_open(int flags);
/* A START request, to which events can be added. */
struct nl_msg *live_request(struct live *live, enum appfp_scope scope, int interval_ms);
void live_follow(struct live *live, pid_t pid);
/* One call of read(), with its result. */
ssize_t live_read(struct live *live, size_t size);
/* One large read, and then the stream so far. That is valid until the next read. */
const struct raw *live_more(struct live *live);
/* Sends STOP, reads to the end of file and closes the device. */
struct raw live_stop(struct live *live);

#endif
