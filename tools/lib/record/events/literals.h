/* SPDX-License-Identifier: GPL-2.0-only */
/* What perf's formulas ask about the machine: #smt_on, has_event() and their like. */
#ifndef APPFP_RECORD_EVENTS_LITERALS_H
#define APPFP_RECORD_EVENTS_LITERALS_H

#include "record/events/sources.h"

/*
 * The formula with this machine's answers in their places, so that it means the same wherever it
 * is read. A literal that is not known stays. The caller frees the result.
 */
char *literals_replace(struct sources *sources, const char *formula);

#endif
