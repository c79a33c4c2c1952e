/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the records of <appfp/stacks.h>. Each code and frame gets a number, and is written once. */
#ifndef APPFP_RECORD_STACKS_NUMBERING_H
#define APPFP_RECORD_STACKS_NUMBERING_H

#include <appfp/stacks.h>

#include "record/inserter.h"

struct numbering;

struct numbering *numbering_new(struct inserter *inserter);
void numbering_free(struct numbering *numbering);

/* The id of a file's code. */
guint32 numbering_file(struct numbering *numbering, const struct appfp_file_id *file,
		       const char *path);
/* The id of any other code. Only APPFP_CODE_ANONYMOUS has a `pid`. */
guint32 numbering_code(struct numbering *numbering, enum appfp_code_kind kind, guint32 pid);

/* The id of a frame. Once there are too many, any new one is the root of a stack that is cut short. */
guint32 numbering_add(struct numbering *numbering, struct appfp_frame frame);
/* That root. */
guint32 numbering_cut(struct numbering *numbering);

/* Runs are packed together, and wait for numbering_publish(). */
void numbering_add_run(struct numbering *numbering, const struct appfp_stack_run *run);
void numbering_add_wait(struct numbering *numbering, const struct appfp_stack_wait *wait);
/* Inserts all that is not in the trace yet. It must come before each ROUND. */
void numbering_publish(struct numbering *numbering);

#endif
