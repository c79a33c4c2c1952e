/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables of a ranking's events, with their bars, sparklines and colours. */
#ifndef APPFP_READ_RANK_ROWS_H
#define APPFP_READ_RANK_ROWS_H

#include "analysis/rank/rank.h"
#include "read/output/table.h"

/* `rows` has the events to show, and `families` the best event of each family among them. */
struct table *rank_rows_ranked(const struct ranking *ranking, const GPtrArray *rows,
			       GPtrArray *families);

/* For a program that has no ranking. */
struct table *rank_rows_rates(const struct ranking *ranking, const GPtrArray *rows);

#endif
