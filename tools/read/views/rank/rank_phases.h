/* SPDX-License-Identifier: GPL-2.0-only */
/* A program's phases, for people and for programs. Its families have been found. */
#ifndef APPFP_READ_RANK_PHASES_H
#define APPFP_READ_RANK_PHASES_H

#include "analysis/rank/rank.h"
#include "common/data.h"

/* Prints nothing for a program with one phase. */
void rank_phases_print(const struct ranking *ranking);

/* A new list. */
json_t *rank_phases_describe(const struct ranking *ranking);

#endif
