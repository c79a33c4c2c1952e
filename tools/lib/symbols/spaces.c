// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/spaces.h"

#include <linux/sched.h>
#include <string.h>

/* The arrays hold mappings in order, none overlapping. Processes that share memory share one. */
struct space {
	guint64 image;
	GArray *mappings;
	GArray *next; /* those of an exec that is under way */
};

struct spaces {
	GHashTable *by_pid;
};

static GArray *mappings_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct spaces_mapping));
}

static void space_free(void *data)
{
	struct space *space = data;

	g_array_unref(space->mappings);
	g_array_unref(space->next);
	g_free(space);
}

struct spaces *spaces_new(void)
{
	struct spaces *spaces = g_new(struct spaces, 1);

	spaces->by_pid = g_hash_table_new_full(NULL, NULL, NULL, space_free);
	return spaces;
}

void spaces_free(struct spaces *spaces)
{
	g_hash_table_unref(spaces->by_pid);
	g_free(spaces);
}

static struct space *space_of(const struct spaces *spaces, guint32 pid)
{
	return g_hash_table_lookup(spaces->by_pid, GUINT_TO_POINTER(pid));
}

/* Takes the mappings over. */
static struct space *replace(struct spaces *spaces, guint32 pid, guint64 image, GArray *mappings)
{
	struct space *space = g_new(struct space, 1);

	*space = (struct space){ image, mappings ?: mappings_new(), mappings_new() };
	g_hash_table_insert(spaces->by_pid, GUINT_TO_POINTER(pid), space);
	return space;
}

static GArray *inherit(const struct space *parent, const struct appfp_task *child)
{
	if (!parent || parent->image != child->image)
		return NULL;
	return child->clone_flags & CLONE_VM ? g_array_ref(parent->mappings) :
					       g_array_copy(parent->mappings);
}

void spaces_task(struct spaces *spaces, const struct trace_thread *thread,
		 const struct appfp_record *record)
{
	const struct trace_process *process = thread->process;
	const struct appfp_task *task = (const void *)record;
	struct space *space = space_of(spaces, process->pid);

	if (record->type == APPFP_RECORD_EXIT && !process->living)
		g_hash_table_remove(spaces->by_pid, GUINT_TO_POINTER(process->pid));
	else if (record->type == APPFP_RECORD_FORK && task->thread == task->process)
		replace(spaces, task->pid, task->image,
			inherit(space_of(spaces, process->parent_pid), task));
	else if (record->type == APPFP_RECORD_EXEC)
		replace(spaces, task->pid, task->image, space ? g_array_ref(space->next) : NULL);
	else if (record->type == APPFP_RECORD_THREAD && space && !space->image)
		space->image = task->image;
	else if (record->type == APPFP_RECORD_THREAD && (!space || space->image != task->image))
		replace(spaces, task->pid, task->image, NULL);
}

static struct spaces_mapping *at(const GArray *mappings, guint index)
{
	return &g_array_index(mappings, struct spaces_mapping, index);
}

static guint first_ending_after(const GArray *mappings, guint64 address)
{
	guint low = 0, high = mappings->len;

	while (low < high) {
		guint middle = low + (high - low) / 2;

		if (at(mappings, middle)->end > address)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Makes `address` a boundary. Returns the index of the first mapping at or above it. */
static guint split(GArray *mappings, guint64 address)
{
	guint index = first_ending_after(mappings, address);
	struct spaces_mapping upper;

	if (index == mappings->len || at(mappings, index)->start >= address)
		return index;
	upper = *at(mappings, index);
	upper.offset += address - upper.start;
	upper.start = address;
	at(mappings, index)->end = address;
	g_array_insert_val(mappings, index + 1, upper);
	return index + 1;
}

void spaces_map(struct spaces *spaces, const struct appfp_map *map, void *file)
{
	struct space *space = space_of(spaces, map->pid) ?: replace(spaces, map->pid, 0, NULL);
	GArray *mappings = map->flags & APPFP_MAP_EXEC ? space->next : space->mappings;
	struct spaces_mapping mapping = { map->start, map->end, map->offset, file };
	guint first = split(mappings, map->start);

	g_array_remove_range(mappings, first, split(mappings, map->end) - first);
	g_array_insert_val(mappings, first, mapping);
}

void spaces_forget(struct spaces *spaces)
{
	g_hash_table_remove_all(spaces->by_pid);
}

const struct spaces_mapping *spaces_search(const GArray *mappings, guint64 address)
{
	guint index = first_ending_after(mappings, address);

	if (index == mappings->len || at(mappings, index)->start > address)
		return NULL;
	return at(mappings, index);
}

static GArray *mappings_of(const struct spaces *spaces, guint32 pid, guint64 image)
{
	const struct space *space = space_of(spaces, pid);

	return space && space->image == image ? space->mappings : NULL;
}

const struct spaces_mapping *spaces_find(const struct spaces *spaces, guint32 pid, guint64 image,
					 guint64 address)
{
	const GArray *mappings = mappings_of(spaces, pid, image);

	return mappings ? spaces_search(mappings, address) : NULL;
}

GArray *spaces_copy(const struct spaces *spaces, guint32 pid, guint64 image)
{
	GArray *mappings = mappings_of(spaces, pid, image);

	return mappings ? g_array_copy(mappings) : mappings_new();
}

gboolean spaces_is_generated(const char *path)
{
	static const char *const prefixes[] = { "[anon", "[heap]", "/memfd:", "/dev/zero",
						"/anon_hugepage" };

	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
		if (g_str_has_prefix(path, prefixes[i]))
			return TRUE;
	return !*path;
}

guint spaces_file_hash(const void *file)
{
	const struct appfp_file_id *id = file;

	return (guint)(id->inode * 31 + id->ctime_ns);
}

gboolean spaces_file_equal(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(struct appfp_file_id));
}
