// SPDX-License-Identifier: GPL-2.0-only
/* What concerns the accounts of all CPUs at once. */

#include "account/account.h"
#include "account/observer.h"
#include "member/siblings.h"

DEFINE_STATIC_KEY_FALSE(appfp_waits_observed);

void appfp_observe_wait(struct appfp_cpu *cpu, u32 key, const struct appfp_party *party, u64 ns)
{
	cpu->account->observer->wait(cpu, key, party, ns);
}

static struct appfp_member nobody;

static void change_counters(struct appfp_counters *counters, u32 count)
{
	appfp_slices_change_counters(container_of(counters, struct appfp_cpu, counters), count);
}

int appfp_account_init(struct appfp_account *account, struct appfp_members *members,
		       const struct appfp_plan *plan)
{
	int id;

	*account = (struct appfp_account){
		.stream = members->stream,
		.members = members,
		.plan = plan,
		.interval_ns = (u64)plan->config->interval_ms * NSEC_PER_MSEC,
		.each_switch = plan->config->details & APPFP_WATCH_CALLS,
		.cpus = alloc_percpu(struct appfp_cpu),
	};
	if (!account->cpus)
		return -ENOMEM;
	if (plan->replies && appfp_requests_alloc(&account->requests)) {
		free_percpu(account->cpus);
		return -ENOMEM;
	}
	for_each_possible_cpu(id) {
		struct appfp_cpu *cpu = per_cpu_ptr(account->cpus, id);

		cpu->account = account;
		cpu->woken = &nobody;
		cpu->id = id;
		cpu->counters = (struct appfp_counters){ plan, change_counters, id };
		appfp_timers_init(cpu);
	}
	return 0;
}

void appfp_account_destroy(struct appfp_account *account)
{
	int id;

	for_each_possible_cpu(id) {
		struct appfp_cpu *cpu = per_cpu_ptr(account->cpus, id);

		appfp_counters_free(&cpu->counters);
		appfp_slices_free(cpu);
	}
	appfp_uring_destroy(&account->completions.uring);
	appfp_requests_free(&account->requests);
	free_percpu(account->cpus);
}

void appfp_account_grow(struct appfp_account *account, size_t *budget)
{
	int id;

	for_each_possible_cpu(id)
		appfp_slices_grow(per_cpu_ptr(account->cpus, id), budget);
}

static void refresh_here(void *arg)
{
	struct appfp_account *account = arg;

	appfp_siblings_catch_up(account->members, current);
	appfp_slices_notice(this_cpu_ptr(account->cpus));
}

void appfp_account_refresh(struct appfp_account *account)
{
	on_each_cpu(refresh_here, account, true);
}

void appfp_account_refresh_cpu(struct appfp_account *account, int id)
{
	smp_call_function_single(id, refresh_here, account, true);
}

u64 appfp_account_busy_ns(const struct appfp_account *account)
{
	u64 ns = 0;
	int id;

	for_each_possible_cpu(id)
		ns += READ_ONCE(per_cpu_ptr(account->cpus, id)->slices.busy_ns);
	return ns;
}

u64 appfp_account_settled(const struct appfp_account *account, u64 now)
{
	int id;

	for_each_possible_cpu(id) {
		const struct appfp_slices *slices = &per_cpu_ptr(account->cpus, id)->slices;

		/*
		 * A PEBS record has its time before its interrupt comes, and a virtual CPU can be
		 * stalled in between for any time. The interrupt does come before the CPU next
		 * charges a slice.
		 */
		if (account->plan->precise && READ_ONCE(slices->running))
			now = min(now, READ_ONCE(slices->since));
		now = appfp_slices_settled(slices, now);
	}
	return now;
}
