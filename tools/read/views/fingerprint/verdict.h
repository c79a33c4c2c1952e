/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells the result of matching one run. */
#ifndef APPFP_READ_VERDICT_H
#define APPFP_READ_VERDICT_H

#include "analysis/fingerprint/match.h"
#include "read/output/document.h"

/*
 * Adds the verdict on the run that is called `title`, with the candidates and the events that it
 * rests on, to the current record.
 */
void verdict_describe(struct document *doc, const char *title, const struct match *match,
		      const struct run *seen);

#endif
