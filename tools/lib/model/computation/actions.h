/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells what a computation does, in order, while its trace is read. */
#ifndef APPFP_MODEL_COMPUTATION_ACTIONS_H
#define APPFP_MODEL_COMPUTATION_ACTIONS_H

#include "model/selection.h"
#include "model/computation/phrases.h"
#include "input/trace/decoder.h"

/* A decoder's callbacks, which must follow gather_ops. Their data is the actions. */
extern const struct decoder_ops actions_ops;

/* The action lasts for the call. */
typedef void actions_fn(const struct action *action, void *data);

struct actions;

/*
 * The arguments outlast it. A pid or a program selects the actions of those that had it at the
 * time, the signals and switches to them, and the losses and marks that are nobody's.
 */
struct actions *actions_new(struct computation *computation, const struct selection *selection,
			    actions_fn *tell, void *data);

/* After decoder_finish(): tells what is left, and frees the actions. */
void actions_finish(struct actions *actions);

#endif
