/* SPDX-License-Identifier: GPL-2.0-only */
/* Folds a computation's objects into an outline's things, and links them to its nodes. */
#ifndef APPFP_MODEL_COMPUTATION_THINGS_H
#define APPFP_MODEL_COMPUTATION_THINGS_H

#include "model/computation/outline.h"

/* Sets the outline's `things`. `nodes` has each process's node. `all` is outline_new()'s. */
void things_fold(struct outline *outline, const GPtrArray *objects, GHashTable *nodes,
		 gboolean all);

#endif
