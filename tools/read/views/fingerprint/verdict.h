/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells the result of matching one run. */
#ifndef APPFP_READ_VERDICT_H
#define APPFP_READ_VERDICT_H

#include "analysis/fingerprint/match.h"
#include "common/data.h"

/* Sets "match", "verdict", "reason", "candidates", "not_comparable" and "events". */
void verdict_describe(json_t *object, const struct match *match, const struct run *seen);

void verdict_print(const char *title, const struct match *match, const struct run *seen,
		   gboolean all);

#endif
