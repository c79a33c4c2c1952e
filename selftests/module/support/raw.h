/* SPDX-License-Identifier: GPL-2.0-only */
/* A trace's records as the module wrote them, with none of appfp-read's analysis between. */
#ifndef SUPPORT_RAW_H
#define SUPPORT_RAW_H

#include <stdbool.h>
#include <glib.h>
#include <appfp/trace.h>

struct raw {
	const char *bytes;
	size_t size;
	size_t whole;	      /* the bytes up to the end of the last whole record */
	GByteArray *unpacked; /* slices and runs, once they have been asked for */
};

/* The bytes must be aligned for a record, and may end anywhere. */
struct raw raw_parse(const void *bytes, size_t size);
struct raw raw_load(const char *path);
/* For one that raw_load() gave. */
void raw_free(struct raw *raw);

#define RAW_ANY 0

/*
 * The next record of a type in stream order, or NULL. With no `after`, the first. The types SLICE and
 * STACK_RUN give what packed records hold, and RAW_ANY gives those as they are.
 */
const void *raw_next(const struct raw *raw, unsigned int type, const void *after);
size_t raw_count(const struct raw *raw, unsigned int type);

/* Declares `record` as a pointer to a constant `struct tag`. */
#define for_each_record(tag, record, raw, type) \
	for (const struct tag *record = NULL; (record = raw_next(raw, type, record));)

/* Both must exist. */
const struct appfp_event_info *raw_event(const struct raw *raw, const char *name);
const struct appfp_event_info *raw_reference(const struct raw *raw);
/* The name in an IMAGE record, or NULL. */
const char *raw_image(const struct raw *raw, __u64 id);
/* The first THREAD, FORK or EXEC record, as `type` says, with that tid; or NULL. */
const struct appfp_task *raw_task(const struct raw *raw, unsigned int type, pid_t tid);
/* The first EXEC record of a program, or NULL. */
const struct appfp_task *raw_exec(const struct raw *raw, const char *program);
const struct appfp_exit *raw_exit(const struct raw *raw, __u64 thread);
__u64 raw_lost(const struct raw *raw, enum appfp_loss kind);
/* How many records are older than a ROUND before them promised. */
size_t raw_broken_promises(const struct raw *raw);
/* How many samples have that instruction's address. */
size_t raw_samples_at(const struct raw *raw, __u64 ip);
/* The largest `room` in any CPU record. */
unsigned int raw_most_room(const struct raw *raw);

/* An event's count in a slice, or -1 if it was not counted there. */
gint64 slice_count(const struct appfp_slice *slice, unsigned int event);

struct sums {
	__u64 slices;
	__u64 cpu_ns;
	__u64 wait_ns;
	__u64 count; /* of the event */
	__u64 counted_ns;
	__u64 calls[APPFP_CALL_COMPAT * 2];
};

/* Which slices to add up. A member that is zero selects them all. */
struct selection {
	const char *program;
	__u64 thread;
	const char *event; /* for `count` and `counted_ns`; by default the reference */
};

/* Provisional slices are left out. */
struct sums *raw_sum(const struct raw *raw, struct selection selection);

#define SUM(raw, ...) raw_sum(raw, (struct selection){ __VA_ARGS__ })

#endif
