// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/causes/leading.h"

#include <stdlib.h>

/* A party that worked for less than this share of a wait does not explain it. */
#define LEAST_BUSY 0.5

static void sum_kinds(const struct causes *causes, struct lead leads[CAUSE_KINDS])
{
	g_autoptr(GArray) sorted = causes_sorted(causes);
	double working = causes_working_ns(causes);

	for (guint kind = 0; kind < CAUSE_KINDS; kind++)
		leads[kind] = (struct lead){ .all.kind = kind, .most.kind = kind };
	for (guint i = 0; i < sorted->len; i++) {
		const struct cause *cause = &g_array_index(sorted, struct cause, i);
		struct lead *lead = &leads[cause->kind];

		if (lead->most.ns) {
			cause_join(&lead->all, cause);
		} else {
			lead->all = *cause;
			lead->most = *cause;
		}
		lead->most_share = lead->most.ns / working;
		lead->share = lead_has_one_cause(lead) ? lead->most_share : lead->all.ns / working;
	}
}

guint leading_kinds(const struct causes *causes, struct lead leads[CAUSE_KINDS])
{
	guint count = 0;

	sum_kinds(causes, leads);
	G_STATIC_ASSERT(!offsetof(struct lead, all));
	qsort(leads, CAUSE_KINDS, sizeof(*leads), cause_largest_first);
	if (leads[0].all.kind == CAUSE_SYSCALL && leads[0].most.ns < leads[1].most.ns) {
		struct lead calls = leads[0];

		leads[0] = leads[1];
		leads[1] = calls;
	}
	while (leads[count].all.ns)
		count++;
	return count;
}

struct lead leading_kind(const struct causes *causes, enum cause_kind kind)
{
	struct lead leads[CAUSE_KINDS];

	sum_kinds(causes, leads);
	return leads[kind];
}

/*
 * Weighs the party's time in each column by how much of the column somebody was waiting for. Its
 * own waits for the one that waits are the other half of the same exchange, and are left out.
 */
static struct lead meanwhile(const struct causes *waiter, const char *name, enum cause_kind wait,
			     const struct causes *party)
{
	double width = MAX(causes_column_ns(waiter), causes_column_ns(party));
	double waited[CAUSES_COLUMNS], ns[CAUSES_COLUMNS], during = 0, working = 0, most = 0;
	guint doublings = MAX(waiter->doublings, party->doublings);
	struct lead leads[CAUSE_KINDS], lead = { 0 };

	sum_kinds(party, leads);
	causes_over_time_like(waiter, wait, doublings, waited);
	for (guint column = 0; column < CAUSES_COLUMNS; column++)
		during += MIN(waited[column], width) * MIN(waited[column] / width, 1);
	for (guint kind = 0; kind < CAUSE_IDLE; kind++) {
		double sum = 0;

		if (cause_names_party(kind) && !g_strcmp0(leads[kind].most.name, name))
			continue;
		causes_over_time_like(party, kind, doublings, ns);
		for (guint column = 0; column < CAUSES_COLUMNS; column++)
			sum += ns[column] * MIN(waited[column] / width, 1);
		working += sum;
		if (sum > most)
			lead = leads[kind];
		most = MAX(most, sum);
	}
	if (!working || working < LEAST_BUSY * during)
		return leads[CAUSE_IDLE];
	lead.share = most / working;
	lead.most_share = lead.share * lead.most.ns / lead.all.ns;
	return lead;
}

static gboolean has_link(const struct link *links, guint count, const char *name)
{
	for (guint i = 0; i < count; i++)
		if (links[i].name == name)
			return TRUE;
	return FALSE;
}

guint leading_chain(const struct series *series, const char *name, const struct causes *causes,
		    const struct lead *wait, struct link links[LEADING_LINKS])
{
	guint count = 0;

	while (count < LEADING_LINKS && cause_names_party(wait->most.kind) && wait->most.name &&
	       !has_link(links, count, wait->most.name)) {
		const struct causes *party = series_program_causes(series, wait->most.name);
		struct link *link = &links[count];

		if (!party || !wait->most.of_member)
			break;
		*link = (struct link){ wait->most.name, wait->most.pid,
				       meanwhile(causes, name, wait->most.kind, party) };
		count++;
		/* A neighbour is in the way whatever it is waiting for. */
		if (wait->most.kind == CAUSE_NEIGHBOUR)
			break;
		name = link->name;
		causes = party;
		wait = &link->lead;
	}
	return count;
}
