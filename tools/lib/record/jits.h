/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds in each process's perf-PID.map the functions in which it was seen, and no others. */
#ifndef APPFP_RECORD_JITS_H
#define APPFP_RECORD_JITS_H

#include "symbols/perf_map.h"

/* Gets each such function once. */
typedef void jits_fn(guint32 pid, const struct perf_map_function *function, void *data);

struct jits;

struct jits *jits_new(jits_fn *found, void *data);
void jits_free(struct jits *jits);

/* `pid` is the trace's, and `in_proc` is the number that /proc has for the same process. */
bool jits_is_watched(const struct jits *jits, guint32 pid);
void jits_watch(struct jits *jits, guint32 pid, pid_t in_proc);

/* The address is looked up at the next poll, if its process is watched by then. */
void jits_note(struct jits *jits, guint32 pid, guint64 address);

/*
 * Reads what the maps have gained. An address that has no name yet is tried again when its process
 * has ended, or at the `last` poll.
 */
void jits_poll(struct jits *jits, bool last);

#endif
