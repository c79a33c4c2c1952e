/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_ACCOUNT_H
#define APPFP_ACCOUNT_ACCOUNT_H

/*
 * Charges time and counts to the members, CPU by CPU. This header has the state that the files of
 * this folder share. The settings do not change while a recording runs, and hooks read them freely.
 */

#include "account/completions.h"
#include "account/listeners.h"
#include "account/marks.h"
#include "account/requests.h"
#include "account/runs.h"
#include "account/slices.h"
#include "account/timers.h"
#include "account/traffic.h"
#include "base/compat.h"
#include "member/members.h"
#include "pmu/counters.h"
#include "pmu/rotation.h"

/* Its memory stays from when the CPU is first online until the end. */
struct appfp_cpu {
	struct appfp_account *account;
	struct appfp_links links;
	struct appfp_member
		*woken; /* the entry that was last woken from here; it may have been reused */
	int id;
	struct appfp_slices slices;
	struct appfp_counters counters;
	struct appfp_timers timers;
	struct appfp_rotation rotation;
	struct appfp_mark_budget marks;
	struct appfp_sums sums;
	struct appfp_runs runs;
};

struct appfp_account {
	struct appfp_stream *stream;
	struct appfp_members *members;
	const struct appfp_plan *plan;
	u64 interval_ns;
	bool each_switch;		 /* gets a record */
	bool spares;			 /* it has called appfp_bystanders_get() */
	u64 start;			 /* 0 until the stream has been described */
	u64 counted_until;		 /* 0 until the CPUs stop counting */
	struct appfp_observer *observer; /* or NULL; changes only while no CPU is active */
	struct appfp_requests requests;
	struct appfp_completions completions;
	struct appfp_cpu __percpu *cpus;
};

/* Whether the trace may hold the addresses of other machines. */
static inline bool appfp_account_has_addresses(const struct appfp_account *account)
{
	return (account->plan->config->details & APPFP_WATCH_OBJECTS) &&
	       !account->members->owner.limited;
}

/* All of these sleep. */

int appfp_account_init(struct appfp_account *account, struct appfp_members *members,
		       const struct appfp_plan *plan);
/* Once no hook can run. */
void appfp_account_destroy(struct appfp_account *account);
/* Gives more slots to the CPUs that are short of them, and takes their size from *@budget. */
void appfp_account_grow(struct appfp_account *account, size_t *budget);
/* Has each CPU, or one, notice if the task that it is running has begun or ceased to be recorded. */
void appfp_account_refresh(struct appfp_account *account);
void appfp_account_refresh_cpu(struct appfp_account *account, int id);
/* All the CPU time that members have been charged. */
u64 appfp_account_busy_ns(const struct appfp_account *account);
/* A time, up to @now, before which every slice and sample has been written. */
u64 appfp_account_settled(const struct appfp_account *account, u64 now);

#endif
