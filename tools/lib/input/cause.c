// SPDX-License-Identifier: GPL-2.0-only
#include "input/cause.h"

#include "util/cgroup_name.h"
#include "util/sort.h"

static const struct {
	const char *name;
	const char *title;
} kinds[CAUSE_KINDS] = {
	[CAUSE_CODE] = { "code", "own code" },
	[CAUSE_SYSCALL] = { "syscall", "system calls" },
	[CAUSE_FAULT] = { "fault", "page faults" },
	[CAUSE_INTERRUPT] = { "interrupt", "interrupts" },
	[CAUSE_STEAL] = { "steal", "stolen by the hypervisor" },
	[CAUSE_NEIGHBOUR] = { "neighbour", "neighbour" },
	[CAUSE_OWN_THREADS] = { "own-threads", "own threads" },
	[CAUSE_THROTTLED] = { "throttled", "cgroup quota" },
	[CAUSE_DISK] = { "disk", "disk" },
	[CAUSE_LOCK] = { "lock", "lock" },
	[CAUSE_PEER] = { "peer", "peer" },
	[CAUSE_SLEEP] = { "sleep", "sleep" },
	[CAUSE_OTHER] = { "other", "other" },
	[CAUSE_IDLE] = { "idle", "idle" },
};

const char *cause_kind_name(enum cause_kind kind)
{
	return kinds[kind].name;
}

const char *cause_kind_title(enum cause_kind kind)
{
	return kinds[kind].title;
}

int cause_largest_first(const void *a, const void *b)
{
	const struct cause *left = a, *right = b;

	if (left->ns != right->ns)
		return sort_descending(left->ns, right->ns);
	return sort_ascending(left->kind, right->kind) ?: g_strcmp0(left->name, right->name);
}

const char *cause_short_name(const struct cause *cause)
{
	return cause->kind == CAUSE_THROTTLED && cause->name ?
		       cgroup_intern_short_name(cause->name) :
		       cause->name;
}
