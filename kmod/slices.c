// SPDX-License-Identifier: GPL-2.0-only
/* Adds up what each thread does on a CPU, and writes it out at the end of each interval. */

#include <linux/math64.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>
#include "cpus.h"
#include "names.h"
#include "recording.h"

/* No hardware counts this many in a nanosecond: such a count is a counter that was reset. */
#define MAX_RATE 512

int appfp_slices_alloc(struct appfp_cpu *cpu)
{
	const struct appfp_plan *plan = cpu->rec->plan;
	struct appfp_slices *slices = &cpu->slices;
	u32 counters = plan->steady.count + APPFP_MAX_GROUP;
	size_t slot_size = struct_size(slices->running, sums, counters);
	size_t scratch_size = struct_size(slices->scratch, entries,
					  counters + plan->derived.count + APPFP_SLOT_CALLS);

	if (slices->scratch)
		return 0;
	slices->scratch = kvzalloc_node(scratch_size + APPFP_MAX_SLOTS * slot_size, GFP_KERNEL,
					cpu_to_node(cpu->id));
	if (!slices->scratch)
		return -ENOMEM;
	for (u32 i = 0; i < APPFP_MAX_SLOTS; i++)
		slices->slots[i] = (void *)slices->scratch + scratch_size + i * slot_size;
	return 0;
}

void appfp_slices_free(struct appfp_cpu *cpu)
{
	kvfree(cpu->slices.scratch);
}

static u64 *add_counted(u64 *entry, const struct appfp_counters *counters,
			const struct appfp_slot *slot)
{
	u64 plausible = min(MAX_RATE * (slot->cpu_ns + NSEC_PER_USEC), APPFP_ENTRY_VALUE_MAX);

	for (u32 i = 0; i < counters->published; i++)
		if (slot->sums[i] <=
		    (counters->at[i].self_updating ? APPFP_ENTRY_VALUE_MAX : plausible))
			*entry++ = APPFP_ENTRY(counters->at[i].index, slot->sums[i]);
	return entry;
}

static u64 derive(const struct appfp_slot *slot, enum appfp_source source)
{
	u64 calls = 0;

	switch (source) {
	case APPFP_SOURCE_SWITCHES:
		return slot->switches;
	case APPFP_SOURCE_CGROUP_SWITCHES:
		return slot->cgroup_switches;
	case APPFP_SOURCE_WAKINGS:
		return slot->wakings;
	case APPFP_SOURCE_TLB_FLUSHES:
		return slot->tlb_flushes;
	case APPFP_SOURCE_PROGRESS:
		return slot->progress;
	case APPFP_SOURCE_CALLS:
		for (u32 i = 0; i < slot->nr_calls; i++)
			calls += APPFP_ENTRY_VALUE(slot->calls[i]);
		return calls;
	default:
		return min(slot->cpu_ns, APPFP_ENTRY_VALUE_MAX);
	}
}

static u64 *add_derived(u64 *entry, const struct appfp_plan *plan, const struct appfp_slot *slot)
{
	for (u32 i = 0; i < plan->derived.count; i++) {
		u16 index = plan->derived.at[i];

		*entry++ = APPFP_ENTRY(index, derive(slot, appfp_plan_event(plan, index)->source));
	}
	return entry;
}

static void write_slice(struct appfp_cpu *cpu, const struct appfp_slot *slot, u32 flags)
{
	struct appfp_slice *slice = cpu->slices.scratch;
	u64 *calls = add_derived(add_counted(slice->entries, &cpu->counters, slot), cpu->rec->plan,
				 slot);
	u16 nr_counts = calls - slice->entries;

	memcpy(calls, slot->calls, slot->nr_calls * sizeof(*calls));
	*slice = (struct appfp_slice){
		.head = appfp_head(APPFP_RECORD_SLICE,
				   struct_size(slice, entries, nr_counts + slot->nr_calls), 0),
		.thread = slot->thread,
		.image = slot->image,
		.cgroup = slot->cgroup,
		.interval = cpu->slices.interval,
		.start = slot->start,
		.cpu_ns = slot->cpu_ns,
		.wait_ns = slot->wait_ns,
		.user_ticks = slot->user_ticks,
		.kernel_ticks = slot->kernel_ticks,
		.nr_counts = nr_counts,
		.nr_calls = slot->nr_calls,
		.flags = flags,
	};
	appfp_stream_put(cpu->rec, &slice->head);
}

static noinline void charge_counters(struct appfp_cpu *cpu, struct appfp_slot *slot, u64 ns)
{
	appfp_counters_charge(&cpu->counters, slot->sums, ns);
}

static __always_inline void charge(struct appfp_cpu *cpu, struct appfp_slot *slot, u64 now)
{
	struct appfp_slices *slices = &cpu->slices;
	u64 ns = now - slices->since;

	slot->cpu_ns += ns;
	slices->busy_ns += ns;
	slices->since = now;
	if (!appfp_counters_are_still(&cpu->counters))
		charge_counters(cpu, slot, ns);
}

void appfp_slices_leave(struct appfp_cpu *cpu, u64 now)
{
	struct appfp_slot *slot = cpu->slices.running;

	cpu->slices.running = NULL;
	charge(cpu, slot, now);
}

static void close_all(struct appfp_cpu *cpu)
{
	for (u32 i = 0; i < cpu->slices.count; i++)
		write_slice(cpu, cpu->slices.slots[i], 0);
	cpu->slices.count = 0;
}

void appfp_slices_close(struct appfp_cpu *cpu, struct appfp_slot *slot)
{
	struct appfp_slices *slices = &cpu->slices;
	u32 i = 0;

	write_slice(cpu, slot, 0);
	while (slices->slots[i] != slot)
		i++;
	slices->slots[i] = slices->slots[--slices->count];
	slices->slots[slices->count] = slot;
}

void appfp_slices_show(struct appfp_cpu *cpu, u64 now)
{
	struct appfp_slices *slices = &cpu->slices;

	if (slices->running)
		charge(cpu, slices->running, now);
	for (u32 i = 0; i < slices->count; i++) {
		struct appfp_slot *slot = slices->slots[i];

		if (slot->shown_ns != slot->cpu_ns)
			write_slice(cpu, slot, APPFP_SLICE_PROVISIONAL);
		slot->shown_ns = slot->cpu_ns;
	}
}

static noinline void name_cgroup(struct appfp_recording *rec, struct appfp_member *member)
{
	struct appfp_named named = {};

	member->cgroup = appfp_name_cgroup(member->task, named.name);
	appfp_stream_put(rec, appfp_named_seal(&named, APPFP_RECORD_CGROUP, member->cgroup, 0));
}

static void begin_interval(struct appfp_cpu *cpu, u64 now)
{
	const struct appfp_recording *rec = cpu->rec;
	struct appfp_slices *slices = &cpu->slices;

	/* An unstable clock can be behind the one that the start was read from. */
	slices->interval = now > rec->start ? div64_u64(now - rec->start, rec->interval_ns) : 0;
	slices->boundary = rec->start + (slices->interval + 1) * rec->interval_ns;
}

static struct appfp_slot *open_slot(struct appfp_cpu *cpu, struct appfp_member *member, u64 now)
{
	struct appfp_slices *slices = &cpu->slices;
	struct appfp_slot *slot;

	if (slices->count == APPFP_MAX_SLOTS)
		close_all(cpu);
	if (!slices->count)
		begin_interval(cpu, now);
	if (unlikely(member->cgroup != appfp_cgroup_id(member->task)))
		name_cgroup(cpu->rec, member);
	slot = slices->slots[slices->count++];
	memset(slot, 0, offsetof(struct appfp_slot, call_hint));
	memset(slot->sums, 0, cpu->counters.published * sizeof(*slot->sums));
	slot->thread = member->thread;
	slot->image = member->image;
	slot->cgroup = member->cgroup;
	slot->start = now;
	return slot;
}

static struct appfp_slot *find_slot(const struct appfp_slices *slices, u64 thread)
{
	for (u32 i = 0; i < slices->count; i++)
		if (slices->slots[i]->thread == thread)
			return slices->slots[i];
	return NULL;
}

/* @slot is the thread's open one, if it has any. */
static noinline struct appfp_slot *enter_anew(struct appfp_cpu *cpu, struct appfp_member *member,
					      u64 now, struct appfp_slot *slot)
{
	/* It has executed a file on another CPU. */
	if (slot && slot->image != member->image) {
		appfp_slices_close(cpu, slot);
		slot = NULL;
	}
	cpu->slices.running = slot ?: open_slot(cpu, member, now);
	if (!appfp_timers_are_on(&cpu->timers))
		appfp_timers_start(cpu, now);
	return cpu->slices.running;
}

struct appfp_slot *appfp_slices_enter(struct appfp_cpu *cpu, struct appfp_member *member, u64 now)
{
	struct appfp_slot *slot = find_slot(&cpu->slices, member->thread);

	cpu->slices.since = now;
	if (unlikely(!slot || slot->image != member->image || !appfp_timers_are_on(&cpu->timers)))
		return enter_anew(cpu, member, now, slot);
	cpu->slices.running = slot;
	return slot;
}

void appfp_slices_pause(struct appfp_cpu *cpu)
{
	if (cpu->slices.running)
		appfp_slices_leave(cpu, local_clock());
	close_all(cpu);
}

void appfp_slices_resume(struct appfp_cpu *cpu)
{
	struct appfp_slices *slices = &cpu->slices;

	/* The table holds dead tasks once the hooks are gone, which is after the last CPU stops. */
	if (!slices->active)
		return;
	slices->member = appfp_members_current(&cpu->rec->members);
	if (slices->member) {
		appfp_counters_rebase(&cpu->counters);
		appfp_slices_enter(cpu, slices->member, local_clock());
	}
}

void appfp_slices_notice(struct appfp_cpu *cpu)
{
	if (cpu->slices.running && !appfp_member_is_recorded(cpu->slices.member))
		appfp_slices_close_running(cpu);
	if (!cpu->slices.running)
		appfp_slices_resume(cpu);
}

void appfp_slices_close_running(struct appfp_cpu *cpu)
{
	struct appfp_slot *slot = cpu->slices.running;

	if (slot) {
		appfp_slices_leave(cpu, local_clock());
		appfp_slices_close(cpu, slot);
	}
}

void appfp_slices_end_interval(struct appfp_cpu *cpu, u64 now)
{
	struct appfp_slices *slices = &cpu->slices;
	bool running = slices->running;

	if (running)
		appfp_slices_leave(cpu, now);
	close_all(cpu);
	if (running)
		appfp_slices_enter(cpu, slices->member, now);
}
