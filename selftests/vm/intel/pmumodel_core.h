/* SPDX-License-Identifier: GPL-2.0-only */
/* The model's state, shared by its counters and its device. */
#ifndef PMUMODEL_CORE_H
#define PMUMODEL_CORE_H
#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include "pmumodel.h"

#define GENERAL 4
#define FIXED 3
#define COUNTERS (GENERAL + FIXED)
#define WRAP BIT_ULL(48)
#define CAPABILITIES 0x23c0 /* full-width writes, PEBS format 3, trap-like; no LBR */
#define NEVER U64_MAX
#define MIN_TIMER_NS 20000
#define MAX_PER_MS (100 * NSEC_PER_MSEC)
#define MAX_TASKS 64

/* Something that produces events: a task, or on each CPU all the other tasks. */
struct source {
	struct task_struct *task;
	struct pmumodel_table *table;
	u64 ns; /* time run under this table */
};

struct counter {
	u64 value;
	u64 select;		    /* a fixed counter's control is kept in this form too */
	bool armed;		    /* it overflowed: the next event makes a record */
	struct pmumodel_rate *rate; /* what the running source feeds it */
};

struct core {
	struct counter counter[COUNTERS];
	u64 fixed_ctrl, global_ctrl, status, pebs_enable, ds_area, extra[4];
	bool pmi, masked;  /* a PMI is due; the LVT entry's mask bit */
	unsigned int held; /* register accesses that the PMI has waited for */
	struct source *running, others;
	u64 last, deadline; /* sched_clock(): played up to; timer set for */
	struct hrtimer timer;
	struct irq_work work;
	u64 records, dropped, pmis;
};

DECLARE_PER_CPU(struct core, pmumodel_cores);
extern struct source pmumodel_tasks[MAX_TASKS];

static inline u64 events_by(struct pmumodel_rate *r, u64 ns)
{
	return mul_u64_u64_div_u64(ns, r->per_ms, NSEC_PER_MSEC);
}

struct core *pmumodel_enter(unsigned long *flags);
void pmumodel_leave(struct core *c, unsigned long flags);
void pmumodel_run_source(struct core *c, struct source *s);
void pmumodel_resume(void *unused);
void pmumodel_retire(struct pmumodel_event *e);
int pmumodel_start(struct pmumodel_table *others);
#endif
