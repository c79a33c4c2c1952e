/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds to the stream what naming an address takes: the earlier mappings, and the build IDs. */
#ifndef APPFP_MAPPINGS_H
#define APPFP_MAPPINGS_H

#include <sys/types.h>

#include "trace/inserter.h"

struct mappings;

/* It does nothing unless the module reports mappings. `root` is the pid of -p, or 0. */
struct mappings *mappings_new(struct inserter *inserter, pid_t root);
void mappings_free(struct mappings *mappings);

#endif
