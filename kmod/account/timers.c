// SPDX-License-Identifier: GPL-2.0-only
/* The timers that end a CPU's intervals, and that sample the mode that a member is in. */

#include <linux/sched/clock.h>
#include <asm/irq_regs.h>
#include "account/account.h"
#include "base/compat.h"
#include "base/cost.h"

/* About 4 kHz, and in step neither with the scheduler's tick nor with round periods. */
#define TICK_NS 251357

static void sample_mode(struct appfp_slot *slot)
{
	struct pt_regs *regs = get_irq_regs();

	if (regs && user_mode(regs))
		slot->user_ticks++;
	else
		slot->kernel_ticks++;
}

static enum hrtimer_restart on_tick(struct hrtimer *timer)
{
	struct appfp_cpu *cpu = container_of(timer, struct appfp_cpu, timers.ticker);
	u64 began;

	if (!cpu->slices.running) {
		cpu->timers.ticker_on = false;
		return HRTIMER_NORESTART;
	}
	began = appfp_cost_begin();
	sample_mode(cpu->slices.running);
	hrtimer_forward_now(timer, TICK_NS);
	appfp_cost_end(began);
	return HRTIMER_RESTART;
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

static enum hrtimer_restart on_interval(struct hrtimer *timer)
{
	struct appfp_cpu *cpu = container_of(timer, struct appfp_cpu, timers.interval);
	struct appfp_slices *slices = &cpu->slices;
	u64 now = local_clock(), until_batch;

	if (slices->running && !cpu->account->plan->user_share)
		sample_mode(slices->running);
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
	hrtimer_set_expires(timer,
			    ktime_add_ns(ktime_get(), min(until_next_duty(cpu, now), until_batch)));
	return HRTIMER_RESTART;
}

void appfp_timers_start(struct appfp_cpu *cpu, u64 now)
{
	struct appfp_timers *timers = &cpu->timers;

	if (!timers->interval_on)
		hrtimer_start(&timers->interval, until_next_duty(cpu, now),
			      HRTIMER_MODE_REL_PINNED_HARD);
	/* Ticks keep to a grid of their own, so that a short run has its fair chance of one. */
	if (!timers->ticker_on)
		hrtimer_start(&timers->ticker, TICK_NS - now % TICK_NS,
			      HRTIMER_MODE_REL_PINNED_HARD);
	timers->interval_on = true;
	timers->ticker_on = true;
}

void appfp_timers_cancel(struct appfp_cpu *cpu)
{
	hrtimer_cancel(&cpu->timers.interval);
	hrtimer_cancel(&cpu->timers.ticker);
	cpu->timers.interval_on = false;
	cpu->timers.ticker_on = !cpu->account->plan->user_share;
}

void appfp_timers_init(struct appfp_cpu *cpu)
{
	struct appfp_timers *timers = &cpu->timers;

	hrtimer_setup(&timers->interval, on_interval, CLOCK_MONOTONIC,
		      HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_setup(&timers->ticker, on_tick, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	timers->ticker_on = !cpu->account->plan->user_share;
}
