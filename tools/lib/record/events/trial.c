// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/trial.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

static enum trial_result open_once(const struct event *event, bool user_only, bool host_only)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->type,
		.config = event->config[0],
		.config1 = event->config[1],
		.config2 = event->config[2],
		.disabled = 1,
		.exclude_kernel = user_only,
		.exclude_guest = host_only,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return errno == EACCES || errno == EPERM ? TRIAL_FORBIDDEN : TRIAL_FAILS;
	close(fd);
	return TRIAL_OPENS;
}

/* As the module does: some PMUs must leave out guests, and others can leave out nothing. */
static enum trial_result open_in_mode(const struct event *event, bool user_only)
{
	enum trial_result result = open_once(event, user_only, true);

	return result == TRIAL_FAILS ? open_once(event, user_only, false) : result;
}

enum trial_result trial_open(const struct event *event)
{
	enum trial_result result;

	if (event->type == APPFP_TYPE_OWN)
		return TRIAL_OPENS;
	result = open_in_mode(event, false);
	return result == TRIAL_FORBIDDEN ? open_in_mode(event, true) : result;
}
