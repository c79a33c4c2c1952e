// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/decoder.h"

#include "input/trace/check.h"
#include "input/trace/order.h"
#include "input/trace/unpack.h"

/* The module announces its threads again soon after a loss; a slice waits this much for that. */
#define HOLD_NS TRACE_SECOND
#define HOLD_BYTES (8 << 20)

struct decoder {
	struct trace *trace;
	struct framer *framer;
	struct order *order;
	struct unpack *unpack;
	struct tasks *tasks;
	GQueue held; /* slices whose thread, image or cgroup has no name yet */
	size_t held_bytes;
	gboolean begun;
	struct {
		const struct decoder_ops *ops;
		void *data;
	} listeners[DECODER_LISTENERS];
	guint nr_listeners;
	decoder_tap_fn *tap;
	void *tap_data;
};

#define tell(decoder, op, ...)                                                                 \
	do {                                                                                   \
		for (guint i = 0; i < (decoder)->nr_listeners; i++)                            \
			if ((decoder)->listeners[i].ops->op)                                   \
				(decoder)->listeners[i].ops->op(__VA_ARGS__,                   \
								(decoder)->listeners[i].data); \
	} while (0)

static struct trace_slice resolve(struct decoder *decoder, struct trace_thread *thread,
				  const struct appfp_slice *record)
{
	struct trace_slice slice = { record, thread, thread->image, decoder->tasks };

	if (record->image != slice.image->id)
		slice.image = tasks_image(decoder->tasks, record->image, record->head.time);
	return slice;
}

static gboolean is_named(const struct trace_slice *slice)
{
	const struct trace_name *cgroup = slice->thread->cgroup;

	return slice->thread->known && slice->image->known && (cgroup->known || !cgroup->id);
}

static void deliver(struct decoder *decoder, const struct trace_slice *slice)
{
	decoder->trace->slices++;
	tell(decoder, slice, slice);
}

/* Delivers held slices in order, as far as they have their names or have waited long enough. */
static void release_held(struct decoder *decoder, guint64 now)
{
	struct appfp_slice *record;

	while ((record = g_queue_peek_head(&decoder->held))) {
		struct trace_slice slice = resolve(decoder, tasks_run(decoder->tasks, record),
						   record);

		if (!is_named(&slice) && record->head.time + HOLD_NS > now &&
		    decoder->held_bytes <= HOLD_BYTES)
			return;
		deliver(decoder, &slice);
		decoder->held_bytes -= record->head.size;
		g_free(g_queue_pop_head(&decoder->held));
	}
}

static void drop_open_slice(struct trace_thread *thread, guint32 cpu)
{
	GSList *link;

	for (link = thread->open; link; link = link->next) {
		struct appfp_record *open = link->data;

		if (open->cpu == cpu) {
			thread->open = g_slist_delete_link(thread->open, link);
			g_free(open);
			return;
		}
	}
}

static void take_slice(struct decoder *decoder, const struct appfp_slice *record)
{
	struct trace_thread *thread = tasks_run(decoder->tasks, record);
	struct trace_slice slice = resolve(decoder, thread, record);

	drop_open_slice(thread, record->head.cpu);
	if (record->flags & APPFP_SLICE_PROVISIONAL) {
		thread->open = g_slist_append(thread->open, g_memdup2(record, record->head.size));
	} else if (is_named(&slice)) {
		deliver(decoder, &slice);
	} else {
		g_queue_push_tail(&decoder->held, g_memdup2(record, record->head.size));
		decoder->held_bytes += record->head.size;
	}
}

static void end_span(struct decoder *decoder, struct trace_span span)
{
	struct trace_thread *thread = span.thread;
	guint64 limit = trace_end(decoder->trace);

	span.end = MIN(MAX(span.end, thread->since), limit);
	span.start = thread->away ? span.end : MIN(thread->since, limit);
	tell(decoder, span, &span);
	thread->since = span.end;
}

static void forget_thread(struct trace_thread *thread, guint64 end, void *data)
{
	GSList *link;

	for (link = thread->open; link; link = link->next) {
		struct trace_slice slice = resolve(data, thread, link->data);

		deliver(data, &slice);
	}
	end_span(data, (struct trace_span){ .thread = thread, .end = end, .last = TRUE });
}

static struct trace_thread *take_task(struct decoder *decoder, const struct appfp_task *record)
{
	const struct appfp_record *head = &record->head;
	struct trace_thread *thread = tasks_thread(decoder->tasks, record->thread, head->time);

	if (thread->known && thread->image->id != record->image && head->type != APPFP_RECORD_FORK)
		end_span(decoder, (struct trace_span){ .thread = thread, .end = head->time });
	if (thread->away)
		thread->since = head->time;
	thread->away = FALSE;
	return tasks_define(decoder->tasks, record);
}

static void take_leave(struct decoder *decoder, const struct appfp_leave *record)
{
	struct trace_span span = {
		.thread = tasks_thread(decoder->tasks, record->thread, record->head.time),
		.end = record->head.time,
		.wait_ns = record->wait_ns,
	};

	end_span(decoder, span);
	span.thread->away = TRUE;
}

static void take_other(struct decoder *decoder, const struct appfp_record *record)
{
	const struct appfp_lost *lost = (const void *)record;

	if (record->type == APPFP_RECORD_LOST && lost->kind == APPFP_LOSS_RECORDS)
		tasks_lose(decoder->tasks, record->time);
	tell(decoder, other, record, decoder->tasks);
}

static void begin(struct decoder *decoder)
{
	for (guint i = 0; i < decoder->nr_listeners && !decoder->begun; i++)
		if (decoder->listeners[i].ops->begin)
			decoder->listeners[i].ops->begin(decoder->listeners[i].data);
	decoder->begun = TRUE;
}

static void tap_record(const struct decoder *decoder, const struct appfp_record *record)
{
	if (G_UNLIKELY(decoder->tap))
		decoder->tap(record, decoder->tap_data);
}

static void note_damage(struct trace *trace, const char *damage)
{
	if (damage && !trace->damaged++)
		trace->first_damage = damage;
}

static void take_sound(struct decoder *decoder, const struct appfp_record *record)
{
	struct trace_thread *thread = NULL;
	const void *body = record;

	begin(decoder);
	tap_record(decoder, record);
	switch (record->type) {
	case APPFP_RECORD_SLICE:
		take_slice(decoder, body);
		break;
	case APPFP_RECORD_IMAGE:
	case APPFP_RECORD_CGROUP:
		tasks_name(decoder->tasks, body);
		break;
	case APPFP_RECORD_THREAD:
	case APPFP_RECORD_FORK:
	case APPFP_RECORD_EXEC:
		thread = take_task(decoder, body);
		break;
	case APPFP_RECORD_RENAME:
		thread = tasks_rename(decoder->tasks, body);
		break;
	case APPFP_RECORD_EXIT:
		thread = tasks_exit(decoder->tasks, body);
		break;
	case APPFP_RECORD_LEAVE:
		take_leave(decoder, body);
		break;
	default:
		take_other(decoder, record);
	}
	if (thread)
		tell(decoder, task, thread, record);
	if (decoder->held.length)
		release_held(decoder, record->time);
	if (record->type != APPFP_RECORD_SLICE)
		tasks_sweep(decoder->tasks, record->time);
}

/* A slice stays packed while it waits for its turn, so that less is copied. */
static void take_ordered(const struct appfp_record *record, void *data)
{
	struct decoder *decoder = data;
	const char *damage = NULL;

	if (record->type == APPFP_RECORD_PACKED_SLICE)
		record = (const void *)unpack_slice(decoder->unpack, record, &damage);
	if (record)
		take_sound(decoder, record);
	else
		note_damage(decoder->trace, damage);
}

struct decoder *decoder_new(struct trace *trace, const struct decoder_ops *ops, void *data)
{
	struct decoder *decoder = g_new(struct decoder, 1);

	*decoder = (struct decoder){
		.trace = trace,
		.framer = framer_new(),
		.order = order_new(take_ordered, decoder),
		.unpack = unpack_new(trace),
		.tasks = tasks_new(trace, forget_thread, decoder),
	};
	decoder_listen(decoder, ops, data);
	return decoder;
}

void decoder_listen(struct decoder *decoder, const struct decoder_ops *ops, void *data)
{
	g_assert(decoder->nr_listeners < DECODER_LISTENERS);
	decoder->listeners[decoder->nr_listeners].ops = ops;
	decoder->listeners[decoder->nr_listeners++].data = data;
}

void decoder_tap(struct decoder *decoder, decoder_tap_fn *tap, void *data)
{
	decoder->tap = tap;
	decoder->tap_data = data;
}

/* Unlike a slice, a run is unpacked before it is sorted, since each has a time of its own. */
static void take_run(const struct appfp_record *run, void *data)
{
	struct decoder *decoder = data;
	const char *damage = check_record(decoder->trace, run);

	note_damage(decoder->trace, damage);
	if (!damage)
		order_add(decoder->order, run);
}

static void take_record(struct decoder *decoder, const struct appfp_record *record)
{
	struct trace *trace = decoder->trace;
	const char *damage = check_record(trace, record);

	trace->records++;
	if (damage) {
		note_damage(trace, damage);
		return;
	}
	if (trace_note(trace, record)) {
		tap_record(decoder, record);
		return;
	}
	if (record->type == APPFP_RECORD_PACKED_RUNS)
		note_damage(trace, unpack_runs(record, take_run, decoder));
	else
		order_add(decoder->order, record);
	if (record->type == APPFP_RECORD_ROUND)
		order_release(decoder->order, record->time);
}

gboolean decoder_feed(struct decoder *decoder, const void *bytes, size_t size, GError **error)
{
	const struct appfp_record *record;
	g_autoptr(GError) fault = NULL;

	if (decoder->trace->unreadable)
		return FALSE;
	framer_feed(decoder->framer, bytes, size);
	while ((record = framer_next(decoder->framer, &fault)))
		take_record(decoder, record);
	if (!fault)
		return TRUE;
	if (g_error_matches(fault, TRACE_ERROR, TRACE_ERROR_DAMAGED))
		decoder->trace->unreadable = g_strdup(fault->message);
	else
		g_propagate_error(error, g_steal_pointer(&fault));
	return FALSE;
}

gboolean decoder_finish(struct decoder *decoder, GError **error)
{
	gboolean whole = framer_finish(decoder->framer, error);

	if (!decoder->trace->unreadable)
		decoder->trace->cut_bytes = framer_pending(decoder->framer);
	order_release(decoder->order, G_MAXUINT64);
	release_held(decoder, G_MAXUINT64);
	if (whole)
		begin(decoder);
	tasks_free(decoder->tasks, decoder->trace->latest);
	unpack_free(decoder->unpack);
	order_free(decoder->order);
	framer_free(decoder->framer);
	g_free(decoder);
	return whole;
}
