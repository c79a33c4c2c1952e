/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the copies of perf that are installed, and asks one for its events. */
#ifndef APPFP_RECORD_EVENTS_PERF_PROGRAM_H
#define APPFP_RECORD_EVENTS_PERF_PROGRAM_H

#include <glib.h>

/*
 * The real path of each: those on PATH, and then those that Debian and Ubuntu keep for each kernel,
 * newest first. These systems' own `perf` can be a script that refuses to run any but the running
 * kernel's. `root` stands before the paths of the second kind, and is "" outside tests.
 */
GPtrArray *perf_program_find(const char *root);

/*
 * What that perf lists for this CPU, as perflist_read() gives it; or NULL if it prints nothing. Root
 * runs a perf that another user could have changed as user 65534.
 */
GPtrArray *perf_program_list(const char *path);

#endif
