// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/observer.h"

#include "input/trace/check.h"
#include "input/trace/slice.h"
#include "input/trace/syscalls.h"
#include "input/trace/turns.h"

#define STALL_INTERVALS 2
/* With no timer for ticks, there is one at least this often. */
#define LONGEST_TICK_NS 40000000
/* In place of an id, for the call that would only find the reference again. */
#define REPORTS_PROGRESS (CATALOG_NONE - 1)

/* An event of the catalog, and where it stands in the observation that is being made. */
struct slot {
	guint64 serial;
	guint place;
};

struct observer {
	const struct trace *trace;
	struct catalog *catalog;
	struct turns *turns; /* NULL until weights come */
	/* The catalog's ids, by an event's index and by a call's key; else CATALOG_NONE. */
	guint event_ids[TRACE_MAX_EVENTS];
	guint call_ids[CHECK_CALL_KEYS];
	GArray *slots;	      /* by id */
	gboolean by_progress; /* the reference is reported through prctl() */
	guint32 tick_ns;
	guint64 serial;
	guint nr_counts;
	struct observed_count counts[APPFP_RECORD_MAX / sizeof(__u64)];
	double stands_for[APPFP_RECORD_MAX / sizeof(__u64)];
};

static guint add_event(struct observer *observer, const struct trace_event *event)
{
	enum catalog_kind kind = CATALOG_COUNTER;
	struct catalog_event *added;

	if (!event || event->role == APPFP_ROLE_SAMPLED ||
	    trace_event_is_own(event, APPFP_OWN_USER_SHARE))
		return CATALOG_NONE;
	if (event->flags & APPFP_EVENT_CLOCK)
		kind = CATALOG_CLOCK;
	else if (trace_event_is_own(event, APPFP_OWN_SYSCALLS))
		kind = CATALOG_SYSCALLS;
	added = catalog_add(observer->catalog, event->name, kind, event->failure);
	if (!(event->flags & APPFP_EVENT_IMPLIED))
		added->implied = FALSE;
	added->vendor_name = trace_event_vendor_name(observer->trace, event) ?: added->vendor_name;
	return event->failure ? CATALOG_NONE : added->id;
}

static guint32 tick_ns(const struct trace *trace, const struct catalog *catalog)
{
	if (catalog->user_share)
		return APPFP_USER_SHARE_TICK_NS;
	return trace->flags & APPFP_RECORDING_TICKS ? APPFP_TICK_NS :
						      MIN(trace->interval_ns, LONGEST_TICK_NS);
}

struct observer *observer_new(const struct trace *trace, struct catalog *catalog)
{
	struct observer *observer = g_new0(struct observer, 1);

	observer->trace = trace;
	observer->catalog = catalog;
	observer->tick_ns = tick_ns(trace, catalog);
	observer->by_progress = trace->reference &&
				trace_event_is_own(trace->reference, APPFP_OWN_PROGRESS);
	for (guint key = 0; key < CHECK_CALL_KEYS; key++)
		observer->call_ids[key] = CATALOG_NONE;
	for (guint index = 0; index < TRACE_MAX_EVENTS; index++)
		observer->event_ids[index] = add_event(observer, trace_event(trace, index));
	observer->slots = g_array_sized_new(FALSE, TRUE, sizeof(struct slot), 1);
	g_array_set_size(observer->slots, catalog->events->len);
	return observer;
}

void observer_free(struct observer *observer)
{
	g_clear_pointer(&observer->turns, turns_free);
	g_array_unref(observer->slots);
	g_free(observer);
}

void observer_weigh(struct observer *observer, const struct appfp_weights *record)
{
	if (!observer->turns)
		observer->turns = turns_new(observer->trace);
	turns_weigh(observer->turns, record);
}

static guint call_id(struct observer *observer, guint key)
{
	if (observer->call_ids[key] == CATALOG_NONE) {
		g_autofree char *call = syscalls_name(observer->trace, key);
		g_autofree char *name = g_strconcat(CATALOG_CALL_PREFIX, call, NULL);

		if (observer->by_progress && g_str_equal(call, "prctl"))
			return observer->call_ids[key] = REPORTS_PROGRESS;
		observer->call_ids[key] =
			catalog_add(observer->catalog, name, CATALOG_CALL, NULL)->id;
		g_array_set_size(observer->slots, observer->catalog->events->len);
	}
	return observer->call_ids[key];
}

static struct slot *slot_of(const struct observer *observer, guint id)
{
	return &g_array_index(observer->slots, struct slot, id);
}

static gboolean is_counted(const struct observer *observer, guint id)
{
	return id != CATALOG_NONE && slot_of(observer, id)->serial == observer->serial;
}

static void add_count(struct observer *observer, guint id, guint64 count)
{
	*slot_of(observer, id) = (struct slot){ observer->serial, observer->nr_counts };
	observer->counts[observer->nr_counts++] = (struct observed_count){ id, count };
}

/* An event that was asked for twice is counted twice, and one of the two is enough. */
static void add_events(struct observer *observer, const __u64 *entries, guint count)
{
	struct slot *slots = slot_of(observer, 0);
	guint64 serial = observer->serial;
	guint place = 0;

	for (guint i = 0; i < count; i++) {
		guint index = APPFP_ENTRY_KEY(entries[i]), id = observer->event_ids[index];

		if (id == CATALOG_NONE || slots[id].serial == serial)
			continue;
		if (observer->turns)
			observer->stands_for[place] = turns_factor(observer->turns, index);
		slots[id] = (struct slot){ serial, place };
		observer->counts[place++] =
			(struct observed_count){ id, APPFP_ENTRY_VALUE(entries[i]) };
	}
	observer->nr_counts = place;
}

/* A 32-bit call and its 64-bit twin have one name, and add up. */
static void add_calls(struct observer *observer, const __u64 *entries, guint count)
{
	guint64 *sum =
		&observer->counts[slot_of(observer, observer->catalog->syscalls_id)->place].count;

	for (guint i = 0; i < count; i++) {
		guint id = call_id(observer, APPFP_ENTRY_KEY(entries[i]));

		if (id == REPORTS_PROGRESS)
			*sum -= MIN(*sum, APPFP_ENTRY_VALUE(entries[i]));
		else if (is_counted(observer, id))
			observer->counts[slot_of(observer, id)->place].count +=
				APPFP_ENTRY_VALUE(entries[i]);
		else
			add_count(observer, id, APPFP_ENTRY_VALUE(entries[i]));
	}
}

static void read_replies(const struct observer *observer, struct trace_thread *thread,
			 struct observation *seen)
{
	guint id = observer->catalog->replies_id;

	if (is_counted(observer, id))
		seen->replies = observer->counts[slot_of(observer, id)->place].count;
	thread->serving |= seen->replies > 0;
	seen->serving = thread->serving;
}

void observer_skip(struct observer *observer, const struct trace_slice *slice,
		   struct observation *seen)
{
	const struct appfp_slice *record = slice->record;

	if (observer->turns)
		turns_slice(observer->turns, record);
	*seen = (struct observation){
		.time_ns = trace_elapsed(observer->trace, record->start),
		.cpu_ns = record->cpu_ns,
		.thread = record->thread,
		.pid = slice->thread->process->pid,
		.tid = slice->thread->tid,
		.cpu = record->head.cpu,
		.user_ticks = record->user_ticks,
		.kernel_ticks = record->kernel_ticks,
		.tick_ns = observer->tick_ns,
		.stalled = record->cpu_ns > STALL_INTERVALS * observer->trace->interval_ns,
		.stolen_ns = slice_cause_value(slice_causes(record), APPFP_KEY_STOLEN_NS),
		.service_ns = slice_cause_value(slice_causes(record), APPFP_KEY_SERVICE_NS),
		.counts = observer->counts,
		.stands_for = observer->turns ? observer->stands_for : NULL,
		.core = trace_core(observer->trace, record->head.cpu),
	};
	observation_read_times(seen, record);
}

void observer_read(struct observer *observer, const struct trace_slice *slice,
		   struct observation *seen)
{
	const struct appfp_slice *record = slice->record;

	observer_skip(observer, slice, seen);
	observer->serial++;
	add_events(observer, record->entries, record->nr_counts);
	seen->nr_counts = observer->nr_counts;
	read_replies(observer, slice->thread, seen);
	if (is_counted(observer, observer->catalog->syscalls_id))
		add_calls(observer, record->entries + record->nr_counts, record->nr_calls);
	seen->nr_calls = observer->nr_counts - seen->nr_counts;
}
