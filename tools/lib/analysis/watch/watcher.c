// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/watcher.h"

#include "util/sort.h"
#include "analysis/watch/tracked.h"

#include <unistd.h>

#define KERNEL_THREADS "[kernel]"

struct entry {
	guint64 id; /* of a process, or the address of a group of perf's output */
	guint64 image;
	struct tracked *tracked;
	GList link; /* its data is NULL unless it is among the measured */
};

struct watcher {
	struct tracked_context context;
	const struct selection *selection;
	const struct watcher_ops *ops;
	GTree *entries;
	GQueue measured; /* the latest to run comes first */
};

static int by_id(const void *a, const void *b, void *data)
{
	guint64 left = *(const guint64 *)a, right = *(const guint64 *)b;

	return sort_ascending(left, right);
}

static void entry_free(void *data)
{
	struct entry *entry = data;

	tracked_free(entry->tracked);
	g_free(entry);
}

static struct entry *add_entry(struct watcher *watcher, guint64 id, guint64 image,
			       struct tracked *tracked)
{
	struct entry *entry = g_new(struct entry, 1);

	*entry = (struct entry){ .id = id, .image = image, .tracked = tracked };
	g_tree_insert(watcher->entries, entry, entry);
	return entry;
}

static void end_entry(struct watcher *watcher, guint64 id, gboolean exited)
{
	struct entry *entry = g_tree_lookup(watcher->entries, &id);

	if (!entry)
		return;
	tracked_finish(entry->tracked, exited);
	if (entry->link.data)
		g_queue_unlink(&watcher->measured, &entry->link);
	g_tree_remove(watcher->entries, entry);
}

static void measure(struct watcher *watcher, struct entry *entry, const struct catalog *catalog,
		    const struct observation *seen)
{
	if (entry->link.data)
		g_queue_unlink(&watcher->measured, &entry->link);
	entry->link.data = entry;
	g_queue_push_head_link(&watcher->measured, &entry->link);
	if (watcher->measured.length > WATCHER_MEASURED) {
		struct entry *oldest =
			g_steal_pointer(&g_queue_pop_tail_link(&watcher->measured)->data);

		tracked_rest(oldest->tracked);
	}
	tracked_add(entry->tracked, catalog, seen);
}

/* The module leaves out the process that reads the device, but not the next one in a pipeline. */
static gboolean is_self(const struct trace_process *process, const struct trace_name *image)
{
	return process->pid == (guint32)getpid() && !g_strcmp0(image->text, g_get_prgname());
}

/* NULL if it is not to be watched. */
static struct entry *add_process(struct watcher *watcher, const struct trace_process *process,
				 const struct trace_name *image, gboolean from_start)
{
	if (!process->known || !process->living || !image->known ||
	    g_str_equal(image->text, KERNEL_THREADS) || is_self(process, image) ||
	    !selection_has_task(watcher->selection, process->pid, image->text))
		return NULL;
	return add_entry(watcher, process->id, image->id,
			 tracked_new(&watcher->context, process->pid, image->text, from_start));
}

/* A slice of an earlier image may come late, and the record of an exec may have been lost. */
static void take_slice(const struct trace_slice *slice, const struct catalog *catalog,
		       const struct observation *seen, void *data)
{
	struct watcher *watcher = data;
	const struct trace_process *process = slice->thread->process;
	struct entry *entry = g_tree_lookup(watcher->entries, &process->id);

	if (slice->image->id != process->image)
		return;
	if (!entry || entry->image != process->image) {
		end_entry(watcher, process->id, FALSE);
		entry = add_process(watcher, process, slice->image, FALSE);
	}
	if (entry)
		measure(watcher, entry, catalog, seen);
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	struct watcher *watcher = data;

	if (record->type == APPFP_RECORD_EXEC || !thread->process->living)
		end_entry(watcher, thread->process->id, TRUE);
	if (record->type == APPFP_RECORD_EXEC)
		add_process(watcher, thread->process, thread->image, TRUE);
}

/* A thread whose exit was lost is forgotten all the same, while the input still flows. */
static void take_span(const struct trace_span *span, void *data)
{
	struct watcher *watcher = data;

	if (span->last && span->end < trace_end(watcher->context.trace) && !span->thread->exited)
		end_entry(watcher, span->thread->process->id, FALSE);
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	const struct watcher *watcher = data;

	if (record->type == APPFP_RECORD_ROUND)
		watcher->ops->tick(watcher->context.data);
}

static void take_interval(struct series_group *group, const struct observation *seen, void *data)
{
	struct watcher *watcher = data;
	guint64 id = (guintptr)group;
	struct entry *entry = g_tree_lookup(watcher->entries, &id);

	if (!entry)
		entry = add_entry(watcher, id, 0,
				  tracked_new(&watcher->context, group->tid, group->name, FALSE));
	measure(watcher, entry, group->catalog, seen);
	watcher->ops->tick(watcher->context.data);
}

static void end_run(struct series_group *group, void *watcher)
{
	end_entry(watcher, (guintptr)group, FALSE);
}

struct watcher *watcher_new(const struct library *library, struct series *series,
			    const struct selection *selection, const struct watcher_ops *ops,
			    void *data)
{
	struct watcher *watcher = g_new(struct watcher, 1);

	*watcher = (struct watcher){
		.context = { .library = library, .report = ops->report, .data = data },
		.selection = selection,
		.ops = ops,
		.entries = g_tree_new_full(by_id, NULL, NULL, entry_free),
	};
	series->divert = take_slice;
	series->observe = take_interval;
	series->end = end_run;
	series->data = watcher;
	return watcher;
}

void watcher_free(struct watcher *watcher)
{
	g_tree_unref(watcher->entries);
	g_free(watcher);
}

void watcher_begin(struct watcher *watcher, const struct trace *trace, struct decoder *decoder)
{
	static const struct decoder_ops ops = {
		.task = take_task,
		.span = take_span,
		.other = take_other,
	};

	g_tree_remove_all(watcher->entries);
	g_queue_init(&watcher->measured);
	watcher->context.trace = trace;
	if (decoder)
		decoder_listen(decoder, &ops, watcher);
}

static gboolean finish_entry(void *key, void *entry, void *data)
{
	tracked_finish(((struct entry *)entry)->tracked, FALSE);
	tracked_rest(((struct entry *)entry)->tracked);
	return FALSE;
}

void watcher_end(struct watcher *watcher)
{
	g_tree_foreach(watcher->entries, finish_entry, NULL);
}

static gboolean list_state(void *key, void *entry, void *states)
{
	g_ptr_array_add(states, (void *)tracked_state(((struct entry *)entry)->tracked));
	return FALSE;
}

GPtrArray *watcher_states(const struct watcher *watcher)
{
	GPtrArray *states = g_ptr_array_new();

	g_tree_foreach(watcher->entries, list_state, states);
	return states;
}
