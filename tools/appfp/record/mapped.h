/* SPDX-License-Identifier: GPL-2.0-only */
/* Reaches the very file that a process has mapped, whatever has become of its path. */
#ifndef APPFP_MAPPED_H
#define APPFP_MAPPED_H

#include <appfp/trace.h>
#include <glib.h>
#include <sys/types.h>

#include "account.h"

/* Pids here are those of /proc. */

/*
 * A process's executable mappings, each a struct appfp_map without its head and pid. The size and
 * change time of a file that cannot be reached stay zero. It is empty if the process is gone, or
 * if there is a `user` who may not read its mappings.
 */
GPtrArray *mapped_list(pid_t pid, const struct account *user);

/*
 * Looks for that version of the mapping's file: through the process, unless `pid` is 0, and by
 * its path. Gives a descriptor, or -1.
 */
int mapped_open(pid_t pid, const struct appfp_map *map);
/* Returns whether that file was found, and then its build ID, which is NULL if it has none. */
gboolean mapped_build_id(pid_t pid, const struct appfp_map *map, GBytes **build_id);

#endif
