/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds what a recording changed: files, and the programs and addresses that it used. */
#ifndef APPFP_MODEL_CHANGES_CHANGES_H
#define APPFP_MODEL_CHANGES_CHANGES_H

#include "input/trace/decoder.h"
#include "model/changes/change.h"
#include "model/computation/computation.h"
#include "model/selection.h"

/* A decoder's callbacks, which must follow gather_ops. Their data is the changes. */
extern const struct decoder_ops changes_ops;

struct changes;

/*
 * The arguments outlast it. The selection chooses whose changes are listed, and from what time.
 * Everybody's renames and deletions count, so a path is always the one at the end of the trace.
 */
struct changes *changes_new(struct computation *computation, const struct selection *selection);
void changes_free(struct changes *changes);

/*
 * Once, after gather_finish(). Adds to the computation's gaps, and returns each struct change: those
 * to files by their paths, then the execs, and then the addresses. They last as long as `changes`.
 */
const GArray *changes_finish(struct changes *changes);

#endif
