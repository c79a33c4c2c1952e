// SPDX-License-Identifier: GPL-2.0-only
#include "events/event.h"

#include <errno.h>
#include <linux/perf_event.h>

GQuark event_error_quark(void)
{
	return g_quark_from_static_string("appfp-event-error");
}

bool event_same(const struct event *a, const struct event *b)
{
	return a->type == b->type && a->flags == b->flags &&
	       !memcmp(a->config, b->config, sizeof(a->config));
}

bool event_is_own(const struct event *event, enum appfp_own_event which)
{
	return event->type == APPFP_TYPE_OWN && event->config[0] == which;
}

const char *event_failure_cause(guint32 type, int errnum, bool has_pmu)
{
	if (type == PERF_TYPE_SOFTWARE || type == PERF_TYPE_TRACEPOINT || type == APPFP_TYPE_OWN)
		return g_strerror(errnum);
	if (!has_pmu)
		return "this machine has no PMU, so only software events and tracepoints count";
	switch (errnum) {
	case ENOENT:
		return "this CPU has no such event";
	case EINVAL:
	case EOPNOTSUPP:
		return "this CPU cannot count it, or not with these modifiers";
	case EBUSY:
	case ENOSPC:
		return "no counter that can count it is free";
	default:
		return g_strerror(errnum);
	}
}
