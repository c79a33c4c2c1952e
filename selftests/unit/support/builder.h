/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes traces for tests, from the specification alone, and reads them into a series. */
#ifndef APPFP_SUPPORT_BUILDER_H
#define APPFP_SUPPORT_BUILDER_H

#include "model/feed.h"

#define MS G_GUINT64_CONSTANT(1000000)
/* Every time that these functions take counts from here. */
#define BUILD_START (1000 * MS)

/* In the traces of build_trace(). */
enum {
	INSTRUCTIONS,
	MISSES,
	SYSCALLS,
	TASK_CLOCK,
	BROKEN
};

/* A thread's pid and tid are its process's id and its own, plus this. */
#define BUILD_PID 100

struct built_slice {
	guint64 thread;
	guint64 image;
	guint64 cgroup;
	guint64 end;
	guint64 cpu_ns;
	guint64 wait_ns;
	guint32 cpu;
	guint32 flags;
	guint16 nr_counts;
	guint16 nr_calls;
	__u64 entries[8];
};

/* The header, an x86-64 machine and the recording. */
GByteArray *build_preamble(enum appfp_scope scope, guint64 interval_ns);

/* The same with an interval of 5 ms, and the events. */
GByteArray *build_trace(enum appfp_scope scope);

/* Appends `size` bytes and the string, if any, and fills in the head with which they start. */
void build_record(GByteArray *trace, struct appfp_record head, const void *record, size_t size,
		  const char *string);

void build_event(GByteArray *trace, struct appfp_event_info event, const char *name);
void build_cpu(GByteArray *trace, guint32 cpu, const char *pmu);
void build_name(GByteArray *trace, guint16 type, guint64 time, guint64 id, const char *name);
/* `process` is the thread's own id if it is 0. By default, a task with no parent is a root. */
void build_task(GByteArray *trace, guint16 type, guint64 time, struct appfp_task task);
/* A root or its child, with an image of the same id. */
void build_program(GByteArray *trace, guint64 time, guint64 id, guint64 parent, const char *name);
void build_exit(GByteArray *trace, guint64 time, guint64 thread, guint32 status);
void build_slice(GByteArray *trace, struct built_slice slice);
/* A slice on CPU 0 with one instruction for each nanosecond. */
void build_run(GByteArray *trace, guint64 end, guint64 thread, guint64 image, guint64 cpu_ns);
void build_round(GByteArray *trace, guint64 time);
void build_loss(GByteArray *trace, guint64 time, guint32 kind, guint64 count);

/* Decodes the first `size` bytes. NULL if they are refused. */
struct trace *build_decode(const GByteArray *bytes, size_t size, const struct decoder_ops *ops,
			   void *data);

/* Reads a whole trace into a new series, busiest group first. A `to_ns` of 0 is the end. */
struct series *build_series(const GByteArray *bytes, struct selection selection);

#endif
