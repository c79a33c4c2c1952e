/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Unwinds batches of stacks in a child process with no privilege. If a file makes that child crash or
 * hang, another child takes its place, and does without the file.
 */
#ifndef APPFP_RECORD_STACKS_UNWINDER_H
#define APPFP_RECORD_STACKS_UNWINDER_H

#include "record/stacks/walk.h"

struct unwinder_ops {
	/* Gives a descriptor for the file of one of a job's mappings, or -1. */
	int (*open)(guint job, const struct spaces_mapping *mapping, void *data);
	/* Says that this file will not be read again. It is NULL if no child can do any work. */
	void (*give_up)(void *file, void *data);
};

struct unwinder;

/* A batch may take `patience_ms`. The child is started when it is first needed. */
struct unwinder *unwinder_new(const struct unwinder_ops *ops, void *data, int patience_ms);
void unwinder_free(struct unwinder *unwinder);

/* Whether the batch must be run and cleared before a job with these mappings is added. */
bool unwinder_is_full(const struct unwinder *unwinder, const GArray *mappings);
/*
 * Copies the capture, which has all the registers, and holds `mappings`, in which `file` is NULL for
 * memory that has none. Jobs are numbered from 0.
 */
void unwinder_add(struct unwinder *unwinder, const struct appfp_capture *capture, GArray *mappings);
void unwinder_run(struct unwinder *unwinder);
/* It is the child's word, so its addresses may be anything. */
void unwinder_result(const struct unwinder *unwinder, guint job, struct walk *walk);
void unwinder_clear(struct unwinder *unwinder);

/* The CPU time of the children so far. */
guint64 unwinder_cpu_ns(const struct unwinder *unwinder);

#endif
