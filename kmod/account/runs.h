/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_RUNS_H
#define APPFP_ACCOUNT_RUNS_H

/* Who has had a CPU lately, and so whom a runnable thread was waiting for. */

#include "account/causes.h"
#include "member/members.h"

#define APPFP_RUNS 16

struct appfp_run {
	u64 start;
	struct appfp_party party;
};

/* Only the CPU's switch hook writes them. Any CPU may read them, with no lock. */
struct appfp_runs {
	u32 latest;		/* counts up; it is the run of the current task */
	struct appfp_run *last; /* that one, for the CPU itself */
	struct appfp_run at[APPFP_RUNS];
};

/* Describes a task that is not recorded. */
void appfp_party_of_outsider(struct appfp_party *party, const struct appfp_members *members,
			     struct task_struct *task);

/* @member is the task's entry if it is recorded, and otherwise NULL. */
static __always_inline void appfp_party_of(struct appfp_party *party,
					   const struct appfp_members *members,
					   const struct appfp_member *member,
					   struct task_struct *task)
{
	if (likely(member))
		*party = member->party;
	else
		appfp_party_of_outsider(party, members, task);
}

static __always_inline void appfp_runs_begin(struct appfp_runs *runs,
					     const struct appfp_members *members,
					     const struct appfp_member *member,
					     struct task_struct *task, u64 now)
{
	u32 number = runs->latest + 1;
	struct appfp_run *run = &runs->at[number % APPFP_RUNS];

	/* Otherwise the compiler works the address out for each store. */
	OPTIMIZER_HIDE_VAR(run);
	/* Pairs with the check that a reader makes of `latest` after it has copied a run. */
	smp_wmb();
	runs->last = run;
	run->start = now;
	appfp_party_of(&run->party, members, member, task);
	/* Pairs with a reader's first look. */
	smp_store_release(&runs->latest, number);
}

/* The parties that had a CPU for most of some time. */
struct appfp_rivals {
	u32 count;
	u64 ns; /* of all of them */
	struct {
		struct appfp_party party;
		u64 ns;
	} at[4];
};

/*
 * Finds who had the CPU from @from to @to, as far back as the runs reach. Without @idle, the time in
 * which nobody had it is left out.
 */
void appfp_runs_find(const struct appfp_runs *runs, u64 from, u64 to, bool idle,
		     struct appfp_rivals *rivals);

#endif
