// SPDX-License-Identifier: GPL-2.0-only
#include "raw.h"
#include "input/trace/unpack.h"
#include "shell.h"

struct raw raw_parse(const void *bytes, size_t size)
{
	const struct appfp_trace_header *header = bytes;
	struct raw raw = { .bytes = bytes, .size = size, .unpacked = g_byte_array_new() };

	if (size < sizeof(*header))
		return raw;
	CHECK(!memcmp(header->magic, APPFP_TRACE_MAGIC, sizeof(header->magic)));
	raw.whole = header->size;
	while (raw.whole + sizeof(struct appfp_record) <= size) {
		const struct appfp_record *record = bytes + raw.whole;

		if (record->size < sizeof(*record) || record->size % APPFP_RECORD_ALIGN)
			fail("the record at byte %zu has size %u", raw.whole, record->size);
		if (raw.whole + record->size > size)
			break;
		raw.whole += record->size;
	}
	return raw;
}

struct raw raw_load(const char *path)
{
	char *bytes;
	size_t size;

	CHECK(g_file_get_contents(path, &bytes, &size, NULL));
	return raw_parse(bytes, size);
}

void raw_free(struct raw *raw)
{
	g_free((char *)raw->bytes);
	g_byte_array_unref(raw->unpacked);
}

/* If a slice can do without its last byte that is not zero, that byte is stray. */
static void check_padding(struct unpack *unpack, const struct appfp_record *record)
{
	g_autofree struct appfp_record *shorter = g_memdup2(record, record->size);
	const char *damage;

	while (!((const char *)shorter)[--shorter->size])
		;
	if (unpack_slice(unpack, shorter, &damage))
		fail("a slice has a stray byte at %u", shorter->size);
}

static void append(const struct appfp_record *record, void *array)
{
	g_byte_array_append(array, (const void *)record, record->size);
}

static void unpack_all(const struct raw *raw)
{
	struct trace *trace = trace_new();
	struct unpack *unpack = unpack_new(trace);

	for_each_record(appfp_record, record, raw, RAW_ANY) {
		const struct appfp_slice *slice;
		const char *damage;

		if (record->type <= APPFP_RECORD_EVENT)
			trace_note(trace, record);
		if (record->type == APPFP_RECORD_PACKED_RUNS)
			CHECK(!unpack_runs(record, append, raw->unpacked));
		if (record->type != APPFP_RECORD_PACKED_SLICE)
			continue;
		slice = unpack_slice(unpack, record, &damage);
		if (!slice)
			fail("a slice has %s", damage);
		append(&slice->head, raw->unpacked);
		check_padding(unpack, record);
	}
	unpack_free(unpack);
	trace_free(trace);
}

const void *raw_next(const struct raw *raw, unsigned int type, const void *after)
{
	const struct appfp_trace_header *header = (const void *)raw->bytes;
	const struct appfp_record *record = after;
	const void *next, *end;

	if (!raw->whole)
		return NULL;
	next = raw->bytes + header->size;
	end = raw->bytes + raw->whole;
	if (type == APPFP_RECORD_SLICE || type == APPFP_RECORD_STACK_RUN) {
		if (!raw->unpacked->len)
			unpack_all(raw);
		next = raw->unpacked->data;
		end = next + raw->unpacked->len;
	}
	for (next = after ? after + record->size : next; next < end; next += record->size) {
		record = next;
		if (type == RAW_ANY || record->type == type)
			return record;
	}
	return NULL;
}

size_t raw_count(const struct raw *raw, unsigned int type)
{
	size_t count = 0;

	if (type == APPFP_RECORD_SLICE)
		type = APPFP_RECORD_PACKED_SLICE;
	for_each_record(appfp_record, record, raw, type)
		count++;
	return count;
}

const struct appfp_event_info *raw_event(const struct raw *raw, const char *name)
{
	for_each_record(appfp_event_info, event, raw, APPFP_RECORD_EVENT)
		if (!strcmp(event->name, name))
			return event;
	fail("the trace has no event %s", name);
}

const struct appfp_event_info *raw_reference(const struct raw *raw)
{
	for_each_record(appfp_event_info, event, raw, APPFP_RECORD_EVENT)
		if (event->role == APPFP_ROLE_REFERENCE && !event->error)
			return event;
	fail("the trace has no reference");
}

const char *raw_image(const struct raw *raw, __u64 id)
{
	for_each_record(appfp_name, image, raw, APPFP_RECORD_IMAGE)
		if (image->id == id)
			return image->name;
	return NULL;
}

const struct appfp_task *raw_task(const struct raw *raw, unsigned int type, pid_t tid)
{
	for_each_record(appfp_task, task, raw, type)
		if (task->tid == (__u32)tid)
			return task;
	return NULL;
}

static GHashTable *images_of(const struct raw *raw, const char *program)
{
	GHashTable *ids = g_hash_table_new(g_int64_hash, g_int64_equal);

	for_each_record(appfp_name, image, raw, APPFP_RECORD_IMAGE)
		if (!strcmp(image->name, program))
			g_hash_table_add(ids, (void *)&image->id);
	return ids;
}

const struct appfp_task *raw_exec(const struct raw *raw, const char *program)
{
	GHashTable *images = images_of(raw, program);

	for_each_record(appfp_task, task, raw, APPFP_RECORD_EXEC)
		if (g_hash_table_contains(images, &task->image))
			return task;
	return NULL;
}

const struct appfp_exit *raw_exit(const struct raw *raw, __u64 thread)
{
	for_each_record(appfp_exit, record, raw, APPFP_RECORD_EXIT)
		if (record->thread == thread)
			return record;
	return NULL;
}

size_t raw_broken_promises(const struct raw *raw)
{
	__u64 promise = 0;
	size_t broken = 0;

	for_each_record(appfp_record, record, raw, RAW_ANY) {
		broken += record->time < promise;
		if (record->type == APPFP_RECORD_ROUND)
			promise = record->time;
	}
	return broken;
}

size_t raw_samples_at(const struct raw *raw, __u64 ip)
{
	size_t count = 0;

	for_each_record(appfp_sample, sample, raw, APPFP_RECORD_SAMPLE)
		count += sample->ip == ip;
	return count;
}

__u64 raw_lost(const struct raw *raw, enum appfp_loss kind)
{
	__u64 count = 0;

	for_each_record(appfp_lost, lost, raw, APPFP_RECORD_LOST)
		if (lost->kind == kind)
			count += lost->count;
	return count;
}

unsigned int raw_most_room(const struct raw *raw)
{
	unsigned int room = 0;

	for_each_record(appfp_cpu_info, cpu, raw, APPFP_RECORD_CPU)
		room = MAX(room, cpu->room);
	return room;
}

gint64 slice_count(const struct appfp_slice *slice, unsigned int event)
{
	for (int i = 0; i < slice->nr_counts; i++)
		if (APPFP_ENTRY_KEY(slice->entries[i]) == event)
			return APPFP_ENTRY_VALUE(slice->entries[i]);
	return -1;
}

static void add_slice(struct sums *sums, const struct appfp_slice *slice, unsigned int event)
{
	const __u64 *calls = slice->entries + slice->nr_counts;
	gint64 count = slice_count(slice, event);

	sums->slices++;
	sums->cpu_ns += slice->cpu_ns;
	sums->wait_ns += slice->wait_ns;
	if (count >= 0) {
		sums->count += count;
		sums->counted_ns += slice->cpu_ns;
	}
	for (int i = 0; i < slice->nr_calls; i++) {
		CHECK(APPFP_ENTRY_KEY(calls[i]) < G_N_ELEMENTS(sums->calls));
		sums->calls[APPFP_ENTRY_KEY(calls[i])] += APPFP_ENTRY_VALUE(calls[i]);
	}
}

struct sums *raw_sum(const struct raw *raw, struct selection selection)
{
	int event = (selection.event ? raw_event(raw, selection.event) : raw_reference(raw))->index;
	GHashTable *images = selection.program ? images_of(raw, selection.program) : NULL;
	struct sums *sums = g_new0(struct sums, 1);

	for_each_record(appfp_slice, slice, raw, APPFP_RECORD_SLICE)
		if (!(slice->flags & APPFP_SLICE_PROVISIONAL) &&
		    (!selection.thread || slice->thread == selection.thread) &&
		    (!images || g_hash_table_contains(images, &slice->image)))
			add_slice(sums, slice, event);
	return sums;
}
