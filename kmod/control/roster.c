// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the list of the recordings that follow tasks, and divides the module's cost among them. */

#include <linux/delay.h>
#include <linux/math64.h>
#include <linux/rculist.h>
#include "base/cost.h"
#include "control/recording.h"
#include "control/roster.h"
#include "task/scan.h"

#define GRID_NS (APPFP_DEFAULT_INTERVAL_MS * NSEC_PER_MSEC)

/* It changes under the lock, and is also read under RCU. */
static LIST_HEAD(roster);
static DEFINE_MUTEX(roster_lock);
static u64 divided_ns; /* the module's cost when the list last changed */

/* The hooks work for all at once, so each bears a part in proportion to the CPU time that it records. */
static void divide_cost(void)
{
	u64 total = max(appfp_cost_total(), divided_ns), weights = 0;
	struct appfp_recording *rec;

	list_for_each_entry(rec, &roster, entry.link) {
		u64 busy_ns = appfp_account_busy_ns(&rec->account);

		rec->entry.weight = busy_ns - rec->entry.busy_ns + 1;
		rec->entry.busy_ns = busy_ns;
		weights += rec->entry.weight;
	}
	list_for_each_entry(rec, &roster, entry.link)
		rec->entry.cost_ns += mul_u64_u64_div_u64(total - divided_ns, rec->entry.weight,
							  weights);
	divided_ns = total;
}

void appfp_roster_add(struct appfp_recording *rec)
{
	mutex_lock(&roster_lock);
	divide_cost();
	rec->entry = (struct appfp_roster_entry){};
	list_add_tail_rcu(&rec->entry.link, &roster);
	mutex_unlock(&roster_lock);
}

void appfp_roster_remove(struct appfp_recording *rec)
{
	mutex_lock(&roster_lock);
	divide_cost();
	list_del_rcu(&rec->entry.link);
	mutex_unlock(&roster_lock);
}

/* Intervals that lie on one grid end together, and so with one interrupt. */
u64 appfp_roster_choose_start(void)
{
	const struct appfp_recording *rec;
	u64 other = 0, now, start;

	rcu_read_lock();
	list_for_each_entry_rcu(rec, &roster, entry.link)
		other = other ?: READ_ONCE(rec->account.start);
	rcu_read_unlock();
	now = local_clock();
	if (!other || other >= now)
		return now;
	start = other + roundup(now - other, GRID_NS);
	fsleep((start - now) / NSEC_PER_USEC + 1);
	return min(start, local_clock());
}

void appfp_roster_hide_thread(struct task_struct *thread)
{
	struct appfp_recording *rec;

	rcu_read_lock();
	list_for_each_entry_rcu(rec, &roster, entry.link)
		appfp_scan_hide(&rec->tasks, thread);
	rcu_read_unlock();
}

/* Someone has asked for this reader by name, and the records of it do not multiply with its calls. */
static bool may_record_readers(const struct appfp_recording *rec)
{
	return appfp_scope_has_roots(rec->tasks.scope) && !rec->discovery.details &&
	       !rec->discovery.data_bytes;
}

static void hide_current(struct appfp_recording *rec)
{
	appfp_scan_hide(&rec->tasks, current);
	/* Its slice would otherwise go on until its next context switch. */
	local_irq_disable();
	appfp_slices_notice(this_cpu_ptr(rec->account.cpus));
	local_irq_enable();
}

void appfp_roster_hide_reader(const struct appfp_recording *own)
{
	struct appfp_recording *rec;

	rcu_read_lock();
	list_for_each_entry_rcu(rec, &roster, entry.link)
		if (appfp_members_current(&rec->members) &&
		    (rec == own || !may_record_readers(rec)))
			hide_current(rec);
	rcu_read_unlock();
}

int appfp_roster_mark(u32 kind, const char *text)
{
	struct appfp_recording *rec;
	int err = -ENOENT;

	rcu_read_lock();
	list_for_each_entry_rcu(rec, &roster, entry.link) {
		/* Pairs with the start, which has given the CPUs their rings. */
		if (smp_load_acquire(&rec->state) != APPFP_RUNNING)
			continue;
		appfp_marks_put(&rec->account, kind, text);
		err = 0;
	}
	rcu_read_unlock();
	return err;
}
