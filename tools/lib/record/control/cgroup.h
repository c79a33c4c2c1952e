/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_RECORD_CONTROL_CGROUP_H
#define APPFP_RECORD_CONTROL_CGROUP_H

#include <glib.h>
#include <stdbool.h>

/*
 * The id of a cgroup of the unified hierarchy. `name` is its directory, or is relative to the
 * hierarchy's mount, with or without a leading slash. `mounts` is a file like /proc/self/mounts.
 */
bool cgroup_find(const char *mounts, const char *name, guint64 *id, GError **error);

#endif
