// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/check.h"

#include "input/trace/call.h"
#include "input/trace/change.h"
#include "input/trace/slice.h"

#include <appfp/recorder.h>
#include <appfp/stacks.h>
#include <string.h>
#include <sys/socket.h>

#include "input/metric.h"

#define MAX_ERRNO 4095

#define SHORT "too few bytes for its type"
#define NO_END "a string with no end"

#define FIELD_ENDS(field) memchr(field, 0, sizeof(field))

static const char *check_tail(const struct appfp_record *record, const char *tail)
{
	return memchr(tail, 0, (const char *)record + record->size - tail) ? NULL : NO_END;
}

static const char *check_machine(const struct trace *trace, const void *record)
{
	const struct appfp_machine *machine = record;

	if (FIELD_ENDS(machine->arch) && FIELD_ENDS(machine->kernel) &&
	    FIELD_ENDS(machine->cpu_name))
		return NULL;
	return NO_END;
}

static const char *check_recording(const struct trace *trace, const void *record)
{
	const struct appfp_recording_info *recording = record;

	return recording->interval_ns && recording->interval_ns <= CHECK_DAY ? NULL : CHECK_ABSURD;
}

static const char *check_event(const struct trace *trace, const void *record)
{
	const struct appfp_event_info *event = record;

	if (event->index >= TRACE_MAX_EVENTS || event->error > MAX_ERRNO)
		return CHECK_ABSURD;
	return check_tail(record, event->name);
}

static const char *check_cpu(const struct trace *trace, const void *record)
{
	const struct appfp_cpu_info *cpu = record;

	if (cpu->head.cpu >= TRACE_MAX_CPUS)
		return CHECK_ABSURD;
	return FIELD_ENDS(cpu->pmu) && FIELD_ENDS(cpu->model) ? NULL : NO_END;
}

static const char *check_lost(const struct trace *trace, const void *record)
{
	const struct appfp_lost *lost = record;

	return lost->count <= APPFP_ENTRY_VALUE_MAX ? NULL : CHECK_ABSURD;
}

static const char *check_name(const struct trace *trace, const void *record)
{
	const struct appfp_name *name = record;

	return check_tail(record, name->name);
}

static const char *check_task(const struct trace *trace, const void *record)
{
	const struct appfp_task *task = record;

	if (!task->thread || !task->process)
		return CHECK_ABSURD;
	return FIELD_ENDS(task->comm) ? NULL : NO_END;
}

static const char *check_rename(const struct trace *trace, const void *record)
{
	const struct appfp_rename *rename = record;

	return FIELD_ENDS(rename->comm) ? NULL : NO_END;
}

static const char *check_leave(const struct trace *trace, const void *record)
{
	const struct appfp_leave *leave = record;

	return leave->thread && leave->wait_ns <= CHECK_LONGEST_RECORDING ? NULL : CHECK_ABSURD;
}

static const char *check_waiting(const struct trace *trace, const void *record)
{
	const struct appfp_waiting *waiting = record;

	return waiting->thread && check_is_wait(&waiting->wait) ? NULL : CHECK_ABSURD;
}

static const char *check_causes(const struct appfp_slice *slice)
{
	const struct appfp_slice_causes *causes = slice_causes(slice);
	size_t room = (const char *)slice + slice->head.size - (const char *)causes;

	if (room < sizeof(*causes) ||
	    room < sizeof(*causes) + causes->nr_entries * sizeof(causes->entries[0]) +
			    causes->nr_waits * sizeof(struct appfp_wait))
		return "more causes than it has room for";
	for (guint i = 0; i < causes->nr_waits; i++)
		if (!check_is_wait(&slice_waits(causes)[i]))
			return CHECK_ABSURD;
	return NULL;
}

static const char *check_slice(const struct trace *trace, const void *record)
{
	const struct appfp_slice *slice = record;
	guint entries = slice->nr_counts + slice->nr_calls;

	if (sizeof(*slice) + entries * sizeof(slice->entries[0]) > slice->head.size)
		return CHECK_OVERFULL;
	if (!check_is_slice(slice))
		return CHECK_ABSURD;
	for (guint i = 0; i < slice->nr_counts; i++)
		if (!trace_event(trace, APPFP_ENTRY_KEY(slice->entries[i])))
			return CHECK_UNDEFINED;
	for (guint i = slice->nr_counts; i < entries; i++)
		if (APPFP_ENTRY_KEY(slice->entries[i]) >= CHECK_CALL_KEYS)
			return CHECK_ABSURD;
	return slice->flags & APPFP_SLICE_CAUSES ? check_causes(slice) : NULL;
}

static const char *check_sample(const struct trace *trace, const void *record)
{
	const struct appfp_sample *sample = record;

	return trace_event(trace, sample->event) ? NULL : CHECK_UNDEFINED;
}

static const char *check_map(const struct trace *trace, const void *record)
{
	const struct appfp_map *map = record;

	return map->start < map->end ? check_tail(record, map->path) : CHECK_ABSURD;
}

static const char *check_weights(const struct trace *trace, const void *record)
{
	const struct appfp_weights *weights = record;

	return weights->count <= weights->head.size - sizeof(*weights) ? NULL : CHECK_ABSURD;
}

static const char *check_build_id(const struct trace *trace, const void *record)
{
	const struct appfp_build_id *id = record;

	return id->length && id->length <= sizeof(id->bytes) ? NULL : CHECK_ABSURD;
}

static const char *check_function(const struct trace *trace, const void *record)
{
	const struct appfp_function *function = record;

	return check_tail(record, function->name) ?: *function->name ? NULL : CHECK_ABSURD;
}

static const char *check_object(const struct trace *trace, const void *record)
{
	const struct appfp_object_info *object = record;

	return object->id ? check_tail(record, object->name) : CHECK_ABSURD;
}

/* These records all start with the id of the thread or the process that acted. */
static const char *check_actor(const struct trace *trace, const void *record)
{
	const __u64 *actor = (const void *)((const struct appfp_record *)record + 1);

	return *actor ? NULL : CHECK_ABSURD;
}

static const char *check_traffic(const struct trace *trace, const void *record)
{
	const struct appfp_traffic *traffic = record;

	if (!traffic->object || traffic->read_bytes > APPFP_ENTRY_VALUE_MAX ||
	    traffic->written_bytes > APPFP_ENTRY_VALUE_MAX)
		return CHECK_ABSURD;
	return check_actor(trace, record);
}

static const char *check_socket(const struct trace *trace, const void *record)
{
	const struct appfp_socket *socket = record;

	if (!socket->thread || !socket->object)
		return CHECK_ABSURD;
	if (socket->family != AF_UNIX)
		return NULL;
	if (socket->head.size < sizeof(*socket) + 2 * sizeof(socket->names[0]))
		return SHORT;
	return FIELD_ENDS(socket->names[0]) && FIELD_ENDS(socket->names[1]) ? NULL : NO_END;
}

static const char *check_lock(const struct trace *trace, const void *record)
{
	const struct appfp_lock *lock = record;

	return lock->error <= MAX_ERRNO ? check_actor(trace, record) : CHECK_ABSURD;
}

static const char *check_call(const struct trace *trace, const void *record)
{
	const struct appfp_call *call = record;

	if (call->number >= CHECK_CALL_KEYS || call_duration_ns(call) > CHECK_LONGEST_RECORDING)
		return CHECK_ABSURD;
	return check_actor(trace, record);
}

static const char *check_data(const struct trace *trace, const void *record)
{
	const struct appfp_data *data = record;

	if (sizeof(*data) + data->length > data->head.size)
		return "more data than it has room for";
	return data->length <= data->size ? check_actor(trace, record) : CHECK_ABSURD;
}

static const char *check_counters(const struct trace *trace, const void *record)
{
	const struct appfp_counters_info *info = record;

	return memchr(info->comm, 0, sizeof(info->comm)) ? NULL : NO_END;
}

static const char *check_mark(const struct trace *trace, const void *record)
{
	const struct appfp_mark_info *mark = record;

	return check_tail(record, mark->text);
}

static const char *check_change(const struct trace *trace, const void *record)
{
	const struct appfp_change *change = record;

	return check_tail(record, change->paths)		      ?:
		       check_tail(record, change_second_path(change)) ?:
									check_actor(trace, record);
}

static const char *check_outcome(const struct trace *trace, const void *record)
{
	const struct appfp_outcome *outcome = record;

	return outcome->error <= MAX_ERRNO ? check_actor(trace, record) : CHECK_ABSURD;
}

static const char *check_root(const struct trace *trace, const void *record)
{
	const struct appfp_root *root = record;

	return check_tail(record, root->path);
}

static const char *check_refusal(const struct trace *trace, const void *record)
{
	const struct appfp_refusal *refusal = record;

	return refusal->error && refusal->error <= MAX_ERRNO ? check_tail(record, refusal->name) :
							       CHECK_ABSURD;
}

static const char *check_code(const struct trace *trace, const void *record)
{
	const struct appfp_code *code = record;

	return code->id ? check_tail(record, code->name) : CHECK_ABSURD;
}

static const char *check_frames(const struct trace *trace, const void *record)
{
	const struct appfp_frames *frames = record;

	if (frames->count > (frames->head.size - sizeof(*frames)) / sizeof(frames->frames[0]))
		return "more frames than it has room for";
	if (!frames->first || frames->first > G_MAXINT32)
		return CHECK_ABSURD;
	for (guint i = 0; i < frames->count; i++)
		if (frames->frames[i].caller >= frames->first + i)
			return "a frame that comes before its caller";
	return NULL;
}

static const char *check_stack_run(const struct trace *trace, const void *record)
{
	const struct appfp_stack_run *run = record;

	return run->ns <= CHECK_DAY ? check_actor(trace, record) : CHECK_ABSURD;
}

static const char *check_stack_wait(const struct trace *trace, const void *record)
{
	const struct appfp_stack_wait *stack = record;

	return check_is_wait(&stack->wait) ? check_actor(trace, record) : CHECK_ABSURD;
}

static const struct rule {
	size_t size;
	const char *(*check)(const struct trace *trace, const void *record);
} rules[] = {
	[APPFP_RECORD_MACHINE] = { sizeof(struct appfp_machine), check_machine },
	[APPFP_RECORD_RECORDING] = { sizeof(struct appfp_recording_info), check_recording },
	[APPFP_RECORD_EVENT] = { sizeof(struct appfp_event_info), check_event },
	[APPFP_RECORD_CPU] = { sizeof(struct appfp_cpu_info), check_cpu },
	[APPFP_RECORD_CLOCK] = { sizeof(struct appfp_clock), NULL },
	[APPFP_RECORD_LOST] = { sizeof(struct appfp_lost), check_lost },
	[APPFP_RECORD_END] = { offsetof(struct appfp_end, reserved), NULL },
	[APPFP_RECORD_IMAGE] = { sizeof(struct appfp_name), check_name },
	[APPFP_RECORD_CGROUP] = { sizeof(struct appfp_name), check_name },
	[APPFP_RECORD_THREAD] = { sizeof(struct appfp_task), check_task },
	[APPFP_RECORD_FORK] = { sizeof(struct appfp_task), check_task },
	[APPFP_RECORD_EXEC] = { sizeof(struct appfp_task), check_task },
	[APPFP_RECORD_RENAME] = { sizeof(struct appfp_rename), check_rename },
	[APPFP_RECORD_EXIT] = { sizeof(struct appfp_exit), NULL },
	[APPFP_RECORD_LEAVE] = { sizeof(struct appfp_leave), check_leave },
	[APPFP_RECORD_SLICE] = { sizeof(struct appfp_slice), check_slice },
	[APPFP_RECORD_PACKED_SLICE] = { sizeof(struct appfp_record) + APPFP_RECORD_ALIGN, NULL },
	[APPFP_RECORD_SAMPLE] = { sizeof(struct appfp_sample), check_sample },
	[APPFP_RECORD_MAP] = { sizeof(struct appfp_map), check_map },
	[APPFP_RECORD_WEIGHTS] = { sizeof(struct appfp_weights), check_weights },
	[APPFP_RECORD_WAITING] = { sizeof(struct appfp_waiting), check_waiting },
	[APPFP_RECORD_TURNS] = { sizeof(struct appfp_turns), NULL },
	[APPFP_RECORD_COUNTERS] = { sizeof(struct appfp_counters_info), check_counters },
	[APPFP_RECORD_DISCOVERY] = { sizeof(struct appfp_discovery_info), NULL },
	[APPFP_RECORD_OBJECT] = { sizeof(struct appfp_object_info), check_object },
	[APPFP_RECORD_DESCRIPTOR] = { sizeof(struct appfp_descriptor), check_actor },
	[APPFP_RECORD_TRAFFIC] = { sizeof(struct appfp_traffic), check_traffic },
	[APPFP_RECORD_SOCKET] = { sizeof(struct appfp_socket), check_socket },
	[APPFP_RECORD_LOCK] = { sizeof(struct appfp_lock), check_lock },
	[APPFP_RECORD_MEMORY] = { sizeof(struct appfp_memory), check_actor },
	[APPFP_RECORD_SIGNAL] = { sizeof(struct appfp_signal), NULL },
	[APPFP_RECORD_JOIN] = { sizeof(struct appfp_join), check_actor },
	[APPFP_RECORD_CALL] = { sizeof(struct appfp_call), check_call },
	[APPFP_RECORD_SWITCH] = { sizeof(struct appfp_switch), NULL },
	[APPFP_RECORD_DATA] = { sizeof(struct appfp_data), check_data },
	[APPFP_RECORD_MARK] = { sizeof(struct appfp_mark_info), check_mark },
	[APPFP_RECORD_CALL_ENTRY] = { sizeof(struct appfp_whole_call), check_call },
	[APPFP_RECORD_CHANGE] = { sizeof(struct appfp_change), check_change },
	[APPFP_RECORD_OUTCOME] = { sizeof(struct appfp_outcome), check_outcome },
	[APPFP_RECORD_ROOT] = { sizeof(struct appfp_root), check_root },
	[APPFP_RECORD_REFUSAL] = { sizeof(struct appfp_refusal), check_refusal },
	[APPFP_RECORD_PAIRING] = { sizeof(struct appfp_pairing), NULL },
	[APPFP_RECORD_UNCOUNTED] = { sizeof(struct appfp_uncounted), check_actor },
};

static const char *check_metric(const struct trace *trace, const void *record)
{
	if (trace->metrics->len == TRACE_MAX_METRICS)
		return CHECK_ABSURD;
	return metric_from_record(record, &(struct metric){ 0 }) ? NULL : NO_END;
}

#define RECORDERS(type) ((type)-APPFP_RECORD_RECORDER)

static const struct rule recorder_rules[] = {
	[RECORDERS(APPFP_RECORD_EARLIER_MAP)] = { sizeof(struct appfp_map), check_map },
	[RECORDERS(APPFP_RECORD_BUILD_ID)] = { sizeof(struct appfp_build_id), check_build_id },
	[RECORDERS(APPFP_RECORD_FUNCTION)] = { sizeof(struct appfp_function), check_function },
	[RECORDERS(APPFP_RECORD_ENDING)] = { sizeof(struct appfp_ending), NULL },
	[RECORDERS(APPFP_RECORD_METRIC)] = { sizeof(struct appfp_metric), check_metric },
	[RECORDERS(APPFP_RECORD_CODE)] = { sizeof(struct appfp_code), check_code },
	[RECORDERS(APPFP_RECORD_FRAMES)] = { sizeof(struct appfp_frames), check_frames },
	[RECORDERS(APPFP_RECORD_STACK_RUN)] = { sizeof(struct appfp_stack_run), check_stack_run },
	[RECORDERS(APPFP_RECORD_STACK_WAIT)] = { sizeof(struct appfp_stack_wait),
						 check_stack_wait },
};

static const struct rule *rule_for(guint type)
{
	if (type < G_N_ELEMENTS(rules))
		return &rules[type];
	return RECORDERS(type) < G_N_ELEMENTS(recorder_rules) ? &recorder_rules[RECORDERS(type)] :
								NULL;
}

const char *check_record(const struct trace *trace, const struct appfp_record *record)
{
	const struct rule *rule = rule_for(record->type);

	if (record->time > G_MAXINT64 ||
	    (trace->interval_ns && record->time > trace->start + CHECK_LONGEST_RECORDING))
		return "an absurd time";
	if (!rule)
		return NULL;
	if (record->size < rule->size)
		return SHORT;
	return rule->check ? rule->check(trace, record) : NULL;
}
