/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of --summary that the page shows too. */
#ifndef APPFP_READ_SUMMARY_H
#define APPFP_READ_SUMMARY_H

#include "read/study/view.h"

/* Adds "inputs": what each says about its machine, its events, its end and its losses. */
void summary_add_inputs(struct document *doc, const struct study *study);

/* Adds "members": the programs that a command ran. People are shown them if there are several. */
void summary_add_members(struct document *doc, const struct series_group *group);

#endif
