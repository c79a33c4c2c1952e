// SPDX-License-Identifier: GPL-2.0-only
#include "model/quota.h"

/* Tallies of like size must not take turns, since a history that is lost begins anew. */
#define LEAD 2
/* How often a tally that finds no room looks for one that it leads, in slices. */
#define RETRY 256

static struct quota_share *least_holder(const struct quota *quota)
{
	struct quota_share *least = quota->holders->data;

	for (GSList *link = quota->holders; link; link = link->next) {
		struct quota_share *holder = link->data;

		if (holder->slices < least->slices)
			least = holder;
	}
	return least;
}

static gboolean has_earned(const struct quota_share *share, guint events)
{
	const struct quota *quota = share->quota;

	if (!quota->holders || quota->histories + events <= QUOTA_MOST)
		return TRUE;
	return !(share->slices % RETRY) && share->slices > LEAD * least_holder(quota)->slices;
}

static void charge(struct quota_share *share, guint charged, guint histories)
{
	share->quota->charged += charged - share->charged;
	share->quota->histories += histories - share->histories;
	share->charged = charged;
	share->histories = histories;
}

gboolean quota_add_slice(struct quota_share *share, guint events)
{
	struct quota *quota = share->quota;
	gboolean due = quota_is_due(share);

	share->slices++;
	if (!share->charged) {
		if (!due || !has_earned(share, events))
			return FALSE;
		quota->holders = g_slist_prepend(quota->holders, share);
	}
	charge(share, MAX(events, QUOTA_LEAST), events);
	return TRUE;
}

struct quota_share *quota_excess(const struct quota *quota)
{
	if (quota->histories <= QUOTA_MOST || !quota->holders || !quota->holders->next)
		return NULL;
	return least_holder(quota);
}

void quota_release(struct quota_share *share)
{
	if (!share->charged)
		return;
	share->quota->holders = g_slist_remove(share->quota->holders, share);
	charge(share, 0, 0);
}
