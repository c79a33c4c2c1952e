// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/ratio.h"

#include <math.h>

/* Briefer slices are pooled, so that a distribution does not depend on the scheduler. */
#define WINDOW_NS 4e6

void ratio_clear(void *ratio)
{
	digest_clear(&((struct ratio *)ratio)->digest);
}

/* Weighing by work, and not by time, keeps the phases' shares the same at any clock speed. */
void ratio_add(struct ratio *ratio, double count, double base, double ns, double stands_for)
{
	ratio->count += count;
	ratio->base += base;
	ratio->ns += ns;
	if (ratio->ns < WINDOW_NS || !ratio->base)
		return;
	digest_add(&ratio->digest, run_level(ratio->count / ratio->base), ratio->base * stands_for);
	ratio->windows++;
	ratio->count = ratio->base = ratio->ns = 0;
}

struct run_deciles ratio_deciles(struct ratio *ratio)
{
	struct run_deciles deciles = { 0 };
	double levels[DIGEST_DECILES];
	double last = 0;

	deciles.known = digest_deciles(&ratio->digest, levels);
	for (guint i = 0; deciles.known && i < DIGEST_DECILES; i++) {
		last = CLAMP(round(levels[i]), last, G_MAXUINT16);
		deciles.levels[i] = (guint16)last;
	}
	return deciles;
}
