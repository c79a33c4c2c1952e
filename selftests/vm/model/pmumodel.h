/* SPDX-License-Identifier: GPL-2.0-only */
/* The interface of /dev/pmumodel, through which test programs order events. */
#ifndef PMUMODEL_H
#define PMUMODEL_H
#include <linux/ioctl.h>
#include <linux/types.h>

/* What a precise sample of the event says about memory. */
struct pmumodel_load {
	__u64 address, latency;
	__u64 source; /* in the CPU's encoding: PEBS's data source, or IbsOpData2 */
};

/*
 * An event's code is as in perf's rNNNN. A code with no cmask, inv or edge also feeds the counters
 * that have them, unless the table has their whole code. If `extra` is not 0, the event counts only
 * while Intel's extra register for that code (offcore, front end or load latency) has that value.
 * It happens in ring 0 if its ip is a kernel address; ip 0 means wherever the task is in user space.
 */
struct pmumodel_event {
	__u64 code, ip;
	__u64 records;	     /* out: PEBS records or IBS samples that it caused */
	__u64 before, after; /* out: local_clock() on both sides of its TSC */
	__u64 extra;
	struct pmumodel_load load;
};

struct pmumodel_rate {
	__u64 code, ip;
	__u64 per_ms; /* events per millisecond on the CPU */
	__u64 total;  /* out: events that really happened */
	__u64 extra;
	struct pmumodel_load load;
};

struct pmumodel_list {
	__u64 n, items; /* a count and a pointer */
};

#define PMUMODEL_MAX_RATES 512
struct pmumodel_table {
	__u64 n;
	__u64 ns;				       /* out: time for which it produced events */
	struct pmumodel_rate rate[PMUMODEL_MAX_RATES]; /* a counter is fed by one at most */
};

/* The part of a table that is in use. */
#define PMUMODEL_TABLE_SIZE(n) (2 * sizeof(__u64) + (n) * sizeof(struct pmumodel_rate))

/* Retire a list of struct pmumodel_event now, on this CPU. */
#define PMUMODEL_RETIRE _IOW('M', 1, struct pmumodel_list)
/*
 * Both take a struct pmumodel_table, put it in force, and hand back the table
 * it replaces with the totals filled in. RATES is for the thread that opened
 * the device, until it closes it; DEFAULT is for all others but the idle tasks.
 */
#define PMUMODEL_RATES _IO('M', 2)
#define PMUMODEL_DEFAULT _IO('M', 3)
/* Sets every counter of this CPU back by the argument, behind the driver's back. */
#define PMUMODEL_REWIND _IO('M', 4)
/* For that many nanoseconds, runs a guest as KVM's threads do. The guest has the caller's rates. */
#define PMUMODEL_RUN_GUEST _IO('M', 5)
/* For that many nanoseconds, a second at most, a hypervisor takes this CPU away. */
#define PMUMODEL_STEAL _IO('M', 6)

#endif
