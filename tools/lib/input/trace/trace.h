/* SPDX-License-Identifier: GPL-2.0-only */
/* What a trace says about itself: the machine, the recording, its events and its losses. */
#ifndef APPFP_INPUT_TRACE_TRACE_H
#define APPFP_INPUT_TRACE_TRACE_H

#include <appfp/recorder.h>
#include <glib.h>

#define TRACE_SECOND G_GUINT64_CONSTANT(1000000000)

/* Well above the module's limits: an index beyond them is damage. */
#define TRACE_MAX_EVENTS 16384
#define TRACE_MAX_CPUS 65536
#define TRACE_MAX_METRICS 16384

/* Where the losses of a kind that this reader does not know are counted. */
#define TRACE_LOSS_OTHER (APPFP_LOSS_REQUESTS + 1)

/* How to speak of each kind of loss. */
extern const struct trace_loss {
	const char *key;  /* for programs */
	const char *noun; /* singular; NULL if the count is nanoseconds */
	const char *rest; /* what follows the noun */
} trace_losses[TRACE_LOSS_OTHER + 1];

/* Every string in this file has been through text_clean(). */
struct trace_event {
	char *name;
	enum appfp_role role;
	guint32 flags;
	const char *failure; /* why it did not open, in static words, or NULL */
	guint32 type;
	guint64 config;
	/* Of a sampled event. */
	guint8 precise;
	guint64 period;
	guint64 samples;
	guint64 hardware_times; /* how many of those have one */
};

struct trace_cpu {
	const char *pmu; /* interned, so equal for CPUs of one type; empty with no PMU */
	const char *model;
	guint32 core_type;
	guint32 room; /* the least that it had while it had any */
};

/* The latest change in which recording had the rotating counters. It is all zero if there was none. */
struct trace_counters {
	gboolean lacked;   /* another has them, so the rotating events are not being counted */
	gboolean taken;	   /* this one took them from a plain read */
	guint64 since;	   /* the time of the change */
	guint64 lacked_ns; /* before that */
	guint32 pid;	   /* these two of the other recording's reader */
	const char *comm;  /* interned */
};

struct trace {
	/* The strings are NULL if the trace ends before its MACHINE record. */
	char *arch;
	char *kernel;
	char *cpu_name;
	guint32 machine_flags;
	guint32 nr_cpus;
	guint32 native_abi;
	guint32 compat_abi;

	guint64 interval_ns; /* 0 if the trace ends before its RECORDING record */
	enum appfp_scope scope;
	guint32 flags;
	guint64 start;
	guint64 latest;		 /* the time of the last record so far */
	guint64 realtime_ns;	 /* at the start; 0 if unknown */
	guint64 realtime_now_ns; /* the same by the latest CLOCK record, since clocks drift apart */

	GPtrArray *events;		     /* by index; NULL where a definition is damaged */
	const struct trace_event *reference; /* NULL if there is none */
	GPtrArray *cpus;		     /* by number; NULL for one that never counted */
	const char *only_pmu;		     /* that of all the CPUs; NULL if they differ */
	GPtrArray *metrics;		     /* of struct metric */

	/* The turns that groups of events had on the counters, as in struct appfp_turns. */
	struct {
		double count;
		double cpu_ns;
		double cost_ns;
	} turns;

	struct trace_counters counters;
	guint64 lost[TRACE_LOSS_OTHER + 1];
	gboolean ended;	       /* it has an END record */
	guint64 counted_until; /* 0 unless that record says when counting stopped */
	guint32 survivors;
	guint roots;		    /* the processes so far that were recorded for their own sake */
	struct appfp_ending ending; /* all zero if the recorder gave none */

	guint64 records; /* whole ones, the damaged included */
	guint64 slices;
	double unseen_slices; /* the sum of their parts in which perf did not count the reference */
	guint64 damaged;      /* records that were skipped */
	const char *first_damage; /* what was wrong with the first */
	size_t cut_bytes;	  /* of a last record that is not whole */
	char *unreadable;	  /* why reading stopped early, or NULL */
};

struct trace *trace_new(void);
void trace_free(struct trace *trace);

/* Takes what a checked record says about the trace. Returns whether it says nothing else. */
gboolean trace_note(struct trace *trace, const struct appfp_record *record);

/* NULL for an index that is not defined. */
static inline const struct trace_event *trace_event(const struct trace *trace, guint index)
{
	return index < trace->events->len ? trace->events->pdata[index] : NULL;
}

/* The share of the reference that perf's multiplexing did not count, and so estimated. */
static inline double trace_reference_unseen(const struct trace *trace)
{
	return trace->unseen_slices / (double)MAX(trace->slices, 1);
}

/* A record's time, from the start. One that is earlier gives 0. */
static inline guint64 trace_elapsed(const struct trace *trace, guint64 time)
{
	return time - MIN(time, trace->start);
}

/* The time up to which threads were recorded. It takes a while to stop a recording after that. */
static inline guint64 trace_end(const struct trace *trace)
{
	return trace->counted_until ?: trace->latest;
}

/* For how long another recording has had the rotating counters. */
guint64 trace_lacked_ns(const struct trace *trace);

gboolean trace_event_is_own(const struct trace_event *event, enum appfp_own_event which);

/* Whether it takes turns on the hardware counters. `event` may be NULL. */
gboolean trace_event_rotates(const struct trace_event *event);

/* perf's name for a raw event that <appfp/cpu_events.h> has for the recorded CPU, or NULL. */
const char *trace_event_vendor_name(const struct trace *trace, const struct trace_event *event);

/* The interned name of a CPU's PMU, which tells the types of core apart. */
const char *trace_core(const struct trace *trace, guint32 cpu);

/* The number of records, samples included, for which a ring had no room. */
guint64 trace_lost_records(const struct trace *trace);

#endif
