/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses which of the files that were only read are worth a name. */
#ifndef APPFP_MODEL_COMPUTATION_READS_H
#define APPFP_MODEL_COMPUTATION_READS_H

#include "model/computation/computation.h"

/*
 * Returns a phrase for each of these objects that is no library, locale or the like, with those that
 * may hold secrets first. Many in one directory share a phrase, such as "/src/f*.c ×20".
 */
GPtrArray *reads_name(const GPtrArray *objects);

#endif
