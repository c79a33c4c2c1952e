/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_RECORD_CONTROL_CGROUP_H
#define APPFP_RECORD_CONTROL_CGROUP_H

#include <glib.h>
#include <stdbool.h>

/* A cgroup to record. */
struct cgroup_target {
	guint64 id;
	bool follows_restarts;
	guint8 stem; /* for APPFP_ATTR_CGROUP_STEM, if it does */
};

/*
 * The id of a cgroup of the unified hierarchy. `name` is its directory, or is relative to the
 * hierarchy's mount, with or without a leading slash. `mounts` is a file like /proc/self/mounts.
 */
bool cgroup_find(const char *mounts, const char *name, guint64 *id, GError **error);

/*
 * The cgroup of a running systemd unit. ".service" may be left out. If the system has no unit of
 * that name, a user's unit or an instance of the template will do, provided that there is only one.
 */
bool cgroup_find_unit(const char *mounts, const char *name, struct cgroup_target *target,
		      GError **error);

/*
 * The cgroup of the one running container whose ID begins as `name` does. That may also be as
 * Kubernetes or cgroup_short_name() writes it, and "pod:UID" is the whole pod.
 */
bool cgroup_find_container(const char *mounts, const char *name, struct cgroup_target *target,
			   GError **error);

#endif
