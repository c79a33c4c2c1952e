// SPDX-License-Identifier: GPL-2.0-only
/*
 * A capture means something only with the mappings of its moment, so both go through a decoder, which
 * puts them in time order. What it hands out waits in a queue, and is unwound a batch at a time. The
 * queue is emptied before each ROUND is written, so every record keeps its own time.
 */
#include "captures.h"

#include "../cli.h"
#include "input/trace/decoder.h"
#include "mapped.h"
#include "proc.h"
#include "record/stacks/numbering.h"
#include "record/stacks/unwinder.h"
#include "symbols/vdso.h"

#define PATIENCE_MS 5000
#define NO_JOB G_MAXUINT

/* A capture without its stack's bytes, a captured wait, or a thread's exit. */
struct pending {
	struct appfp_record *record;
	GArray *mappings; /* of a capture, as they were then; NULL if it is finished at once */
	guint job;
};

/* A thread's latest captures of waits: the one in which it slept, and the other. */
struct waiter {
	guint64 times[2];
	guint32 frames[2];
};

struct captures {
	struct names *names;
	struct proc_view proc;
	struct trace *trace;
	struct decoder *decoder; /* NULL unless the module captures */
	struct spaces *spaces;
	GHashTable *files; /* the first struct appfp_map of each, which stands for it in `spaces` */
	GArray *queue;	   /* of struct pending */
	GArray *jobs;	   /* the pid of each of the unwinder's */
	GHashTable *waiters; /* by thread */
	struct numbering *numbering;
	struct unwinder *unwinder;
	struct walk walk;
	guint64 count;
	guint64 slowed; /* of those */
};

static bool is_vdso(const struct appfp_map *file)
{
	return g_str_equal(file->path, "[vdso]");
}

/* Every process of the recorder's own architecture has the same vDSO. */
static int open_file(guint job, const struct spaces_mapping *mapping, void *data)
{
	struct captures *captures = data;
	guint32 pid = g_array_index(captures->jobs, guint32, job);
	struct appfp_map *file = mapping->file;

	if (is_vdso(file))
		return vdso_open();
	file->start = mapping->start;
	file->end = mapping->end;
	return mapped_open(proc_pid(captures->proc, pid, pid), file);
}

static void give_up(void *file, void *data)
{
	if (file)
		cli_say("the unwinder crashed or hung on '%s', so stacks may be cut short there",
			((struct appfp_map *)file)->path);
	else
		cli_say("the unwinder keeps failing, so the rest of the stacks are cut short");
}

/* An address that no mapping holds may be any word of the stack, and so is not kept. */
static guint32 add_user_frame(struct captures *captures, const struct pending *pending,
			      guint32 caller, guint64 address)
{
	const struct appfp_capture *capture = (const void *)pending->record;
	guint32 pid = capture->pid;
	const struct spaces_mapping *mapping =
		pending->mappings ? spaces_search(pending->mappings, address) :
				    spaces_find(captures->spaces, pid, capture->image, address);
	struct appfp_map *file = mapping ? mapping->file : NULL;
	struct appfp_frame frame = { .caller = caller };

	if (!mapping) {
		frame.code = numbering_code(captures->numbering, APPFP_CODE_UNKNOWN, 0);
	} else if (!file) {
		names_generated(captures->names, pid, address);
		frame.code = numbering_code(captures->numbering, APPFP_CODE_ANONYMOUS, pid);
		frame.offset = address;
	} else if (is_vdso(file)) {
		names_vdso(captures->names);
		frame.code = numbering_code(captures->numbering, APPFP_CODE_VDSO, 0);
		frame.offset = address - mapping->start;
	} else {
		frame.code = numbering_file(captures->numbering, &file->file, file->path);
		frame.offset = address - mapping->start + mapping->offset;
	}
	return numbering_add(captures->numbering, frame);
}

static guint32 add_user_frames(struct captures *captures, const struct pending *pending)
{
	const struct appfp_capture *capture = (const void *)pending->record;
	struct walk *walk = &captures->walk;
	guint32 frame = 0;

	walk->count = 0;
	if (pending->job != NO_JOB)
		unwinder_result(captures->unwinder, pending->job, walk);
	if (!walk->count) {
		walk->addresses[walk->count++] =
			capture->words[capture->nr_kernel + capture->nr_registers - 1];
		walk->whole = !captures->unwinder;
	}
	if (!walk->whole)
		frame = numbering_cut(captures->numbering);
	for (guint i = walk->count; i-- > 0;)
		frame = add_user_frame(captures, pending, frame, walk->addresses[i]);
	return frame;
}

/* Returns the innermost frame. */
static guint32 add_stack(struct captures *captures, const struct pending *pending)
{
	const struct appfp_capture *capture = (const void *)pending->record;
	guint32 frame = capture->nr_registers ? add_user_frames(captures, pending) : 0;

	for (guint i = capture->nr_kernel; i-- > 0;)
		frame = numbering_add(
			captures->numbering,
			(struct appfp_frame){
				frame, numbering_code(captures->numbering, APPFP_CODE_KERNEL, 0),
				names_kernel(captures->names, capture->words[i] - !!i) });
	return frame ?: numbering_cut(captures->numbering);
}

static void finish_capture(struct captures *captures, const struct pending *pending)
{
	const struct appfp_capture *capture = (const void *)pending->record;
	struct appfp_stack_run run = { capture->head,
				       capture->thread,
				       capture->image,
				       capture->ns,
				       add_stack(captures, pending),
				       .key = capture->key };
	bool runnable = capture->flags & APPFP_CAPTURE_RUNNABLE;
	struct waiter *waiter;

	if (!runnable && !(capture->flags & APPFP_CAPTURE_BLOCKED)) {
		numbering_add_run(captures->numbering, &run);
		return;
	}
	waiter = g_hash_table_lookup(captures->waiters, GSIZE_TO_POINTER(capture->thread));
	if (!waiter) {
		waiter = g_new0(struct waiter, 1);
		g_hash_table_insert(captures->waiters, GSIZE_TO_POINTER(capture->thread), waiter);
	}
	waiter->times[runnable] = capture->head.time;
	waiter->frames[runnable] = run.frame;
}

static void finish_wait(struct captures *captures, const struct appfp_captured_wait *captured)
{
	const struct waiter *waiter = g_hash_table_lookup(captures->waiters,
							  GSIZE_TO_POINTER(captured->thread));
	struct appfp_stack_wait wait = { captured->head, captured->thread, captured->image,
					 .wait = captured->wait };

	for (guint i = 0; waiter && i < G_N_ELEMENTS(waiter->times); i++)
		if (waiter->times[i] == captured->captured)
			wait.frame = waiter->frames[i];
	wait.frame = wait.frame ?: numbering_cut(captures->numbering);
	numbering_add_wait(captures->numbering, &wait);
}

static void empty_queue(struct captures *captures)
{
	if (captures->jobs->len)
		unwinder_run(captures->unwinder);
	for (guint i = 0; i < captures->queue->len; i++) {
		struct pending *pending = &g_array_index(captures->queue, struct pending, i);
		const void *record = pending->record;

		if (pending->record->type == APPFP_RECORD_CAPTURE)
			finish_capture(captures, pending);
		else if (pending->record->type == APPFP_RECORD_CAPTURED_WAIT)
			finish_wait(captures, record);
		else
			g_hash_table_remove(
				captures->waiters,
				GSIZE_TO_POINTER(((struct appfp_exit *)record)->thread));
		g_clear_pointer(&pending->mappings, g_array_unref);
		g_free(pending->record);
	}
	if (captures->jobs->len)
		unwinder_clear(captures->unwinder);
	g_array_set_size(captures->queue, 0);
	g_array_set_size(captures->jobs, 0);
	numbering_publish(captures->numbering);
}

static void enqueue(struct captures *captures, const struct appfp_record *record)
{
	struct pending pending = { g_memdup2(record, record->size), NULL, NO_JOB };

	g_array_append_val(captures->queue, pending);
}

static void enqueue_capture(struct captures *captures, const struct appfp_capture *capture)
{
	struct pending pending = { g_memdup2(capture, capture->head.size - capture->stack_size),
				   spaces_copy(captures->spaces, capture->pid, capture->image),
				   NO_JOB };

	if (capture->nr_registers == APPFP_REGISTERS) {
		if (unwinder_is_full(captures->unwinder, pending.mappings))
			empty_queue(captures);
		pending.job = captures->jobs->len;
		g_array_append_val(captures->jobs, capture->pid);
		unwinder_add(captures->unwinder, capture, pending.mappings);
	}
	g_array_append_val(captures->queue, pending);
}

static void take_capture(struct captures *captures, const struct appfp_capture *capture)
{
	captures->count++;
	captures->slowed += !!(capture->flags & APPFP_CAPTURE_SLOWED);
	/* With nothing to unwind, neither the capture nor its process's mappings need be copied. */
	if (captures->unwinder)
		enqueue_capture(captures, capture);
	else
		finish_capture(captures, &(struct pending){ (void *)capture, NULL, NO_JOB });
}

/* NULL for memory that has no file. Only the vDSO has a file with no id. */
static struct appfp_map *file_of(struct captures *captures, const struct appfp_map *map)
{
	struct appfp_map *file;

	if (spaces_is_generated(map->path) || (!map->file.inode && !is_vdso(map)))
		return NULL;
	file = g_hash_table_lookup(captures->files, &map->file);
	if (!file) {
		file = g_memdup2(map, map->head.size);
		g_hash_table_insert(captures->files, &file->file, file);
	}
	return file;
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	struct captures *captures = data;

	spaces_task(captures->spaces, thread, record);
	if (record->type == APPFP_RECORD_EXIT && captures->unwinder)
		enqueue(captures, record);
}

static void take_other(const struct appfp_record *head, struct tasks *tasks, void *data)
{
	struct captures *captures = data;
	const void *record = head;

	if (head->type == APPFP_RECORD_CAPTURE)
		take_capture(captures, record);
	else if (head->type == APPFP_RECORD_CAPTURED_WAIT)
		enqueue(captures, head);
	else if (head->type == APPFP_RECORD_MAP)
		spaces_map(captures->spaces, record, file_of(captures, record));
	else if (head->type == APPFP_RECORD_LOST &&
		 ((struct appfp_lost *)record)->kind == APPFP_LOSS_RECORDS)
		spaces_forget(captures->spaces);
}

static void decode(struct captures *captures, const struct appfp_record *record)
{
	decoder_feed(captures->decoder, record, record->size, NULL);
}

static void see_earlier_map(const struct appfp_map *map, void *data)
{
	size_t size = sizeof(*map) + strlen(map->path) + 1;
	g_autofree struct appfp_map *record = g_malloc0(size + APPFP_RECORD_ALIGN);
	struct captures *captures = data;

	memcpy(record, map, size);
	record->head.type = APPFP_RECORD_MAP;
	record->head.size = size + -size % APPFP_RECORD_ALIGN;
	if (captures->decoder)
		decode(captures, &record->head);
}

static void begin(struct captures *captures, const struct appfp_recording_info *recording)
{
	static const struct decoder_ops decoder_ops = { .task = take_task, .other = take_other };
	static const struct unwinder_ops unwinder_ops = { open_file, give_up };
	struct appfp_trace_header header = { .version = APPFP_TRACE_VERSION,
					     .size = sizeof(header) };

	if (!(recording->flags & APPFP_RECORDING_PLACES))
		return;
	if (recording->flags & APPFP_RECORDING_STACKS)
		captures->unwinder = unwinder_new(&unwinder_ops, captures, PATIENCE_MS);
	memcpy(header.magic, APPFP_TRACE_MAGIC, sizeof(header.magic));
	captures->decoder = decoder_new(captures->trace, &decoder_ops, captures);
	decoder_feed(captures->decoder, &header, sizeof(header), NULL);
}

static void end_round(struct captures *captures, guint64 time)
{
	decode(captures, &(struct appfp_record){ APPFP_RECORD_ROUND, sizeof(struct appfp_record),
						 APPFP_NO_CPU, time });
	empty_queue(captures);
}

static void see(struct inserter *inserter, const struct appfp_record *record, void *data)
{
	struct captures *captures = data;

	if (record->type == APPFP_RECORD_RECORDING)
		begin(captures, (const void *)record);
	if (!captures->decoder)
		return;
	switch (record->type) {
	case APPFP_RECORD_CAPTURE:
	case APPFP_RECORD_CAPTURED_WAIT:
		inserter_replace(inserter, NULL);
		G_GNUC_FALLTHROUGH;
	case APPFP_RECORD_RECORDING:
	case APPFP_RECORD_LOST:
	case APPFP_RECORD_THREAD:
	case APPFP_RECORD_FORK:
	case APPFP_RECORD_EXEC:
	case APPFP_RECORD_EXIT:
	case APPFP_RECORD_MAP:
		decode(captures, record);
		break;
	case APPFP_RECORD_ROUND:
		end_round(captures, MIN(record->time, inserter_held(inserter)));
		break;
	case APPFP_RECORD_END:
		end_round(captures, inserter_latest(inserter));
		break;
	}
}

struct captures *captures_new(struct inserter *inserter, struct mappings *mappings,
			      struct names *names)
{
	struct captures *captures = g_new0(struct captures, 1);

	captures->names = names;
	captures->proc = proc_look();
	captures->trace = trace_new();
	captures->spaces = spaces_new();
	captures->files = g_hash_table_new_full(spaces_file_hash, spaces_file_equal, NULL, g_free);
	captures->queue = g_array_new(FALSE, FALSE, sizeof(struct pending));
	captures->jobs = g_array_new(FALSE, FALSE, sizeof(guint32));
	captures->waiters = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	captures->numbering = numbering_new(inserter);
	mappings_listen(mappings, see_earlier_map, captures);
	inserter_listen(inserter, see, captures);
	return captures;
}

/* The inserter must still exist, since a stream that was cut short leaves captures to finish. */
void captures_free(struct captures *captures)
{
	if (captures->decoder)
		decoder_finish(captures->decoder, NULL);
	empty_queue(captures);
	g_clear_pointer(&captures->unwinder, unwinder_free);
	numbering_free(captures->numbering);
	g_hash_table_unref(captures->waiters);
	g_array_unref(captures->jobs);
	g_array_unref(captures->queue);
	g_hash_table_unref(captures->files);
	spaces_free(captures->spaces);
	trace_free(captures->trace);
	g_free(captures);
}

void captures_report(const struct captures *captures)
{
	if (captures->slowed)
		cli_say("the recorder fell behind, so it took %" G_GUINT64_FORMAT
			" of %" G_GUINT64_FORMAT
			" stacks at a lower rate, and each of those stands for more time",
			captures->slowed, captures->count);
}

guint64 captures_cpu_ns(const struct captures *captures)
{
	return captures->unwinder ? unwinder_cpu_ns(captures->unwinder) : 0;
}
