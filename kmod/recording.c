// SPDX-License-Identifier: GPL-2.0-only
/* Starts and stops the parts of a recording, in order. */

#include <linux/sched/clock.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include "calls.h"
#include "census.h"
#include "cgroups.h"
#include "compat.h"
#include "cost.h"
#include "cpus.h"
#include "describe.h"
#include "hits.h"
#include "maps.h"
#include "recording.h"
#include "switch.h"
#include "tasks.h"

struct appfp_recording *appfp_recording_create(void)
{
	struct appfp_recording *rec = kzalloc(sizeof(*rec), GFP_KERNEL);

	if (rec) {
		mutex_init(&rec->lock);
		appfp_stream_init(&rec->stream);
		appfp_relief_init(&rec->relief);
	}
	return rec;
}

static int allocate(struct appfp_recording *rec, const struct appfp_config *config,
		    struct netlink_ext_ack *ack)
{
	int err;

	rec->plan = appfp_plan_make(config, ack);
	if (IS_ERR(rec->plan))
		return PTR_ERR(rec->plan);
	err = appfp_members_init(&rec->members);
	if (err)
		goto err_plan;
	err = appfp_cpus_alloc(rec);
	if (err)
		goto err_members;
	err = appfp_relief_start(rec);
	if (err)
		goto err_cpus;
	rec->kernel_image = appfp_members_new_id(&rec->members);
	return 0;

err_cpus:
	appfp_cpus_free(rec);
err_members:
	appfp_members_destroy(&rec->members);
err_plan:
	appfp_plan_free(rec->plan);
	return err;
}

static void release(struct appfp_recording *rec)
{
	appfp_relief_stop(&rec->relief);
	appfp_stream_destroy(&rec->stream);
	appfp_cgroups_release(rec);
	appfp_objects_destroy(&rec->discovery.objects);
	appfp_cpus_free(rec);
	appfp_members_destroy(&rec->members);
	appfp_plan_free(rec->plan);
}

static int explain_hooks(int err, struct netlink_ext_ack *ack)
{
	if (err == -EOPNOTSUPP)
		NL_SET_ERR_MSG_MOD(ack, "this kernel lacks a task or system call tracepoint");
	else if (err)
		NL_SET_ERR_MSG_MOD(ack, "a tracepoint refused its probe");
	return err;
}

/* A record for each open, or each call, comes far faster than slices do. */
static unsigned int ring_scale(const struct appfp_recording *rec)
{
	if ((rec->watch & APPFP_WATCH_CALLS) || rec->data_bytes)
		return 16;
	return rec->watch ? 4 : 1;
}

/* The switch hook comes first and goes last: without it, the table would keep dead tasks. */
static int follow_tasks(struct appfp_recording *rec, struct netlink_ext_ack *ack)
{
	appfp_stream_start(&rec->stream, ring_scale(rec));
	return explain_hooks(appfp_switch_attach(rec) ?: appfp_tasks_attach(rec), ack);
}

static void unfollow_tasks(struct appfp_recording *rec)
{
	appfp_tasks_detach();
	appfp_switch_detach();
	appfp_hooks_wait();
	rec->end = local_clock();
	appfp_stream_stop(&rec->stream);
}

static int start_counting(struct appfp_recording *rec, struct netlink_ext_ack *ack)
{
	int err;

	appfp_samples_start(rec);
	err = appfp_discover_start(rec, rec->plan->config->hops) ?: appfp_maps_start(rec);
	err = err ?: appfp_calls_attach(rec);
	err = err ?: appfp_hits_attach(rec);
	err = explain_hooks(err, ack) ?: appfp_cgroups_start(rec, rec->plan->config->cgroup, ack);
	err = err ?: appfp_cpus_start(rec, ack);
	appfp_plan_end_trials(rec->plan);
	if (err)
		return err;
	WRITE_ONCE(rec->start, local_clock());
	err = appfp_describe_recording(rec);
	if (!err && !appfp_scope_has_roots(rec->scope))
		err = appfp_census_follow_all(rec);
	return err;
}

/* It also undoes a start that failed. */
static void stop_counting(struct appfp_recording *rec)
{
	appfp_cpus_stop(rec);
	appfp_census_note_waits(rec);
	appfp_hits_detach();
	appfp_calls_detach(rec);
	appfp_cgroups_detach();
	appfp_discover_stop(rec);
	appfp_maps_stop(rec);
	appfp_samples_stop(rec);
}

int appfp_recording_start(struct appfp_recording *rec, const struct appfp_config *config,
			  enum appfp_scope scope, struct netlink_ext_ack *ack)
{
	int err;

	if (rec->state != APPFP_IDLE) {
		NL_SET_ERR_MSG_MOD(ack, "the recording has been started already");
		return -EALREADY;
	}
	rec->scope = scope;
	rec->watch = config->watch;
	rec->data_bytes = config->data_bytes;
	rec->owner = config->owner;
	rec->recorder_pid = current->tgid;
	rec->interval_ns = (u64)config->interval_ms * NSEC_PER_MSEC;
	rec->start = 0;
	rec->counted_until = 0;
	appfp_cost_reset();
	err = allocate(rec, config, ack);
	if (err)
		return err;
	err = follow_tasks(rec, ack);
	if (err)
		goto err_hooks;
	err = start_counting(rec, ack);
	if (err)
		goto err_counting;
	/* Pairs with the status command, which reads the settings without the lock. */
	smp_store_release(&rec->state, APPFP_RUNNING);
	return 0;

err_counting:
	stop_counting(rec);
err_hooks:
	unfollow_tasks(rec);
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
	if (!appfp_scope_has_roots(rec->scope)) {
		NL_SET_ERR_MSG_MOD(ack, "a whole machine or cgroup is being recorded");
		return -EINVAL;
	}
	task = find_task(pid);
	err = task ? appfp_census_follow(rec, task) : -ESRCH;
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
	err = appfp_describe_weights(rec, weights, count);
	if (!err)
		appfp_plan_weigh(rec->plan, weights);
	return err;
}

int appfp_recording_stop(struct appfp_recording *rec, struct netlink_ext_ack *ack)
{
	int err = check_running(rec, ack);

	if (err)
		return err;
	appfp_census_wait_for_exits(rec);
	rec->survivors = appfp_census_count_processes(rec);
	stop_counting(rec);
	appfp_reader_last_call(rec);
	WRITE_ONCE(rec->state, APPFP_STOPPED);
	unfollow_tasks(rec);
	return 0;
}

void appfp_recording_destroy(struct appfp_recording *rec)
{
	if (rec->state == APPFP_RUNNING) {
		stop_counting(rec);
		unfollow_tasks(rec);
	}
	if (rec->state != APPFP_IDLE)
		release(rec);
	mutex_destroy(&rec->lock);
	kfree(rec);
}
