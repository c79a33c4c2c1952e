/* SPDX-License-Identifier: GPL-2.0-only */
/* Compares the names at the end of a recording with those at its start. */
#ifndef APPFP_MODEL_CHANGES_DIFFERENCE_H
#define APPFP_MODEL_CHANGES_DIFFERENCE_H

#include "model/changes/names.h"

/*
 * Appends a struct change for each difference, in order of their paths. What came and went is not
 * one. A new file under the name of one that is gone has replaced it, and counts as written.
 */
void difference_list(struct names *names, GArray *changes);

#endif
