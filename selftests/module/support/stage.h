/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Children of a test that play a part in discovery. They keep in step by making ordinary files,
 * and by looking for them without opening them, which joins nobody to anybody.
 */
#ifndef SUPPORT_STAGE_H
#define SUPPORT_STAGE_H

#include <jansson.h>
#include <sys/types.h>

#include "raw.h"

/* Gives the test its own network, System V objects, mounts and /dev/shm. */
void stage_isolate(void);

/* Makes the file, with the caller's pid in it. */
void stage_post(const char *name);
void stage_await(const char *name);
pid_t stage_poster(const char *name);

/* Forks a child that calls `act` and exits. */
pid_t stage_fork(void (*act)(void));

/*
 * The same, but the child calls `act` only once `appfp record -p` follows it with these options.
 * `prepare`, unless it is NULL, comes before the recording. It posts "root", and leaves the files
 * "trace" and "recorder.err".
 */
struct raw stage_record(const char *options, void (*prepare)(void), void (*act)(void));

/* The `joined_by` of a pid in the output of --graph --json, or "never". */
const char *stage_joined(const json_t *graph, pid_t pid);

#endif
