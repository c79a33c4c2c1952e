/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An event is silent if it cannot be zero, and yet was zero for every program of an input. The
 * machine did not count it, and its zeros must not pass for counts.
 */
#ifndef APPFP_MODEL_SILENT_H
#define APPFP_MODEL_SILENT_H

#include "model/series.h"

/* Takes the silent events out of the sums of an input's one or more groups, once nothing more is added. */
void silent_forget(struct series_group *const *groups, guint count);

#endif
