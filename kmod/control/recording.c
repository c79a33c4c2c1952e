// SPDX-License-Identifier: GPL-2.0-only
/* Starts and stops the parts of a recording, in order. */

#include <linux/sched/clock.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include "account/switch.h"
#include "account/tracepoints.h"
#include "base/compat.h"
#include "control/describe.h"
#include "control/hotplug.h"
#include "control/recording.h"
#include "control/roster.h"
#include "control/syscalls.h"
#include "pmu/bottleneck.h"
#include "sample/maps.h"
#include "sample/stacks.h"
#include "task/cgroups.h"
#include "task/scan.h"
#include "task/tasks.h"
#include "task/waiting.h"

struct appfp_recording *appfp_recording_create(void)
{
	struct appfp_recording *rec = kzalloc(sizeof(*rec), GFP_KERNEL);

	if (rec) {
		mutex_init(&rec->lock);
		appfp_stream_init(&rec->stream);
	}
	return rec;
}

static u64 settled(struct appfp_reader *reader, u64 now)
{
	struct appfp_recording *rec = container_of(reader, struct appfp_recording, reader);

	now = appfp_samples_settled(&rec->samples, now);
	return appfp_account_settled(&rec->account, appfp_maps_settled(&rec->samples, now));
}

static void announce(struct appfp_reader *reader, u64 now)
{
	struct appfp_recording *rec = container_of(reader, struct appfp_recording, reader);

	appfp_describe_cpus(rec, now);
	appfp_claims_describe(rec, now);
	appfp_scan_announce_again(&rec->tasks);
	appfp_discover_forget_names(&rec->discovery);
	appfp_maps_forget(&rec->samples);
}

static void describe_clock(struct appfp_reader *reader)
{
	appfp_describe_clock(container_of(reader, struct appfp_recording, reader));
}

static void report_waits(struct appfp_reader *reader)
{
	struct appfp_recording *rec = container_of(reader, struct appfp_recording, reader);

	appfp_waiting_report_long(&rec->tasks);
}

static const struct appfp_reader_ops reader_ops = { settled, announce, describe_clock,
						    report_waits };

static void root_begins(struct appfp_tasks *tasks, const struct appfp_member *root)
{
	appfp_discover_root(&container_of(tasks, struct appfp_recording, tasks)->discovery, root);
}

static void grow_slots(void *account, size_t *budget)
{
	appfp_account_grow(account, budget);
}

/* A record for each open, or each call, comes far faster than slices do. */
static unsigned int ring_scale(const struct appfp_config *config)
{
	if ((config->details & APPFP_WATCH_CALLS) || config->data_bytes)
		return 16;
	return config->details || config->stacks == APPFP_STACKS_WHOLE ? 4 : 1;
}

static int allocate(struct appfp_recording *rec, const struct appfp_config *config,
		    enum appfp_scope scope, struct netlink_ext_ack *ack)
{
	int err;

	rec->plan = appfp_plan_make(config, ack);
	if (IS_ERR(rec->plan))
		return PTR_ERR(rec->plan);
	err = appfp_stream_alloc(&rec->stream, ring_scale(config));
	if (err)
		goto err_plan;
	err = appfp_members_init(&rec->members, &rec->stream, &config->owner);
	if (err)
		goto err_stream;
	err = appfp_account_init(&rec->account, &rec->members, rec->plan);
	if (err)
		goto err_members;
	appfp_samples_init(&rec->samples, &rec->members, rec->plan, scope == APPFP_SCOPE_MACHINE);
	err = appfp_tasks_init(&rec->tasks, &rec->account, &rec->samples, scope);
	if (err)
		goto err_account;
	rec->tasks.root_begins = root_begins;
	appfp_discover_init(&rec->discovery, &rec->tasks, config);
	rec->hotplug = alloc_percpu(struct appfp_hotplug_cpu);
	err = rec->hotplug ? 0 : -ENOMEM;
	err = err ?: appfp_relief_start(&rec->stream.relief, &rec->lock, grow_slots, &rec->account);
	if (!err)
		return 0;

	free_percpu(rec->hotplug);
	appfp_tasks_destroy(&rec->tasks);
err_account:
	appfp_account_destroy(&rec->account);
err_members:
	appfp_members_destroy(&rec->members);
err_stream:
	appfp_stream_free(&rec->stream);
err_plan:
	appfp_plan_free(rec->plan);
	return err;
}

static void release(struct appfp_recording *rec)
{
	appfp_relief_stop(&rec->stream.relief);
	free_percpu(rec->hotplug);
	appfp_discover_destroy(&rec->discovery);
	appfp_tasks_destroy(&rec->tasks);
	appfp_account_destroy(&rec->account);
	appfp_members_destroy(&rec->members);
	appfp_stream_free(&rec->stream);
	appfp_plan_free(rec->plan);
}

static int explain_hooks(int err, struct netlink_ext_ack *ack)
{
	if (err == -EOPNOTSUPP)
		NL_SET_ERR_MSG_MOD(ack, "this kernel lacks a task or system call tracepoint");
	else if (err && err != -ENOMEM)
		NL_SET_ERR_MSG_MOD(ack, "a tracepoint refused its probe");
	return err;
}

/* The switch hook comes first and goes last: without it, the table would keep dead tasks. */
static void detach_from_tasks(struct appfp_recording *rec)
{
	appfp_tasks_detach(&rec->tasks);
	appfp_switch_detach(&rec->account);
}

static int follow_tasks(struct appfp_recording *rec, struct netlink_ext_ack *ack)
{
	int err = appfp_switch_attach(&rec->account);

	if (err)
		return explain_hooks(err, ack);
	err = appfp_tasks_attach(&rec->tasks);
	if (err) {
		detach_from_tasks(rec);
		return explain_hooks(err, ack);
	}
	appfp_stream_start(&rec->stream);
	appfp_roster_add(rec);
	appfp_roster_hide_thread(rec->stream.relief.thread);
	return 0;
}

static void unfollow_tasks(struct appfp_recording *rec)
{
	appfp_roster_remove(rec);
	detach_from_tasks(rec);
	rec->reader.end.head = appfp_head(APPFP_RECORD_END, sizeof(rec->reader.end), local_clock());
	rec->reader.end.counted_until = rec->account.counted_until;
	rec->reader.end.cost_ns = rec->entry.cost_ns;
	appfp_stream_stop(&rec->stream);
}

/* With @asked NULL, the events' turns are even but for the favoured ones. */
static int set_weights(struct appfp_recording *rec, const u8 *asked)
{
	u32 count = rec->plan->config->count;
	u8 *weights = kmalloc(count, GFP_KERNEL);
	int err = 0;

	if (!weights)
		return -ENOMEM;
	for (u32 i = 0; i < count; i++)
		weights[i] = asked ? asked[i] : 1;
	if (appfp_bottleneck_raise_weights(rec->plan->config, weights) || asked)
		err = appfp_describe_weights(rec, weights, count);
	if (!err)
		appfp_plan_weigh(rec->plan, weights);
	kfree(weights);
	return err;
}

static int start_counting(struct appfp_recording *rec, struct netlink_ext_ack *ack)
{
	int err = appfp_samples_start(&rec->samples);

	err = err ?: appfp_discover_start(&rec->discovery) ?: appfp_maps_start(&rec->samples);
	err = err ?: appfp_stacks_start(&rec->account, &rec->samples);
	err = err ?: appfp_syscalls_attach(rec);
	err = err ?: appfp_completions_attach(&rec->account);
	err = explain_hooks(err ?: appfp_tracepoints_attach(&rec->account), ack);
	err = err ?: appfp_cgroups_start(&rec->tasks, rec->plan->config, ack);
	err = err ?: appfp_hotplug_start(rec, ack);
	appfp_plan_end_trials(rec->plan);
	if (err)
		return err;
	WRITE_ONCE(rec->account.start, appfp_roster_choose_start());
	appfp_reader_init(&rec->reader, &rec->stream, &reader_ops, rec->account.start);
	err = appfp_describe_recording(rec) ?: set_weights(rec, NULL);
	if (!err && !appfp_scope_has_roots(rec->tasks.scope))
		err = appfp_scan_follow_all(&rec->tasks);
	return err;
}

/* It takes a grace period, which a recording that nobody can join is spared. */
static void stop_joins(struct appfp_recording *rec)
{
	if (!appfp_discover_is_on(&rec->discovery) && !rec->tasks.cgroup &&
	    !appfp_trackers_are_used(&rec->samples))
		return;
	appfp_discover_detach(&rec->discovery);
	appfp_join_close(&rec->tasks);
	appfp_discover_finish(&rec->discovery);
	appfp_join_finish(&rec->tasks);
}

/* It also undoes a start that failed. */
static void stop_counting(struct appfp_recording *rec)
{
	appfp_hotplug_stop(rec);
	appfp_waiting_report_all(&rec->tasks);
	appfp_stacks_stop(&rec->account);
	appfp_tracepoints_detach(&rec->account);
	appfp_completions_detach(&rec->account);
	appfp_syscalls_detach(rec);
	appfp_cgroups_detach(&rec->tasks);
	stop_joins(rec);
	appfp_maps_stop(&rec->samples);
	appfp_samples_stop(&rec->samples);
}

static void note_settings(struct appfp_recording *rec)
{
	rec->status.scope = rec->tasks.scope;
	rec->status.interval_ms = rec->plan->config->interval_ms;
	for (u32 i = 0; i < rec->plan->config->count; i++)
		rec->status.nr_events += !appfp_plan_event(rec->plan, i)->error;
}

void appfp_recording_get_status(const struct appfp_recording *rec, struct appfp_status *status)
{
	/* Pairs with the start. */
	enum appfp_state state = smp_load_acquire(&rec->state);

	/* It is only shown, so a torn name does no harm. */
	*status = data_race(rec->status);
	status->started = state != APPFP_IDLE;
	status->state = (READ_ONCE(rec->plain) ? APPFP_STATE_PLAIN : 0) |
			(state == APPFP_STOPPED ? APPFP_STATE_STOPPED :
						  READ_ONCE(rec->claim.state));
}

int appfp_recording_start(struct appfp_recording *rec, const struct appfp_config *config,
			  enum appfp_scope scope, struct netlink_ext_ack *ack)
{
	int err;

	if (rec->state != APPFP_IDLE) {
		NL_SET_ERR_MSG_MOD(ack, "the recording has been started already");
		return -EALREADY;
	}
	err = allocate(rec, config, scope, ack);
	if (err)
		return err;
	err = follow_tasks(rec, ack);
	if (err)
		goto err_hooks;
	err = start_counting(rec, ack);
	if (err)
		goto err_counting;
	note_settings(rec);
	/* Pairs with the status command and the marks, which do without the lock. */
	smp_store_release(&rec->state, APPFP_RUNNING);
	return 0;

err_counting:
	stop_counting(rec);
	unfollow_tasks(rec);
err_hooks:
	release(rec);
	return err;
}

static int check_running(struct appfp_recording *rec, struct netlink_ext_ack *ack)
{
	if (rec->state == APPFP_RUNNING)
		return 0;
	NL_SET_ERR_MSG_FMT(ack, "the recording has %s",
			   rec->state == APPFP_IDLE ? "not been started" : "been stopped");
	return -EINVAL;
}

static struct task_struct *find_task(pid_t nr)
{
	struct pid *pid = find_get_pid(nr);
	struct task_struct *task = get_pid_task(pid, PIDTYPE_PID);

	put_pid(pid);
	return task;
}

int appfp_recording_follow(struct appfp_recording *rec, pid_t pid, struct netlink_ext_ack *ack)
{
	int err = check_running(rec, ack);
	struct task_struct *task;

	if (err)
		return err;
	if (!appfp_scope_has_roots(rec->tasks.scope)) {
		NL_SET_ERR_MSG_MOD(ack, "a whole machine or cgroup is being recorded");
		return -EINVAL;
	}
	task = find_task(pid);
	err = task ? appfp_scan_follow(&rec->tasks, task) : -ESRCH;
	if (task)
		put_task_struct(task);
	if (err == -ESRCH)
		NL_SET_ERR_MSG_FMT(ack, "there is no running process %d", pid);
	else if (err == -EEXIST)
		NL_SET_ERR_MSG_FMT(ack, "process %d is followed already", pid);
	else if (err && err != -ENOMEM)
		NL_SET_ERR_MSG_FMT(ack, "process %d cannot be followed or sampled", pid);
	return err;
}

int appfp_recording_weigh(struct appfp_recording *rec, const u8 *weights, u32 count,
			  struct netlink_ext_ack *ack)
{
	int err = check_running(rec, ack);

	if (err)
		return err;
	if (count != rec->plan->config->count || memchr(weights, 0, count)) {
		NL_SET_ERR_MSG_FMT(ack, "each of the %u events needs a weight above 0",
				   rec->plan->config->count);
		return -EINVAL;
	}
	return set_weights(rec, weights);
}

int appfp_recording_stop(struct appfp_recording *rec, struct netlink_ext_ack *ack)
{
	int err = check_running(rec, ack);

	if (err)
		return err;
	appfp_scan_wait_for_exits(&rec->tasks);
	rec->reader.end.survivors = appfp_scan_count_processes(&rec->tasks);
	stop_counting(rec);
	appfp_reader_last_call(&rec->reader);
	WRITE_ONCE(rec->state, APPFP_STOPPED);
	unfollow_tasks(rec);
	return 0;
}

void appfp_recording_end(struct appfp_recording *rec)
{
	if (rec->state == APPFP_RUNNING) {
		stop_counting(rec);
		unfollow_tasks(rec);
	}
	if (rec->state != APPFP_IDLE)
		release(rec);
}

void appfp_recording_free(struct appfp_recording *rec)
{
	mutex_destroy(&rec->lock);
	kfree(rec);
}
