// SPDX-License-Identifier: GPL-2.0-only
#include "waits.h"

#include "read/views/causes/causes.h"
#include "util/sort.h"

#include <math.h>

/* Only a damaged trace has more waits than gaps for this long. */
#define MOST_QUEUED 256

struct wait {
	struct cause cause;
	guint64 left_ns;
	gboolean drawn;
	gboolean open; /* nobody ended it */
};

struct waits {
	struct chrome *chrome;
	struct lanes *lanes;
	struct chrome_track track;
	guint64 time; /* up to which the track is drawn */
	GQueue queue;
	guint64 queued_ns;
	const struct wait
		*fresh; /* the first of the latest slice, until the gap before it is drawn */
};

/* The format has a fixed list of colours. Perfetto ignores them, and colours each name. */
static const char *const colours[CAUSE_KINDS] = {
	[CAUSE_NEIGHBOUR] = "rail_response",
	[CAUSE_OWN_THREADS] = "thread_state_runnable",
	[CAUSE_THROTTLED] = "yellow",
	[CAUSE_DISK] = "thread_state_iowait",
	[CAUSE_LOCK] = "terrible",
	[CAUSE_PEER] = "thread_state_uninterruptible",
	[CAUSE_SLEEP] = "olive",
	[CAUSE_OTHER] = "grey",
};

struct waits *waits_new(struct chrome *chrome, struct lanes *lanes, struct chrome_track track,
			guint64 start)
{
	struct waits waits = { chrome, lanes, track, .time = start };

	return g_memdup2(&waits, sizeof(waits));
}

void waits_free(struct waits *waits)
{
	g_queue_clear_full(&waits->queue, g_free);
	g_free(waits);
}

/* A thread is blocked first, and then waits for a CPU. */
static int in_order(const void *a, const void *b)
{
	const struct cause *left = a, *right = b;

	return sort_descending(left->state == TIME_BLOCKED, right->state == TIME_BLOCKED) ?:
		       sort_descending(left->longest_ns, right->longest_ns);
}

GArray *waits_pick(const GArray *causes)
{
	GArray *picked = NULL;

	for (guint i = 0; i < causes->len; i++) {
		const struct cause *cause = &g_array_index(causes, struct cause, i);

		/* Stolen time lies within the slice, and not before it. */
		if (cause->state == TIME_CPU || cause->kind == CAUSE_STEAL || cause->ns < 1)
			continue;
		picked = picked ?: g_array_new(FALSE, FALSE, sizeof(*cause));
		g_array_append_vals(picked, cause, 1);
	}
	if (picked)
		g_array_sort(picked, in_order);
	return picked;
}

gboolean waits_has_delay(const GArray *causes)
{
	for (guint i = 0; causes && i < causes->len; i++)
		if (g_array_index(causes, struct cause, i).kind != CAUSE_IDLE)
			return TRUE;
	return FALSE;
}

/* A wait may have begun before the selected time, and then has no room for all of its length. */
static void enqueue(struct waits *waits, const GArray *causes, guint64 end, gboolean open)
{
	double excess = -(double)(end - MIN(end, waits->time));

	for (guint i = 0; i < causes->len; i++)
		excess += g_array_index(causes, struct cause, i).ns;
	waits->fresh = NULL;
	for (guint i = 0; i < causes->len && waits->queue.length < MOST_QUEUED; i++) {
		struct wait wait = { .cause = g_array_index(causes, struct cause, i),
				     .open = open };

		wait.left_ns = (guint64)(wait.cause.ns - CLAMP(excess, 0, wait.cause.ns));
		excess -= wait.cause.ns;
		if (!wait.left_ns)
			continue;
		g_queue_push_tail(&waits->queue, g_memdup2(&wait, sizeof(wait)));
		waits->queued_ns += wait.left_ns;
		waits->fresh = waits->fresh ?: g_queue_peek_tail(&waits->queue);
	}
}

void waits_add(struct waits *waits, const GArray *causes, guint64 end)
{
	enqueue(waits, causes, end, FALSE);
}

static void draw_span(struct waits *waits, const struct wait *wait, guint64 end)
{
	g_autofree char *phrase = causes_phrase(&wait->cause);
	const struct cause *cause = &wait->cause;
	struct chrome *chrome = waits->chrome;

	chrome_span(chrome, waits->track, "wait", phrase, waits->time, end);
	chrome_colour(chrome, colours[cause->kind] ?: colours[CAUSE_OTHER]);
	chrome_text(chrome, "kind", cause_kind_name(cause->kind));
	chrome_text(chrome, "name", cause->name);
	chrome_text(chrome, "call", cause->call);
	if (cause->pid)
		chrome_integer(chrome, "pid", cause->pid);
	if (wait->drawn)
		return;
	chrome_integer(chrome, "count", llround(cause->count));
	chrome_integer(chrome, "longest_ns", llround(cause->longest_ns));
}

/* An arrow needs a span at each end. */
static void draw_waking(struct waits *waits, const struct cause *cause, guint64 time)
{
	struct chrome_track from = lanes_find_waker(waits->lanes, cause->pid, waits->track);
	const char *name = cause_names_party(cause->kind) ? cause->name : NULL;
	char sent[32], received[32];

	if (!from.tid && name)
		from = lanes_outsider_track(waits->lanes, name);
	if (!from.tid)
		return;
	g_snprintf(sent, sizeof(sent), "woke %u", waits->track.tid);
	g_snprintf(received, sizeof(received), "woken by pid %u", cause->pid);
	chrome_span(waits->chrome, from, "wake", sent, time, time);
	chrome_span(waits->chrome, waits->track, "wake", received, time, time);
	chrome_arrow(waits->chrome, from, waits->track, "wake", time);
}

/* Waiting for work stays blank, so that it does not bury the delays. */
static void draw_part(struct waits *waits, struct wait *wait, guint64 ns)
{
	if (wait->cause.kind != CAUSE_IDLE)
		draw_span(waits, wait, waits->time + ns);
	waits->time += ns;
	if (!wait->drawn && !wait->open && wait->cause.state == TIME_BLOCKED && wait->cause.pid)
		draw_waking(waits, &wait->cause, waits->time);
	wait->drawn = TRUE;
	wait->left_ns -= ns;
	waits->queued_ns -= ns;
}

void waits_draw(struct waits *waits, guint64 begin, guint64 end)
{
	struct wait *wait;

	while (waits->time < begin && (wait = g_queue_peek_head(&waits->queue))) {
		/* If the gap is longer than its waits, as after a loss, these led up to the slice. */
		if (wait == waits->fresh) {
			waits->time = MAX(waits->time, begin - MIN(begin, waits->queued_ns));
			waits->fresh = NULL;
		}
		draw_part(waits, wait, MIN(wait->left_ns, begin - waits->time));
		if (!wait->left_ns)
			g_free(g_queue_pop_head(&waits->queue));
	}
	waits->fresh = NULL;
	waits->time = MAX(waits->time, end);
}

void waits_finish(struct waits *waits, const GArray *open, guint64 end)
{
	if (open)
		enqueue(waits, open, end, TRUE);
	waits_draw(waits, end, end);
}
