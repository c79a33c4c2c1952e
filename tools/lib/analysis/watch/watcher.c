// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/watcher.h"

#include "util/sort.h"
#include "analysis/watch/tracked.h"
#include "model/causes/parties.h"

#include <unistd.h>

#define KERNEL_THREADS "[kernel]"
/* Once PARTIES_FREE_NAMES are interned, a new program is a cause under this name for its first second. */
#define BRIEF_PROGRAMS "[brief programs]"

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
	const GArray *causes; /* of the slice, or of the wait, that is being read */
	struct services *services;
	guint names;
	const char *brief;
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
		    const struct observation *seen, const GArray *causes)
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
	tracked_add(entry->tracked, catalog, seen, causes);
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
	if (!watcher->context.library || !process->known || !process->living || !image->known ||
	    g_str_equal(image->text, KERNEL_THREADS) || is_self(process, image) ||
	    !selection_has_task(watcher->selection, process->pid, image->text))
		return NULL;
	return add_entry(watcher, process->id, image->id,
			 tracked_new(&watcher->context, process->pid, image->text, from_start));
}

/* The names of causes are interned for good, and a build machine never runs out of new programs. */
static void ration_name(struct watcher *watcher, struct trace_name *image)
{
	if (image->interned || g_quark_try_string(image->text))
		return;
	if (watcher->names < PARTIES_FREE_NAMES)
		watcher->names++;
	else
		image->interned = watcher->brief;
}

/* The record of an exec may have been lost. */
static struct entry *find_entry(struct watcher *watcher, const struct trace_slice *slice)
{
	const struct trace_process *process = slice->thread->process;
	struct entry *entry = g_tree_lookup(watcher->entries, &process->id);

	if (entry && entry->image == process->image)
		return entry;
	end_entry(watcher, process->id, FALSE);
	return add_process(watcher, process, slice->image, FALSE);
}

/* A slice of an earlier image may come late. */
static void take_slice(const struct trace_slice *slice, const struct catalog *catalog,
		       const struct observation *seen, void *data)
{
	struct watcher *watcher = data;
	struct server *server;
	struct entry *entry;

	if (slice->image->interned == watcher->brief && watcher->names < PARTIES_MOST_NAMES &&
	    slice->record->start > slice->thread->since + TRACE_SECOND) {
		watcher->names += !g_quark_try_string(slice->image->text);
		slice->image->interned = g_intern_string(slice->image->text);
	}
	if (!selection_has_task(watcher->selection, seen->pid, slice->image->text))
		return;
	services_advance(watcher->services, slice->record->start);
	server = services_slice(watcher->services, slice, seen, watcher->causes);
	entry = slice->image->id == slice->thread->process->image ? find_entry(watcher, slice) :
								    NULL;
	if (!entry)
		return;
	tracked_join(entry->tracked, server);
	measure(watcher, entry, catalog, seen, watcher->causes);
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	struct watcher *watcher = data;

	ration_name(watcher, thread->image);
	if (record->type == APPFP_RECORD_EXIT)
		services_exit(watcher->services, thread);
	if (record->type == APPFP_RECORD_EXEC || !thread->process->living)
		end_entry(watcher, thread->process->id, TRUE);
	if (record->type == APPFP_RECORD_EXEC)
		add_process(watcher, thread->process, thread->image, TRUE);
}

/* A thread whose exit was lost is forgotten all the same, while the input still flows. */
static void take_span(const struct trace_span *span, void *data)
{
	struct watcher *watcher = data;

	services_end_wait(watcher->services, span->thread);
	if (span->last && span->end < trace_end(watcher->context.trace) && !span->thread->exited)
		end_entry(watcher, span->thread->process->id, FALSE);
}

static void take_waiting(struct watcher *watcher, const struct appfp_waiting *record,
			 struct tasks *tasks)
{
	struct trace_thread *thread = tasks_thread(tasks, record->thread, record->head.time);

	if (selection_has_task(watcher->selection, thread->process->pid, thread->image->text))
		services_waiting(watcher->services, record, thread,
				 watcher->causes->len ? (void *)watcher->causes->data : NULL);
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	const struct appfp_lost *lost = (const void *)record;
	struct watcher *watcher = data;

	if (!selection_has_moment(watcher->selection, watcher->context.trace, record->time))
		return;
	if (record->type == APPFP_RECORD_WAITING) {
		take_waiting(watcher, (const void *)record, tasks);
	} else if (record->type == APPFP_RECORD_LOST && lost->kind == APPFP_LOSS_RECORDS) {
		services_end_wait(watcher->services, NULL);
	} else if (record->type == APPFP_RECORD_ROUND) {
		services_advance(watcher->services, record->time);
		watcher->ops->tick(watcher->context.sink.data);
	}
}

static void take_interval(struct series_group *group, const struct observation *seen, void *data)
{
	struct watcher *watcher = data;
	guint64 id = (guintptr)group;
	struct entry *entry = g_tree_lookup(watcher->entries, &id);

	if (!watcher->context.library)
		return;
	if (!entry)
		entry = add_entry(watcher, id, 0,
				  tracked_new(&watcher->context, group->tid, group->name, FALSE));
	measure(watcher, entry, group->catalog, seen, NULL);
	watcher->ops->tick(watcher->context.sink.data);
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

	series->slice_causes = g_array_new(FALSE, FALSE, sizeof(struct cause));
	*watcher = (struct watcher){
		.context = { .library = library, .sink = { ops->report, data } },
		.causes = series->slice_causes,
		.brief = g_intern_static_string(BRIEF_PROGRAMS),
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
	g_clear_pointer(&watcher->services, services_free);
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
	g_clear_pointer(&watcher->services, services_free);
	watcher->services = services_new(&watcher->context.sink, trace, watcher->ops->sum_units);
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
	if (watcher->services)
		services_finish(watcher->services);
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

const struct services *watcher_services(const struct watcher *watcher)
{
	return watcher->services;
}
