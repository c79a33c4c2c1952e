/* SPDX-License-Identifier: GPL-2.0-only */
/* The distribution of weighted values, in bounded memory. */
#ifndef APPFP_STATS_DIGEST_H
#define APPFP_STATS_DIGEST_H

#include <glib.h>

#define DIGEST_DECILES 9
/* It is exact up to this many values. After that, neighbours merge into their mean. */
#define DIGEST_POINTS 128

/* All zero when empty. */
struct digest {
	GArray *points;
	double weight;
};

/* `weight` is above zero. */
void digest_add(struct digest *digest, double value, double weight);
void digest_clear(struct digest *digest);

/*
 * Gives each decile as the mean of the tenth of the weight that lies around it, which moves
 * smoothly where a plain decile would jump between two phases. Returns FALSE if it is empty.
 */
gboolean digest_deciles(struct digest *digest, double deciles[DIGEST_DECILES]);

#endif
