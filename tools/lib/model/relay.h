/* SPDX-License-Identifier: GPL-2.0-only */
/* Hands observations to a second thread in batches, so that it sums them while the first one reads. */
#ifndef APPFP_MODEL_RELAY_H
#define APPFP_MODEL_RELAY_H

#include "input/observation.h"

struct relay;

/* On the second thread, `take` gets the observations that the relay has accepted, in order. */
struct relay *relay_new(observation_fn *take, void *data);

/*
 * Copies the observation, or returns FALSE and leaves it to the caller: while there have been few,
 * if there is only one CPU, or if no thread can be started. Once it has accepted one, it accepts all.
 */
gboolean relay_offer(struct relay *relay, void *owner, const struct observation *seen);

/* Waits until `take` has had them all, and frees the relay. */
void relay_finish(struct relay *relay);

#endif
