// SPDX-License-Identifier: GPL-2.0-only
#include "record/focus/advisor.h"

#include "model/feed.h"
#include "util/sort.h"

#include <math.h>

#define IDLE_NS (ADVISOR_IDLE_SECONDS * TRACE_SECOND)
#define IDLE_PART 1000
/* A program is busy with this part of the busiest one's recent time, which fades this fast. */
#define BUSY_PART 4
#define FADE_NS 3e9
/* A new phase may be short, and any event may matter in it. */
#define EVEN_LAPS 2

struct advisor {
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
	struct advisor_advice advice;
};

static void observe(struct series_group *group, const struct observation *seen, void *data)
{
	const struct tally *tally = series_group_ranked(group)->latest;
	struct advisor *advisor = data;
	struct subject *subject = g_hash_table_lookup(advisor->subjects, tally);

	/* The recording is made for the command, however busy a server that it talks to. */
	if (group->outsider)
		return;
	if (!subject) {
		subject = subject_new(tally);
		g_hash_table_insert(advisor->subjects, (void *)tally, subject);
	}
	subject_add(subject, seen);
	advisor->catalog = group->catalog;
	advisor->cpu_ns += seen->cpu_ns;
}

struct advisor *advisor_new(gboolean repeated)
{
	struct advisor *advisor = g_new(struct advisor, 1);

	*advisor = (struct advisor){
		.repeated = repeated,
		.selection = { .to_ns = G_MAXUINT64 },
		.trace = trace_new(),
		.series = series_new(),
		.subjects = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)subject_free),
		.weights = g_byte_array_new(),
		.advice.standing.verdict = RANK_TOO_SHORT,
	};
	advisor->series->correlate = TRUE;
	advisor->series->no_causes = TRUE;
	advisor->series->observe = observe;
	advisor->series->data = advisor;
	advisor->feed = feed_new(advisor->series, advisor->trace, &advisor->selection);
	advisor->decoder = decoder_new(advisor->trace, &feed_ops, advisor->feed);
	return advisor;
}

void advisor_free(struct advisor *advisor)
{
	decoder_finish(advisor->decoder, NULL);
	feed_finish(advisor->feed);
	g_hash_table_unref(advisor->subjects);
	series_free(advisor->series);
	trace_free(advisor->trace);
	g_byte_array_unref(advisor->weights);
	g_free(advisor);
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

static void weigh(struct advisor *advisor, const double *claims_by_id)
{
	guint events = advisor->trace->events->len, count = 0;
	g_autofree double *claims = g_new(double, events);
	g_autofree guint *indexes = g_new(guint, events);
	g_autofree guint8 *weights = g_malloc(events);

	while (advisor->weights->len < events)
		g_byte_array_append(advisor->weights, &(guint8){ 1 }, 1);
	for (guint index = 0; index < events; index++) {
		const struct trace_event *event = trace_event(advisor->trace, index);
		const struct catalog_event *known;

		if (!trace_event_rotates(event))
			continue;
		known = g_hash_table_lookup(advisor->catalog->by_name, event->name);
		claims[count] = known ? claims_by_id[known->id] : 0;
		indexes[count++] = index;
	}
	contention_weigh(claims, count, room_of(advisor->trace), weights);
	for (guint i = 0; i < count; i++) {
		if (advisor->weights->data[indexes[i]] != weights[i])
			advisor->advice.weights = advisor->weights;
		advisor->weights->data[indexes[i]] = weights[i];
	}
}

static int busiest_first(const void *a, const void *b)
{
	const struct subject *left = a, *right = b;

	return sort_descending(left->recent_ns, right->recent_ns);
}

static gboolean is_in_new_phase(const struct advisor *advisor, const struct subject *subject)
{
	double lap = (double)advisor->trace->events->len / room_of(advisor->trace);

	return !advisor->repeated &&
	       subject->tally->slices - subject->novel_slices < EVEN_LAPS * lap;
}

/* `subjects` has the busiest first. */
static void judge(struct advisor *advisor, const GList *subjects)
{
	g_autofree double *claims = g_new0(double, advisor->catalog->events->len);
	double busy_ns = ((const struct subject *)subjects->data)->recent_ns / BUSY_PART;
	struct subject_standing *shown = &advisor->advice.standing;

	for (const GList *link = subjects; link; link = link->next) {
		const struct subject *subject = link->data;
		struct subject_standing standing;

		if (link != subjects && subject->recent_ns <= busy_ns)
			break;
		standing = subject_judge(subject, advisor->repeated,
					 is_in_new_phase(advisor, subject) ? NULL : claims);
		if (link == subjects || (shown->ending && !standing.ending))
			*shown = standing;
	}
	weigh(advisor, claims);
}

/* A run may well end in a long sleep, and the next still have more to show. */
static gboolean is_idle(struct advisor *advisor, guint64 now)
{
	if (advisor->repeated)
		return now >= IDLE_NS && advisor->cpu_ns < now / IDLE_PART;
	if (advisor->cpu_ns - advisor->awake_cpu_ns >= IDLE_NS / IDLE_PART) {
		advisor->awake = now;
		advisor->awake_cpu_ns = advisor->cpu_ns;
	}
	return now - advisor->awake >= IDLE_NS;
}

static void review(struct advisor *advisor, guint64 now)
{
	g_autoptr(GList)
		subjects = g_list_sort(g_hash_table_get_values(advisor->subjects), busiest_first);
	double fade = exp(-(double)(now - advisor->reviewed) / FADE_NS);

	advisor->reviewed = now;
	advisor->advice.weights = NULL;
	advisor->advice.standing.ending = APPFP_ENDING_NONE;
	if (subjects)
		judge(advisor, subjects);
	for (const GList *link = subjects; link; link = link->next)
		((struct subject *)link->data)->recent_ns *= fade;
	if (is_idle(advisor, now) && !advisor->advice.standing.ending)
		advisor->advice.standing.ending = APPFP_ENDING_IDLE;
}

gboolean advisor_feed(struct advisor *advisor, const void *bytes, size_t size)
{
	const struct trace *trace = advisor->trace;

	if (!decoder_feed(advisor->decoder, bytes, size, NULL) || !trace->interval_ns ||
	    trace->ended || trace->latest < trace->start + advisor->reviewed + ADVISOR_REVIEW_NS)
		return FALSE;
	series_flush(advisor->series);
	review(advisor, trace->latest - trace->start);
	return TRUE;
}

const struct advisor_advice *advisor_advice(const struct advisor *advisor)
{
	return &advisor->advice;
}

enum appfp_ending_reason advisor_after_run(const struct advisor *advisor, guint runs)
{
	const struct subject_standing *standing = &advisor->advice.standing;
	gboolean covered = standing->verdict != RANK_TOO_SHORT && !standing->contention.lacking;

	if (standing->ending && (standing->ending != APPFP_ENDING_SETTLED || standing->ample ||
				 runs >= ADVISOR_AMPLE_RUNS))
		return standing->ending;
	if (runs >= ADVISOR_MOST_RUNS || (runs >= ADVISOR_USUAL_RUNS && covered))
		return APPFP_ENDING_MOST_RUNS;
	return APPFP_ENDING_NONE;
}
