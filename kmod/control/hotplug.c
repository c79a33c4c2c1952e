// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sets the CPUs up for all recordings together, since those share the counters, and follows the CPUs
 * as they come and go. perf drops a CPU's events for good when it goes offline, but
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
#include "control/roster.h"
#include "pmu/shared.h"

struct machine_cpu {
	struct work_struct set_up;
	int id;
	unsigned int outages;	    /* how often it has gone offline */
	unsigned int known_outages; /* as of the last set-up */
};

static DEFINE_PER_CPU(struct machine_cpu, machine_cpus);
static int hotplug_state;

/*
 * For what follows, and for the CPUs' events. A CPU's set-up runs only while the task that has queued
 * it holds the lock. The list changes under the hotplug lock too, which is enough to read it.
 */
static DEFINE_MUTEX(set_up_lock);
static LIST_HEAD(recordings);
static struct appfp_recording *owner; /* of the rotating counters, or NULL */
static bool suspended;

#define for_each_recording(rec) list_for_each_entry(rec, &recordings, claim.link)

static struct appfp_hotplug_cpu *state_of(const struct appfp_recording *rec, int id)
{
	return per_cpu_ptr(rec->hotplug, id);
}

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
	struct appfp_recording *rec = container_of(cpu->account, struct appfp_recording, account);
	struct appfp_cpu_info info;

	/* Until the start, the stream's description has yet to cover it. */
	if (!READ_ONCE(cpu->account->start))
		return;
	appfp_hotplug_describe(state_of(rec, cpu->id), &info, 0);
	appfp_stream_put(cpu->account->stream, &info.head);
}

/* The samples that nobody asked for go with the rotating counters. */
static bool samples_are_implied(const struct appfp_hotplug_cpu *state)
{
	return !state->rec->plan->addresses;
}

/* Leaves the steady events counting. */
static void end_rotation(struct appfp_hotplug_cpu *state)
{
	struct appfp_counters *counters = &state->cpu->counters;

	if (!state->prepared)
		return;
	state->prepared = false;
	appfp_rotation_stop(&state->cpu->rotation);
	appfp_counters_publish(counters, counters->steady);
	appfp_counters_trim(counters, counters->steady);
	appfp_standby_close(&counters->standby);
	if (samples_are_implied(state))
		appfp_samples_close_cpu(&state->rec->samples, &state->samples);
}

/* Closes all but the software events, whose tracepoints make them slow to close. */
static void take_down(struct appfp_hotplug_cpu *state)
{
	if (!state->open)
		return;
	state->open = false;
	end_rotation(state);
	appfp_counters_publish(&state->cpu->counters, 0);
	appfp_counters_leave_hardware(&state->cpu->counters);
	appfp_samples_close_cpu(&state->rec->samples, &state->samples);
}

static int open_samples(struct appfp_hotplug_cpu *state)
{
	const struct appfp_counters *counters = &state->cpu->counters;
	struct appfp_place place = { .cpu = counters->cpu, .core_type = counters->core_type };

	return appfp_samples_open_cpu(&state->rec->samples, &state->samples, place);
}

static int open_events(struct appfp_hotplug_cpu *state)
{
	struct appfp_counters *counters = &state->cpu->counters;
	int err;

	state->open = true;
	appfp_counters_trim(counters, 0);
	err = appfp_counters_open_steady(counters);
	return err || samples_are_implied(state) ? err : open_samples(state);
}

static int start_rotation_thread(struct appfp_hotplug_cpu *state)
{
	struct task_struct *thread = appfp_rotation_create_thread(&state->cpu->rotation);

	if (IS_ERR_OR_NULL(thread))
		return PTR_ERR_OR_ZERO(thread);
	appfp_roster_hide_thread(thread);
	appfp_rotation_start(&state->cpu->rotation, thread);
	return 0;
}

/* Whether the owner must keep counters free for a recording's samples. */
static bool needs_stand_ins(const struct appfp_recording *rec)
{
	return rec->samples.tracked && appfp_plan_samples_on_counters(rec->plan);
}

static int begin_rotation(struct appfp_hotplug_cpu *state)
{
	struct appfp_rotation_terms terms = {
		.stream = &state->rec->stream,
		.resized = put_info,
		.has_counters = state->rec == owner,
		.followers.own = needs_stand_ins(state->rec),
	};
	struct appfp_cpu *cpu = state->cpu;
	const struct appfp_recording *rec;
	int err = 0;

	for_each_recording(rec)
		if (rec != state->rec && needs_stand_ins(rec))
			terms.followers.others[terms.followers.nr_others++] = rec->plan;
	state->prepared = true;
	state->has_counters = terms.has_counters;
	if (terms.has_counters && samples_are_implied(state))
		err = open_samples(state);
	err = appfp_rotation_prepare(&cpu->rotation, &cpu->counters, &terms) ?: err;
	/* A CPU that starts to count now is described either here or with the recording. */
	smp_store_mb(state->counting, true);
	put_info(&cpu->rotation);
	appfp_counters_publish(&cpu->counters, cpu->counters.count);
	return start_rotation_thread(state) ?: err;
}

/* Only the start can fail. From then on, the stream tells of a CPU that is short of something. */
static void set_error(struct appfp_hotplug_cpu *state, int err)
{
	if (err == -ENOMEM)
		appfp_stream_lose(&state->rec->stream, APPFP_LOSS_CPUS, 1);
	if (err)
		WRITE_ONCE(state->error, err);
}

/* To a CPU that has gone offline meanwhile, every counter seemed to be taken. */
static void set_error_if_online(struct appfp_hotplug_cpu *state, int err)
{
	const struct machine_cpu *machine = per_cpu_ptr(&machine_cpus, state->cpu->id);

	if (machine->known_outages == READ_ONCE(machine->outages))
		set_error(state, err);
}

static void prepare(struct appfp_hotplug_cpu *state)
{
	if (state->open && !state->prepared)
		set_error_if_online(state, begin_rotation(state));
}

/* When counters run out the oldest events win, so the rotating ones come last. */
static void open_missing(int id)
{
	const struct appfp_recording *rec;

	for_each_recording(rec) {
		struct appfp_hotplug_cpu *state = state_of(rec, id);

		if (!state->open && READ_ONCE(state->cpu->slices.active))
			set_error_if_online(state, open_events(state));
	}
	for_each_recording(rec)
		if (rec != owner)
			prepare(state_of(rec, id));
	if (owner)
		prepare(state_of(owner, id));
}

/* Brings a CPU to the state that the list asks for, and leaves alone what is in that state. */
static void set_up(struct work_struct *work)
{
	struct machine_cpu *machine = container_of(work, struct machine_cpu, set_up);
	unsigned int outages = READ_ONCE(machine->outages);
	const struct appfp_recording *rec;

	for_each_recording(rec) {
		struct appfp_hotplug_cpu *state = state_of(rec, machine->id);

		if (suspended || outages != machine->known_outages)
			take_down(state);
		else if (state->has_counters != (rec == owner))
			end_rotation(state);
	}
	machine->known_outages = outages;
	if (!suspended)
		open_missing(machine->id);
}

static void set_up_all(void)
{
	int id;

	lockdep_assert_held(&set_up_lock);
	if (list_empty(&recordings))
		return;
	for_each_possible_cpu(id)
		queue_work(system_unbound_wq, &per_cpu(machine_cpus, id).set_up);
	for_each_possible_cpu(id)
		flush_work(&per_cpu(machine_cpus, id).set_up);
}

static void catch_up(struct work_struct *work)
{
	mutex_lock(&set_up_lock);
	set_up_all();
	mutex_unlock(&set_up_lock);
}

static DECLARE_WORK(catching_up, catch_up);

static int allocate(struct appfp_cpu *cpu)
{
	const struct appfp_account *account = cpu->account;
	int err = appfp_stream_add_cpu(account->stream, cpu->id, account->plan->sampled.count);

	if (!err && account->plan->stacks == APPFP_STACKS_WHOLE)
		err = appfp_stream_add_captures(account->stream, cpu->id);
	return err ?: appfp_counters_alloc(&cpu->counters) ?: appfp_slices_alloc(cpu);
}

static void activate_here(void *arg)
{
	struct appfp_hotplug_cpu *state = arg;

	appfp_arch_this_model(state->model, sizeof(state->model));
	appfp_slices_activate(state->cpu);
}

static void deactivate_here(void *arg)
{
	struct appfp_cpu *cpu = this_cpu_ptr(((struct appfp_recording *)arg)->account.cpus);

	appfp_slices_deactivate(cpu);
	appfp_traffic_flush(cpu);
}

static void activate(struct appfp_hotplug_cpu *state)
{
	int err = allocate(state->cpu);

	set_error(state, err);
	if (!err)
		smp_call_function_single(state->cpu->id, activate_here, state, true);
}

/* These two run under the hotplug lock. They never fail, since that would veto the hotplug. */
static int on_online(unsigned int id)
{
	const struct appfp_recording *rec;

	for_each_recording(rec)
		activate(state_of(rec, id));
	if (!list_empty(&recordings))
		queue_work(system_unbound_wq, &catching_up);
	return 0;
}

static int on_offline(unsigned int id)
{
	struct machine_cpu *machine = per_cpu_ptr(&machine_cpus, id);
	struct appfp_recording *rec;

	for_each_recording(rec) {
		smp_call_function_single(id, deactivate_here, rec, true);
		appfp_timers_cancel(state_of(rec, id)->cpu);
	}
	WRITE_ONCE(machine->outages, machine->outages + 1);
	for_each_recording(rec)
		appfp_slices_write_rest(state_of(rec, id)->cpu, false);
	return 0;
}

/*
 * The CPU that suspends the machine stays online, but its PMU loses its settings, and x86's
 * driver does not restore them: its counters would stand still. So none counts across a suspend.
 */
static int on_power(struct notifier_block *block, unsigned long action, void *unused)
{
	mutex_lock(&set_up_lock);
	suspended = action == PM_SUSPEND_PREPARE || action == PM_HIBERNATION_PREPARE;
	set_up_all();
	mutex_unlock(&set_up_lock);
	return NOTIFY_OK;
}

static struct notifier_block power_notifier = { .notifier_call = on_power };

/* Has the owner give its group up until the next set-up, so that the counters are shared out anew. */
static void clear_counters(void)
{
	int id;

	if (!owner)
		return;
	for_each_possible_cpu(id)
		end_rotation(state_of(owner, id));
}

/* Whether a recording has hardware events for which the owner would not have left room. */
static bool crowds_owner(const struct appfp_recording *rec)
{
	if (!owner || (rec->plan->addresses && appfp_plan_samples_on_counters(rec->plan)))
		return owner;
	return !appfp_shared_covers(owner->plan, rec->plan);
}

static void add_recording(struct appfp_recording *rec)
{
	int id;

	cpus_read_lock();
	list_add_tail(&rec->claim.link, &recordings);
	for_each_online_cpu(id)
		activate(state_of(rec, id));
	cpus_read_unlock();
	if (crowds_owner(rec))
		clear_counters();
	owner = appfp_claims_settle(&recordings);
	set_up_all();
}

static void remove_recording(struct appfp_recording *rec)
{
	int id;

	cpus_read_lock();
	list_del(&rec->claim.link);
	WRITE_ONCE(rec->account.counted_until, local_clock());
	on_each_cpu(deactivate_here, rec, true);
	for_each_online_cpu(id)
		appfp_timers_cancel(state_of(rec, id)->cpu);
	cpus_read_unlock();
	for_each_possible_cpu(id) {
		/* Whoever stops the recording is not reading it meanwhile. */
		appfp_slices_write_rest(state_of(rec, id)->cpu, true);
		take_down(state_of(rec, id));
	}
}

int appfp_hotplug_start(struct appfp_recording *rec, struct netlink_ext_ack *ack)
{
	int id, err = 0;

	for_each_possible_cpu(id) {
		state_of(rec, id)->rec = rec;
		state_of(rec, id)->cpu = per_cpu_ptr(rec->account.cpus, id);
	}
	/* A start that has failed can be tried again. */
	rec->claim = (struct appfp_claim){};
	mutex_lock(&set_up_lock);
	add_recording(rec);
	for_each_possible_cpu(id)
		err = err ?: READ_ONCE(state_of(rec, id)->error);
	mutex_unlock(&set_up_lock);
	if (err == -ENOSPC)
		NL_SET_ERR_MSG_MOD(ack,
				   "too few hardware counters are free for the sampled events");
	else if (err)
		NL_SET_ERR_MSG_MOD(ack, "a CPU could not be set up to count");
	return err;
}

void appfp_hotplug_stop(struct appfp_recording *rec)
{
	/* The start has failed before it came to the CPUs. */
	if (!state_of(rec, cpumask_first(cpu_possible_mask))->rec)
		return;
	mutex_lock(&set_up_lock);
	remove_recording(rec);
	/* The owner's rotation refers to this recording's plan, which is about to be freed. */
	if (needs_stand_ins(rec))
		clear_counters();
	owner = appfp_claims_settle(&recordings);
	set_up_all();
	mutex_unlock(&set_up_lock);
}

int __init appfp_hotplug_init(void)
{
	int id, err;

	for_each_possible_cpu(id) {
		per_cpu(machine_cpus, id).id = id;
		INIT_WORK(&per_cpu(machine_cpus, id).set_up, set_up);
	}
	hotplug_state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "appfp:online", on_online,
						  on_offline);
	if (hotplug_state < 0)
		return hotplug_state;
	err = register_pm_notifier(&power_notifier);
	if (err)
		cpuhp_remove_state_nocalls(hotplug_state);
	return err;
}

void appfp_hotplug_exit(void)
{
	unregister_pm_notifier(&power_notifier);
	cpuhp_remove_state_nocalls(hotplug_state);
	flush_work(&catching_up);
}
