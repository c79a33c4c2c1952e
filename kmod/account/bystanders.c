// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the tasks that are not recorded off the kernel's slow path for system calls. */

#include <linux/mutex.h>
#include <linux/sched/signal.h>
#include <linux/workqueue.h>
#include <trace/events/task.h>
#include "account/account.h"
#include "account/bystanders.h"
#include "base/compat.h"
#include "base/probes.h"

/* So many slow calls on a CPU cost about as much as the kprobe takes to attach. */
#define PATIENCE 16384
#define CHECK_MS 50

enum state {
	OFF,
	TRYING, /* it may be turned on, unless a probe is added first */
	ON,
};

DEFINE_PER_CPU(struct task_struct *, appfp_spared);
static DEFINE_PER_CPU(unsigned int, slow_calls);

static DEFINE_MUTEX(bystanders_lock);
static unsigned int users;
static bool is_guarded; /* the kprobe and the hook on forks are attached */
static bool cannot_guard;
static struct appfp_hook *entry_hook, *exit_hook;
static int state;
static bool saw_trial;

static void flag(struct task_struct *task)
{
	set_task_syscall_work(task, SYSCALL_TRACEPOINT);
}

static bool hooks_are_alone(void)
{
	return appfp_hook_is_alone(entry_hook) && appfp_hook_is_alone(exit_hook);
}

/* A child has a copy of its parent's flag. */
static void on_fork(void *unused, struct task_struct *task, appfp_clone_flags_t clone_flags)
{
	flag(task);
}

static struct appfp_hook fork_hook = APPFP_HOOK(task_newtask, on_fork);

/* It runs under the mutex of all tracepoints, and before the probe is added. */
static void on_new_probe(void *unused, void *tracepoint, void *function)
{
	int cpu;

	if (tracepoint == fork_hook.tracepoint)
		WRITE_ONCE(saw_trial, true);
	if (tracepoint != entry_hook->tracepoint && tracepoint != exit_hook->tracepoint)
		return;
	/* Pairs with appfp_bystanders_spare(): it sees this, or its task is seen here. */
	smp_store_mb(state, OFF);
	rcu_read_lock();
	for_each_possible_cpu(cpu) {
		/* A task is freed a grace period after it last left a CPU. */
		struct task_struct *task = READ_ONCE(per_cpu(appfp_spared, cpu));

		if (task)
			flag(task);
	}
	rcu_read_unlock();
}

static struct appfp_probe guard = { "tracepoint_add_func", on_new_probe };

static bool attach_guards(void)
{
	if (!appfp_probe_attach(&guard, &state))
		return false;
	if (!appfp_hooks_attach(&fork_hook, 1, &state))
		return true;
	appfp_probes_detach(&guard, 1, &state);
	return false;
}

/*
 * To add a probe waits for any that is being added, and so shows that in its tracepoint's list. It
 * also tries the kprobe, which can be disarmed through debugfs.
 */
static bool passes_trial(void)
{
	WRITE_ONCE(saw_trial, false);
	if (appfp_hooks_attach(&fork_hook, 1, &saw_trial))
		return false;
	appfp_hooks_detach(&fork_hook, 1, &saw_trial);
	return READ_ONCE(saw_trial) && hooks_are_alone();
}

static void recall_here(void *unused)
{
	appfp_bystanders_recall();
}

static void recall_all(void)
{
	WRITE_ONCE(state, OFF);
	on_each_cpu(recall_here, NULL, true);
}

static void check(struct work_struct *work);
static DECLARE_DELAYED_WORK(checking, check);

/* Root can disarm the kprobe at any time, and a task that keeps its CPU would then stay spared. */
static void check(struct work_struct *work)
{
	mutex_lock(&bystanders_lock);
	if (READ_ONCE(state) == ON && !hooks_are_alone())
		recall_all();
	if (READ_ONCE(state) == ON)
		queue_delayed_work(system_unbound_wq, &checking, msecs_to_jiffies(CHECK_MS));
	mutex_unlock(&bystanders_lock);
}

static void begin(struct work_struct *work)
{
	mutex_lock(&bystanders_lock);
	if (users && !is_guarded) {
		is_guarded = attach_guards();
		WRITE_ONCE(cannot_guard, !is_guarded);
	}
	if (is_guarded && READ_ONCE(state) != ON) {
		WRITE_ONCE(state, TRYING);
		if (passes_trial() && cmpxchg(&state, TRYING, ON) == TRYING)
			queue_delayed_work(system_unbound_wq, &checking, 0);
	}
	mutex_unlock(&bystanders_lock);
}

static DECLARE_WORK(beginning, begin);

static void end(void)
{
	struct task_struct *process, *thread;

	recall_all();
	/*
	 * A fork may have copied a missing flag, and have yet to reach the hook. It copies under the
	 * lock of the list of tasks, as it enters the child there, which holds up a grace period.
	 */
	synchronize_rcu();
	rcu_read_lock();
	for_each_process_thread(process, thread)
		flag(thread);
	rcu_read_unlock();
	appfp_hooks_detach(&fork_hook, 1, &state);
	appfp_probes_detach(&guard, 1, &state);
	is_guarded = false;
}

void appfp_bystanders_get(struct appfp_account *account, struct appfp_hook *entry,
			  struct appfp_hook *exit)
{
	mutex_lock(&bystanders_lock);
	if (!users) {
		entry_hook = entry;
		exit_hook = exit;
		appfp_hook_find(exit);
		WRITE_ONCE(cannot_guard, false);
	}
	account->spares = true;
	/* The hook on entries is running already. */
	smp_store_release(&users, users + 1);
	mutex_unlock(&bystanders_lock);
}

void appfp_bystanders_put(struct appfp_account *account)
{
	if (!account->spares)
		return;
	account->spares = false;
	mutex_lock(&bystanders_lock);
	WRITE_ONCE(users, users - 1);
	if (!users && is_guarded)
		end();
	mutex_unlock(&bystanders_lock);
}

void appfp_bystanders_exit(void)
{
	cancel_work_sync(&beginning);
	cancel_delayed_work_sync(&checking);
}

void __appfp_bystanders_recall(void)
{
	flag(current);
	/* Whoever finds no task here relies on its flag. */
	smp_mb__after_atomic();
	this_cpu_write(appfp_spared, NULL);
}

/* A CPU that is not active does not keep track of its member. */
static bool is_bystander(void)
{
	struct appfp_cpu *cpu;

	appfp_for_each_listener(cpu, APPFP_TOPIC_CALLS)
		if (cpu->slices.member || !cpu->slices.active)
			return false;
	return true;
}

void appfp_bystanders_spare(void)
{
	if (READ_ONCE(state) != ON) {
		/* Pairs with appfp_bystanders_get(). */
		if (!(__this_cpu_inc_return(slow_calls) % PATIENCE) && smp_load_acquire(&users) &&
		    !READ_ONCE(cannot_guard) && hooks_are_alone())
			queue_work(system_unbound_wq, &beginning);
		return;
	}
	/* The kprobe may have been disarmed since the trial. */
	if (!hooks_are_alone() || !is_bystander())
		return;
	this_cpu_write(appfp_spared, current);
	clear_syscall_work(SYSCALL_TRACEPOINT);
	/* Pairs with on_new_probe(). */
	smp_mb__after_atomic();
	if (READ_ONCE(state) != ON)
		__appfp_bystanders_recall();
}
