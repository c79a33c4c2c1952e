// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <glib.h>

#include "chance.h"

int chance(int bound)
{
	static GRand *dice;

	if (!dice) {
		guint32 seed = strtoul(getenv("SEED") ?: "1", NULL, 10);

		fprintf(stderr, "# SEED=%u\n", seed);
		dice = g_rand_new_with_seed(seed);
	}
	return g_rand_int_range(dice, 0, bound);
}
