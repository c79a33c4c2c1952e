// SPDX-License-Identifier: GPL-2.0-only
/* Writes what a reader must know of the machine and the recording. */

#include <linux/ktime.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>
#include <linux/utsname.h>
#include "base/arch.h"
#include "control/describe.h"
#include "control/hotplug.h"
#include "control/recording.h"

static int describe_format(struct appfp_recording *rec)
{
	struct appfp_trace_header header = { .version = APPFP_TRACE_VERSION,
					     .size = sizeof(header) };

	memcpy(header.magic, APPFP_TRACE_MAGIC, sizeof(header.magic));
	return appfp_stream_note_bytes(&rec->stream, &header, sizeof(header));
}

static int describe_machine(struct appfp_recording *rec)
{
	struct appfp_machine machine = {
		.head = appfp_head(APPFP_RECORD_MACHINE, sizeof(machine), rec->account.start),
		.flags = rec->plan->machine_flags,
		.cpus = num_online_cpus(),
		.native_abi = APPFP_NATIVE_ABI,
		.compat_abi = APPFP_COMPAT_ABI,
	};

	strscpy(machine.arch, init_utsname()->machine, sizeof(machine.arch));
	strscpy(machine.kernel, init_utsname()->release, sizeof(machine.kernel));
	strscpy(machine.cpu_name, appfp_arch_cpu_name(), sizeof(machine.cpu_name));
	return appfp_stream_note(&rec->stream, &machine.head);
}

static int describe_settings(struct appfp_recording *rec)
{
	struct appfp_recording_info info = {
		.head = appfp_head(APPFP_RECORD_RECORDING, sizeof(info), rec->account.start),
		.interval_ns = rec->account.interval_ns,
		.scope = rec->tasks.scope,
		.flags = APPFP_RECORDING_CAUSES | (rec->plan->tick_ns ? APPFP_RECORDING_TICKS : 0) |
			 (rec->plan->config->generic ? APPFP_RECORDING_GENERIC : 0) |
			 (rec->plan->addresses ? APPFP_RECORDING_ADDRESSES : 0) |
			 (rec->plan->stacks ? APPFP_RECORDING_PLACES : 0) |
			 (rec->plan->stacks == APPFP_STACKS_WHOLE ? APPFP_RECORDING_STACKS : 0) |
			 (rec->samples.maps ? APPFP_RECORDING_MAPS : 0),
	};

	return appfp_stream_note(&rec->stream, &info.head);
}

static int describe_event(struct appfp_recording *rec, u16 index)
{
	const struct appfp_event *event = appfp_plan_event(rec->plan, index);
	u64 space[(sizeof(struct appfp_event_info) + sizeof(event->name)) / sizeof(u64)] = {};
	struct appfp_event_info *info = (void *)space;
	size_t length = strlen(event->name);

	info->head = appfp_head(APPFP_RECORD_EVENT, sizeof(*info) + length + 1, rec->account.start);
	info->index = index;
	info->role = event->role;
	info->precise = event->precise;
	info->flags = event->flags | (appfp_slices_predict(event) ? APPFP_EVENT_PREDICTED : 0);
	info->error = event->error;
	info->type = event->type;
	info->period = event->period;
	memcpy(info->config, event->config, sizeof(info->config));
	memcpy(info->name, event->name, length);
	return appfp_stream_note(&rec->stream, &info->head);
}

static int describe_discovery(struct appfp_recording *rec)
{
	struct appfp_discovery_info info = {
		.head = appfp_head(APPFP_RECORD_DISCOVERY, sizeof(info), rec->account.start),
		.watch = rec->discovery.details,
		.hops = rec->plan->config->hops,
		.data_bytes = rec->discovery.data_bytes,
		.blind = rec->discovery.blind,
		.recorder_pid = appfp_members_pid(&rec->members, current, PIDTYPE_TGID),
		.follows = rec->discovery.follows | APPFP_FOLLOWS_CHANGES,
	};

	return rec->discovery.details || rec->discovery.data_bytes ?
		       appfp_stream_note(&rec->stream, &info.head) :
		       0;
}

int appfp_describe_cpus(struct appfp_recording *rec, u64 time)
{
	struct appfp_cpu_info info;
	int id, err = 0;

	for_each_possible_cpu(id) {
		struct appfp_hotplug_cpu *cpu = per_cpu_ptr(rec->hotplug, id);

		if (!READ_ONCE(cpu->counting))
			continue;
		appfp_hotplug_describe(cpu, &info, time);
		err = appfp_stream_note(&rec->stream, &info.head) ?: err;
	}
	return err;
}

int appfp_describe_recording(struct appfp_recording *rec)
{
	int err = describe_format(rec) ?: describe_machine(rec) ?: describe_settings(rec);

	for (u32 i = 0; i < rec->plan->config->count && !err; i++)
		err = describe_event(rec, i);
	err = err ?: describe_discovery(rec) ?: appfp_describe_cpus(rec, rec->account.start);
	return err ?: appfp_claims_describe(rec, rec->account.start) ?: appfp_describe_clock(rec);
}

int appfp_describe_weights(struct appfp_recording *rec, const u8 *weights, u32 count)
{
	struct appfp_record head = appfp_head(APPFP_RECORD_WEIGHTS,
					      sizeof(struct appfp_weights) + count, local_clock());
	struct appfp_weights *record = kzalloc(head.size, GFP_KERNEL);
	int err;

	if (!record)
		return -ENOMEM;
	record->head = head;
	record->count = count;
	memcpy(record->weights, weights, count);
	err = appfp_stream_note(&rec->stream, &record->head);
	kfree(record);
	return err;
}

int appfp_describe_clock(struct appfp_recording *rec)
{
	struct appfp_clock clock;
	unsigned long flags;

	local_irq_save(flags);
	clock.head = appfp_head(APPFP_RECORD_CLOCK, sizeof(clock), local_clock());
	clock.monotonic_ns = ktime_get_ns();
	clock.realtime_ns = ktime_get_real_ns();
	local_irq_restore(flags);
	return appfp_stream_note(&rec->stream, &clock.head);
}
