/* SPDX-License-Identifier: GPL-2.0-only */
/* The result of a comparator, for two numbers of any type. NaN ties with everything. */
#ifndef APPFP_UTIL_SORT_H
#define APPFP_UTIL_SORT_H

#define sort_ascending(left, right) (((left) > (right)) - ((left) < (right)))
#define sort_descending(left, right) sort_ascending(right, left)

#endif
