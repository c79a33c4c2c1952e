/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Chooses what the rates of one input are per, on each type of core: cycles where they were
 * counted throughout, and otherwise time. Only the observations show that, so the first ones wait.
 */
#ifndef APPFP_MODEL_BASIS_H
#define APPFP_MODEL_BASIS_H

#include "input/catalog.h"

struct basis;

/* The catalog outlasts it. `take` gets each observation, in order, with `per` and `cycles` set. */
struct basis *basis_new(const struct catalog *catalog, observation_fn *take, void *data);

/* Passes on what still waits, and frees the basis. */
void basis_finish(struct basis *basis);

void basis_add(struct basis *basis, void *owner, const struct observation *seen);

/* Chooses by the observations that wait, however few they are, and passes them on. */
void basis_flush(struct basis *basis);

#endif
