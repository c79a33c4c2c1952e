// SPDX-License-Identifier: GPL-2.0-only
/* Divides a wait for a CPU among its causes. */

#include <linux/math64.h>
#include "account/runnable.h"
#include "member/names.h"

#define QUOTA_KEY appfp_wait_key(APPFP_WAIT_QUOTA, 0, APPFP_NO_CALL)
#define SHARE_BITS 16

struct division {
	struct appfp_rivals rivals;
	struct cgroup *cgroup;
	u64 throttled_ns;
};

/* A wait that reaches back beyond the runs is divided as its end was. */
static void divide(const struct appfp_cpu *queue, struct task_struct *task, u64 from, u64 now,
		   struct division *division)
{
	const struct appfp_throttles *throttles = per_cpu_ptr(appfp_throttles, queue->id);

	division->throttled_ns = 0;
	if (READ_ONCE(throttles->until) > from)
		division->throttled_ns = appfp_quota_find(throttles, task, from, now,
							  &division->cgroup);
	appfp_runs_find(&queue->runs, from, now, !division->throttled_ns, &division->rivals);
	if (division->throttled_ns && !division->rivals.count)
		division->throttled_ns = now - from;
}

static struct appfp_party party_of_cgroup(const struct cgroup *cgroup)
{
	struct appfp_party party = { .type = APPFP_PARTY_CGROUP };

	party.cgroup = appfp_cgroup_key(cgroup);
	return party;
}

static void charge_quota(struct appfp_cpu *cpu, const struct division *division)
{
	struct appfp_party party = party_of_cgroup(division->cgroup);
	struct appfp_named_cgroup *last = &cpu->slices.cgroup;

	if (last->id != party.cgroup)
		appfp_stream_put(cpu->account->stream,
				 appfp_name_this_cgroup(division->cgroup, last, 0));
	appfp_causes_add_runnable(&cpu->slices.running->causes, QUOTA_KEY, &party,
				  division->throttled_ns);
}

void __appfp_runnable_charge(struct appfp_cpu *cpu, struct appfp_member *member, u64 from, u64 now)
{
	u32 queued_on = member->wait.queued_on;
	struct appfp_causes *causes = &cpu->slices.running->causes;
	struct division division;
	struct appfp_rivals *rivals = &division.rivals;
	u64 rest;

	divide(queued_on ? per_cpu_ptr(cpu->account->cpus, queued_on - 1) : cpu, member->task, from,
	       now, &division);
	member->wait.queued_on = 0;
	if (division.throttled_ns)
		charge_quota(cpu, &division);
	rest = now - from - division.throttled_ns;
	if (rest && !rivals->count)
		appfp_causes_add_runnable(causes, APPFP_CPU_WAIT_KEY, &appfp_several_parties, rest);
	for (u32 i = 0; rest && i < rivals->count; i++) {
		u64 share = div64_u64(rivals->at[i].ns << SHARE_BITS, rivals->ns);
		u64 ns = mul_u64_u32_shr(rest, share, SHARE_BITS);

		appfp_causes_add_runnable(causes, APPFP_CPU_WAIT_KEY, &rivals->at[i].party, ns);
		rivals->ns -= rivals->at[i].ns;
		rest -= ns;
	}
}

struct appfp_record *appfp_runnable_describe(struct appfp_account *account,
					     struct task_struct *task, u64 from, u64 now,
					     struct appfp_wait *wait,
					     struct appfp_named_cgroup *named)
{
	struct division division;
	u64 most = 0;

	divide(per_cpu_ptr(account->cpus, task_cpu(task)), task, from, now, &division);
	*wait = (struct appfp_wait){ .key = APPFP_CPU_WAIT_KEY, .party.type = APPFP_PARTY_SEVERAL };
	if (2 * division.throttled_ns > now - from) {
		wait->key = QUOTA_KEY;
		wait->party = party_of_cgroup(division.cgroup);
		return appfp_name_this_cgroup(division.cgroup, named, now);
	}
	for (u32 i = 0; i < division.rivals.count; i++)
		if (division.rivals.at[i].ns > most) {
			most = division.rivals.at[i].ns;
			wait->party = division.rivals.at[i].party;
		}
	return NULL;
}
