// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/trace.h"

#include <appfp/cpu_events.h>

#include "input/event.h"
#include "input/metric.h"
#include "util/text.h"

const struct trace_loss trace_losses[] = {
	[APPFP_LOSS_RECORDS] = { "records", "record", "" },
	[APPFP_LOSS_SAMPLES] = { "samples", "sample", "" },
	[APPFP_LOSS_THREADS] = { "threads", "thread", " that the module had no room to follow" },
	[APPFP_LOSS_DRIVER] = { "driver_samples", "sample", " that the PMU's driver dropped" },
	[APPFP_LOSS_THROTTLES] = { "throttles", "tick", " of sampling that the kernel throttled" },
	[APPFP_LOSS_UNSAMPLED_NS] = { "unsampled_ns", NULL, " of sampling with no counter" },
	[APPFP_LOSS_UNSAMPLED_EXECS] = { "unsampled_execs", "set-id program", " not sampled" },
	[APPFP_LOSS_MAPS] = { "maps", "mapping", "" },
	[APPFP_LOSS_CPUS] = { "cpus", "CPU", " that came online when memory was short" },
	[APPFP_LOSS_MARKS] = { "marks", "mark", "" },
	[APPFP_LOSS_FACTS] = { "facts", "fact", " of discovery" },
	[APPFP_LOSS_RENAMES] = { "renames", "rename", "" },
	[APPFP_LOSS_WITHHELD] = { "withheld", "privileged thread",
				  " whose details are withheld from the trace's owner" },
	[APPFP_LOSS_REQUESTS] = { "requests", "unanswered request",
				  " that the module had no room to time" },
	[TRACE_LOSS_OTHER] = { "other", "item", " of a kind that only a newer appfp knows" },
};

static void event_free(void *data)
{
	struct trace_event *event = data;

	if (event)
		g_free(event->name);
	g_free(event);
}

struct trace *trace_new(void)
{
	struct trace *trace = g_new0(struct trace, 1);

	trace->events = g_ptr_array_new_with_free_func(event_free);
	trace->cpus = g_ptr_array_new_with_free_func(g_free);
	trace->metrics = metric_list_new();
	trace->only_pmu = g_intern_static_string("");
	return trace;
}

void trace_free(struct trace *trace)
{
	g_ptr_array_unref(trace->events);
	g_ptr_array_unref(trace->cpus);
	g_ptr_array_unref(trace->metrics);
	g_free(trace->arch);
	g_free(trace->kernel);
	g_free(trace->cpu_name);
	g_free(trace->unreadable);
	g_free(trace);
}

static void note_machine(struct trace *trace, const struct appfp_machine *machine)
{
	if (trace->arch)
		return;
	trace->arch = text_clean(machine->arch);
	trace->kernel = text_clean(machine->kernel);
	trace->cpu_name = text_clean(machine->cpu_name);
	trace->machine_flags = machine->flags;
	trace->nr_cpus = machine->cpus;
	trace->native_abi = machine->native_abi;
	trace->compat_abi = machine->compat_abi;
}

static void note_recording(struct trace *trace, const struct appfp_recording_info *recording)
{
	if (trace->interval_ns)
		return;
	trace->interval_ns = recording->interval_ns;
	trace->scope = recording->scope;
	trace->flags = recording->flags;
	trace->start = recording->head.time;
	trace->latest = trace->start;
}

static void **slot(GPtrArray *array, guint index)
{
	if (index >= array->len)
		g_ptr_array_set_size(array, (int)index + 1);
	return &array->pdata[index];
}

static void note_event(struct trace *trace, const struct appfp_event_info *info)
{
	struct trace_event *event;

	if (trace_event(trace, info->index))
		return;
	event = g_new(struct trace_event, 1);
	*event = (struct trace_event){
		.name = text_clean(info->name),
		.role = info->role,
		.flags = info->flags,
		.type = info->type,
		.config = info->config[0],
		.precise = info->precise,
		.period = info->period,
	};
	if (info->error)
		event->failure = event_failure_cause(info->type, (int)info->error,
						     trace->machine_flags & EVENT_HAS_COUNTERS);
	*slot(trace->events, info->index) = event;
	if (event->role == APPFP_ROLE_REFERENCE && !event->failure && !trace->reference)
		trace->reference = event;
}

static void note_cpu(struct trace *trace, const struct appfp_cpu_info *info)
{
	gboolean first = !trace->cpus->len;
	void **place = slot(trace->cpus, info->head.cpu);
	struct trace_cpu *cpu = *place;

	if (!cpu) {
		cpu = g_new(struct trace_cpu, 1);
		cpu->room = info->room;
		*place = cpu;
	}
	cpu->pmu = text_intern(info->pmu);
	cpu->model = text_intern(info->model);
	cpu->core_type = info->core_type;
	if (info->room)
		cpu->room = MIN(cpu->room ?: info->room, info->room);
	trace->only_pmu = first || trace->only_pmu == cpu->pmu ? cpu->pmu : NULL;
}

static void note_counters(struct trace *trace, const struct appfp_counters_info *info)
{
	if (info->since < trace->counters.since)
		return;
	trace->counters = (struct trace_counters){
		.lacked = info->state == APPFP_COUNTERS_LACKED,
		.taken = info->state == APPFP_COUNTERS_TAKEN,
		.since = info->since,
		.lacked_ns = info->lacked_ns,
		.pid = info->pid,
		.comm = text_intern(info->comm),
	};
}

static void note_clock(struct trace *trace, const struct appfp_clock *clock)
{
	trace->realtime_now_ns = clock->realtime_ns - (clock->head.time - trace->start);
	if (!trace->realtime_ns)
		trace->realtime_ns = trace->realtime_now_ns;
}

static void note_turns(struct trace *trace, const struct appfp_turns *turns)
{
	trace->turns.count += (double)turns->count;
	trace->turns.cpu_ns += (double)turns->cpu_ns;
	trace->turns.cost_ns += (double)turns->cost_ns;
}

static void note_loss(struct trace *trace, const struct appfp_lost *lost)
{
	trace->lost[MIN(lost->kind, TRACE_LOSS_OTHER)] += lost->count;
}

static void note_sample(struct trace *trace, const struct appfp_sample *sample)
{
	struct trace_event *event = trace->events->pdata[sample->event];

	event->samples++;
	event->hardware_times += !!(sample->flags & APPFP_SAMPLE_HARDWARE_TIME);
}

static void note_end(struct trace *trace, const struct appfp_end *end)
{
	trace->ended = TRUE;
	trace->survivors = end->survivors;
	if (end->head.size >= sizeof(*end) && end->counted_until)
		trace->counted_until = CLAMP(end->counted_until, trace->start, trace->latest);
}

static void note_metric(struct trace *trace, const struct appfp_metric *record)
{
	struct metric metric;

	if (metric_from_record(record, &metric))
		metric_add(trace->metrics, &metric);
}

gboolean trace_note(struct trace *trace, const struct appfp_record *record)
{
	const void *body = record;

	if (!trace->start && !trace->interval_ns)
		trace->start = record->time;
	trace->latest = MAX(trace->latest, record->time);
	switch (record->type) {
	case APPFP_RECORD_MACHINE:
		note_machine(trace, body);
		return TRUE;
	case APPFP_RECORD_RECORDING:
		note_recording(trace, body);
		return TRUE;
	case APPFP_RECORD_EVENT:
		note_event(trace, body);
		return TRUE;
	case APPFP_RECORD_CPU:
		note_cpu(trace, body);
		return TRUE;
	case APPFP_RECORD_TURNS:
		note_turns(trace, body);
		return TRUE;
	case APPFP_RECORD_COUNTERS:
		note_counters(trace, body);
		return TRUE;
	case APPFP_RECORD_METRIC:
		note_metric(trace, body);
		return TRUE;
	case APPFP_RECORD_CLOCK:
		note_clock(trace, body);
		return FALSE;
	case APPFP_RECORD_SAMPLE:
		note_sample(trace, body);
		return FALSE;
	case APPFP_RECORD_LOST:
		note_loss(trace, body);
		return FALSE;
	case APPFP_RECORD_ENDING:
		trace->ending = *(const struct appfp_ending *)body;
		return FALSE;
	case APPFP_RECORD_END:
		note_end(trace, body);
		return FALSE;
	default:
		return FALSE;
	}
}

guint64 trace_lacked_ns(const struct trace *trace)
{
	const struct trace_counters *counters = &trace->counters;
	guint64 length = trace_elapsed(trace, trace_end(trace));
	guint64 before = MIN(counters->lacked_ns, length);
	guint64 changed = CLAMP(trace_elapsed(trace, counters->since), before, length);

	return before + (counters->lacked ? length - changed : 0);
}

gboolean trace_event_is_own(const struct trace_event *event, enum appfp_own_event which)
{
	return event->type == APPFP_TYPE_OWN && event->config == which;
}

gboolean trace_event_rotates(const struct trace_event *event)
{
	return event && event->role == APPFP_ROLE_COUNTED && !event->failure &&
	       (event->flags & APPFP_EVENT_HARDWARE) && !(event->flags & APPFP_EVENT_STEADY);
}

/* NULL for a raw event on a hybrid CPU that counts something else on each type of core. */
static const struct trace_cpu *cpu_of_raw(const struct trace *trace,
					  const struct trace_event *event)
{
	gboolean everywhere = event->type == PERF_TYPE_RAW && !(event->flags & APPFP_EVENT_ONE_PMU);

	for (guint i = 0; event->type >= PERF_TYPE_RAW && i < trace->cpus->len; i++) {
		const struct trace_cpu *cpu = trace->cpus->pdata[i];

		if (cpu && (everywhere ? !!trace->only_pmu : cpu->core_type == event->type))
			return cpu;
	}
	return NULL;
}

const char *trace_event_vendor_name(const struct trace *trace, const struct trace_event *event)
{
	const struct trace_cpu *cpu = cpu_of_raw(trace, event);
	enum appfp_core core = cpu ? appfp_core_of(cpu->model, cpu->pmu) : APPFP_OTHER_CORE;
	const struct appfp_cpu_event *row = NULL;

	while ((row = appfp_core_next_event(core, row)))
		if (row->type == PERF_TYPE_RAW && row->config == event->config)
			return row->name;
	return NULL;
}

const char *trace_core(const struct trace *trace, guint32 cpu)
{
	const struct trace_cpu *known;

	if (trace->only_pmu)
		return trace->only_pmu;
	known = cpu < trace->cpus->len ? trace->cpus->pdata[cpu] : NULL;
	return known ? known->pmu : g_intern_static_string("unknown");
}

guint64 trace_lost_records(const struct trace *trace)
{
	return trace->lost[APPFP_LOSS_RECORDS] + trace->lost[APPFP_LOSS_SAMPLES];
}
