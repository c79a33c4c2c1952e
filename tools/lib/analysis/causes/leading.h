/* SPDX-License-Identifier: GPL-2.0-only */
/* The kinds of cause that take most of some time, and what the other party was doing meanwhile. */
#ifndef APPFP_ANALYSIS_LEADING_H
#define APPFP_ANALYSIS_LEADING_H

#include "model/series.h"

/* One kind of cause. */
struct lead {
	struct cause all;  /* the sum of the kind, with the name, call and pid of `most` */
	struct cause most; /* its largest cause */
	double share;	   /* of the working time: that of `most`, if it is nearly all */
	double most_share;
};

static inline gboolean lead_has_one_cause(const struct lead *lead)
{
	return lead->most.ns >= 0.85 * lead->all.ns;
}

/*
 * Fills in the kinds, largest first, and returns how many have any time. But many different system
 * calls do not come before the largest single cause.
 */
guint leading_kinds(const struct causes *causes, struct lead leads[CAUSE_KINDS]);

/* One of them. Its times are 0 if it has none. */
struct lead leading_kind(const struct causes *causes, enum cause_kind kind);

#define LEADING_LINKS 4

/* What a party was doing while the one before it in the chain was waiting for it. */
struct link {
	const char *name;
	guint32 pid; /* or 0 */
	/* Its share is of the party's working time in that while. It is CAUSE_IDLE if there was little. */
	struct lead lead;
};

/*
 * Follows a wait of the program `name` into its party, and on for as long as each party was waiting
 * for another that was recorded. Returns the number of links.
 */
guint leading_chain(const struct series *series, const char *name, const struct causes *causes,
		    const struct lead *wait, struct link links[LEADING_LINKS]);

#endif
