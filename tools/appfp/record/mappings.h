/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds to the stream what naming an address takes: the earlier mappings, and the build IDs. */
#ifndef APPFP_MAPPINGS_H
#define APPFP_MAPPINGS_H

#include "account.h"
#include "names.h"

struct mappings;

/*
 * It does nothing unless the module reports mappings. With an `owner`, it adds only the mappings
 * that this user may read.
 */
struct mappings *mappings_new(struct inserter *inserter, struct names *names,
			      const struct account *owner);
void mappings_free(struct mappings *mappings);

#endif
