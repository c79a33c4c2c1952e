/* SPDX-License-Identifier: GPL-2.0-only */
/* Sorts things into bins by a key, and names what the objects in a bin have in common. */
#ifndef APPFP_MODEL_COMPUTATION_ALIKE_H
#define APPFP_MODEL_COMPUTATION_ALIKE_H

#include "model/computation/computation.h"

/* Returns a new string. */
typedef char *(*alike_key_fn)(const void *item, void *data);

/*
 * Returns an array of arrays, which it owns, in the order of their first items. The items of a
 * key that has fewer than `least` each get a bin of their own.
 */
GPtrArray *alike_bins(const GPtrArray *items, guint least, alike_key_fn key, void *data);

/* An object's key: a file's extension or else its folder, or a socket's service. */
char *alike_family(const void *object, void *unused);

/* The start and the end that the objects' names share, around a star. Free it. */
char *alike_name(const GPtrArray *objects);

#endif
