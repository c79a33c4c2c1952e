// SPDX-License-Identifier: GPL-2.0-only
#include "builder.h"

#include <errno.h>
#include <linux/audit.h>

static struct appfp_record head_at(guint16 type, guint64 time)
{
	return (struct appfp_record){ type, 0, APPFP_NO_CPU, BUILD_START + time };
}

void build_record(GByteArray *trace, struct appfp_record head, const void *record, size_t size,
		  const char *string)
{
	size_t length = string ? strlen(string) + 1 : 0, start = trace->len;

	head.size = (size + length + APPFP_RECORD_ALIGN - 1) & -APPFP_RECORD_ALIGN;
	g_byte_array_set_size(trace, start + head.size);
	memset(trace->data + start, 0, head.size);
	memcpy(trace->data + start, record, size);
	memcpy(trace->data + start + size, string ?: "", length);
	memcpy(trace->data + start, &head, sizeof(head));
}

void build_event(GByteArray *trace, struct appfp_event_info event, const char *name)
{
	build_record(trace, head_at(APPFP_RECORD_EVENT, 0), &event, sizeof(event), name);
}

GByteArray *build_preamble(enum appfp_scope scope, guint64 interval_ns)
{
	static const struct appfp_trace_header header = { APPFP_TRACE_MAGIC, 1, sizeof(header) };
	static const struct appfp_machine machine = {
		.flags = APPFP_MACHINE_PMU,
		.cpus = 4,
		.native_abi = AUDIT_ARCH_X86_64,
		.compat_abi = AUDIT_ARCH_I386,
		.arch = "x86_64",
		.kernel = "6.1.0",
	};
	struct appfp_recording_info recording = { .interval_ns = interval_ns, .scope = scope };
	GByteArray *trace = g_byte_array_new();

	g_byte_array_append(trace, (const void *)&header, sizeof(header));
	build_record(trace, head_at(APPFP_RECORD_MACHINE, 0), &machine, sizeof(machine), NULL);
	build_record(trace, head_at(APPFP_RECORD_RECORDING, 0), &recording, sizeof(recording),
		     NULL);
	return trace;
}

GByteArray *build_trace(enum appfp_scope scope)
{
	static const struct appfp_event_info events[] = {
		{ .index = INSTRUCTIONS, .role = APPFP_ROLE_REFERENCE },
		{ .index = MISSES },
		{ .index = SYSCALLS, .type = APPFP_TYPE_OWN, .config = { APPFP_OWN_SYSCALLS } },
		{ .index = TASK_CLOCK, .flags = APPFP_EVENT_CLOCK },
		{ .index = BROKEN, .error = ENOENT },
	};
	static const char *const names[] = { "instructions", "misses", "syscalls", "task-clock",
					     "broken" };
	GByteArray *trace = build_preamble(scope, 5 * MS);

	for (guint i = 0; i < G_N_ELEMENTS(events); i++)
		build_event(trace, events[i], names[i]);
	return trace;
}

void build_cpu(GByteArray *trace, guint32 cpu, const char *pmu)
{
	struct appfp_record head = head_at(APPFP_RECORD_CPU, 0);
	struct appfp_cpu_info info = { .core_type = g_str_hash(pmu) };

	head.cpu = cpu;
	g_strlcpy(info.pmu, pmu, sizeof(info.pmu));
	build_record(trace, head, &info, sizeof(info), NULL);
}

void build_name(GByteArray *trace, guint16 type, guint64 time, guint64 id, const char *name)
{
	struct appfp_name record = { .id = id };

	build_record(trace, head_at(type, time), &record, sizeof(record), name);
}

void build_task(GByteArray *trace, guint16 type, guint64 time, struct appfp_task task)
{
	task.process = task.process ?: task.thread;
	task.pid = BUILD_PID + task.process;
	task.tid = BUILD_PID + task.thread;
	task.joined = task.joined ?: task.parent ? APPFP_JOINED_FORK : APPFP_JOINED_ROOT;
	build_record(trace, head_at(type, time), &task, sizeof(task), NULL);
}

void build_program(GByteArray *trace, guint64 time, guint64 id, guint64 parent, const char *name)
{
	struct appfp_task task = { .thread = id, .image = parent, .parent = parent };

	if (parent)
		build_task(trace, APPFP_RECORD_FORK, time, task);
	task.image = id;
	build_name(trace, APPFP_RECORD_IMAGE, time, id, name);
	build_task(trace, APPFP_RECORD_EXEC, time, task);
}

void build_exit(GByteArray *trace, guint64 time, guint64 thread, guint32 status)
{
	struct appfp_exit record = { .thread = thread, .status = status };

	build_record(trace, head_at(APPFP_RECORD_EXIT, time), &record, sizeof(record), NULL);
}

void build_slice(GByteArray *trace, struct built_slice slice)
{
	size_t entries = (slice.nr_counts + slice.nr_calls) * sizeof(slice.entries[0]);
	g_autofree struct appfp_slice *record = g_malloc(sizeof(*record) + entries);
	struct appfp_record head = head_at(APPFP_RECORD_SLICE, slice.end);

	head.cpu = slice.cpu;
	*record = (struct appfp_slice){
		.thread = slice.thread,
		.image = slice.image,
		.cgroup = slice.cgroup,
		.start = head.time - slice.cpu_ns,
		.cpu_ns = slice.cpu_ns,
		.wait_ns = slice.wait_ns,
		.nr_counts = slice.nr_counts,
		.nr_calls = slice.nr_calls,
		.flags = slice.flags,
	};
	memcpy(record->entries, slice.entries, entries);
	build_record(trace, head, record, sizeof(*record) + entries, NULL);
}

void build_run(GByteArray *trace, guint64 end, guint64 thread, guint64 image, guint64 cpu_ns)
{
	struct built_slice slice = { thread, image, .end = end, .cpu_ns = cpu_ns, .nr_counts = 1 };

	slice.entries[0] = APPFP_ENTRY(INSTRUCTIONS, cpu_ns);
	build_slice(trace, slice);
}

void build_round(GByteArray *trace, guint64 time)
{
	struct appfp_record head = head_at(APPFP_RECORD_ROUND, time);

	build_record(trace, head, &head, sizeof(head), NULL);
}

void build_loss(GByteArray *trace, guint64 time, guint32 kind, guint64 count)
{
	struct appfp_lost record = { .count = count, .kind = kind };

	build_record(trace, head_at(APPFP_RECORD_LOST, time), &record, sizeof(record), NULL);
}

static gboolean decode(struct decoder *decoder, const void *bytes, size_t size)
{
	decoder_feed(decoder, bytes, size, NULL);
	return decoder_finish(decoder, NULL);
}

struct trace *build_decode(const GByteArray *bytes, size_t size, const struct decoder_ops *ops,
			   void *data)
{
	struct trace *trace = trace_new();

	if (!decode(decoder_new(trace, ops, data), bytes->data, size))
		g_clear_pointer(&trace, trace_free);
	return trace;
}

struct series *build_series(const GByteArray *bytes, struct selection selection)
{
	struct series *series = series_new();
	struct trace *trace = trace_new();
	struct feed *feed;

	selection.to_ns = selection.to_ns ?: G_MAXUINT64;
	series->correlate = TRUE;
	feed = feed_new(series, trace, &selection);
	decode(decoder_new(trace, &feed_ops, feed), bytes->data, bytes->len);
	feed_finish(feed);
	trace_free(trace);
	series_sort(series);
	return series;
}
