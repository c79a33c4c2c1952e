// SPDX-License-Identifier: GPL-2.0-only
#include "model/feed.h"

#include "model/grouping.h"
#include "input/trace/turns.h"
#include "input/trace/check.h"
#include "input/trace/syscalls.h"

#define STALL_INTERVALS 2
/* The module ticks this often for user-share, and otherwise at least once in each interval. */
#define USER_SHARE_TICK_NS 251357
#define LONGEST_TICK_NS 40000000
/* In place of an id, for the call that would only find the reference again. */
#define REPORTS_PROGRESS (CATALOG_NONE - 1)

/* An event of the catalog, and where it stands in the observation that is being made. */
struct slot {
	guint64 serial;
	guint place;
};

struct feed {
	struct series *series;
	const struct trace *trace;
	const struct selection *selection;
	struct catalog *catalog;
	struct grouping *grouping;
	struct turns *turns; /* NULL until weights come */
	/* The catalog's ids, by an event's index and by a call's key; else CATALOG_NONE. */
	guint event_ids[TRACE_MAX_EVENTS];
	guint call_ids[CHECK_CALL_KEYS];
	GArray *slots;	      /* by id */
	gboolean by_progress; /* the reference is reported through prctl() */
	guint64 serial;
	guint64 run; /* the id of the latest root of a command */
	guint nr_counts;
	struct observed_count counts[APPFP_RECORD_MAX / sizeof(__u64)];
	double stands_for[APPFP_RECORD_MAX / sizeof(__u64)];
};

struct feed *feed_new(struct series *series, const struct trace *trace,
		      const struct selection *selection)
{
	struct feed *feed = g_new0(struct feed, 1);

	feed->series = series;
	feed->trace = trace;
	feed->selection = selection;
	feed->slots = g_array_sized_new(FALSE, TRUE, sizeof(struct slot), 1);
	for (guint key = 0; key < CHECK_CALL_KEYS; key++)
		feed->call_ids[key] = CATALOG_NONE;
	return feed;
}

void feed_finish(struct feed *feed)
{
	if (feed->grouping)
		grouping_finish(feed->grouping);
	series_end_input(feed->series);
	g_clear_pointer(&feed->turns, turns_free);
	g_array_unref(feed->slots);
	g_free(feed);
}

static guint add_event(struct feed *feed, const struct trace_event *event)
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
	added = catalog_add(feed->catalog, event->name, kind, event->failure);
	if (!(event->flags & APPFP_EVENT_IMPLIED))
		added->implied = FALSE;
	return event->failure ? CATALOG_NONE : added->id;
}

static void begin(void *data)
{
	struct feed *feed = data;
	const struct trace_event *reference = feed->trace->reference;
	gboolean user_share = reference && trace_event_is_own(reference, APPFP_OWN_USER_SHARE);

	feed->by_progress = reference && trace_event_is_own(reference, APPFP_OWN_PROGRESS);
	feed->catalog = series_catalog(feed->series, reference ? reference->name : "none",
				       user_share);
	for (guint index = 0; index < TRACE_MAX_EVENTS; index++)
		feed->event_ids[index] = add_event(feed, trace_event(feed->trace, index));
	g_array_set_size(feed->slots, feed->catalog->events->len);
	if (!feed->series->divert)
		feed->grouping = grouping_new(feed->series, feed->catalog, feed->trace,
					      feed->selection);
}

static guint call_id(struct feed *feed, guint key)
{
	if (feed->call_ids[key] == CATALOG_NONE) {
		g_autofree char *call = syscalls_name(feed->trace, key);
		g_autofree char *name = g_strconcat(CATALOG_CALL_PREFIX, call, NULL);

		if (feed->by_progress && g_str_equal(call, "prctl"))
			return feed->call_ids[key] = REPORTS_PROGRESS;
		feed->call_ids[key] = catalog_add(feed->catalog, name, CATALOG_CALL, NULL)->id;
		g_array_set_size(feed->slots, feed->catalog->events->len);
	}
	return feed->call_ids[key];
}

static struct slot *slot_of(const struct feed *feed, guint id)
{
	return &g_array_index(feed->slots, struct slot, id);
}

static gboolean is_counted(const struct feed *feed, guint id)
{
	return id != CATALOG_NONE && slot_of(feed, id)->serial == feed->serial;
}

static void add_count(struct feed *feed, guint id, guint64 count)
{
	*slot_of(feed, id) = (struct slot){ feed->serial, feed->nr_counts };
	feed->counts[feed->nr_counts++] = (struct observed_count){ id, count };
}

/* An event that was asked for twice is counted twice, and one of the two is enough. */
static void add_events(struct feed *feed, const __u64 *entries, guint count)
{
	struct slot *slots = slot_of(feed, 0);
	guint64 serial = feed->serial;
	guint place = 0;

	for (guint i = 0; i < count; i++) {
		guint index = APPFP_ENTRY_KEY(entries[i]), id = feed->event_ids[index];

		if (id == CATALOG_NONE || slots[id].serial == serial)
			continue;
		if (feed->turns)
			feed->stands_for[place] = turns_factor(feed->turns, index);
		slots[id] = (struct slot){ serial, place };
		feed->counts[place++] = (struct observed_count){ id,
								 APPFP_ENTRY_VALUE(entries[i]) };
	}
	feed->nr_counts = place;
}

/* A 32-bit call and its 64-bit twin have one name, and add up. */
static void add_calls(struct feed *feed, const __u64 *entries, guint count)
{
	guint64 *sum = &feed->counts[slot_of(feed, feed->catalog->syscalls_id)->place].count;

	for (guint i = 0; i < count; i++) {
		guint id = call_id(feed, APPFP_ENTRY_KEY(entries[i]));

		if (id == REPORTS_PROGRESS)
			*sum -= MIN(*sum, APPFP_ENTRY_VALUE(entries[i]));
		else if (is_counted(feed, id))
			feed->counts[slot_of(feed, id)->place].count +=
				APPFP_ENTRY_VALUE(entries[i]);
		else
			add_count(feed, id, APPFP_ENTRY_VALUE(entries[i]));
	}
}

static void observe(struct feed *feed, struct series_group *group, const struct trace_slice *slice)
{
	const struct appfp_slice *record = slice->record;
	struct observation seen = {
		.time_ns = trace_elapsed(feed->trace, record->start),
		.cpu_ns = record->cpu_ns,
		.wait_ns = record->wait_ns,
		.thread = record->thread,
		.run = feed->run,
		.pid = slice->thread->process->pid,
		.tid = slice->thread->tid,
		.cpu = record->head.cpu,
		.user_ticks = record->user_ticks,
		.kernel_ticks = record->kernel_ticks,
		.tick_ns = feed->catalog->user_share ?
				   USER_SHARE_TICK_NS :
				   MIN(feed->trace->interval_ns, LONGEST_TICK_NS),
		.stalled = record->cpu_ns > STALL_INTERVALS * feed->trace->interval_ns,
		.counts = feed->counts,
		.stands_for = feed->turns ? feed->stands_for : NULL,
		.core = trace_core(feed->trace, record->head.cpu),
	};

	feed->serial++;
	add_events(feed, record->entries, record->nr_counts);
	seen.nr_counts = feed->nr_counts;
	if (is_counted(feed, feed->catalog->syscalls_id))
		add_calls(feed, record->entries + record->nr_counts, record->nr_calls);
	seen.nr_calls = feed->nr_counts - seen.nr_counts;
	if (group)
		series_add(feed->series, group, &seen);
	else
		feed->series->divert(slice, feed->catalog, &seen, feed->series->data);
}

static void take_slice(const struct trace_slice *slice, void *data)
{
	struct feed *feed = data;
	struct series_group *group = feed->grouping ? grouping_slice(feed->grouping, slice) : NULL;

	if (feed->turns)
		turns_slice(feed->turns, slice->record);
	if (group || !feed->grouping)
		observe(feed, group, slice);
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	struct feed *feed = data;

	if (record->type == APPFP_RECORD_EXEC && feed->trace->scope == APPFP_SCOPE_COMMAND &&
	    thread->process->joined == APPFP_JOINED_ROOT)
		feed->run = thread->process->id;
	if (feed->grouping && record->type != APPFP_RECORD_EXIT &&
	    record->type != APPFP_RECORD_RENAME)
		grouping_task(feed->grouping, thread);
}

static void take_span(const struct trace_span *span, void *data)
{
	struct feed *feed = data;

	if (feed->grouping)
		grouping_span(feed->grouping, span);
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	struct feed *feed = data;

	if (record->type != APPFP_RECORD_WEIGHTS)
		return;
	if (!feed->turns)
		feed->turns = turns_new(feed->trace);
	turns_weigh(feed->turns, (const void *)record);
}

const struct decoder_ops feed_ops = {
	.begin = begin,
	.task = take_task,
	.span = take_span,
	.slice = take_slice,
	.other = take_other,
};
