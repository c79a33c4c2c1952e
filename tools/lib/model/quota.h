/* SPDX-License-Identifier: GPL-2.0-only */
/* Decides which tallies keep histories, which are most of a ranking's memory. */
#ifndef APPFP_MODEL_QUOTA_H
#define APPFP_MODEL_QUOTA_H

#include <glib.h>

/*
 * A tally earns its events' histories with a number of slices that doubles each time that
 * QUOTA_STEP more events have one. It counts for at least QUOTA_LEAST from that moment. When more
 * than QUOTA_MOST events really have one, the tally with the fewest slices loses its own.
 */
#define QUOTA_STEP 1024
#define QUOTA_LEAST 128
#define QUOTA_MOST 8192

/* All zero when empty. */
struct quota {
	guint charged;
	guint histories;
	GSList *holders;
};

/* One tally's part. */
struct quota_share {
	struct quota *quota;
	guint charged; /* 0 unless it is a holder */
	guint histories;
	guint64 slices;
};

/* Counts a slice of a tally with so many events, and says whether it is to keep histories. */
gboolean quota_add_slice(struct quota_share *share, guint events);

/* Whether the next slice may earn the tally its histories. */
static inline gboolean quota_is_due(const struct quota_share *share)
{
	return g_bit_storage(share->slices + 1) > share->quota->charged / QUOTA_STEP;
}

/* The holder that must be released next, or NULL. One is always left. */
struct quota_share *quota_excess(const struct quota *quota);

void quota_release(struct quota_share *share);

#endif
