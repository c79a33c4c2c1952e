// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/blame.h"

#include "analysis/causes/leading.h"

#include <math.h>

void blame_add_enrolled(struct causes *usual, const struct run *run, double cpu_ns)
{
	double user_ns = cpu_ns * (isnan(run->user_share) ? 1 : run->user_share);

	causes_add(usual, &(struct cause){ CAUSE_CODE, TIME_CPU, .ns = user_ns }, CAUSES_TIMELESS);
	causes_add(usual, &(struct cause){ CAUSE_SYSCALL, TIME_CPU, .ns = cpu_ns - user_ns },
		   CAUSES_TIMELESS);
}

/* Usual time that has no name is divided among the present causes of its kind. */
static double usual_ns(const GArray *usual, const struct cause *cause, double share_of_kind)
{
	double ns = 0;

	for (guint i = 0; i < usual->len; i++) {
		const struct cause *other = &g_array_index(usual, struct cause, i);

		if (other->kind == cause->kind && !other->name)
			ns += share_of_kind * other->ns;
		else if (other->kind == cause->kind && other->name == cause->name)
			ns += other->ns;
	}
	return ns;
}

/* The sums are for all the units, since a sum of under a nanosecond is lost. */
void blame_add_growth(struct causes *growth, const struct causes *usual, const struct causes *now,
		      double units)
{
	struct causes expected = { 0 };
	g_autoptr(GArray) after = causes_sorted(now);
	g_autoptr(GArray) before = NULL;

	causes_merge(&expected, usual, units);
	before = causes_sorted(&expected);
	causes_clear(&expected);
	for (guint i = 0; i < after->len; i++) {
		struct cause cause = g_array_index(after, struct cause, i);

		cause.ns -= usual_ns(before, &cause, cause.ns / causes_kind_ns(now, cause.kind));
		if (cause.ns > 0)
			causes_add(growth, &cause, CAUSES_TIMELESS);
	}
}

struct cause blame_first(const struct causes *growth)
{
	struct lead leads[CAUSE_KINDS];

	return leading_kinds(growth, leads) ? leads[0].most : BLAME_NOTHING;
}
