// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/watch/recent.h"

#include "input/trace/slice.h"

#include <appfp/captures.h>
#include <string.h>

/* Records are dropped a chunk at a time. */
#define CHUNK_NS (TRACE_SECOND / 4)
#define CHUNK_BYTES (1 << 20)
#define MOST_HEAD_BYTES (4 << 20)

struct chunk {
	guint64 start;
	GByteArray *records;
};

struct recent {
	const struct trace *trace;
	guint64 keep_ns;
	GByteArray *head; /* the records that describe the machine and the recording */
	GQueue chunks;	  /* oldest first */
	size_t bytes;
	/* What the dropped records said. The `data` of a thread is its latest WAITING record. */
	struct trace *past;
	struct tasks *tasks;
	struct appfp_record *clock;
	struct appfp_record *weights;
	struct appfp_record *counters;
	guint64 start;
};

#define for_each_record(record, bytes)                                  \
	for (const struct appfp_record *record = (void *)(bytes)->data; \
	     (const guint8 *)record < (bytes)->data + (bytes)->len;     \
	     record = (const void *)((const char *)record + record->size))

static void chunk_free(void *data)
{
	struct chunk *chunk = data;

	g_byte_array_unref(chunk->records);
	g_free(chunk);
}

static void replace(struct appfp_record **kept, const struct appfp_record *record)
{
	g_free(*kept);
	*kept = g_memdup2(record, record->size);
}

/* The module says only once that a thread's process is a server. */
static void remember_wait(struct recent *recent, const struct appfp_waiting *record)
{
	struct trace_thread *thread = tasks_thread(recent->tasks, record->thread,
						   record->head.time);
	struct appfp_waiting *last = thread->data ?: g_new0(struct appfp_waiting, 1);
	guint server = last->wait.flags & APPFP_WAIT_SERVER;

	*last = *record;
	last->wait.flags |= server;
	thread->data = last;
}

static void remember(struct recent *recent, const struct appfp_record *record)
{
	const struct appfp_leave *leave = (const void *)record;
	const struct appfp_lost *lost = (const void *)record;
	struct tasks *tasks = recent->tasks;
	const void *body = record;

	if (record->type == APPFP_RECORD_IMAGE || record->type == APPFP_RECORD_CGROUP)
		tasks_name(tasks, body);
	else if (record->type >= APPFP_RECORD_THREAD && record->type <= APPFP_RECORD_EXEC)
		tasks_define(tasks, body)->away = FALSE;
	else if (record->type == APPFP_RECORD_RENAME)
		tasks_rename(tasks, body);
	else if (record->type == APPFP_RECORD_EXIT)
		tasks_exit(tasks, body);
	else if (record->type == APPFP_RECORD_LEAVE)
		tasks_thread(tasks, leave->thread, record->time)->away = TRUE;
	else if (record->type == APPFP_RECORD_LOST && lost->kind == APPFP_LOSS_RECORDS)
		tasks_lose(tasks, record->time);
	else if (record->type == APPFP_RECORD_WAITING)
		remember_wait(recent, body);
	else if (record->type == APPFP_RECORD_CLOCK)
		replace(&recent->clock, record);
	else if (record->type == APPFP_RECORD_WEIGHTS)
		replace(&recent->weights, record);
	else if (record->type == APPFP_RECORD_COUNTERS)
		replace(&recent->counters, record);
}

static void drop_oldest(struct recent *recent)
{
	struct chunk *chunk = g_queue_pop_head(&recent->chunks);

	for_each_record(record, chunk->records)
		remember(recent, record);
	recent->bytes -= chunk->records->len;
	recent->start = ((struct chunk *)g_queue_peek_head(&recent->chunks))->start;
	tasks_sweep(recent->tasks, recent->start);
	chunk_free(chunk);
}

static gboolean has_too_much(const struct recent *recent, guint64 now)
{
	const GList *second = recent->chunks.head->next;

	return second && (recent->bytes + CHUNK_BYTES > RECENT_MOST_BYTES ||
			  ((struct chunk *)second->data)->start + recent->keep_ns <= now);
}

static struct chunk *begin_chunk(struct recent *recent, guint64 now)
{
	struct chunk *last = g_queue_peek_tail(&recent->chunks), *chunk = g_new(struct chunk, 1);

	if (last) {
		guint length = last->records->len;

		/* This gives back the room that the array had grown in advance. */
		last->records = g_byte_array_new_take(
			g_realloc(g_byte_array_free(last->records, FALSE), length), length);
	}
	*chunk = (struct chunk){ MAX(now, last ? last->start : 0), g_byte_array_new() };
	g_queue_push_tail(&recent->chunks, chunk);
	while (has_too_much(recent, now))
		drop_oldest(recent);
	return chunk;
}

static gboolean is_of_head(const struct appfp_record *record)
{
	return record->type <= APPFP_RECORD_CPU || record->type == APPFP_RECORD_METRIC;
}

/* Mappings, stacks and what discovery found all refer to definitions of any age. */
static gboolean stands_alone(const struct appfp_record *record)
{
	return record->type < APPFP_RECORD_CAPTURE && record->type != APPFP_RECORD_MAP &&
	       record->type != APPFP_RECORD_END;
}

/* A CPU is described again whenever its room changes, and the first is enough. */
static gboolean repeats_cpu(const struct recent *recent, const struct appfp_record *cpu)
{
	for_each_record(record, recent->head)
		if (record->type == APPFP_RECORD_CPU && record->cpu == cpu->cpu)
			return TRUE;
	return FALSE;
}

static void take_record(const struct appfp_record *record, void *data)
{
	struct recent *recent = data;
	struct chunk *chunk = g_queue_peek_tail(&recent->chunks);

	if (is_of_head(record) && recent->head->len < MOST_HEAD_BYTES &&
	    !(record->type == APPFP_RECORD_CPU && repeats_cpu(recent, record)))
		g_byte_array_append(recent->head, (const void *)record, record->size);
	if (is_of_head(record) || !stands_alone(record))
		return;
	if (!chunk || record->time >= chunk->start + CHUNK_NS ||
	    chunk->records->len + record->size > CHUNK_BYTES)
		chunk = begin_chunk(recent, record->time);
	g_byte_array_append(chunk->records, (const void *)record, record->size);
	recent->bytes += record->size;
}

static void forget_nothing(struct trace_thread *thread, guint64 end, void *data)
{
}

struct recent *recent_new(const struct trace *trace, struct decoder *decoder, guint64 keep_ns)
{
	struct recent *recent = g_new(struct recent, 1);

	*recent = (struct recent){
		.trace = trace,
		.keep_ns = keep_ns,
		.head = g_byte_array_sized_new(APPFP_RECORD_MAX),
		.past = trace_new(),
	};
	recent->tasks = tasks_new(recent->past, forget_nothing, NULL);
	decoder_tap(decoder, take_record, recent);
	return recent;
}

void recent_free(struct recent *recent)
{
	g_queue_clear_full(&recent->chunks, chunk_free);
	tasks_free(recent->tasks, 0);
	trace_free(recent->past);
	g_byte_array_unref(recent->head);
	g_free(recent->clock);
	g_free(recent->weights);
	g_free(recent->counters);
	g_free(recent);
}

/* It lies on the grid of intervals. */
guint64 recent_start_ns(const struct recent *recent)
{
	guint64 ns = trace_elapsed(recent->trace, recent->start);

	return ns - ns % MAX(recent->trace->interval_ns, 1);
}

struct writer {
	FILE *stream;
	guint64 start;
	guint64 intervals; /* before that */
	guint64 lacked_ns; /* for which another recording had the counters before that */
	union {
		struct appfp_record head;
		struct appfp_recording_info recording;
		struct appfp_clock clock;
		struct appfp_counters_info counters;
		struct appfp_name name;
		struct appfp_slice slice;
		struct appfp_waiting waiting;
		char bytes[APPFP_RECORD_MAX];
	} record;
};

/* A wait may have begun long before the trace does. */
static void cut_wait(struct appfp_wait *wait, guint64 most_ns)
{
	wait->ns = MIN(wait->ns, most_ns);
	wait->longest_ns = MIN(wait->longest_ns, wait->ns);
}

static void cut_slice(const struct writer *writer, struct appfp_slice *slice)
{
	const struct appfp_slice_causes *causes = slice_causes(slice);
	guint64 most_ns = slice->head.time - writer->start;

	slice->start = MAX(slice->start, writer->start);
	slice->interval -= MIN(slice->interval, writer->intervals);
	slice->wait_ns = MIN(slice->wait_ns, most_ns);
	for (guint i = 0; i < causes->nr_waits; i++)
		cut_wait((struct appfp_wait *)&slice_waits(causes)[i], most_ns);
}

static void cut_counters(struct writer *writer, struct appfp_counters_info *info)
{
	if (info->since < writer->start) {
		writer->lacked_ns = info->lacked_ns;
		if (info->state == APPFP_COUNTERS_LACKED)
			writer->lacked_ns += writer->start - info->since;
		info->since = writer->start;
	}
	info->lacked_ns -= MIN(info->lacked_ns, writer->lacked_ns);
}

/* Writes a record as a trace that began at the writer's start would have it. */
static void put(struct writer *writer, const struct appfp_record *record)
{
	guint64 shift = writer->start - MIN(writer->start, record->time);
	struct appfp_record *head = memmove(&writer->record, record, record->size);

	head->time += shift;
	if (head->type == APPFP_RECORD_RECORDING) {
		writer->record.recording.flags &= ~(APPFP_RECORDING_MAPS | APPFP_RECORDING_PLACES |
						    APPFP_RECORDING_STACKS);
	} else if (head->type == APPFP_RECORD_CLOCK) {
		writer->record.clock.realtime_ns += shift;
		writer->record.clock.monotonic_ns += shift;
	} else if (head->type == APPFP_RECORD_COUNTERS) {
		cut_counters(writer, &writer->record.counters);
	} else if (head->type == APPFP_RECORD_SLICE) {
		cut_slice(writer, &writer->record.slice);
	} else if (head->type == APPFP_RECORD_WAITING) {
		cut_wait(&writer->record.waiting.wait, head->time - writer->start);
	}
	(void)fwrite(head, 1, head->size, writer->stream);
}

/* A cgroup's name stands for its path too. */
static void put_name(struct writer *writer, guint type, const struct trace_name *name)
{
	size_t length = MIN(strlen(name->text), APPFP_RECORD_MAX / 2);
	size_t size = (sizeof(struct appfp_name) + length + APPFP_RECORD_ALIGN) &
		      ~(size_t)(APPFP_RECORD_ALIGN - 1);

	if (!name->known)
		return;
	memset(&writer->record, 0, size);
	writer->record.head = (struct appfp_record){ type, size, .cpu = APPFP_NO_CPU };
	writer->record.name.id = name->id;
	memcpy(writer->record.name.name, name->text, length);
	put(writer, &writer->record.head);
}

static void put_thread(struct writer *writer, const struct trace_thread *thread)
{
	const struct trace_process *process = thread->process;
	struct appfp_task task = {
		.head = { APPFP_RECORD_THREAD, sizeof(task), .cpu = APPFP_NO_CPU },
		.thread = thread->id,
		.process = process->id,
		.image = thread->image->id,
		.parent = process->parent,
		.pid = process->pid,
		.tid = thread->tid,
		.ns_tid = thread->tid,
		.joined = process->joined,
	};

	if (!thread->known || thread->exited || thread->away)
		return;
	g_strlcpy(task.comm, thread->comm, sizeof(task.comm));
	put_name(writer, APPFP_RECORD_IMAGE, thread->image);
	put(writer, &task.head);
}

static void put_past(struct writer *writer, const struct recent *recent)
{
	g_autoptr(GList) cgroups = tasks_list_cgroups(recent->tasks);
	g_autoptr(GList) threads = tasks_list_threads(recent->tasks);

	if (recent->clock)
		put(writer, recent->clock);
	if (recent->weights)
		put(writer, recent->weights);
	if (recent->counters)
		put(writer, recent->counters);
	for (const GList *link = cgroups; link; link = link->next)
		put_name(writer, APPFP_RECORD_CGROUP, link->data);
	for (const GList *link = threads; link; link = link->next)
		put_thread(writer, link->data);
	for (const GList *link = threads; link; link = link->next) {
		const struct trace_thread *thread = link->data;

		if (thread->data && thread->known && !thread->exited && !thread->away)
			put(writer, thread->data);
	}
}

void recent_write(const struct recent *recent, FILE *stream)
{
	struct appfp_trace_header header = { .version = APPFP_TRACE_VERSION,
					     .size = sizeof(header) };
	g_autofree struct writer *writer = g_new0(struct writer, 1);

	writer->stream = stream;
	writer->start = recent->trace->start + recent_start_ns(recent);
	writer->intervals = recent_start_ns(recent) / MAX(recent->trace->interval_ns, 1);
	memcpy(header.magic, APPFP_TRACE_MAGIC, sizeof(header.magic));
	(void)fwrite(&header, 1, sizeof(header), stream);
	for_each_record(record, recent->head)
		put(writer, record);
	put_past(writer, recent);
	for (const GList *link = recent->chunks.head; link; link = link->next)
		for_each_record(record, ((const struct chunk *)link->data)->records)
			put(writer, record);
}
