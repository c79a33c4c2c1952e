// SPDX-License-Identifier: GPL-2.0-only
/* Adds up what each thread does on a CPU, and writes it out at the end of each interval. */

#include <linux/delay.h>
#include <linux/math64.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>
#include "account/blocked.h"
#include "account/bystanders.h"
#include "account/running.h"
#include "member/names.h"

/* No hardware counts this many in a nanosecond: such a count is a counter that was reset. */
#define MAX_RATE 512
/* Between batches of lingering slices, while the crowd lasts and once it has gone. */
#define CROWDED_BATCH_NS (5 * NSEC_PER_MSEC)
#define BATCH_NS NSEC_PER_MSEC
/* How long a CPU that goes offline may wait for room in the ring. */
#define READER_PATIENCE HZ

/* One block holds a slice's fixed fields and counts, and then the record that is made of them. */
static int alloc_scratch(struct appfp_slices *slices, u32 counts, int node)
{
	size_t size = struct_size(slices->scratch, entries, counts);
	size_t unpacked = size + APPFP_SLOT_CALLS * sizeof(u64) + sizeof(struct appfp_causes);

	slices->scratch = kzalloc_node(size + 2 * unpacked, GFP_KERNEL, node);
	if (!slices->scratch)
		return -ENOMEM;
	slices->packed = (void *)slices->scratch + size;
	return 0;
}

int appfp_slices_alloc(struct appfp_cpu *cpu)
{
	const struct appfp_plan *plan = cpu->account->plan;
	struct appfp_slices *slices = &cpu->slices;
	u32 counters = plan->steady.count + APPFP_MAX_GROUP;
	int node = cpu_to_node(cpu->id);

	if (!slices->scratch) {
		INIT_LIST_HEAD(&slices->ordinary);
		INIT_LIST_HEAD(&slices->lingering);
		if (alloc_scratch(slices, counters + plan->derived.count, node))
			return -ENOMEM;
		for (u32 i = 0; i < plan->steady.count; i++)
			slices->nr_predicted +=
				appfp_slices_predict(appfp_plan_event(plan, plan->steady.at[i]));
	}
	return appfp_slots_init(&slices->slots, counters, node);
}

void appfp_slices_free(struct appfp_cpu *cpu)
{
	appfp_slots_destroy(&cpu->slices.slots);
	kfree(cpu->slices.scratch);
}

struct growth {
	struct appfp_slices *slices;
	struct appfp_slot_block *block;
};

static void grow_here(void *arg)
{
	struct growth *growth = arg;

	if (growth->slices->active)
		appfp_slots_add(&growth->slices->slots, growth->block);
}

void appfp_slices_grow(struct appfp_cpu *cpu, size_t *budget)
{
	struct appfp_slots *slots = &cpu->slices.slots;
	struct growth growth = { .slices = &cpu->slices };

	/* Pairs with the activation, before which the pool is made. */
	if (!smp_load_acquire(&cpu->slices.active) || !appfp_slots_want_more(slots))
		return;
	/* Doubling keeps ahead of the fastest scheduler. */
	for (u32 blocks = READ_ONCE(slots->capacity) / APPFP_BLOCK_SLOTS; blocks; blocks--) {
		if (*budget < appfp_slots_block_size(slots))
			return;
		growth.block = appfp_slots_alloc_block(slots, cpu_to_node(cpu->id));
		if (!growth.block)
			return;
		*budget -= appfp_slots_block_size(slots);
		smp_call_function_single(cpu->id, grow_here, &growth, true);
	}
}

/* How many of the counters have been on for all of the slice. */
static u32 whole_counters(const struct appfp_cpu *cpu, const struct appfp_slot *slot)
{
	const struct appfp_slices *slices = &cpu->slices;

	if (likely(slot->generation == slices->generation))
		return cpu->counters.published;
	return (s32)(slot->generation - slices->steady_since) >= 0 ? slices->steady : 0;
}

/*
 * Lists the counters' events, but with @predict none that is predicted and 0. Returns whether every
 * predicted one was counted.
 */
static bool list_counted(struct appfp_slice *slice, const struct appfp_cpu *cpu,
			 const struct appfp_slot *slot, bool predict)
{
	u64 plausible = min(MAX_RATE * (slot->cpu_ns + NSEC_PER_USEC), APPFP_ENTRY_VALUE_MAX);
	const struct appfp_counter *counters = cpu->counters.at;
	u32 missing = cpu->slices.nr_predicted;
	u64 *entry = slice->entries;

	for (u32 i = 0, count = whole_counters(cpu, slot); i < count; i++) {
		bool predicted = counters[i].self_updating;

		if (slot->sums[i] > (predicted ? APPFP_ENTRY_VALUE_MAX : plausible))
			continue;
		missing -= predicted;
		if (slot->sums[i] || !predicted || !predict)
			*entry++ = APPFP_ENTRY(counters[i].index, slot->sums[i]);
	}
	slice->nr_counts = entry - slice->entries;
	return !missing;
}

static u64 sum_calls(const struct appfp_slot *slot)
{
	u64 calls = 0;

	for (u32 i = 0; i < slot->nr_calls; i++)
		calls += APPFP_ENTRY_VALUE(slot->calls[i]);
	return calls;
}

/* With @predict, it leaves out what is 0, and what a reader can work out. */
static __always_inline void add_derived(struct appfp_slice *slice, const struct appfp_plan *plan,
					const struct appfp_slot *slot, bool predict)
{
	const struct appfp_event *events = plan->config->events;
	const u16 *index = plan->derived.at, *end = index + plan->derived.count;
	u64 *entry = slice->entries + slice->nr_counts;
	u64 counts[APPFP_SOURCE_HITS + APPFP_NR_HOOKED] = {
		[APPFP_SOURCE_TIME] = predict ? 0 : min(slot->cpu_ns, APPFP_ENTRY_VALUE_MAX),
		[APPFP_SOURCE_SWITCHES] = slot->switches,
		[APPFP_SOURCE_CGROUP_SWITCHES] = slot->cgroup_switches,
		[APPFP_SOURCE_CALLS] = predict ? 0 : sum_calls(slot),
		[APPFP_SOURCE_PROGRESS] = slot->progress,
		[APPFP_SOURCE_REPLIES] = slot->causes.replies,
	};

	for (int i = 0; i < APPFP_NR_HOOKED; i++)
		counts[APPFP_SOURCE_HITS + i] = slot->hits[i];
	for (; index < end; index++)
		if (counts[events[*index].source] || !predict)
			*entry++ = APPFP_ENTRY(*index, counts[events[*index].source]);
	slice->nr_counts = entry - slice->entries;
}

/* A lingering slice has the time at which it ended, so that it sorts before its thread's exit. */
static struct appfp_slice *make_slice(struct appfp_cpu *cpu, const struct appfp_slot *slot,
				      u32 flags)
{
	struct appfp_slice *slice = cpu->slices.scratch;

	*slice = (struct appfp_slice){
		.head = { .cpu = cpu->id, .time = slot->lingers ? slot->left : 0 },
		.thread = slot->thread,
		.image = slot->image,
		.cgroup = slot->cgroup,
		.interval = slot->interval,
		.start = slot->start,
		.cpu_ns = slot->cpu_ns,
		.wait_ns = slot->wait_ns,
		.user_ticks = slot->user_ticks,
		.kernel_ticks = slot->kernel_ticks,
		.nr_calls = slot->nr_calls,
		.flags = flags,
	};
	if (likely(list_counted(slice, cpu, slot, true))) {
		slice->flags |= APPFP_PACKED_PREDICTED;
		add_derived(slice, cpu->account->plan, slot, true);
	} else {
		list_counted(slice, cpu, slot, false);
		add_derived(slice, cpu->account->plan, slot, false);
	}
	return slice;
}

static struct appfp_record *make_record(struct appfp_cpu *cpu, struct appfp_slot *slot, u32 flags)
{
	struct appfp_slice_parts parts = {
		.slice = make_slice(cpu, slot, flags),
		.interval_start = cpu->account->start + slot->interval * cpu->account->interval_ns,
		.calls = slot->calls,
		.cause_entries = slot->causes.entries,
		.nr_cause_entries = appfp_causes_list(&slot->causes),
		.waits = slot->causes.waits,
		.nr_waits = slot->causes.nr_waits,
	};

	appfp_pack_slice(cpu->slices.packed, &parts);
	return &cpu->slices.packed->head;
}

static struct appfp_slot *oldest_lingering(struct appfp_slices *slices)
{
	return list_first_entry_or_null(&slices->lingering, struct appfp_slot, link);
}

static void note_oldest(struct appfp_slices *slices)
{
	const struct appfp_slot *oldest = oldest_lingering(slices);

	/* Pairs with appfp_slices_settled(). */
	smp_store_release(&slices->oldest, oldest ? oldest->start : 0);
}

static void free_slot(struct appfp_slices *slices, struct appfp_slot *slot)
{
	appfp_slots_give_back(&slices->slots, slot);
	if (slot->lingers)
		note_oldest(slices);
	else
		slices->nr_ordinary--;
	if (!slices->nr_ordinary && !slices->oldest)
		slices->in_interval = false;
}

static void close_slot(struct appfp_cpu *cpu, struct appfp_slot *slot)
{
	appfp_stream_put(cpu->account->stream, make_record(cpu, slot, 0));
	free_slot(&cpu->slices, slot);
}

static void wait_for_reader(struct appfp_stream *stream, unsigned long deadline)
{
	while (appfp_stream_is_filling(stream) && time_before(jiffies, deadline))
		usleep_range(500, 1000);
}

void appfp_slices_write_rest(struct appfp_cpu *cpu, bool as_notes)
{
	unsigned long deadline = jiffies + READER_PATIENCE;
	struct appfp_slices *slices = &cpu->slices;

	for (; slices->oldest; cond_resched()) {
		struct appfp_slot *slot = oldest_lingering(slices);

		if (as_notes) {
			appfp_stream_note(cpu->account->stream, make_record(cpu, slot, 0));
			free_slot(slices, slot);
		} else {
			wait_for_reader(cpu->account->stream, deadline);
			close_slot(cpu, slot);
		}
	}
}

void appfp_slices_charge_counters(struct appfp_cpu *cpu, struct appfp_slot *slot, u64 ns)
{
	appfp_counters_charge(&cpu->counters, slot->sums, ns);
}

void __appfp_slices_leave(struct appfp_cpu *cpu, struct appfp_slot *slot, u64 now, bool last)
{
	if (slot->lingers) {
		slot->left = now;
		cpu->slices.crowded = true;
		/* A reader takes a slice of over two intervals for a stall. */
		last |= slot->cpu_ns >= cpu->account->interval_ns / 2;
	}
	if (last)
		close_slot(cpu, slot);
}

static void leave(struct appfp_cpu *cpu, u64 now, bool last)
{
	appfp_running_leave(cpu, cpu->slices.running, now, last);
}

void appfp_slices_close_running(struct appfp_cpu *cpu)
{
	if (cpu->slices.running)
		leave(cpu, local_clock(), true);
}

static void close_ordinary(struct appfp_cpu *cpu)
{
	struct appfp_slot *slot, *next;

	list_for_each_entry_safe(slot, next, &cpu->slices.ordinary, link)
		close_slot(cpu, slot);
	cpu->slices.in_interval = false;
}

void appfp_slices_show(struct appfp_cpu *cpu, u64 now)
{
	struct appfp_slices *slices = &cpu->slices;
	struct appfp_slot *slot;

	if (appfp_stream_is_filling(cpu->account->stream))
		return;
	if (slices->running)
		appfp_running_charge(cpu, slices->running, now);
	list_for_each_entry(slot, &slices->ordinary, link) {
		if (slot->shown_ns != slot->cpu_ns)
			appfp_stream_put(cpu->account->stream,
					 make_record(cpu, slot, APPFP_PACKED_PROVISIONAL));
		slot->shown_ns = slot->cpu_ns;
	}
}

static noinline void name_cgroup(struct appfp_cpu *cpu, struct appfp_member *member)
{
	struct appfp_named_cgroup *last = &cpu->slices.cgroup;

	if (last->id != appfp_cgroup_id(member->task))
		appfp_stream_put(cpu->account->stream, appfp_name_cgroup(member->task, last, 0));
	member->cgroup = last->id;
}

static void begin_interval(struct appfp_cpu *cpu, u64 now)
{
	const struct appfp_account *account = cpu->account;
	struct appfp_slices *slices = &cpu->slices;

	/* An unstable clock can be behind the one that the start was read from. */
	slices->interval = now > account->start ?
				   div64_u64(now - account->start, account->interval_ns) :
				   0;
	slices->boundary = account->start + (slices->interval + 1) * account->interval_ns;
	slices->in_interval = true;
}

static struct appfp_slot *open_slot(struct appfp_cpu *cpu, struct appfp_member *member, u64 now)
{
	const struct appfp_observer *observer = cpu->account->observer;
	struct appfp_slices *slices = &cpu->slices;
	bool lingers = slices->nr_ordinary == APPFP_SLICE_BATCH ||
		       appfp_stream_is_filling(cpu->account->stream);
	struct appfp_slot *slot;

	if (unlikely(member->cgroup != appfp_cgroup_id(member->task)))
		name_cgroup(cpu, member);
	slot = appfp_slots_take(&slices->slots, member->thread,
				lingers ? &slices->lingering : &slices->ordinary);
	memset(&slot->totals, 0, sizeof(slot->totals));
	appfp_causes_reset(&slot->causes);
	slot->causes.observed = observer && observer->wait ? cpu : NULL;
	memset(slot->sums, 0, cpu->counters.published * sizeof(*slot->sums));
	slot->image = member->image;
	slot->cgroup = member->cgroup;
	slot->interval = slices->interval;
	slot->start = now;
	slot->generation = slices->generation;
	slot->lingers = lingers;
	slices->nr_ordinary += !lingers;
	if (lingers)
		note_oldest(slices);
	if (lingers && appfp_slots_want_more(&slices->slots))
		appfp_relief_ask(&cpu->account->stream->relief, APPFP_SLOTS_ARE_SHORT);
	return slot;
}

struct appfp_slot *__appfp_slices_enter(struct appfp_cpu *cpu, struct appfp_member *member, u64 now,
					struct appfp_slot *slot)
{
	struct appfp_slices *slices = &cpu->slices;

	/* It has executed a file on another CPU. */
	if (slot && slot->image != member->image) {
		close_slot(cpu, slot);
		slot = NULL;
	}
	/* A pool has more slots than can be ordinary. */
	if (!slot && !slices->slots.nr_free)
		close_slot(cpu, oldest_lingering(slices));
	if (!slices->in_interval)
		begin_interval(cpu, now);
	slices->running = slot ?: open_slot(cpu, member, now);
	if (!appfp_timers_are_on(&cpu->timers))
		appfp_timers_start(cpu, now);
	return slices->running;
}

static void enter(struct appfp_cpu *cpu, struct appfp_member *member, u64 now)
{
	appfp_running_enter(cpu, member, now);
}

void appfp_slices_resume(struct appfp_cpu *cpu)
{
	struct appfp_slices *slices = &cpu->slices;

	/* The table holds dead tasks once the hooks are gone, which is after the last CPU stops. */
	if (!slices->active)
		return;
	slices->member = appfp_members_current(cpu->account->members);
	if (slices->member) {
		appfp_bystanders_recall();
		slices->member->wait.left = 0;
		appfp_counters_rebase(&cpu->counters);
		enter(cpu, slices->member, local_clock());
	}
}

void appfp_slices_notice(struct appfp_cpu *cpu)
{
	if (cpu->slices.running && !appfp_member_is_recorded(cpu->slices.member))
		appfp_slices_close_running(cpu);
	if (!cpu->slices.running)
		appfp_slices_resume(cpu);
}

static void end_generation(struct appfp_cpu *cpu)
{
	if (cpu->slices.running)
		leave(cpu, local_clock(), cpu->slices.running->lingers);
	close_ordinary(cpu);
	cpu->slices.generation++;
}

void appfp_slices_change_counters(struct appfp_cpu *cpu, u32 count)
{
	struct appfp_slices *slices = &cpu->slices;

	if (slices->active) {
		end_generation(cpu);
		if (!count || !cpu->counters.published)
			slices->steady_since = slices->generation;
		slices->steady = min(count, cpu->counters.steady);
	}
	appfp_counters_set_published(&cpu->counters, count);
	appfp_slices_resume(cpu);
}

void appfp_slices_activate(struct appfp_cpu *cpu)
{
	cpu->counters.published = 0;
	appfp_runs_begin(&cpu->runs, cpu->account->members,
			 appfp_members_current(cpu->account->members), current, local_clock());
	/* Pairs with appfp_slices_grow(). */
	smp_store_release(&cpu->slices.active, true);
	appfp_slices_change_counters(cpu, 0);
}

void appfp_slices_deactivate(struct appfp_cpu *cpu)
{
	if (cpu->slices.running && appfp_blocked_is_unsettled(cpu->slices.member))
		appfp_blocked_settle(cpu);
	if (cpu->slices.active)
		end_generation(cpu);
	WRITE_ONCE(cpu->slices.active, false);
	appfp_timers_leave_ticker(cpu);
}

void appfp_slices_end_interval(struct appfp_cpu *cpu, u64 now)
{
	struct appfp_slices *slices = &cpu->slices;
	bool running = slices->running;

	if (running)
		leave(cpu, now, false);
	close_ordinary(cpu);
	if (running)
		enter(cpu, slices->member, now);
}

/* A slice lingers for no less than an ordinary one would have stayed unseen. */
static bool may_write(struct appfp_cpu *cpu, const struct appfp_slot *slot, u64 now)
{
	const struct appfp_account *account = cpu->account;
	u64 boundary = account->start + (slot->interval + 1) * account->interval_ns;

	return now >= min(boundary, slot->start + APPFP_SHOW_NS) &&
	       !appfp_stream_is_filling(cpu->account->stream);
}

u64 appfp_slices_write_batch(struct appfp_cpu *cpu, u64 now)
{
	struct appfp_slices *slices = &cpu->slices;
	bool running = slices->running, crowded = slices->crowded;
	u32 written = 0;

	if (likely(!slices->oldest) || !slices->active)
		return U64_MAX;
	if (running)
		leave(cpu, now, false);
	for (; written < APPFP_SLICE_BATCH && slices->oldest; written++) {
		if (!may_write(cpu, oldest_lingering(slices), now))
			break;
		close_slot(cpu, oldest_lingering(slices));
	}
	if (running)
		enter(cpu, slices->member, now);
	slices->crowded = false;
	return crowded || written < APPFP_SLICE_BATCH ? CROWDED_BATCH_NS : BATCH_NS;
}
