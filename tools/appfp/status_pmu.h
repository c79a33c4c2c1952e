/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of `appfp status` on the PMU, its free counters and its samples. */
#ifndef APPFP_STATUS_PMU_H
#define APPFP_STATUS_PMU_H

#include <glib.h>

/* `known` has the module's APPFP_MACHINE_*, or NULL if it could not be asked. */
void status_pmu_show(const guint32 *known);

#endif
