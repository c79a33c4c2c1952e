// SPDX-License-Identifier: GPL-2.0-only
/*
 * --timeline. A slice or a loss is reported when it is over, and a name may come after its use.
 * So records wait for a while as entries, and are drawn in the order in which they began.
 */
#include "draw.h"
#include "stretches.h"
#include "read/study/notes.h"
#include "read/study/save.h"
#include "util/sort.h"

/* The decoder holds a slice for this long while it lacks a name. */
#define HOLD_NS TRACE_SECOND
#define HOLD_BYTES (32 << 20)

struct timeline {
	const struct trace *trace; /* set while there is a drawing */
	const GArray *causes;	   /* the series' latest */
	struct drawing drawing;
	struct symbols *symbols;
	GSequence *entries;
	struct stretches *stretches;
	size_t bytes;
	guint64 serial;
	/* The latest round up to which every loss has its entry, and the sums of those entries. */
	guint64 whole_until;
	guint64 lost[DRAW_DAMAGE + 1];
};

static int by_time(const void *a, const void *b, void *data)
{
	const struct entry *left = a, *right = b;

	if (left->time != right->time)
		return sort_ascending(left->time, right->time);
	return sort_ascending(left->serial, right->serial);
}

static struct party party_of(struct timeline *timeline, const struct trace_thread *thread,
			     const struct trace_name *image)
{
	return (struct party){ lanes_use(timeline->drawing.lanes, thread),
			       image->known ? g_ref_string_new_intern(image->text) : NULL };
}

static struct party find_party(struct timeline *timeline, struct tasks *tasks, guint64 id,
			       guint64 time)
{
	const struct trace_thread *thread = id ? tasks_thread(tasks, id, time) : NULL;

	return thread ? party_of(timeline, thread, thread->image) : (struct party){ 0 };
}

static void clear_party(struct timeline *timeline, struct party *party)
{
	lanes_release(timeline->drawing.lanes, party->lane);
	g_clear_pointer(&party->program, g_ref_string_release);
}

static size_t size_of(const struct entry *entry)
{
	return sizeof(*entry) + entry->record->size +
	       (entry->waits ? entry->waits->len * sizeof(struct cause) : 0);
}

static void release(struct timeline *timeline, guint64 until)
{
	while (timeline->bytes) {
		GSequenceIter *first = g_sequence_get_begin_iter(timeline->entries);
		struct entry *entry = g_sequence_get(first);

		if (entry->time > until && timeline->bytes <= HOLD_BYTES)
			return;
		draw_entry(&timeline->drawing, entry);
		clear_party(timeline, &entry->actor);
		clear_party(timeline, &entry->other);
		timeline->bytes -= size_of(entry);
		g_clear_pointer(&entry->waits, g_array_unref);
		g_free(entry->record);
		g_sequence_remove(first);
	}
}

static void add(struct timeline *timeline, struct entry entry, const struct appfp_record *record)
{
	entry.serial = timeline->serial++;
	entry.record = g_memdup2(record, record->size);
	timeline->bytes += size_of(&entry);
	g_sequence_insert_sorted(timeline->entries, g_memdup2(&entry, sizeof(entry)), by_time,
				 NULL);
	if (timeline->bytes > HOLD_BYTES)
		release(timeline, 0);
}

static void add_loss(struct timeline *timeline, guint64 time, guint32 kind, guint64 count)
{
	struct appfp_lost lost = {
		{ APPFP_RECORD_LOST, sizeof(lost), APPFP_NO_CPU, time }, count, kind, 0
	};

	timeline->lost[kind] += count;
	add(timeline, (struct entry){ .time = MIN(timeline->whole_until, time) }, &lost.head);
}

static void add_damage(struct timeline *timeline)
{
	const struct trace *trace = timeline->trace;

	if (trace->damaged != timeline->lost[DRAW_DAMAGE])
		add_loss(timeline, trace->latest, DRAW_DAMAGE,
			 trace->damaged - timeline->lost[DRAW_DAMAGE]);
}

/*
 * A loss lies between the round before its record and that record, in the stream. By time, later
 * rounds come before the record, but the trace's sums have counted it by then.
 */
static void take_round(struct timeline *timeline, guint64 time)
{
	const struct trace *trace = timeline->trace;
	guint64 hold = HOLD_NS + 2 * trace->interval_ns;

	add_damage(timeline);
	if (memcmp(timeline->lost, trace->lost, sizeof(trace->lost)) != 0)
		return;
	timeline->whole_until = time;
	release(timeline, time - MIN(time, hold));
}

static void add_sample(struct timeline *timeline, struct tasks *tasks,
		       const struct appfp_sample *sample)
{
	struct entry entry = { .time = sample->head.time };

	entry.actor = party_of(timeline, tasks_thread(tasks, sample->thread, entry.time),
			       tasks_image(tasks, sample->image, entry.time));
	entry.place = symbols_find(timeline->symbols, sample);
	add(timeline, entry, &sample->head);
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	const struct appfp_discovery_info *discovery = (const void *)record;
	const struct appfp_lost *lost = (const void *)record;
	/* These records start with the thread that acted, and the first two go on with another. */
	const __u64 *ids = (const void *)(record + 1);
	struct entry entry = { .time = record->time };
	struct timeline *timeline = data;

	switch (record->type) {
	case APPFP_RECORD_SIGNAL:
	case APPFP_RECORD_SWITCH:
		entry.other = find_party(timeline, tasks, ids[1], entry.time);
		G_GNUC_FALLTHROUGH;
	case APPFP_RECORD_CALL:
	case APPFP_RECORD_MARK:
		entry.actor = find_party(timeline, tasks, ids[0], entry.time);
		return add(timeline, entry, record);
	case APPFP_RECORD_SAMPLE:
		return add_sample(timeline, tasks, (const void *)record);
	case APPFP_RECORD_LOST:
		return add_loss(timeline, entry.time, MIN(lost->kind, TRACE_LOSS_OTHER),
				lost->count);
	case APPFP_RECORD_ROUND:
		return take_round(timeline, entry.time);
	case APPFP_RECORD_DISCOVERY:
		timeline->drawing.oncpu.has_switches = discovery->watch & APPFP_WATCH_CALLS;
		break;
	default:
		break;
	}
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	struct timeline *timeline = data;
	struct entry entry = { .time = record->time,
			       .actor = party_of(timeline, thread, thread->image) };

	/* A child starts with its parent's image. */
	if (record->type == APPFP_RECORD_FORK) {
		entry.other = entry.actor;
		entry.actor.lane = lanes_use_id(timeline->drawing.lanes,
						((const struct appfp_task *)record)->parent);
		entry.actor.program = entry.other.program ?
					      g_ref_string_acquire(entry.other.program) :
					      NULL;
	}
	add(timeline, entry, record);
}

static void take_slice(const struct trace_slice *slice, void *data)
{
	struct timeline *timeline = data;
	struct entry entry = { .time = slice->record->start,
			       .actor = party_of(timeline, slice->thread, slice->image),
			       .waits = waits_pick(timeline->causes) };

	add(timeline, entry, &slice->record->head);
}

/* The waits that no slice has are drawn at the end of their thread, as a WAITING record's entry. */
static void take_span(const struct trace_span *span, void *data)
{
	struct appfp_record end = { APPFP_RECORD_WAITING, sizeof(end), APPFP_NO_CPU, span->end };
	struct timeline *timeline = data;

	if (!span->last)
		return;
	if (timeline->trace->flags & APPFP_RECORDING_CAUSES)
		add(timeline,
		    (struct entry){ .time = span->end,
				    .actor = party_of(timeline, span->thread, span->thread->image),
				    .waits = waits_pick(timeline->causes) },
		    &end);
	lanes_forget(timeline->drawing.lanes, span->thread);
}

static const char *check_usage(const struct study *study)
{
	if (!study->output || g_str_equal(study->output, "-"))
		return "--timeline needs -o FILE.json";
	if (study->paths[1])
		return "--timeline takes one trace at a time";
	if (study->format == FORMAT_CSV)
		return "--timeline writes JSON, and takes no --csv";
	if (study->selection.by != SERIES_COMMAND)
		return "--timeline has a track for each thread, and takes no --by";
	return NULL;
}

static gboolean prepare(struct study *study, GError **error)
{
	const char *misuse = check_usage(study);
	struct timeline *timeline;

	if (misuse)
		return view_misuse(error, "%s", misuse);
	study->data = timeline = g_new0(struct timeline, 1);
	timeline->stretches = stretches_new(study->series, &timeline->drawing);
	timeline->symbols = symbols_new(NULL, FALSE);
	timeline->entries = g_sequence_new(g_free);
	study->series->slice_causes = g_array_new(FALSE, FALSE, sizeof(struct cause));
	timeline->causes = study->series->slice_causes;
	return TRUE;
}

static void listen_to(struct study *study, struct input *input, struct decoder *decoder)
{
	static const struct decoder_ops ops = {
		.task = take_task,
		.span = take_span,
		.slice = take_slice,
		.other = take_other,
	};
	struct timeline *timeline = study->data;

	timeline->trace = input->trace;
	draw_begin(&timeline->drawing, save_stream(study), input->trace, &study->selection);
	symbols_listen(timeline->symbols, decoder);
	decoder_listen(decoder, &ops, timeline);
}

static void finish(struct study *study)
{
	g_autoptr(GPtrArray) notes = notes_warnings(study);
	struct timeline *timeline = study->data;

	add_damage(timeline);
	release(timeline, G_MAXUINT64);
	stretches_finish(timeline->stretches);
	draw_end(&timeline->drawing, notes);
	timeline->trace = NULL;
}

static gboolean show(struct study *study, GError **error)
{
	finish(study);
	return save_end(study, save_mode(study), error);
}

static void clear(struct study *study)
{
	struct timeline *timeline = study->data;

	if (!timeline)
		return;
	if (timeline->trace)
		finish(study);
	g_sequence_free(timeline->entries);
	stretches_free(timeline->stretches);
	symbols_free(timeline->symbols);
	g_free(timeline);
}

const struct view timeline_view = {
	.option = "timeline",
	.help = "Write a timeline for Perfetto to the file of -o",
	.saves = CONTENT_TIMELINE,
	.warns = TRUE,
	.prepare = prepare,
	.listen = listen_to,
	.show = show,
	.clear = clear,
};
