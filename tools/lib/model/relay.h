/* SPDX-License-Identifier: GPL-2.0-only */
/* Hands observations to a second thread in batches, so that it sums them while the first one reads. */
#ifndef APPFP_MODEL_RELAY_H
#define APPFP_MODEL_RELAY_H

#include "input/observation.h"

struct relay;

/*
 * `take` gets each observation in order, one at a time. It runs on the caller's thread if there are
 * few of them, if there is only one CPU, or if no thread can be started.
 */
struct relay *relay_new(observation_fn *take, void *data);

/* It copies the observation. */
void relay_add(struct relay *relay, void *owner, const struct observation *seen);

/* Waits until `take` has had them all, and frees the relay. */
void relay_finish(struct relay *relay);

#endif
