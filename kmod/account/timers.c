// SPDX-License-Identifier: GPL-2.0-only
/* The timers that end a CPU's intervals, and that sample the mode that a member is in. */

#include <linux/kernel_stat.h>
#include <linux/sched/clock.h>
#include <asm/irq_regs.h>
#include <appfp/stacks.h>
#include "account/blocked.h"
#include "base/callmap.h"
#include "base/compat.h"
#include "base/cost.h"

/* So many samples in a row that find user mode show a program that only computes. */
#define STEADY_TICKS 64
/* Within this, one interrupt ends the intervals of several recordings. */
#define INTERVAL_SLACK_NS (5 * NSEC_PER_USEC)

static const u32 periods[] = { APPFP_USER_SHARE_TICK_NS, APPFP_TICK_NS };
static DEFINE_PER_CPU(struct appfp_ticker, tickers[ARRAY_SIZE(periods)]);

/* A softirq within a call that sends or receives is mostly that call's own work. */
static u16 kernel_key(void)
{
	u16 call = appfp_call_of_current();

	if (in_serving_softirq() && !appfp_call_may_send(call))
		return APPFP_KEY_INTERRUPT_TICKS;
	return call == APPFP_NO_CALL ? APPFP_KEY_FAULT_TICKS : call;
}

/* The kernel adds to this at its own tick. */
static u64 stolen_ns(void)
{
	return READ_ONCE(kcpustat_this_cpu->cpustat[CPUTIME_STEAL]);
}

static noinline void sample_kernel(struct appfp_slot *slot, u32 ticks)
{
	u16 key = kernel_key();

	slot->kernel_ticks += ticks;
	while (ticks-- && (key != APPFP_KEY_FAULT_TICKS || appfp_makes_calls(current)))
		appfp_causes_count(&slot->causes, key);
}

/* As for the kernel's own accounts, the time that a virtual CPU spends in its guest is user time. */
static bool is_in_guest(void)
{
	return current->flags & PF_VCPU;
}

/* The sample stands for this many @ticks. Returns whether it found user mode. */
static __always_inline bool sample_mode(struct appfp_cpu *cpu, u32 ticks)
{
	struct appfp_slot *slot = cpu->slices.running;
	struct pt_regs *regs = get_irq_regs();
	bool user = regs && user_mode(regs);
	u64 stolen = stolen_ns();

	slot->causes.stolen_ns += stolen - cpu->timers.stolen_ns;
	cpu->timers.stolen_ns = stolen;
	if (unlikely(!user && is_in_guest())) {
		appfp_counters_note_guest(&cpu->counters, slot->sums);
		user = true;
	}
	if (user)
		slot->user_ticks += ticks;
	else
		sample_kernel(slot, ticks);
	return user;
}

/* A program that only computes is sampled at every other one of user-share's ticks. */
static u32 stride(const struct appfp_ticker *ticker)
{
	return 1 +
	       (ticker->user_streak == STEADY_TICKS && ticker->tick_ns == APPFP_USER_SHARE_TICK_NS);
}

static noinline void observe(struct appfp_cpu *cpu)
{
	const struct appfp_observer *observer = cpu->account->observer;
	struct pt_regs *regs = get_irq_regs();
	u16 key = (regs && user_mode(regs)) || is_in_guest() ? APPFP_STACK_IN_USER : kernel_key();

	if (key != APPFP_KEY_INTERRUPT_TICKS && !appfp_makes_calls(current))
		key = APPFP_STACK_IN_KERNEL_THREAD;
	cpu->timers.until_observed += observer ? observer->tick(cpu, key) : S16_MAX;
}

/* Returns whether it found user mode. */
static __always_inline bool tick_for(struct appfp_cpu *cpu, u32 ticks)
{
	bool user = sample_mode(cpu, ticks);

	cpu->timers.until_observed -= ticks;
	if (unlikely(cpu->timers.until_observed <= 0))
		observe(cpu);
	return user;
}

static enum hrtimer_restart on_tick(struct hrtimer *timer)
{
	struct appfp_ticker *ticker = container_of(timer, struct appfp_ticker, timer);
	u64 began = appfp_cost_begin();
	u32 ticks = stride(ticker);
	struct appfp_cpu *cpu;
	bool user = false;

	ticker->on = false;
	appfp_for_each_listener(cpu, APPFP_TOPIC_SCHEDULER) {
		if (cpu->timers.ticker != ticker)
			continue;
		cpu->timers.ticker_on = cpu->slices.running;
		ticker->on |= cpu->timers.ticker_on;
		if (cpu->slices.running)
			user = tick_for(cpu, ticks);
	}
	ticker->user_streak = user ? min(ticker->user_streak + 1, STEADY_TICKS) : 0;
	if (ticker->on)
		hrtimer_forward_now(timer, stride(ticker) * ticker->tick_ns);
	appfp_cost_end(began);
	return ticker->on ? HRTIMER_RESTART : HRTIMER_NORESTART;
}

static u64 until_next_duty(const struct appfp_cpu *cpu, u64 now)
{
	u64 boundary = cpu->slices.boundary, interval_ns = cpu->account->interval_ns;
	/* The boundary is past while the slices wait for the rotation thread to end them. */
	u64 ns = now < boundary ? boundary - now : interval_ns - (now - boundary) % interval_ns;

	ns = min_t(u64, ns, APPFP_SHOW_NS);
	/* The timer's clock may be slewed against local_clock(), and firing early means twice. */
	return ns + ns / 1024;
}

static bool rotates(struct appfp_cpu *cpu, u64 now)
{
	const struct appfp_slices *slices = &cpu->slices;
	u64 busy_ns = slices->busy_ns + (slices->running ? now - slices->since : 0);

	return appfp_rotation_request(&cpu->rotation, now, busy_ns, cpu->account->interval_ns);
}

/* The timer comes more often while slices linger. */
static void show(struct appfp_cpu *cpu, u64 now)
{
	if (now - cpu->timers.shown < APPFP_SHOW_NS * 7 / 8)
		return;
	cpu->timers.shown = now;
	appfp_slices_show(cpu, now);
}

/* A thread that is still in io_uring's call has yet to complete what it was woken for. */
static bool has_shown_all(const struct appfp_member *member, u64 now)
{
	return appfp_blocked_is_unsettled(member) && now - member->wait.woke >= APPFP_SETTLE_NS &&
	       !appfp_call_is_uring(appfp_call_of_current());
}

static enum hrtimer_restart on_interval(struct hrtimer *timer)
{
	struct appfp_cpu *cpu = container_of(timer, struct appfp_cpu, timers.interval);
	struct appfp_slices *slices = &cpu->slices;
	u64 now = local_clock(), until_batch;

	if (slices->running && !cpu->account->plan->tick_ns)
		sample_mode(cpu, 1);
	else if (!slices->running)
		cpu->timers.stolen_ns = stolen_ns();
	if (slices->running && has_shown_all(slices->member, now))
		appfp_blocked_settle(cpu);
	if (slices->in_interval && now >= slices->boundary && !rotates(cpu, now))
		appfp_slices_end_interval(cpu, now);
	else if (now < slices->boundary && cpu->account->interval_ns > APPFP_SHOW_NS)
		show(cpu, now);
	until_batch = appfp_slices_write_batch(cpu, now);
	if (cpu->sums.open &&
	    (appfp_slices_are_idle(slices) || now - cpu->sums.since >= APPFP_SHOW_NS / 2)) {
		appfp_traffic_flush(cpu);
		cpu->sums.since = now;
	}
	appfp_cost_add(local_clock() - now);
	if (appfp_slices_are_idle(slices) || !slices->active) {
		cpu->timers.interval_on = false;
		return HRTIMER_NORESTART;
	}
	hrtimer_set_expires_range_ns(
		timer, ktime_add_ns(ktime_get(), min(until_next_duty(cpu, now), until_batch)),
		INTERVAL_SLACK_NS);
	return HRTIMER_RESTART;
}

void appfp_timers_start(struct appfp_cpu *cpu, u64 now)
{
	struct appfp_timers *timers = &cpu->timers;
	struct appfp_ticker *ticker = timers->ticker;

	timers->stolen_ns = stolen_ns();
	if (!timers->interval_on)
		hrtimer_start_range_ns(&timers->interval, until_next_duty(cpu, now),
				       INTERVAL_SLACK_NS, HRTIMER_MODE_REL_PINNED_HARD);
	/* Ticks keep to a grid of their own, so that a short run has its fair chance of one. */
	if (ticker && !ticker->on) {
		hrtimer_start(&ticker->timer, ticker->tick_ns - now % ticker->tick_ns,
			      HRTIMER_MODE_REL_PINNED_HARD);
		ticker->on = true;
	}
	timers->interval_on = true;
	timers->ticker_on = true;
}

void appfp_timers_leave_ticker(struct appfp_cpu *cpu)
{
	struct appfp_ticker *ticker = cpu->timers.ticker;
	struct appfp_cpu *other;

	if (!ticker)
		return;
	cpu->timers.ticker_on = false;
	appfp_for_each_listener(other, APPFP_TOPIC_SCHEDULER)
		if (other->timers.ticker == ticker && other->timers.ticker_on)
			return;
	/* It runs in this CPU's interrupts, and so is not running now. */
	hrtimer_try_to_cancel(&ticker->timer);
	ticker->on = false;
	ticker->user_streak = 0;
}

void appfp_timers_cancel(struct appfp_cpu *cpu)
{
	hrtimer_cancel(&cpu->timers.interval);
	cpu->timers.interval_on = false;
}

void appfp_timers_init(struct appfp_cpu *cpu)
{
	struct appfp_timers *timers = &cpu->timers;

	hrtimer_setup(&timers->interval, on_interval, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED_HARD);
	for (size_t i = 0; i < ARRAY_SIZE(periods); i++)
		if (periods[i] == cpu->account->plan->tick_ns)
			timers->ticker = per_cpu_ptr(&tickers[i], cpu->id);
	timers->ticker_on = !timers->ticker;
}

void __init appfp_tickers_init(void)
{
	int id;

	for_each_possible_cpu(id) {
		for (size_t i = 0; i < ARRAY_SIZE(periods); i++) {
			struct appfp_ticker *ticker = per_cpu_ptr(&tickers[i], id);

			ticker->tick_ns = periods[i];
			hrtimer_setup(&ticker->timer, on_tick, CLOCK_MONOTONIC,
				      HRTIMER_MODE_REL_PINNED_HARD);
		}
	}
}
