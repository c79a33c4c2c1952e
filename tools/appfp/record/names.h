/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Adds to the stream the names that no file could give later: those of the kernel, the vDSO and
 * generated code. In each sample, it replaces an address in the kernel with its place.
 */
#ifndef APPFP_NAMES_H
#define APPFP_NAMES_H

#include "record/control/control.h"
#include "record/inserter.h"

struct names;

struct names *names_new(struct inserter *inserter, struct control *control);
/* It must listen after all that tell it of addresses, so that it has them all at the end. */
void names_listen(struct names *names);
void names_free(struct names *names);

/*
 * Gives the place of an address in the kernel, as <appfp/recorder.h> describes it. The function's
 * name precedes any record that is added afterwards.
 */
guint64 names_kernel(struct names *names, guint64 address);

/* Adds the vDSO's functions, unless it has done so. */
void names_vdso(struct names *names);

/* Tells it that a process has memory for generated code, and so may have a perf-PID.map. */
void names_watch(struct names *names, guint32 pid);
/* The same, and the address gets its function if that map has one, now or later. */
void names_generated(struct names *names, guint32 pid, guint64 address);

#endif
