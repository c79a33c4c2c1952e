/* SPDX-License-Identifier: GPL-2.0-only */
/* The executable mappings of each process of a trace, as of the latest record. */
#ifndef APPFP_SYMBOLS_SPACES_H
#define APPFP_SYMBOLS_SPACES_H

#include "input/trace/tasks.h"

struct spaces_mapping {
	guint64 start;
	guint64 end;
	guint64 offset;
	void *file; /* the caller's */
};

struct spaces;

struct spaces *spaces_new(void);
void spaces_free(struct spaces *spaces);

/* These three take what the decoder hands out, in its order. */
void spaces_task(struct spaces *spaces, const struct trace_thread *thread,
		 const struct appfp_record *record);
void spaces_map(struct spaces *spaces, const struct appfp_map *map, void *file);
/* Records were lost, so any mapping may have been replaced unseen. */
void spaces_forget(struct spaces *spaces);

/* The mapping that holds an address of a process, or NULL. It lasts until the next change. */
const struct spaces_mapping *spaces_find(const struct spaces *spaces, guint32 pid, guint64 image,
					 guint64 address);

/* A new array of all of a process's struct spaces_mapping, in order; and the search of such an array. */
GArray *spaces_copy(const struct spaces *spaces, guint32 pid, guint64 image);
const struct spaces_mapping *spaces_search(const GArray *mappings, guint64 address);

/* Whether a mapping with this path is memory into which a JIT compiler may write its code. */
gboolean spaces_is_generated(const char *path);

/* For hash tables whose keys are struct appfp_file_id. */
guint spaces_file_hash(const void *file);
gboolean spaces_file_equal(const void *a, const void *b);

#endif
