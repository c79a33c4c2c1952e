// SPDX-License-Identifier: GPL-2.0-only
#include "focus/pilot.h"

#include "analysis/feed.h"
#include "base/sort.h"

#include <math.h>

#define IDLE_NS (PILOT_IDLE_SECONDS * TRACE_SECOND)
#define IDLE_PART 1000
/* A program is busy with this part of the busiest one's recent time, which fades this fast. */
#define BUSY_PART 4
#define FADE_NS 3e9
/* A new phase may be short, and any event may matter in it. */
#define EVEN_LAPS 2

struct pilot {
	gboolean repeated;
	struct selection selection;
	struct trace *trace;
	struct series *series;
	struct feed *feed;
	struct decoder *decoder;
	const struct catalog *catalog; /* NULL before the first slice */
	GHashTable *subjects;	       /* by tally */
	guint64 reviewed;	       /* the time of that, from the start, as is the next */
	guint64 awake;
	guint64 cpu_ns;
	guint64 awake_cpu_ns;
	GByteArray *weights;
	struct pilot_advice advice;
};

static const struct tally *tally_of(const struct series_group *group, const char *core)
{
	const struct tally *tally = NULL;

	for (guint i = 0; i < group->tallies->len && !(tally && tally->core == core); i++)
		tally = group->tallies->pdata[i];
	return tally;
}

static void observe(struct series_group *group, const struct observation *seen, void *data)
{
	const struct tally *tally = tally_of(group, seen->core);
	struct pilot *pilot = data;
	struct subject *subject = g_hash_table_lookup(pilot->subjects, tally);

	/* The recording is made for the command, however busy a server that it talks to. */
	if (group->outsider)
		return;
	if (!subject) {
		subject = subject_new(tally);
		g_hash_table_insert(pilot->subjects, (void *)tally, subject);
	}
	subject_add(subject, seen);
	pilot->catalog = group->catalog;
	pilot->cpu_ns += seen->cpu_ns;
}

struct pilot *pilot_new(gboolean repeated)
{
	struct pilot *pilot = g_new(struct pilot, 1);

	*pilot = (struct pilot){
		.repeated = repeated,
		.selection = { .to_ns = G_MAXUINT64 },
		.trace = trace_new(),
		.series = series_new(),
		.subjects = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)subject_free),
		.weights = g_byte_array_new(),
		.advice.standing.verdict = RANK_TOO_SHORT,
	};
	pilot->series->correlate = TRUE;
	pilot->series->observe = observe;
	pilot->series->data = pilot;
	pilot->feed = feed_new(pilot->series, pilot->trace, &pilot->selection);
	pilot->decoder = decoder_new(pilot->trace, &feed_ops, pilot->feed);
	return pilot;
}

void pilot_free(struct pilot *pilot)
{
	decoder_finish(pilot->decoder, NULL);
	feed_finish(pilot->feed);
	g_hash_table_unref(pilot->subjects);
	series_free(pilot->series);
	trace_free(pilot->trace);
	g_byte_array_unref(pilot->weights);
	g_free(pilot);
}

/* How many events rotate on the CPU that counts the most at once. At least 1. */
static guint room_of(const struct trace *trace)
{
	guint room = 1;

	for (guint i = 0; i < trace->cpus->len; i++)
		if (trace->cpus->pdata[i])
			room = MAX(room, ((const struct trace_cpu *)trace->cpus->pdata[i])->room);
	return room;
}

static void weigh(struct pilot *pilot, const double *claims_by_id)
{
	guint events = pilot->trace->events->len, count = 0;
	g_autofree double *claims = g_new(double, events);
	g_autofree guint *indexes = g_new(guint, events);
	g_autofree guint8 *weights = g_malloc(events);

	while (pilot->weights->len < events)
		g_byte_array_append(pilot->weights, &(guint8){ 1 }, 1);
	for (guint index = 0; index < events; index++) {
		const struct trace_event *event = trace_event(pilot->trace, index);
		const struct catalog_event *known;

		if (!trace_event_rotates(event))
			continue;
		known = g_hash_table_lookup(pilot->catalog->by_name, event->name);
		claims[count] = known ? claims_by_id[known->id] : 0;
		indexes[count++] = index;
	}
	contention_weigh(claims, count, room_of(pilot->trace), weights);
	for (guint i = 0; i < count; i++) {
		if (pilot->weights->data[indexes[i]] != weights[i])
			pilot->advice.weights = pilot->weights;
		pilot->weights->data[indexes[i]] = weights[i];
	}
}

static int busiest_first(const void *a, const void *b)
{
	const struct subject *left = a, *right = b;

	return sort_descending(left->recent_ns, right->recent_ns);
}

static gboolean is_in_new_phase(const struct pilot *pilot, const struct subject *subject)
{
	double lap = (double)pilot->trace->events->len / room_of(pilot->trace);

	return !pilot->repeated && subject->tally->slices - subject->novel_slices < EVEN_LAPS * lap;
}

/* `subjects` has the busiest first. */
static void judge(struct pilot *pilot, const GList *subjects)
{
	g_autofree double *claims = g_new0(double, pilot->catalog->events->len);
	double busy_ns = ((const struct subject *)subjects->data)->recent_ns / BUSY_PART;
	struct subject_standing *shown = &pilot->advice.standing;

	for (const GList *link = subjects; link; link = link->next) {
		const struct subject *subject = link->data;
		struct subject_standing standing;

		if (link != subjects && subject->recent_ns <= busy_ns)
			break;
		standing = subject_judge(subject, pilot->repeated,
					 is_in_new_phase(pilot, subject) ? NULL : claims);
		if (link == subjects || (shown->ending && !standing.ending))
			*shown = standing;
	}
	weigh(pilot, claims);
}

/* A run may well end in a long sleep, and the next still have more to show. */
static gboolean is_idle(struct pilot *pilot, guint64 now)
{
	if (pilot->repeated)
		return now >= IDLE_NS && pilot->cpu_ns < now / IDLE_PART;
	if (pilot->cpu_ns - pilot->awake_cpu_ns >= IDLE_NS / IDLE_PART) {
		pilot->awake = now;
		pilot->awake_cpu_ns = pilot->cpu_ns;
	}
	return now - pilot->awake >= IDLE_NS;
}

static void review(struct pilot *pilot, guint64 now)
{
	g_autoptr(GList)
		subjects = g_list_sort(g_hash_table_get_values(pilot->subjects), busiest_first);
	double fade = exp(-(double)(now - pilot->reviewed) / FADE_NS);

	pilot->reviewed = now;
	pilot->advice.weights = NULL;
	pilot->advice.standing.ending = APPFP_ENDING_NONE;
	if (subjects)
		judge(pilot, subjects);
	for (const GList *link = subjects; link; link = link->next)
		((struct subject *)link->data)->recent_ns *= fade;
	if (is_idle(pilot, now) && !pilot->advice.standing.ending)
		pilot->advice.standing.ending = APPFP_ENDING_IDLE;
}

gboolean pilot_feed(struct pilot *pilot, const void *bytes, size_t size)
{
	const struct trace *trace = pilot->trace;

	if (!decoder_feed(pilot->decoder, bytes, size, NULL) || !trace->interval_ns ||
	    trace->ended || trace->latest < trace->start + pilot->reviewed + PILOT_REVIEW_NS)
		return FALSE;
	series_flush(pilot->series);
	review(pilot, trace->latest - trace->start);
	return TRUE;
}

const struct pilot_advice *pilot_advice(const struct pilot *pilot)
{
	return &pilot->advice;
}

enum appfp_ending_reason pilot_after_run(const struct pilot *pilot, guint runs)
{
	const struct subject_standing *standing = &pilot->advice.standing;
	gboolean covered = standing->verdict != RANK_TOO_SHORT && !standing->contention.lacking;

	if (standing->ending && (standing->ending != APPFP_ENDING_SETTLED || standing->ample ||
				 runs >= PILOT_AMPLE_RUNS))
		return standing->ending;
	if (runs >= PILOT_MOST_RUNS || (runs >= PILOT_USUAL_RUNS && covered))
		return APPFP_ENDING_MOST_RUNS;
	return APPFP_ENDING_NONE;
}
