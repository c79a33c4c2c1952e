// SPDX-License-Identifier: GPL-2.0-only
/* Takes samples, with the hardware's own time wherever the PMU's driver gives it. */

#include <linux/sched/clock.h>
#include "base/arch.h"
#include "base/cost.h"
#include "base/probes.h"
#include "sample/batches.h"
#include "sample/samples.h"

/* What perf leaves in hw.interrupts of an event that it has throttled. */
#define THROTTLED (~0ULL)

/* A field of @data holds rubbish unless its flag is set. */
static void add_addresses(struct appfp_sample *sample, const struct perf_sample_data *data,
			  struct pt_regs *regs)
{
	sample->ip = instruction_pointer(regs);
	sample->flags |= APPFP_SAMPLE_IP;
	if ((appfp_sample_flags(data) & PERF_SAMPLE_ADDR) && data->addr) {
		sample->address = data->addr;
		sample->flags |= APPFP_SAMPLE_ADDRESS;
	}
	if ((appfp_sample_flags(data) & PERF_SAMPLE_WEIGHT_TYPE) && appfp_sample_latency(data)) {
		sample->latency = appfp_sample_latency(data);
		sample->flags |= APPFP_SAMPLE_LATENCY;
	}
	if ((appfp_sample_flags(data) & PERF_SAMPLE_DATA_SRC) &&
	    data->data_src.val != PERF_MEM_NA) {
		sample->source = data->data_src.val;
		sample->flags |= APPFP_SAMPLE_SOURCE;
	}
}

/* A precise sample's instruction need not lie where its registers say that it was taken. */
static bool may_show_addresses(struct appfp_samples *samples, const struct perf_sample_data *data,
			       struct pt_regs *regs)
{
	if (likely(!samples->members->owner.limited))
		return true;
	return user_mode(regs) && instruction_pointer(regs) < TASK_SIZE_MAX &&
	       !((appfp_sample_flags(data) & PERF_SAMPLE_ADDR) && data->addr >= TASK_SIZE_MAX) &&
	       appfp_current_in_detail(samples->members);
}

/* The member that a sample belongs to, or NULL. A batch holds only the current task's records. */
static const struct appfp_member *member_of(struct appfp_samples *samples,
					    const struct perf_event *event, u64 stamp)
{
	const struct appfp_member *member;

	if (!appfp_pmu_is_batched(event))
		return appfp_members_current(samples->members);
	member = appfp_members_find(samples->members, current);
	if (stamp)
		return appfp_member_was_recorded(member, stamp) ? member : NULL;
	/* The TSC has been marked unstable since the start, and the drain's time would be wrong. */
	appfp_stream_lose(samples->stream, APPFP_LOSS_DRIVER, appfp_member_is_recorded(member));
	return NULL;
}

/* IBS samples every mode, and guests too. */
static bool is_excluded(const struct appfp_event *event, struct pt_regs *regs)
{
	return (event->flags & APPFP_EVENT_IBS) &&
	       ((event->flags & (user_mode(regs) ? APPFP_EVENT_NO_USER : APPFP_EVENT_NO_KERNEL)) ||
		(current->flags & PF_VCPU));
}

static void put_sample(struct perf_event *event, struct perf_sample_data *data,
		       struct pt_regs *regs)
{
	const struct appfp_sampler *sampler = event->overflow_handler_context;
	struct appfp_samples *samples = sampler->samples;
	u64 stamp = appfp_stamps_read(&samples->stamps, event, data);
	const struct appfp_member *member = member_of(samples, event, stamp);
	struct appfp_sample sample = {
		.head = appfp_head(APPFP_RECORD_SAMPLE, sizeof(sample), 0),
		.event = sampler->index,
		.period = data->period,
	};

	if (event->hw.interrupts == THROTTLED)
		appfp_stream_lose(samples->stream, APPFP_LOSS_THROTTLES, 1);
	if (!member || appfp_tracker_is_superseded(event, member) ||
	    is_excluded(appfp_plan_event(samples->plan, sampler->index), regs))
		return;
	sample.thread = member->thread;
	sample.image = member->image;
	sample.pid = member->pid;
	sample.tid = member->tid;
	if (stamp) {
		sample.head.time = stamp;
		sample.flags |= APPFP_SAMPLE_HARDWARE_TIME;
	}
	if (!user_mode(regs))
		sample.flags |= APPFP_SAMPLE_KERNEL;
	if (appfp_pmu_is_hardware(event) && appfp_arch_exact_ip(regs))
		sample.flags |= APPFP_SAMPLE_EXACT;
	if (samples->plan->addresses && may_show_addresses(samples, data, regs))
		add_addresses(&sample, data, regs);
	appfp_stream_put_sample(samples->stream, &sample);
}

/* Often an NMI. If it is slow, perf lowers the highest sample rate for the whole machine. */
static void on_sample(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	u64 began = appfp_cost_begin();

	put_sample(event, data, regs);
	appfp_cost_end(began);
}

/* Another recording's sampler may have been freed, so only its address is looked at. */
bool appfp_samples_own(const struct appfp_samples *samples, const struct perf_event *event)
{
	const struct appfp_sampler *sampler = event->overflow_handler_context;

	return event->overflow_handler == on_sample && sampler >= samples->samplers &&
	       sampler < samples->samplers + ARRAY_SIZE(samples->samplers);
}

/*
 * Intel's driver calls the handler only for the last record that an interrupt drains. It sends all
 * others to a perf buffer, which a kernel counter does not have, and counts no loss.
 */
static void on_bypass(void *samples, struct pt_regs *regs)
{
	struct perf_event *event = appfp_probe_argument(regs, 0);

	if (appfp_samples_own(samples, event))
		put_sample(event, appfp_probe_argument(regs, 1), appfp_probe_argument(regs, 2));
}

static struct appfp_probe bypass = { "perf_event_output", .handler_of_all = on_bypass };

/* A batch is missed if its interrupt comes inside the handler of any kprobe. */
static void count_missed(struct appfp_samples *samples)
{
	u64 missed = max(appfp_probe_missed(&bypass), samples->missed);

	appfp_stream_lose(samples->stream, APPFP_LOSS_DRIVER, missed - samples->missed);
	samples->missed = missed;
}

u64 appfp_samples_settled(struct appfp_samples *samples, u64 now)
{
	if (!samples->batched)
		return now;
	count_missed(samples);
	return appfp_batches_collect(samples, now);
}

void appfp_samples_init(struct appfp_samples *samples, struct appfp_members *members,
			const struct appfp_plan *plan, bool whole_machine)
{
	*samples = (struct appfp_samples){ members->stream, members, plan };
	BUILD_BUG_ON(BITS_PER_TYPE(samples->tracked) < APPFP_MAX_SAMPLED_EVENTS);
	for (u32 i = 0; i < plan->sampled.count; i++) {
		samples->samplers[i] = (struct appfp_sampler){ samples, plan->sampled.at[i] };
		if (!whole_machine && !appfp_plan_event(plan, plan->sampled.at[i])->cpus_only)
			samples->tracked |= BIT(i);
	}
}

int appfp_samples_start(struct appfp_samples *samples)
{
	appfp_trackers_start(&samples->trackers);
	if (!samples->plan->precise || !(samples->plan->machine_flags & APPFP_MACHINE_PRECISE))
		return 0;
	appfp_stamps_init(&samples->stamps);
	if (!appfp_probe_attach(&bypass, samples))
		return 0;
	samples->missed = appfp_probe_missed(&bypass);
	return appfp_batches_start(samples);
}

struct perf_event *appfp_samples_open(struct appfp_samples *samples, u32 i,
				      struct appfp_place place)
{
	struct appfp_sampler *sampler = &samples->samplers[i];

	place.batched = samples->batched;
	place.handler = on_sample;
	place.context = sampler;
	return appfp_pmu_open(appfp_plan_event(samples->plan, sampler->index), &place);
}

/* An event that is for another type of core is left out. */
int appfp_samples_open_cpu(struct appfp_samples *samples, struct appfp_cpu_samples *cpu,
			   struct appfp_place place)
{
	int err = 0;

	cpu->since = local_clock();
	appfp_batches_add_cpu(samples, place.cpu, cpu);
	/* An event is on only while a drain can find it. */
	place.disabled = true;
	for (u32 i = 0; i < samples->plan->sampled.count; i++) {
		struct perf_event *event;

		if (samples->tracked & BIT(i))
			continue;
		event = appfp_samples_open(samples, i, place);
		if (event == ERR_PTR(-ENOMEM))
			err = -ENOMEM;
		if (IS_ERR(event))
			continue;
		/* A drain on that CPU may use it at once. */
		smp_store_release(&cpu->events[i], event);
		perf_event_enable(event);
		/* Samples that nobody asked for must not keep the counts from starting. */
		if (!appfp_pmu_is_on(event) && samples->plan->addresses)
			err = -ENOSPC;
	}
	return err;
}

void appfp_samples_close(struct appfp_samples *samples, struct perf_event **events, u32 count,
			 u64 since)
{
	u64 wanted = U64_MAX, sampled = 0, enabled, running;

	for (u32 i = 0; i < count; i++) {
		perf_event_read_value(events[i], &enabled, &running);
		/* A pinned event's clocks both stop when it loses its counter. */
		if (since && READ_ONCE(events[i]->state) == PERF_EVENT_STATE_ERROR)
			enabled = local_clock() - since;
		wanted = min(wanted, enabled);
		sampled += running;
		appfp_pmu_close(events[i]);
	}
	if (count && wanted > sampled)
		appfp_stream_lose(samples->stream, APPFP_LOSS_UNSAMPLED_NS, wanted - sampled);
}

void appfp_samples_close_cpu(struct appfp_samples *samples, struct appfp_cpu_samples *cpu)
{
	for (u32 i = 0; i < APPFP_MAX_SAMPLED_EVENTS; i++) {
		struct perf_event *event = cpu->events[i];

		if (!event)
			continue;
		perf_event_disable(event);
		/* perf frees it after a grace period, which outlasts any drain that has found it. */
		WRITE_ONCE(cpu->events[i], NULL);
		appfp_samples_close(samples, &event, 1, cpu->since);
	}
}

void appfp_samples_stop(struct appfp_samples *samples)
{
	appfp_trackers_stop(samples);
	if (samples->batched)
		count_missed(samples);
	appfp_batches_stop(samples);
	appfp_probes_detach(&bypass, 1, samples);
	/* A software event's handler can outlast its event. */
	if (samples->plan->sampled.count)
		synchronize_rcu();
}
