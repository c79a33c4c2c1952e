// SPDX-License-Identifier: GPL-2.0-only
/*
 * Follows CPUs as they come and go. perf drops a CPU's events for good when it goes offline, but
 * opening and closing events takes the hotplug lock, which the hotplug callbacks run under. So
 * the callbacks only start and stop the slices, and a work item makes the events anew.
 *
 * Nothing here waits for a thread that is bound to a CPU, which a real-time task could starve.
 */

#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/suspend.h>
#include "base/arch.h"
#include "base/compat.h"
#include "control/hotplug.h"
#include "control/recording.h"
#include "task/scan.h"

static struct appfp_hotplug_cpu __percpu *hotplug_cpus;
static int hotplug_state;
static bool suspended;

void appfp_hotplug_describe(const struct appfp_hotplug_cpu *state, struct appfp_cpu_info *info,
			    u64 time)
{
	const struct appfp_cpu *cpu = state->cpu;

	*info = (struct appfp_cpu_info){
		.head = appfp_head(APPFP_RECORD_CPU, sizeof(*info), time),
		.core_type = cpu->counters.core_type,
		.room = READ_ONCE(cpu->rotation.room),
	};
	info->head.cpu = cpu->id;
	strscpy(info->pmu, cpu->counters.pmu, sizeof(info->pmu));
	strscpy(info->model, state->model, sizeof(info->model));
}

static void put_info(struct appfp_rotation *rotation)
{
	const struct appfp_cpu *cpu = container_of(rotation, struct appfp_cpu, rotation);
	struct appfp_cpu_info info;

	/* Until the start, the stream's description has yet to cover it. */
	if (!READ_ONCE(cpu->account->start))
		return;
	appfp_hotplug_describe(per_cpu_ptr(hotplug_cpus, cpu->id), &info, 0);
	appfp_stream_put(cpu->account->stream, &info.head);
}

/* Closes all but the steady events, whose tracepoints make them slow to close. */
static void take_down(struct appfp_hotplug_cpu *state)
{
	struct appfp_cpu *cpu = state->cpu;

	appfp_rotation_stop(&cpu->rotation);
	appfp_counters_publish(&cpu->counters, 0);
	appfp_counters_trim(&cpu->counters, cpu->counters.steady);
	appfp_samples_close_cpu(&state->rec->samples, &state->samples);
}

static int open_samples(struct appfp_hotplug_cpu *state)
{
	const struct appfp_counters *counters = &state->cpu->counters;
	struct appfp_place place = { .cpu = counters->cpu, .core_type = counters->core_type };

	return appfp_samples_open_cpu(&state->rec->samples, &state->samples, place);
}

static int start_rotation(struct appfp_hotplug_cpu *state)
{
	struct task_struct *thread = appfp_rotation_create_thread(&state->cpu->rotation);

	if (IS_ERR_OR_NULL(thread))
		return PTR_ERR_OR_ZERO(thread);
	appfp_scan_hide(&state->rec->tasks, thread);
	appfp_rotation_start(&state->cpu->rotation, thread);
	return 0;
}

static int open_events(struct appfp_hotplug_cpu *state)
{
	struct appfp_recording *rec = state->rec;
	struct appfp_cpu *cpu = state->cpu;
	int err;

	appfp_counters_trim(&cpu->counters, 0);
	err = appfp_counters_open_steady(&cpu->counters) ?: open_samples(state);
	err = appfp_rotation_prepare(&cpu->rotation, &cpu->counters, &rec->stream, rec->samples.tracked, put_info) ?:
		      err;
	/* A CPU that starts to count now is described either here or with the recording. */
	smp_store_mb(state->counting, true);
	put_info(&cpu->rotation);
	appfp_counters_publish(&cpu->counters, cpu->counters.count);
	return start_rotation(state) ?: err;
}

/* Only the start can fail. From then on, the stream tells of a CPU that is short of something. */
static void set_error(struct appfp_hotplug_cpu *state, int err)
{
	state->error = err;
	if (err == -ENOMEM)
		appfp_stream_lose(&state->rec->stream, APPFP_LOSS_CPUS, 1);
}

static void set_up(struct work_struct *work)
{
	struct appfp_hotplug_cpu *state = container_of(work, struct appfp_hotplug_cpu, set_up);
	unsigned int outages = READ_ONCE(state->outages);
	int err;

	take_down(state);
	if (READ_ONCE(suspended) || !READ_ONCE(state->cpu->slices.active))
		return;
	err = open_events(state);
	/* To a CPU that has gone offline meanwhile, every counter seemed to be taken. */
	set_error(state, outages == READ_ONCE(state->outages) ? err : 0);
}

static int allocate(struct appfp_cpu *cpu)
{
	const struct appfp_account *account = cpu->account;
	int err = appfp_stream_add_cpu(account->stream, cpu->id, account->plan->sampled.count);

	if (!err && account->plan->stacks == APPFP_STACKS_WHOLE)
		err = appfp_stream_add_captures(account->stream, cpu->id);
	return err ?: appfp_counters_alloc(&cpu->counters) ?: appfp_slices_alloc(cpu);
}

static void activate_here(void *unused)
{
	struct appfp_hotplug_cpu *state = this_cpu_ptr(hotplug_cpus);

	appfp_arch_this_model(state->model, sizeof(state->model));
	appfp_slices_activate(state->cpu);
}

static void deactivate_here(void *unused)
{
	struct appfp_cpu *cpu = this_cpu_ptr(hotplug_cpus)->cpu;

	appfp_slices_deactivate(cpu);
	appfp_traffic_flush(cpu);
}

static void after_deactivation(struct appfp_hotplug_cpu *state)
{
	WRITE_ONCE(state->outages, state->outages + 1);
	appfp_timers_cancel(state->cpu);
}

/* These two run under the hotplug lock. They never fail, since that would veto the hotplug. */
static int on_online(unsigned int id)
{
	struct appfp_hotplug_cpu *state = per_cpu_ptr(hotplug_cpus, id);
	int err = allocate(state->cpu);

	set_error(state, err);
	if (!err) {
		smp_call_function_single(id, activate_here, NULL, true);
		queue_work(system_unbound_wq, &state->set_up);
	}
	return 0;
}

static int on_offline(unsigned int id)
{
	struct appfp_hotplug_cpu *state = per_cpu_ptr(hotplug_cpus, id);

	smp_call_function_single(id, deactivate_here, NULL, true);
	after_deactivation(state);
	appfp_slices_write_rest(state->cpu, false);
	return 0;
}

/*
 * The CPU that suspends the machine stays online, but its PMU loses its settings, and x86's
 * driver does not restore them: its counters would stand still. So none counts across a suspend.
 */
static int on_power(struct notifier_block *block, unsigned long action, void *unused)
{
	int id;

	WRITE_ONCE(suspended, action == PM_SUSPEND_PREPARE || action == PM_HIBERNATION_PREPARE);
	for_each_possible_cpu(id)
		queue_work(system_unbound_wq, &per_cpu_ptr(hotplug_cpus, id)->set_up);
	for_each_possible_cpu(id)
		flush_work(&per_cpu_ptr(hotplug_cpus, id)->set_up);
	return NOTIFY_OK;
}

static struct notifier_block power_notifier = { .notifier_call = on_power };

static int follow_cpus(void)
{
	int id;

	suspended = false;
	cpus_read_lock();
	hotplug_state = cpuhp_setup_state_nocalls_cpuslocked(CPUHP_AP_ONLINE_DYN, "appfp:online",
							     on_online, on_offline);
	if (hotplug_state > 0)
		for_each_online_cpu(id)
			on_online(id);
	cpus_read_unlock();
	return hotplug_state < 0 ? hotplug_state : register_pm_notifier(&power_notifier);
}

static void unfollow_cpus(struct appfp_recording *rec)
{
	int id;

	unregister_pm_notifier(&power_notifier);
	cpus_read_lock();
	cpuhp_remove_state_nocalls_cpuslocked(hotplug_state);
	WRITE_ONCE(rec->account.counted_until, local_clock());
	on_each_cpu(deactivate_here, NULL, true);
	for_each_online_cpu(id)
		after_deactivation(per_cpu_ptr(rec->hotplug, id));
	cpus_read_unlock();
	/* Whoever stops the recording is not reading it meanwhile. */
	for_each_possible_cpu(id)
		appfp_slices_write_rest(per_cpu_ptr(rec->account.cpus, id), true);
}

int appfp_hotplug_start(struct appfp_recording *rec, struct netlink_ext_ack *ack)
{
	int id, err;

	hotplug_cpus = rec->hotplug;
	for_each_possible_cpu(id) {
		struct appfp_hotplug_cpu *state = per_cpu_ptr(rec->hotplug, id);

		state->rec = rec;
		state->cpu = per_cpu_ptr(rec->account.cpus, id);
		INIT_WORK(&state->set_up, set_up);
	}
	err = follow_cpus();
	if (err) {
		NL_SET_ERR_MSG_MOD(ack, "the kernel has no CPU hotplug state to spare");
		return err;
	}
	for_each_possible_cpu(id) {
		struct appfp_hotplug_cpu *state = per_cpu_ptr(rec->hotplug, id);

		flush_work(&state->set_up);
		err = err ?: state->error;
	}
	if (err == -ENOSPC)
		NL_SET_ERR_MSG_MOD(ack,
				   "too few hardware counters are free for the sampled events");
	else if (err)
		NL_SET_ERR_MSG_MOD(ack, "a CPU could not be set up to count");
	return err;
}

void appfp_hotplug_stop(struct appfp_recording *rec)
{
	int id;

	if (hotplug_state <= 0)
		return;
	unfollow_cpus(rec);
	hotplug_state = 0;
	for_each_possible_cpu(id) {
		struct appfp_hotplug_cpu *state = per_cpu_ptr(rec->hotplug, id);

		cancel_work_sync(&state->set_up);
		take_down(state);
	}
}
