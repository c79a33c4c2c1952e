/* SPDX-License-Identifier: GPL-2.0-only */
/* The profile for people. */
#ifndef APPFP_READ_PROFILE_TABLE_H
#define APPFP_READ_PROFILE_TABLE_H

#include "model/computation/computation.h"

/* Unless `all`, it keeps to the busiest, and sums the threads of a role. */
void profile_table_print(const struct computation *computation, gboolean all);

#endif
