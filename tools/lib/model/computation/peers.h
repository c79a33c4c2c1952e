/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds which sockets talked to which. */
#ifndef APPFP_MODEL_COMPUTATION_PEERS_H
#define APPFP_MODEL_COMPUTATION_PEERS_H

#include "model/computation/ends.h"
#include "model/computation/pairings.h"

/*
 * Once, after the last record. Merges the objects of the two ends of each connection, gives
 * `peers` to connections, listeners and datagram sockets, and marks the peers that are `unseen`.
 */
void peers_match(struct computation *computation, GHashTable *ends, GHashTable *pairings);

#endif
