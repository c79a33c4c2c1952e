/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds to the stream what naming an address takes: the earlier mappings, and the build IDs. */
#ifndef APPFP_MAPPINGS_H
#define APPFP_MAPPINGS_H

#include "account.h"
#include "names.h"

struct mappings;

/*
 * It adds earlier mappings only if the module reports all new ones, and with an `owner`, only those
 * that this user may read.
 */
struct mappings *mappings_new(struct inserter *inserter, struct names *names,
			      const struct account *owner);
void mappings_free(struct mappings *mappings);

/* Sees each earlier mapping as it is added. Of its head, only the time is set. */
typedef void mappings_fn(const struct appfp_map *map, void *data);
void mappings_listen(struct mappings *mappings, mappings_fn *listener, void *data);

#endif
