/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's order of turns, in user space. */
#ifndef APPFP_SUPPORT_LAP_H
#define APPFP_SUPPORT_LAP_H

#include <glib.h>
#include <string.h>

typedef gint16 s16;
typedef guint16 u16;
typedef guint32 u32;

/* The caller sets this to the source of the order. */
static GRand *lap_rand;

#define get_random_u32_below(ceiling) ((u32)g_rand_int_range(lap_rand, 0, (gint32)(ceiling)))
#define clamp CLAMP
#define swap(a, b)                  \
	do {                        \
		typeof(a) a_ = (a); \
		(a) = (b);          \
		(b) = a_;           \
	} while (0)

#include "../../../kmod/pmu/lap.h"

#endif
