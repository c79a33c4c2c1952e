/* SPDX-License-Identifier: GPL-2.0-only */
/* The ranking, for people. */
#ifndef APPFP_READ_RANK_TABLE_H
#define APPFP_READ_RANK_TABLE_H

#include "read/study/view.h"

void rank_table_print(const struct study *study);

#endif
