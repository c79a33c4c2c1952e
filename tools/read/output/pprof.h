/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a profile in pprof's format: the protocol buffer of its profile.proto, in gzip. */
#ifndef APPFP_READ_OUTPUT_PPROF_H
#define APPFP_READ_OUTPUT_PPROF_H

#include "model/stacks/stacks.h"

struct pprof;

/* `start_ns` is since 1970, or 0 if it is not known. */
struct pprof *pprof_new(guint64 start_ns, guint64 duration_ns);

/* Adds a stack, with its time as "wall" and, if it was on a CPU, as "cpu". */
void pprof_add(struct pprof *pprof, const struct stack_sum *sum);

/* Frees the profile, and gives the file's bytes to the caller. */
GByteArray *pprof_finish(struct pprof *pprof);

#endif
