// SPDX-License-Identifier: GPL-2.0-only
/* Whose events a CPU is producing, and the timer that wakes the model for the next overflow. */
#include <trace/events/sched.h>
#include "model.h"

#define MIN_TIMER_NS 20000

struct source pmumodel_tasks[MAX_TASKS];

void pmumodel_run_source(struct core *c, struct source *s)
{
	c->running = s;
	pmumodel_connect(c, c->present);
}

void pmumodel_resume(void *unused)
{
	unsigned long flags;
	struct core *c = pmumodel_enter(&flags);
	struct source *s = is_idle_task(current) ? NULL : &c->others;
	u64 ns;

	for (struct source *t = pmumodel_tasks; t < pmumodel_tasks + MAX_TASKS; t++)
		if (READ_ONCE(t->task) == current && t->table)
			s = t;
	pmumodel_run_source(c, s);
	pmumodel_leave(c, flags);
	ns = pmumodel_quiet_ns(c);
	if (ns != NEVER) {
		c->deadline = c->last + ns;
		hrtimer_start(&c->timer, max(ns, MIN_TIMER_NS), HRTIMER_MODE_REL_PINNED_HARD);
	}
}

static void on_work(struct irq_work *work)
{
	pmumodel_resume(NULL);
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	container_of(timer, struct core, timer)->deadline = NEVER;
	pmumodel_resume(NULL);
	return HRTIMER_NORESTART;
}

/* The work runs once interrupts are back on, so after perf's own switch. */
static void on_switch(void *unused, bool preempt, struct task_struct *prev,
		      struct task_struct *next, unsigned int state)
{
	unsigned long flags;
	struct core *c = pmumodel_enter(&flags);

	/* AMD's driver leaves the global control at 0 from a CPU's start until its first event. */
	c->paused = false;
	pmumodel_run_source(c, NULL);
	pmumodel_leave(c, flags);
	if (!is_idle_task(next) && cpu_online(smp_processor_id()))
		irq_work_queue(&c->work);
}

int __init pmumodel_start(struct pmumodel_table *others)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct core *c = per_cpu_ptr(&pmumodel_cores, cpu);

		c->others.table = others;
		c->work = IRQ_WORK_INIT_HARD(on_work);
		hrtimer_init(&c->timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
		c->timer.function = on_timer;
	}
	/* First among the probes, so that a module's sees the outgoing task's final counts. */
	return register_trace_prio_sched_switch(on_switch, NULL, INT_MAX);
}
