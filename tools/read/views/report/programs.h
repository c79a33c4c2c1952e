/* SPDX-License-Identifier: GPL-2.0-only */
/* The busiest programs of a report: each is an entry of --rank, with its answer and its plots. */
#ifndef APPFP_READ_REPORT_PROGRAMS_H
#define APPFP_READ_REPORT_PROGRAMS_H

#include "collect.h"

/*
 * Sets "programs" in about `room` bytes, and "overview", "kinds", "groups", "shown_groups" and
 * "cpu_ns".
 */
void programs_describe(const struct study *study, struct collect *collect, gssize room,
		       json_t *object);

#endif
