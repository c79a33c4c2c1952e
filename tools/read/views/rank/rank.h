/* SPDX-License-Identifier: GPL-2.0-only */
/* The ranking, for programs. */
#ifndef APPFP_READ_RANK_H
#define APPFP_READ_RANK_H

#include "analysis/rank/rank.h"
#include "common/data.h"
#include "read/study/view.h"

/* A new entry of --rank's "programs". The ranking's families have been found. */
json_t *rank_describe(const struct series_group *group, const struct ranking *ranking);

#endif
