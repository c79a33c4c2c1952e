// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decides when a member's stack is taken, and how much time it stands for.
 *
 * A wait is sampled when it ends, since only then is its length known, and the stack has not changed
 * meanwhile. The thread's memory is not in place yet at its switch-in, so the hook raises an
 * interrupt, which comes as soon as the scheduler lets it. A wait that is not sampled copies nothing.
 */

#include <linux/irq_work.h>
#include <linux/math64.h>
#include <linux/prandom.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <asm/irq_regs.h>
#include "account/observer.h"
#include "base/cost.h"
#include "sample/capture.h"
#include "sample/maps.h"
#include "sample/stacks.h"

/* The period of waits is doubled when this many captures come faster than those of a busy CPU. */
#define BURST 32
#define BURST_NS ((u64)BURST * APPFP_STACKS_PERIOD_NS)
/* It is halved for each this long that they take. */
#define CALM_NS (4 * BURST_NS)
#define LONGEST_PERIOD_NS (256 * APPFP_STACKS_PERIOD_NS)
#define SCALE_BITS 12

/*
 * The waits that end on a CPU are laid end to end, and cut into periods. Each period has one point,
 * at a random place, so that no pattern of waits can fall in step with the points.
 */
struct wait_points {
	u32 period_ns;
	u32 place_ns; /* of the next point, in its period */
	s64 until_next_ns;
	u32 captures; /* since `since` */
	u64 since;
	struct rnd_state random;
};

/* Only that CPU touches it, with interrupts off. */
struct cpu_stacks {
	const struct stacks *stacks;
	u64 sampled_ns; /* the members' CPU time, as of the last sample */
	struct wait_points points;
	struct irq_work work;
	struct appfp_capture wanted; /* by the work */
};

struct stacks {
	struct appfp_observer observer;
	struct appfp_account *account;
	struct appfp_samples *samples;
	struct cpu_stacks __percpu *cpus;
	u32 ticks; /* between two samples */
	bool whole;
};

/* NULL if the recording takes none. */
static struct stacks *stacks_of(const struct appfp_account *account)
{
	return account->observer ? container_of(account->observer, struct stacks, observer) : NULL;
}

static void describe(struct appfp_capture *head, const struct appfp_member *member, u64 time,
		     u16 flags)
{
	*head = (struct appfp_capture){
		.head = appfp_head(APPFP_RECORD_CAPTURE, 0, time),
		.thread = member->thread,
		.image = member->image,
		.pid = member->pid,
		.flags = flags,
	};
}

/* A task fails the owner's test for a moment as it executes a file or exits, and has no secret then. */
static bool may_capture(const struct stacks *stacks, struct appfp_member *member)
{
	struct appfp_members *members = stacks->account->members;

	if (members->owner.limited && (!current->mm || current->in_execve))
		return false;
	return appfp_may_detail(members, member);
}

/* By what power of two the rate is lowered, so that a reader which is behind can catch up. */
static u32 slowdown(const struct stacks *stacks)
{
	u32 eighths = stacks->whole ? appfp_stream_capture_eighths(stacks->account->stream) : 0;

	return eighths < 4 ? 0 : 2 * (eighths - 3);
}

static u32 on_tick(struct appfp_cpu *cpu, u16 key)
{
	const struct stacks *stacks = stacks_of(cpu->account);
	struct cpu_stacks *own = this_cpu_ptr(stacks->cpus);
	struct appfp_member *member = cpu->slices.member;
	u64 now = local_clock(), busy_ns = cpu->slices.busy_ns + now - cpu->slices.since;
	u32 shift = slowdown(stacks);
	struct pt_regs *regs = get_irq_regs();
	struct appfp_capture head;

	describe(&head, member, 0, shift ? APPFP_CAPTURE_SLOWED : 0);
	head.key = key;
	head.ns = busy_ns - min(own->sampled_ns, busy_ns);
	own->sampled_ns = busy_ns;
	if (!regs || !may_capture(stacks, member))
		return stacks->ticks;
	if (user_mode(regs) && !stacks->samples->maps)
		appfp_maps_report_at(stacks->samples, member, instruction_pointer(regs));
	if (stacks->whole)
		appfp_capture_stack(stacks->account->stream, &head, regs);
	else
		appfp_capture_place(stacks->account->stream, &head, regs);
	return stacks->ticks << shift;
}

static u32 random_place(struct wait_points *points)
{
	return reciprocal_scale(prandom_u32_state(&points->random), points->period_ns);
}

static void set_period(struct wait_points *points, u64 period_ns, u64 now)
{
	points->period_ns = clamp_t(u64, period_ns, APPFP_STACKS_PERIOD_NS, LONGEST_PERIOD_NS);
	points->place_ns = random_place(points);
	points->until_next_ns = points->place_ns;
	points->captures = 0;
	points->since = now;
}

/* The time that a wait of @ns stands for: its own if it is long, and otherwise a period a point. */
static u64 weigh(struct wait_points *points, u64 ns)
{
	u64 weight = 0;

	if (ns >= points->period_ns)
		return ns;
	for (points->until_next_ns -= ns; points->until_next_ns < 0; weight += points->period_ns) {
		points->until_next_ns += points->period_ns - points->place_ns;
		points->place_ns = random_place(points);
		points->until_next_ns += points->place_ns;
	}
	return weight;
}

static void count_capture(struct wait_points *points, bool behind, u64 now)
{
	if (++points->captures < BURST && !behind)
		return;
	behind |= now - points->since < BURST_NS;
	set_period(points, (u64)points->period_ns << behind, now);
}

static void on_switch_in(struct appfp_cpu *cpu, u64 now)
{
	const struct stacks *stacks = stacks_of(cpu->account);
	struct cpu_stacks *own = this_cpu_ptr(stacks->cpus);
	struct wait_points *points = &own->points;
	struct appfp_member_wait *wait = &cpu->slices.member->wait;
	struct appfp_wait_sample *sample = &wait->samples[wait->runnable];
	u64 ns = now - min(wait->left ?: now, now) + (wait->runnable ? 0 : wait->blocked.ns);
	u64 weight;
	bool behind;

	if (now - points->since > CALM_NS)
		set_period(points, points->period_ns >> min((now - points->since) / CALM_NS, 31ULL),
			   now);
	weight = weigh(points, ns);
	wait->latest_sample = wait->runnable;
	sample->scale = 0;
	if (likely(!weight) || !ns)
		return;
	sample->scale = weight == ns ? 1 << SCALE_BITS : (weight << SCALE_BITS) / ns;
	/* It must sort before the parts of the wait, even by a coarse clock. */
	sample->time = now - 1;
	behind = slowdown(stacks);
	describe(&own->wanted, cpu->slices.member, sample->time,
		 (wait->runnable ? APPFP_CAPTURE_RUNNABLE : APPFP_CAPTURE_BLOCKED) |
			 (behind ? APPFP_CAPTURE_SLOWED : 0));
	irq_work_queue(&own->work);
	count_capture(points, behind, now);
}

static void capture_woken(struct irq_work *work)
{
	const struct cpu_stacks *own = container_of(work, struct cpu_stacks, work);
	const struct appfp_capture *wanted = &own->wanted;
	const struct stacks *stacks = own->stacks;
	struct appfp_member *member = appfp_members_current(stacks->account->members);
	u64 began = appfp_cost_begin();

	if (member && member->thread == wanted->thread && may_capture(stacks, member))
		appfp_capture_stack(stacks->account->stream, wanted, get_irq_regs());
	appfp_cost_end(began);
}

static struct appfp_captured_wait describe_wait(const struct appfp_member *member, u64 captured,
						u64 time)
{
	return (struct appfp_captured_wait){
		.head = appfp_head(APPFP_RECORD_CAPTURED_WAIT, sizeof(struct appfp_captured_wait),
				   time),
		.thread = member->thread,
		.image = member->image,
		.captured = captured,
	};
}

/* A poll is charged only once it is settled, and the thread may have been preempted by then. */
static void on_wait(struct appfp_cpu *cpu, u32 key, const struct appfp_party *party, u64 ns)
{
	const struct appfp_member *member = cpu->slices.member;
	struct appfp_wait wait = { .longest_ns = ns, .key = key };
	bool runnable = wait.reason == APPFP_WAIT_CPU || wait.reason == APPFP_WAIT_QUOTA;
	const struct appfp_wait_sample *sample =
		&member->wait.samples[runnable && member->wait.latest_sample];
	struct appfp_captured_wait record;

	if (likely(!sample->scale) || !ns)
		return;
	wait.ns = mul_u64_u64_shr(ns, sample->scale, SCALE_BITS);
	wait.count = DIV_ROUND_CLOSEST(sample->scale, 1 << SCALE_BITS);
	wait.party = *party;
	record = describe_wait(member, sample->time, 0);
	record.wait = wait;
	appfp_stream_put(cpu->account->stream, &record.head);
}

/* A task that is in the table has not had its last switch, so it still has its stack. */
static bool read_registers(struct appfp_members *members, struct task_struct *task,
			   struct pt_regs *user)
{
	bool waits;

	raw_spin_lock_irq(&members->lock);
	waits = appfp_members_find(members, task) && !appfp_task_is_on_cpu(task);
	if (waits)
		*user = *task_pt_regs(task);
	raw_spin_unlock_irq(&members->lock);
	return waits;
}

void appfp_stacks_add_waiter(struct appfp_account *account, const struct appfp_member *copy,
			     const struct appfp_waiting *waiting)
{
	u64 time = waiting->head.time;
	struct appfp_captured_wait record = describe_wait(copy, time, time);
	struct appfp_capture head;
	struct mm_struct *mm;
	struct pt_regs user;

	if (account->plan->stacks != APPFP_STACKS_WHOLE)
		return;
	describe(&head, copy, time, APPFP_CAPTURE_BLOCKED);
	mm = get_task_mm(copy->task);
	/* The test comes after the read, in case the task has executed a set-id file meanwhile. */
	if (read_registers(account->members, copy->task, &user) &&
	    appfp_owner_may_trace(&account->members->owner, copy->task, mm))
		appfp_capture_waiter(account->stream, &head, copy->task, mm, &user);
	if (mm)
		mmput_async(mm);
	record.wait = waiting->wait;
	appfp_stream_note(account->stream, &record.head);
}

static void init_cpu(struct stacks *stacks, int id)
{
	struct cpu_stacks *own = per_cpu_ptr(stacks->cpus, id);

	own->stacks = stacks;
	own->work = IRQ_WORK_INIT_HARD(capture_woken);
	prandom_seed_state(&own->points.random, get_random_u64());
	per_cpu_ptr(stacks->account->cpus, id)->timers.until_observed = stacks->ticks / 2 + 1;
}

int appfp_stacks_start(struct appfp_account *account, struct appfp_samples *samples)
{
	const struct appfp_plan *plan = account->plan;
	struct stacks *stacks;
	int id;

	if (!plan->stacks)
		return 0;
	stacks = kzalloc(sizeof(*stacks), GFP_KERNEL);
	if (!stacks)
		return -ENOMEM;
	stacks->cpus = alloc_percpu(struct cpu_stacks);
	if (!stacks->cpus) {
		kfree(stacks);
		return -ENOMEM;
	}
	stacks->account = account;
	stacks->samples = samples;
	stacks->whole = plan->stacks == APPFP_STACKS_WHOLE;
	stacks->ticks = DIV_ROUND_CLOSEST(
		stacks->whole ? APPFP_STACKS_PERIOD_NS : APPFP_PLACES_PERIOD_NS, plan->tick_ns);
	for_each_possible_cpu(id)
		init_cpu(stacks, id);
	stacks->observer.tick = on_tick;
	if (stacks->whole) {
		stacks->observer.switch_in = on_switch_in;
		stacks->observer.wait = on_wait;
		static_branch_inc(&appfp_waits_observed);
	}
	account->observer = &stacks->observer;
	return 0;
}

void appfp_stacks_stop(struct appfp_account *account)
{
	struct stacks *stacks = stacks_of(account);
	int id;

	if (!stacks)
		return;
	if (stacks->whole)
		static_branch_dec(&appfp_waits_observed);
	account->observer = NULL;
	for_each_possible_cpu(id)
		irq_work_sync(&per_cpu_ptr(stacks->cpus, id)->work);
	free_percpu(stacks->cpus);
	kfree(stacks);
}
