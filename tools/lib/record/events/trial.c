// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/trial.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Returns a descriptor, or a negative errno. */
static int open_once(const struct event *event, bool user_only, bool host_only)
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

	return fd < 0 ? -errno : fd;
}

static bool is_forbidden(int result)
{
	return result == -EACCES || result == -EPERM;
}

/* As the module does: some PMUs must leave out guests, and others can leave out nothing. */
static int open_in_mode(const struct event *event, bool user_only)
{
	int fd = open_once(event, user_only, true);

	return fd < 0 && !is_forbidden(fd) ? open_once(event, user_only, false) : fd;
}

static int open_in_any_mode(const struct event *event)
{
	int fd = open_in_mode(event, false);

	return is_forbidden(fd) ? open_in_mode(event, true) : fd;
}

enum trial_result trial_open(const struct event *event)
{
	int fd;

	if (event->type == APPFP_TYPE_OWN)
		return TRIAL_OPENS;
	fd = open_in_any_mode(event);
	if (fd < 0)
		return is_forbidden(fd) ? TRIAL_FORBIDDEN : TRIAL_FAILS;
	close(fd);
	return TRIAL_OPENS;
}

int trial_hold_pmu(void)
{
	static const struct event cycles = { .type = PERF_TYPE_HARDWARE,
					     .config = { PERF_COUNT_HW_CPU_CYCLES } };

	return open_in_any_mode(&cycles);
}
