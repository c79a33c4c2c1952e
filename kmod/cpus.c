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
#include "arch.h"
#include "compat.h"
#include "cpus.h"
#include "recording.h"
#include "siblings.h"

static struct appfp_cpu __percpu *hotplug_cpus;
static int hotplug_state;
static bool suspended;

void appfp_cpu_get_info(const struct appfp_cpu *cpu, struct appfp_cpu_info *info, u64 time)
{
	*info = (struct appfp_cpu_info){
		.head = appfp_head(APPFP_RECORD_CPU, sizeof(*info), time),
		.core_type = cpu->core_type,
		.room = READ_ONCE(cpu->rotation.room),
	};
	info->head.cpu = cpu->id;
	strscpy(info->pmu, cpu->pmu, sizeof(info->pmu));
	strscpy(info->model, cpu->model, sizeof(info->model));
}

void appfp_cpu_put_info(struct appfp_cpu *cpu)
{
	struct appfp_cpu_info info;

	/* Until the start, the stream's description has yet to cover it. */
	if (!READ_ONCE(cpu->rec->start))
		return;
	appfp_cpu_get_info(cpu, &info, 0);
	appfp_stream_put(cpu->rec, &info.head);
}

/* Closes all but the steady events, whose tracepoints make them slow to close. */
static void take_down(struct appfp_cpu *cpu)
{
	appfp_rotation_stop(cpu);
	appfp_counters_publish(cpu, 0);
	appfp_counters_trim(&cpu->counters, cpu->counters.steady);
	appfp_samples_close_cpu(cpu);
}

static int open_events(struct appfp_cpu *cpu)
{
	int err;

	appfp_counters_trim(&cpu->counters, 0);
	err = appfp_counters_open_steady(cpu) ?: appfp_samples_open_cpu(cpu);
	err = appfp_rotation_prepare(cpu) ?: err;
	if (!err && !cpu->rotation.enough_for_samples)
		err = -ENOSPC;
	/* A CPU that starts to count now is described either here or with the recording. */
	smp_store_mb(cpu->counting, true);
	appfp_cpu_put_info(cpu);
	appfp_counters_publish(cpu, cpu->counters.count);
	return appfp_rotation_start(cpu) ?: err;
}

/* Only the start can fail. From then on, the stream tells of a CPU that is short of something. */
static void set_error(struct appfp_cpu *cpu, int err)
{
	cpu->error = err;
	if (err == -ENOMEM)
		appfp_stream_lose(&cpu->rec->stream, APPFP_LOSS_CPUS, 1);
}

static void set_up(struct work_struct *work)
{
	struct appfp_cpu *cpu = container_of(work, struct appfp_cpu, set_up);
	unsigned int outages = READ_ONCE(cpu->outages);
	int err;

	take_down(cpu);
	if (READ_ONCE(suspended) || !READ_ONCE(cpu->slices.active))
		return;
	err = open_events(cpu);
	/* To a CPU that has gone offline meanwhile, every counter seemed to be taken. */
	set_error(cpu, outages == READ_ONCE(cpu->outages) ? err : 0);
}

static int allocate(struct appfp_cpu *cpu)
{
	struct appfp_recording *rec = cpu->rec;
	int node = cpu_to_node(cpu->id);
	int err = appfp_lane_alloc(&cpu->lanes[APPFP_LANE_RECORDS], rec->stream.ring_size, node);

	if (!err && rec->plan->sampled.count)
		err = appfp_lane_alloc(&cpu->lanes[APPFP_LANE_SAMPLES], rec->stream.ring_size,
				       node);
	return err ?: appfp_counters_alloc(cpu) ?: appfp_slices_alloc(cpu);
}

static void activate_here(void *arg)
{
	struct appfp_cpu *cpu = arg;

	appfp_arch_this_model(cpu->model, sizeof(cpu->model));
	appfp_slices_activate(cpu);
}

static void deactivate_here(void *unused)
{
	struct appfp_cpu *cpu = this_cpu_ptr(hotplug_cpus);

	appfp_slices_deactivate(cpu);
	appfp_traffic_flush(cpu);
}

static void after_deactivation(struct appfp_cpu *cpu)
{
	WRITE_ONCE(cpu->outages, cpu->outages + 1);
	appfp_timers_cancel(cpu);
}

/* These two run under the hotplug lock. They never fail, since that would veto the hotplug. */
static int on_online(unsigned int id)
{
	struct appfp_cpu *cpu = per_cpu_ptr(hotplug_cpus, id);
	int err = allocate(cpu);

	set_error(cpu, err);
	if (!err) {
		smp_call_function_single(id, activate_here, cpu, true);
		queue_work(system_unbound_wq, &cpu->set_up);
	}
	return 0;
}

static int on_offline(unsigned int id)
{
	struct appfp_cpu *cpu = per_cpu_ptr(hotplug_cpus, id);

	smp_call_function_single(id, deactivate_here, NULL, true);
	after_deactivation(cpu);
	appfp_slices_write_rest(cpu, false);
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
	WRITE_ONCE(rec->counted_until, local_clock());
	on_each_cpu(deactivate_here, NULL, true);
	for_each_online_cpu(id)
		after_deactivation(per_cpu_ptr(rec->cpus, id));
	cpus_read_unlock();
	/* Whoever stops the recording is not reading it meanwhile. */
	for_each_possible_cpu(id)
		appfp_slices_write_rest(per_cpu_ptr(rec->cpus, id), true);
}

int appfp_cpus_alloc(struct appfp_recording *rec)
{
	int id;

	rec->cpus = alloc_percpu(struct appfp_cpu);
	if (!rec->cpus)
		return -ENOMEM;
	for_each_possible_cpu(id) {
		struct appfp_cpu *cpu = per_cpu_ptr(rec->cpus, id);

		cpu->rec = rec;
		cpu->id = id;
		INIT_WORK(&cpu->set_up, set_up);
		appfp_timers_init(cpu);
	}
	return 0;
}

void appfp_cpus_free(struct appfp_recording *rec)
{
	int id;

	for_each_possible_cpu(id) {
		struct appfp_cpu *cpu = per_cpu_ptr(rec->cpus, id);

		appfp_counters_free(cpu);
		appfp_slices_free(cpu);
		for (int i = 0; i < APPFP_LANES; i++)
			appfp_lane_free(&cpu->lanes[i]);
	}
	free_percpu(rec->cpus);
}

int appfp_cpus_start(struct appfp_recording *rec, struct netlink_ext_ack *ack)
{
	int id, err;

	hotplug_cpus = rec->cpus;
	err = follow_cpus();
	if (err) {
		NL_SET_ERR_MSG_MOD(ack, "the kernel has no CPU hotplug state to spare");
		return err;
	}
	for_each_possible_cpu(id) {
		struct appfp_cpu *cpu = per_cpu_ptr(rec->cpus, id);

		flush_work(&cpu->set_up);
		err = err ?: cpu->error;
	}
	if (err == -ENOSPC)
		NL_SET_ERR_MSG_MOD(ack,
				   "too few hardware counters are free for the sampled events");
	else if (err)
		NL_SET_ERR_MSG_MOD(ack, "a CPU could not be set up to count");
	return err;
}

void appfp_cpus_stop(struct appfp_recording *rec)
{
	int id;

	if (hotplug_state > 0)
		unfollow_cpus(rec);
	hotplug_state = 0;
	for_each_possible_cpu(id) {
		struct appfp_cpu *cpu = per_cpu_ptr(rec->cpus, id);

		cancel_work_sync(&cpu->set_up);
		take_down(cpu);
	}
}

void appfp_cpus_grow(struct appfp_recording *rec, size_t *budget)
{
	int id;

	for_each_possible_cpu(id)
		appfp_slices_grow(per_cpu_ptr(rec->cpus, id), budget);
}

static void refresh_here(void *arg)
{
	struct appfp_recording *rec = arg;

	appfp_siblings_catch_up(rec, current);
	appfp_slices_notice(this_cpu_ptr(rec->cpus));
}

void appfp_cpus_refresh_one(struct appfp_recording *rec, int id)
{
	smp_call_function_single(id, refresh_here, rec, true);
}

void appfp_cpus_refresh(struct appfp_recording *rec)
{
	on_each_cpu(refresh_here, rec, true);
}
