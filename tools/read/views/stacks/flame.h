/* SPDX-License-Identifier: GPL-2.0-only */
/* The data of the page's flame graph. */
#ifndef APPFP_READ_FLAME_H
#define APPFP_READ_FLAME_H

#include "read/study/view.h"

/*
 * JSON's null if the group has no stacks. Otherwise "labels", and two lists that refer to those by
 * index. Each of "calls" is [caller, label, in the kernel], where the caller is an earlier one or
 * -1. Each of "ends" is [call, kind, name or null, nanoseconds].
 */
json_t *flame_new(const struct study *study, const struct series_group *group);

#endif
