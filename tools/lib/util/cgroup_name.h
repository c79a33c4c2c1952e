/* SPDX-License-Identifier: GPL-2.0-only */
/* The services that cgroups stand for, by the layouts of systemd, Docker, Podman and Kubernetes. */
#ifndef APPFP_UTIL_CGROUP_NAME_H
#define APPFP_UTIL_CGROUP_NAME_H

#include <stddef.h>

#define CONTAINER_ID_DIGITS 64 /* of a container's ID, in hex */
#define CONTAINER_ID_SHOWN 12  /* as docker ps shows */

/*
 * The name of the service that has the cgroup at `path`, or one above it. NULL if no service has.
 * Free it with g_free(). The name stays the same when the service restarts.
 *
 *   nginx.service, user@1000/pipewire.service   a unit of the system's, or of a user's
 *   docker:0123456789ab, podman:0123456789ab    a container; "container:" for another runtime's
 *   pod:1a2b3c4d                                all of a Kubernetes pod, by the start of its UID
 *
 * A pod's containers go by the pod, and one that Podman runs inside a unit goes by the unit, since
 * each restart gives these a new ID.
 */
char *cgroup_service_name(const char *path);

/*
 * A short name for that very cgroup: its service's, and then the rest of the path, as in
 * "pod:1a2b3c4d/0123456789ab". If no service has it, the path itself. Free it with g_free().
 */
char *cgroup_short_name(const char *path);

/* The same, from g_intern_string(). */
const char *cgroup_intern_short_name(const char *path);

/* Where the ID begins in the name of a container's own cgroup, or NULL for any other name. */
const char *cgroup_container_id(const char *name);

#endif
