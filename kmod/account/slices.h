/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_SLICES_H
#define APPFP_ACCOUNT_SLICES_H

/*
 * A CPU's open slices.
 *
 * The first APPFP_SLICE_BATCH threads that run in an interval get slices that end with it. The
 * slices of any more linger: they go on adding up across intervals, and are written oldest first, a
 * batch at a time. While the ring is over half full, every new slice lingers. So neither the volume
 * of records nor the time with interrupts off grows with the number of threads or of switches.
 */

#include <appfp/packed.h>
#include "account/slots.h"
#include "pmu/plan.h"
#include "stream/stream.h"

struct appfp_cpu;
struct appfp_member;

#define APPFP_SLICE_BATCH 64
/* With the reader's 50 ms, this brings the growth of a long slice out within 100 ms. */
#define APPFP_SHOW_NS (40 * NSEC_PER_MSEC)

struct appfp_slices {
	struct appfp_member *member; /* the current task, if it is recorded */
	struct appfp_slot *running;  /* its slot, if the CPU is active */
	u64 since;		     /* it has been charged up to here */
	u64 busy_ns;		     /* all that members have been charged */
	bool active;
	bool in_interval; /* a member has run, and the interval has yet to be ended */
	bool crowded;	  /* a lingering slice has grown since the last batch */
	u64 interval;
	u64 boundary; /* its end */
	struct appfp_slots slots;
	struct list_head ordinary; /* the slices that end with the interval */
	u32 nr_ordinary;
	struct list_head lingering; /* oldest first */
	u64 oldest;		    /* when the first of those began, or 0 */
	/* What is needed to tell which counters have been on for all of a lingering slice. */
	u32 generation;	  /* counts the changes of the published counters */
	u32 steady_since; /* the generation in which the steady ones last changed */
	u32 steady;	  /* how many of those are published */
	u32 nr_predicted; /* the steady events of which appfp_slices_predict() holds */
	struct appfp_slice *scratch;
	struct appfp_packed_slice *packed;
	struct appfp_named_cgroup cgroup; /* the last that this CPU has named */
};

/* Whether an event is to have APPFP_EVENT_PREDICTED: nearly every slice counts it, and many as 0. */
static inline bool appfp_slices_predict(const struct appfp_event *event)
{
	return event->source >= APPFP_SOURCE_TIME ||
	       (event->source == APPFP_SOURCE_STEADY && appfp_event_is_self_updating(event));
}

/* These four are for process context. */
int appfp_slices_alloc(struct appfp_cpu *cpu);
void appfp_slices_free(struct appfp_cpu *cpu);
/* Gives the CPU more slots if it needs them, and takes their size from *@budget. */
void appfp_slices_grow(struct appfp_cpu *cpu, size_t *budget);
/*
 * Writes the slices that still linger on a CPU that is no longer active. With @as_notes they go
 * where no ring limits them, which needs the recording's lock.
 */
void appfp_slices_write_rest(struct appfp_cpu *cpu, bool as_notes);

/* From any CPU: no lingering slice that this one has yet to write is older than the result. */
static inline u64 appfp_slices_settled(const struct appfp_slices *slices, u64 now)
{
	/* Pairs with the closing of a slice, which is in the ring by then. */
	return min_not_zero(now, smp_load_acquire(&slices->oldest));
}

/* The rest need interrupts off, on that CPU. */

void appfp_slices_activate(struct appfp_cpu *cpu);
/* Closes all but the lingering slices, which from here on belong to the caller's task. */
void appfp_slices_deactivate(struct appfp_cpu *cpu);
/* Has the first @count counters read from now on, and closes the slices that end with that. */
void appfp_slices_change_counters(struct appfp_cpu *cpu, u32 count);

/* The rare parts of running.h. */
struct appfp_slot *__appfp_slices_enter(struct appfp_cpu *cpu, struct appfp_member *member, u64 now,
					struct appfp_slot *slot);
void __appfp_slices_leave(struct appfp_cpu *cpu, struct appfp_slot *slot, u64 now, bool last);
void appfp_slices_charge_counters(struct appfp_cpu *cpu, struct appfp_slot *slot, u64 ns);

/* Charges the running slot, if there is one, and closes it. */
void appfp_slices_close_running(struct appfp_cpu *cpu);
/* Looks the current task up afresh, and runs its slot. None may be running. */
void appfp_slices_resume(struct appfp_cpu *cpu);
/* For when the current task may have begun, or ceased, to be recorded. */
void appfp_slices_notice(struct appfp_cpu *cpu);

/* For the interval's timer. The running thread goes on in a new slice, with no count dropped. */
void appfp_slices_end_interval(struct appfp_cpu *cpu, u64 now);
/* Writes the slots that have grown as provisional slices. */
void appfp_slices_show(struct appfp_cpu *cpu, u64 now);
/* Writes a batch of lingering slices. Returns the time until the next batch, or U64_MAX. */
u64 appfp_slices_write_batch(struct appfp_cpu *cpu, u64 now);

static inline bool appfp_slices_are_idle(const struct appfp_slices *slices)
{
	return !slices->in_interval && !slices->oldest;
}

#endif
