// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/run.h"

#include "input/perf/scaling.h"

#include <math.h>

/* An interval with less than this part of the work of a busy one is idle. */
#define IDLE_PART 0.05
/* The same for instructions in time on a CPU, which a stalled phase can lower twentyfold. */
#define IDLE_PART_ON_CPU 0.01
/* How many observations wait, to find which are idle and whether perf has scaled them. */
#define HELD 4096

/* The rows that have one owner, and so are summed together. */
struct subject {
	void *owner;
	guint number;
	GArray *rows; /* of this interval */
	/* Sums of the rate of work. Their ratio is a mean that idle intervals do not lower. */
	double work[PERFSTAT_CORES];
	double squares[PERFSTAT_CORES];
};

struct held {
	struct subject *subject;
	guint core;
	double work; /* NaN if idleness would not show in it */
	double idle_part;
	struct perfstat_sum sum;
	struct observation seen; /* it has no counts yet */
};

struct perfstat_run {
	struct perfstat_source *source;
	struct perfstat_events events;
	GHashTable *by_owner;
	GPtrArray *subjects;
	GQueue held;
	guint64 start_ns; /* of the next interval */
	guint64 intervals;
	struct perfstat_scaling *scaling; /* NULL once `verdict` is final */
	enum perfstat_scaling_verdict verdict;
};

static void subject_free(void *data)
{
	struct subject *subject = data;

	g_array_unref(subject->rows);
	g_free(subject);
}

struct perfstat_run *perfstat_run_new(struct perfstat_source *source, const GPtrArray *lines,
				      GError **error)
{
	struct perfstat_run run = { .source = source };

	if (!source->ops->begin(lines->pdata[0], source->data, error) ||
	    !perfstat_events_init(&run.events, source, lines, error))
		return NULL;
	run.by_owner = g_hash_table_new(NULL, NULL);
	run.subjects = g_ptr_array_new_with_free_func(subject_free);
	run.scaling = perfstat_scaling_new();
	source->trace->scope = APPFP_SCOPE_COMMAND;
	source->runs++;
	return g_memdup2(&run, sizeof(run));
}

/* NULL if the row is not wanted. */
static struct subject *find_subject(struct perfstat_run *run, const struct perfstat_line *line)
{
	void *owner = run->source->ops->owner(line, run->start_ns, run->source->data);
	struct subject *subject = g_hash_table_lookup(run->by_owner, owner);

	if (owner && !subject) {
		subject = g_new0(struct subject, 1);
		subject->owner = owner;
		subject->number = run->subjects->len;
		subject->rows = g_array_new(FALSE, FALSE, sizeof(struct perfstat_row));
		g_ptr_array_add(run->subjects, subject);
		g_hash_table_insert(run->by_owner, owner, subject);
	}
	return subject;
}

/*
 * The time of a whole CPU, and elapsed time, go on while nothing runs. All rates then fall
 * together, and one such interval can make every r 1. Cycles show it best.
 */
static void measure_work(const struct perfstat_run *run, const struct perfstat_sum *sum,
			 struct held *held)
{
	gboolean instructions = run->source->trace->machine_flags & APPFP_MACHINE_PMU;
	double cycles = perfstat_sum_count(sum, run->events.cycles_id);
	double reference = perfstat_sum_count(sum, run->events.catalog->reference_id);

	held->work = (cycles > 0 || !instructions ? cycles : reference) / sum->cpu_ns;
	held->idle_part = cycles > 0 || sum->elapsed ? IDLE_PART : IDLE_PART_ON_CPU;
}

/* A live run goes on gathering evidence. Any other has one verdict for all its intervals. */
static void judge_scaling(struct perfstat_run *run)
{
	run->verdict = perfstat_scaling_judge(run->scaling);
	if (!run->source->live || run->verdict == PERFSTAT_UNSCALED || run->intervals > HELD)
		g_clear_pointer(&run->scaling, perfstat_scaling_free);
}

static void warn_of_scaling(const struct perfstat_run *run)
{
	if (run->verdict == PERFSTAT_UNSCALED)
		perfstat_warn(
			run->source,
			"In %s, the counts follow their percentages, as with perf stat --no-scale, so each has been divided by its percentage.",
			run->source->file);
	else if (run->verdict == PERFSTAT_MAYBE_UNSCALED)
		perfstat_warn(
			run->source,
			"In %s, the counts seem to follow their percentages, and are taken as printed. If perf stat had --no-scale, count again without it.",
			run->source->file);
}

/* The part of an interval for which the reference had no counter. */
static double unseen_part(const struct perfstat_run *run, const struct perfstat_sum *sum)
{
	guint id = run->events.catalog->reference_id;
	double count = perfstat_sum_count(sum, id);

	return count > 0 ? 1 - count / sum->counts[id][1] : 0;
}

static void hand_over(struct perfstat_run *run, struct held *held)
{
	g_autofree struct observed_count *counts = g_new(struct observed_count,
							 held->sum.nr_events);

	for (guint id = 0; id < held->sum.nr_events; id++) {
		double count = held->sum.counts[id][run->verdict == PERFSTAT_UNSCALED];

		if (count < 0x1p63)
			counts[held->seen.nr_counts++] = (struct observed_count){ id,
										  llround(count) };
	}
	held->seen.counts = counts;
	run->source->ops->observe(held->subject->owner, &held->seen, run->source->data);
	run->source->trace->slices++;
	run->source->trace->unseen_slices += unseen_part(run, &held->sum);
}

static void release(struct perfstat_run *run, guint keep)
{
	if (run->scaling && run->held.length > keep)
		judge_scaling(run);
	while (run->held.length > keep) {
		g_autofree struct held *held = g_queue_pop_head(&run->held);
		struct subject *subject = held->subject;

		if (held->work * subject->work[held->core] <
		    held->idle_part * subject->squares[held->core]) {
			run->source->idle += !held->seen.partial;
			held->seen.partial = TRUE;
		}
		hand_over(run, held);
		g_free(held->sum.counts);
	}
}

static void hold(struct perfstat_run *run, struct subject *subject, guint core,
		 const struct perfstat_sum *sum, gboolean partial)
{
	struct held held = { .subject = subject, .core = core, .sum = *sum };

	measure_work(run, sum, &held);
	held.seen = (struct observation){
		.time_ns = run->start_ns,
		.cpu_ns = llround(fmin(sum->cpu_ns, 0x1p62)),
		.coarse = TRUE,
		.partial = partial,
		.core = run->events.merged ? g_intern_static_string("") : run->events.cores[core],
	};
	if (!isnan(held.work) && !partial) {
		subject->work[core] += held.work;
		subject->squares[core] += held.work * held.work;
	}
	if (run->scaling && !partial)
		perfstat_scaling_add(run->scaling, subject->number * PERFSTAT_CORES + core, sum,
				     &run->events);
	run->source->elapsed |= sum->elapsed;
	g_queue_push_tail(&run->held, g_memdup2(&held, sizeof(held)));
}

static void sum_subject(struct perfstat_run *run, struct subject *subject, guint64 end_ns,
			gboolean partial)
{
	struct perfstat_sum sums[PERFSTAT_CORES];

	perfstat_interval_sum(subject->rows, &run->events, (double)(end_ns - run->start_ns), sums);
	for (guint core = 0; core < run->events.nr_cores; core++) {
		if (sums[core].cpu_ns > 0)
			hold(run, subject, core, &sums[core], partial);
		else
			g_free(sums[core].counts);
	}
	if (subject->rows->len)
		run->source->ops->live(subject->owner, end_ns - run->start_ns);
	g_array_set_size(subject->rows, 0);
}

void perfstat_run_add(struct perfstat_run *run, GArray *lines, gboolean partial)
{
	guint64 end_ns = g_array_index(lines, struct perfstat_line, 0).time_ns;
	struct trace *trace = run->source->trace;

	for (guint i = 0; i < lines->len; i++) {
		struct perfstat_line *line = &g_array_index(lines, struct perfstat_line, i);
		struct perfstat_row row;
		struct subject *subject;

		if (!perfstat_events_resolve(&run->events, line, &row))
			continue;
		subject = find_subject(run, line);
		if (subject)
			g_array_append_val(subject->rows, row);
	}
	for (guint i = 0; i < run->subjects->len; i++)
		sum_subject(run, run->subjects->pdata[i], end_ns, partial);
	if (!run->intervals++ || (run->intervals == 2 && !partial))
		trace->interval_ns = end_ns - run->start_ns;
	trace->latest = MAX(trace->latest, end_ns);
	run->start_ns = end_ns;
	release(run, run->source->live ? 0 : HELD);
}

void perfstat_run_finish(struct perfstat_run *run, const char *command)
{
	release(run, 0);
	warn_of_scaling(run);
	run->source->ops->end(command, run->source->data);
	g_clear_pointer(&run->scaling, perfstat_scaling_free);
	perfstat_events_clear(&run->events);
	g_hash_table_unref(run->by_owner);
	g_ptr_array_unref(run->subjects);
	g_free(run);
}
