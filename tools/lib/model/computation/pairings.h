/* SPDX-License-Identifier: GPL-2.0-only */
/* The ends that the module has seen to belong together, whatever their namespaces and addresses. */
#ifndef APPFP_MODEL_COMPUTATION_PAIRINGS_H
#define APPFP_MODEL_COMPUTATION_PAIRINGS_H

#include "model/computation/computation.h"

/* One end. Its addresses are NULL if they were withheld, and otherwise from computation_text(). */
struct pairing {
	guint64 id;
	guint64 cookie;
	guint64 netns;
	const char *local;
	const char *remote;
};

/* A table of struct pairing, by id. */
GHashTable *pairings_new(void);
void pairings_add(GHashTable *pairings, struct computation *computation,
		  const struct appfp_pairing *record);

/*
 * A new table for pairings_far_end(), which `pairings` must outlast. Of several far ends, it prefers
 * one whose cookie is a key in `recorded`.
 */
GHashTable *pairings_index(GHashTable *pairings, GHashTable *recorded);
/* Who is behind a socket's remote address, or NULL if that was not found on this machine. */
const struct pairing *pairings_far_end(GHashTable *index, guint64 cookie, const char *remote);

#endif
