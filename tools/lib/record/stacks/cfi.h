/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A binary's call frame information, from .eh_frame. libdw's own unwinder needs a session for each
 * process, and runs a function's frame program again at every step. Here libdw runs it once for each
 * place in each file, and the resulting rule is kept.
 */
#ifndef APPFP_RECORD_STACKS_CFI_H
#define APPFP_RECORD_STACKS_CFI_H

#include "record/stacks/expression.h"

enum cfi_result {
	CFI_CALLER,	 /* the state is now the caller's, just after its call */
	CFI_INTERRUPTED, /* it is now that of the code which a signal interrupted */
	CFI_OUTERMOST,	 /* the function says that it has no caller */
	CFI_NO_RULE,	 /* the state is unchanged, as it is for the next */
	CFI_FAILED,
};

struct cfi;

/* It closes `fd`. Returns NULL if the file has no such information. */
struct cfi *cfi_open(int fd);
void cfi_close(struct cfi *cfi);

/* Leaves the frame of the code at this offset in the file. */
enum cfi_result cfi_step(struct cfi *cfi, guint64 offset, struct frame_state *state);

#endif
