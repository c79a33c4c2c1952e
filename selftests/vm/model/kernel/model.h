/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A software model of several CPUs' core PMUs, for Linux's own drivers to run on.
 *
 *   cpus.c               what each CPU has, and what CPUID says about it
 *   access.c             the driver's register accesses
 *   intel.c, pebs.c      Intel's registers and records
 *   amd.c, ibs.c         AMD's
 *   counters.c           how events reach the counters, and when they overflow
 *   tasks.c              whose events a CPU is producing
 *   hypervisor.c         running a guest, and stolen time
 *   device.c             /dev/pmumodel
 */
#ifndef PMUMODEL_MODEL_H
#define PMUMODEL_MODEL_H
#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include "pmumodel.h"

/* A counter's index is its bit in the global control register. */
#define MAX_GENERAL 8
#define IBS_COUNTER MAX_GENERAL /* it has no such bit, and always counts */
#define FIXED INTEL_PMC_IDX_FIXED
#define COUNTERS (FIXED + 4)
#define for_each_counter(i, mask) \
	for (unsigned long rest_ = (mask), i; rest_ && (i = __ffs(rest_), 1); rest_ &= rest_ - 1)

#define WRAP BIT_ULL(48)
#define NEVER U64_MAX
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
	u64 select;		    /* fixed counters and IBS keep their control in this form too */
	bool armed;		    /* it overflowed: the next event makes a PEBS record */
	struct pmumodel_rate *rate; /* what the running source feeds it */
};

struct core {
	struct counter counter[COUNTERS];
	unsigned int general, fixed;	     /* how many counters it has */
	unsigned long present, fed, precise; /* counters: all; with a rate; with PEBS on */
	u64 global_ctrl, status;
	struct {
		u64 fixed_ctrl, pebs_enable, pebs_data_cfg, ds_area, metrics;
		u64 offcore[2], load_latency, frontend;
	} intel;
	struct {
		u64 fetch_ctl, op_ctl, rip, data2, data3, address;
	} ibs;
	bool paused;	   /* the driver has stopped all counters */
	bool in_guest;	   /* it runs a guest */
	bool pmi, masked;  /* a PMI is due; the LVT entry's mask bit */
	unsigned int held; /* register accesses that the PMI has waited for */
	struct source *running, others;
	u64 last, deadline; /* sched_clock(): played up to; timer set for */
	struct hrtimer timer;
	struct irq_work work;
	u64 records, dropped, pmis, accesses, stolen_ns;
};

/* The event that a precise sample describes. */
struct origin {
	u64 ip, tsc;
	const struct pmumodel_load *load;
};

struct vendor {
	/* These return false for a register that is not the PMU's. */
	bool (*read)(struct core *c, u32 msr, u64 *val);
	bool (*write)(struct core *c, u32 msr, u64 val);
	u32 (*rdpmc_register)(u32 index);
	/* Another code for the same event, or the code itself. */
	u64 (*alias)(u64 code);
	/* The value of the extra register that this code uses, or 0. It may be NULL. */
	u64 (*extra)(struct core *c, u64 code);
	void (*sample)(struct core *c, unsigned long counters, const struct origin *origin);
	u64 event_mask; /* a select register's event and umask */
};

enum design {
	SKYLAKE,
	ICE_LAKE,
	GOLDEN_COVE, /* and Gracemont, beside it in Alder Lake */
	ZEN4,
};

struct cpu_model {
	const struct vendor *vendor;
	enum design design;
	unsigned int general, fixed; /* a hybrid's big cores have two and one more */
	u64 capabilities;	     /* IA32_PERF_CAPABILITIES */
	bool hybrid;
};

DECLARE_PER_CPU(struct core, pmumodel_cores);
extern struct source pmumodel_tasks[MAX_TASKS];
extern struct cpu_model pmumodel_cpu;
extern const struct vendor pmumodel_intel, pmumodel_amd;

static inline u64 events_by(struct pmumodel_rate *r, u64 ns)
{
	return mul_u64_u64_div_u64(ns, r->per_ms, NSEC_PER_MSEC);
}

/* Every use of a core lies between pmumodel_enter() and pmumodel_leave(). */
struct core *pmumodel_enter(unsigned long *flags);
void pmumodel_leave(struct core *c, unsigned long flags);
/* Plays the time since the last call. It stops early at a PMI. */
void pmumodel_advance(struct core *c);
/* Lets time pass in which the core produces nothing. */
void pmumodel_stall(struct core *c, u64 ns);
/* Finds the rates for these counters again, after a change to what they select. */
void pmumodel_connect(struct core *c, unsigned long counters);
/* Nanoseconds until the next overflow or record; NEVER if that is minutes away. */
u64 pmumodel_quiet_ns(struct core *c);
void pmumodel_retire(struct pmumodel_event *e);

void pmumodel_run_source(struct core *c, struct source *s);
/* Connects the current task and sets the timer. Runs with interrupts off. */
void pmumodel_resume(void *unused);
int pmumodel_start(struct pmumodel_table *others);

void pmumodel_pebs_assist(struct core *c, unsigned long counters, const struct origin *origin);
bool pmumodel_ibs_read(struct core *c, u32 msr, u64 *val);
bool pmumodel_ibs_write(struct core *c, u32 msr, u64 val);
void pmumodel_ibs_sample(struct core *c, unsigned long counters, const struct origin *origin);

long pmumodel_run_guest(u64 ns);
long pmumodel_steal(u64 ns);

/* Where the clock counts instructions, an emulator gets through no-ops faster than real time. */
static inline void dawdle(void)
{
	asm volatile(".rept 100; nop; .endr");
}
#endif
