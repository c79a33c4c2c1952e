// SPDX-License-Identifier: GPL-2.0-only
/*
 * How events reach the counters, and when they overflow.
 *
 * Events come only from /dev/pmumodel (see pmumodel.h). Those given by a rate are
 * worked out lazily, at each register access and from a timer set for the next
 * overflow. A task produces none during a context switch, while the global control is 0
 * (the driver's critical sections), or between a PMI and its handler. So there is
 * no skid, and a counter that is always on equals the true total exactly.
 *
 * A counter with PEBS on is armed by its overflow. The next event makes the record and
 * is itself lost in the reload. Writing the counter disarms it; nothing else does.
 */
#include <linux/moduleparam.h>
#include <linux/sched/clock.h>
#include <linux/sched/task_stack.h>
#include "model.h"

#define MODIFIERS \
	(ARCH_PERFMON_EVENTSEL_EDGE | ARCH_PERFMON_EVENTSEL_INV | ARCH_PERFMON_EVENTSEL_CMASK)

DEFINE_PER_CPU(struct core, pmumodel_cores);

/* The codes of events that open and count nothing, as under a hypervisor's filter. */
static unsigned long filtered[64];
static unsigned int filtered_count;
module_param_array(filtered, ulong, &filtered_count, 0644);

/* What a counter counts. */
struct choice {
	u64 codes[3]; /* the best match first */
	u64 extra;
	bool user, kernel;
};

static bool is_filtered(u64 event)
{
	for (int i = 0; i < filtered_count; i++)
		if (filtered[i] == event)
			return true;
	return false;
}

/* AMD's HostOnly and GuestOnly bits. With both or neither, a counter counts everywhere. */
static bool is_for_other_side(struct core *c, u64 select)
{
	u64 side = select & (AMD64_EVENTSEL_HOSTONLY | AMD64_EVENTSEL_GUESTONLY);

	return side == (c->in_guest ? AMD64_EVENTSEL_HOSTONLY : AMD64_EVENTSEL_GUESTONLY);
}

/* Returns false if the counter counts nothing. */
static bool find_choice(struct core *c, int i, struct choice *choice)
{
	const struct vendor *vendor = pmumodel_cpu.vendor;
	u64 select = c->counter[i].select, event = select & vendor->event_mask;
	u64 code = event | (select & MODIFIERS), alias;

	if (!(select & ARCH_PERFMON_EVENTSEL_ENABLE) || is_filtered(event) ||
	    is_for_other_side(c, select))
		return false;
	alias = vendor->alias(code);
	*choice = (struct choice){ .codes = { code, alias, alias & vendor->event_mask },
				   .extra = vendor->extra ? vendor->extra(c, event) : 0,
				   .user = select & ARCH_PERFMON_EVENTSEL_USR,
				   .kernel = select & ARCH_PERFMON_EVENTSEL_OS };
	return true;
}

/* Returns 0 if the counter does not count the event, and more the better the code matches. */
static int match(const struct choice *choice, u64 code, u64 extra, u64 ip)
{
	int rank = code == choice->codes[0] ? 3 :
		   code == choice->codes[1] ? 2 :
					      code == choice->codes[2];

	if (!rank || (extra && extra != choice->extra))
		return 0;
	return ((s64)ip < 0 ? choice->kernel : choice->user) ? rank : 0;
}

static struct pmumodel_rate *find_rate(struct core *c, int i)
{
	struct pmumodel_table *t = c->running ? c->running->table : NULL;
	struct pmumodel_rate *best = NULL;
	struct choice choice;
	int best_rank = 0;

	if (!t || !find_choice(c, i, &choice))
		return NULL;
	for (struct pmumodel_rate *r = t->rate; r < t->rate + t->n && best_rank < 3; r++) {
		int rank = match(&choice, r->code, r->extra, r->ip);

		if (rank > best_rank) {
			best = r;
			best_rank = rank;
		}
	}
	return best && best->per_ms ? best : NULL;
}

void pmumodel_connect(struct core *c, unsigned long counters)
{
	for_each_counter(i, counters) {
		c->counter[i].rate = find_rate(c, i);
		c->fed = (c->fed & ~BIT(i)) | (c->counter[i].rate ? BIT(i) : 0);
	}
}

static unsigned long enabled(struct core *c)
{
	return c->global_ctrl | BIT(IBS_COUNTER);
}

/* Events up to and including the one that overflows counter i or makes its record. */
static u64 headroom(struct core *c, int i)
{
	struct counter *k = &c->counter[i];

	if (!(c->precise & BIT(i)))
		return WRAP - k->value;
	return k->armed ? 1 : WRAP - k->value + 1;
}

/* Counts n events, at most headroom(). Returns whether the last one is sampled. */
static bool count(struct core *c, int i, u64 n)
{
	struct counter *k = &c->counter[i];
	bool precise = c->precise & BIT(i), record = precise && n == headroom(c, i);

	k->value += n;
	if (k->value < WRAP)
		return record;
	k->value -= WRAP;
	if (i == IBS_COUNTER)
		return true;
	c->status |= BIT(i);
	if (precise)
		k->armed = true;
	else if (k->select & ARCH_PERFMON_EVENTSEL_INT)
		c->pmi = true;
	return record;
}

static void sample(struct core *c, unsigned long counters, u64 ip, u64 tsc,
		   const struct pmumodel_load *load)
{
	struct origin origin = { ip ?: task_pt_regs(current)->ip, tsc, load };

	pmumodel_cpu.vendor->sample(c, counters, &origin);
}

u64 pmumodel_quiet_ns(struct core *c)
{
	u64 ns = NEVER;

	for_each_counter(i, c->fed & enabled(c)) {
		struct pmumodel_rate *r = c->counter[i].rate;
		u64 event, at;

		if (headroom(c, i) > r->per_ms * 600 * MSEC_PER_SEC)
			continue;
		event = events_by(r, c->running->ns) + headroom(c, i);
		at = mul_u64_u64_div_u64(event, NSEC_PER_MSEC, r->per_ms);
		at += events_by(r, at) < event;
		ns = min(ns, at - c->running->ns);
	}
	return ns;
}

/* Plays a stretch that ends at the next overflow or record, or before it, at the time `tsc`. */
static void play(struct core *c, u64 ns, u64 tsc)
{
	struct source *s = c->running;

	for_each_counter(i, c->fed & enabled(c)) {
		struct pmumodel_rate *r = c->counter[i].rate;
		u64 n = events_by(r, s->ns + ns) - events_by(r, s->ns);

		for (u64 part; n; n -= part) {
			part = min(n, headroom(c, i));
			if (count(c, i, part))
				sample(c, BIT(i), r->ip, tsc, &r->load);
		}
	}
	s->ns += ns;
}

void pmumodel_advance(struct core *c)
{
	u64 now = sched_clock(), tsc = rdtsc(), left = now - c->last;

	c->last = now;
	if (!c->running || c->paused || in_nmi() || (s64)left < 0)
		return;
	while (left && !c->pmi) {
		u64 step = min(left, pmumodel_quiet_ns(c));

		left -= step;
		play(c, step, tsc - mul_u64_u32_div(left, tsc_khz, NSEC_PER_MSEC));
	}
}

void pmumodel_stall(struct core *c, u64 ns)
{
	for (u64 end = c->last + ns; c->last < end; c->last = sched_clock())
		dawdle();
}

struct core *pmumodel_enter(unsigned long *flags)
{
	local_irq_save(*flags);
	pmumodel_advance(this_cpu_ptr(&pmumodel_cores));
	return this_cpu_ptr(&pmumodel_cores);
}

void pmumodel_leave(struct core *c, unsigned long flags)
{
	bool send = c->pmi && !c->masked;

	c->pmi = false;
	c->held = 0;
	if (send) {
		/* Intel masks the LVT entry until the driver rewrites it. */
		c->masked = pmumodel_cpu.vendor == &pmumodel_intel;
		c->pmis++;
		__apic_send_IPI(smp_processor_id(), NMI_VECTOR);
	}
	local_irq_restore(flags);
}

void pmumodel_retire(struct pmumodel_event *e)
{
	unsigned long flags, triggered = 0;
	struct core *c = pmumodel_enter(&flags);
	u64 tsc, records = c->records;
	struct choice choice;

	e->before = local_clock();
	tsc = rdtsc_ordered();
	e->after = local_clock();
	for_each_counter(i, c->present & enabled(c))
		if (find_choice(c, i, &choice) && match(&choice, e->code, e->extra, e->ip) &&
		    count(c, i, 1))
			triggered |= BIT(i);
	if (triggered)
		sample(c, triggered, e->ip, tsc, &e->load);
	e->records = c->records - records;
	pmumodel_leave(c, flags);
}
