// SPDX-License-Identifier: GPL-2.0-only
#include "perfstat/run.h"

#include <math.h>

/* An interval with less than this part of the work of a busy one is idle. */
#define IDLE_PART 0.05
/* The same for instructions in time on a CPU, which a stalled phase can lower twentyfold. */
#define IDLE_PART_ON_CPU 0.01
/* How many observations wait, so that the idle ones at the start are known as such. */
#define HELD 4096

struct subject {
	struct series_group *group;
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
	GArray *counts;
	struct observation seen;
};

struct perfstat_run {
	struct perfstat_source *source;
	struct perfstat_events events;
	enum series_kind kind;
	GHashTable *by_key;
	GPtrArray *subjects;
	GQueue held;
	guint64 start_ns; /* of the next interval */
	guint64 intervals;
	gboolean counted;
};

static void subject_free(void *data)
{
	struct subject *subject = data;

	g_array_unref(subject->rows);
	g_free(subject);
}

/* perf gives a thread's name and id, and nothing about its process or its file. */
static gboolean choose_kind(const struct selection *selection, const struct perfstat_line *line,
			    enum series_kind *kind, GError **error)
{
	gboolean threads = selection->by == SERIES_THREAD || selection->by == SERIES_PROCESS ||
			   selection->pid;

	if (threads ? !line->tid : selection->by == SERIES_CGROUP && !*line->cgroup) {
		g_set_error(error, PERFSTAT_ERROR, PERFSTAT_ERROR_NO_COLUMN,
			    "it has no column of %s; use perf stat %s",
			    threads ? "threads" : "cgroups", threads ? "--per-thread" : "-G");
		return FALSE;
	}
	if (threads)
		*kind = SERIES_THREAD;
	else if (line->tid && (selection->program || selection->by == SERIES_PROGRAM))
		*kind = SERIES_PROGRAM;
	else
		*kind = *line->cgroup ? SERIES_CGROUP : SERIES_COMMAND;
	return TRUE;
}

struct perfstat_run *perfstat_run_new(struct perfstat_source *source, const GArray *lines,
				      GError **error)
{
	struct perfstat_run run = { .source = source };

	if (!choose_kind(source->selection, (const void *)lines->data, &run.kind, error) ||
	    !perfstat_events_init(&run.events, source, lines, error))
		return NULL;
	run.by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	run.subjects = g_ptr_array_new_with_free_func(subject_free);
	source->trace->scope = APPFP_SCOPE_COMMAND;
	source->runs++;
	return g_memdup2(&run, sizeof(run));
}

static const char *name_of(const struct perfstat_run *run, const struct perfstat_line *line)
{
	if (run->kind == SERIES_COMMAND)
		return run->source->selection->program ?: run->source->name;
	if (run->kind == SERIES_CGROUP)
		return *line->cgroup ? line->cgroup : "/";
	return line->comm;
}

static struct subject *add_subject(struct perfstat_run *run, const struct perfstat_line *line)
{
	struct subject *subject = g_new0(struct subject, 1);
	struct series_group *group = series_group_new(run->source->series, run->events.catalog,
						      run->kind, name_of(run, line));

	group->processes = NAN;
	group->threads = NAN;
	if (run->kind == SERIES_THREAD) {
		group->tid = line->tid;
		group->comm = g_strdup(line->comm);
	}
	subject->group = group;
	subject->rows = g_array_new(FALSE, FALSE, sizeof(struct perfstat_row));
	g_ptr_array_add(run->subjects, subject);
	return subject;
}

/* NULL if the row is not selected. */
static struct subject *find_subject(struct perfstat_run *run, const struct perfstat_line *line)
{
	const struct selection *selection = run->source->selection;
	const char *name = name_of(run, line),
		   *key = run->kind == SERIES_THREAD ? line->place : name;
	struct subject *subject = g_hash_table_lookup(run->by_key, key);

	if (!selection_has_task(selection, line->tid, name)) {
		series_group_member(&run->source->series->unselected, name)->pid = line->tid;
		return NULL;
	}
	if (!subject) {
		subject = add_subject(run, line);
		g_hash_table_insert(run->by_key, g_strdup(key), subject);
	}
	return subject;
}

static double count_of(const GArray *counts, guint id)
{
	for (guint i = 0; i < counts->len; i++)
		if (g_array_index(counts, struct observed_count, i).event == id)
			return (double)g_array_index(counts, struct observed_count, i).count;
	return NAN;
}

/*
 * The time of a whole CPU, and elapsed time, go on while nothing runs. All rates then fall
 * together, and one such interval can make every r 1. Cycles show it best.
 */
static void measure_work(const struct perfstat_run *run, const struct perfstat_sum *sum,
			 struct held *held)
{
	gboolean instructions = run->source->trace->machine_flags & APPFP_MACHINE_PMU;
	double cycles = count_of(sum->counts, run->events.cycles_id);
	double reference = count_of(sum->counts, run->events.catalog->reference_id);

	held->work = (cycles > 0 || !instructions ? cycles : reference) / sum->cpu_ns;
	held->idle_part = cycles > 0 || sum->elapsed ? IDLE_PART : IDLE_PART_ON_CPU;
}

static void release(struct perfstat_run *run, guint keep)
{
	while (run->held.length > keep) {
		g_autofree struct held *held = g_queue_pop_head(&run->held);
		struct subject *subject = held->subject;

		if (held->work * subject->work[held->core] <
		    held->idle_part * subject->squares[held->core]) {
			run->source->idle += !held->seen.partial;
			held->seen.partial = TRUE;
		}
		series_add(run->source->series, subject->group, &held->seen);
		run->source->trace->slices++;
		g_array_unref(held->counts);
	}
}

static void hold(struct perfstat_run *run, struct subject *subject, guint core,
		 const struct perfstat_sum *sum, gboolean partial)
{
	struct held held = { .subject = subject, .core = core, .counts = g_array_ref(sum->counts) };

	measure_work(run, sum, &held);
	held.seen = (struct observation){
		.time_ns = run->start_ns,
		.cpu_ns = llround(fmin(sum->cpu_ns, 0x1p62)),
		.thread = subject->group->tid,
		.tid = subject->group->tid,
		.coarse = TRUE,
		.partial = partial,
		.nr_counts = sum->counts->len,
		.counts = (const void *)sum->counts->data,
		.core = run->events.cores[core],
	};
	if (!isnan(held.work) && !partial) {
		subject->work[core] += held.work;
		subject->squares[core] += held.work * held.work;
	}
	run->source->elapsed |= sum->elapsed;
	g_queue_push_tail(&run->held, g_memdup2(&held, sizeof(held)));
}

static void sum_subject(struct perfstat_run *run, struct subject *subject, guint64 end_ns,
			gboolean partial)
{
	struct perfstat_sum sums[PERFSTAT_CORES];

	perfstat_interval_sum(subject->rows, run->events.catalog, (double)(end_ns - run->start_ns),
			      sums, run->events.nr_cores);
	for (guint core = 0; core < run->events.nr_cores; core++) {
		if (sums[core].cpu_ns > 0)
			hold(run, subject, core, &sums[core], partial);
		g_array_unref(sums[core].counts);
	}
	if (subject->rows->len)
		subject->group->life_ns += (double)(end_ns - run->start_ns);
	g_array_set_size(subject->rows, 0);
}

void perfstat_run_add(struct perfstat_run *run, const GArray *lines, gboolean partial)
{
	const struct selection *selection = run->source->selection;
	guint64 end_ns = g_array_index(lines, struct perfstat_line, 0).time_ns;
	gboolean selected = selection_has_time(selection, run->start_ns);
	struct trace *trace = run->source->trace;

	for (guint i = 0; i < lines->len; i++) {
		const struct perfstat_line *line = &g_array_index(lines, struct perfstat_line, i);
		struct perfstat_row row;
		struct subject *subject;

		if (!perfstat_events_resolve(&run->events, line, &row))
			continue;
		run->counted |= row.event == run->events.catalog->reference_id &&
				line->state == PERFSTAT_COUNTED;
		subject = selected ? find_subject(run, line) : NULL;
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

gboolean perfstat_run_finish(struct perfstat_run *run, const char *command, GError **error)
{
	gboolean counted = run->counted;

	release(run, 0);
	if (run->kind == SERIES_COMMAND && run->subjects->len && command && *command &&
	    !run->source->selection->program)
		series_group_rename(((struct subject *)run->subjects->pdata[0])->group, command);
	series_end_input(run->source->series);
	if (!counted)
		g_set_error(
			error, PERFSTAT_ERROR, PERFSTAT_ERROR_NO_REFERENCE,
			"the reference, %s, was never counted; the program may have been idle, or choose another with --reference",
			run->events.catalog->reference);
	g_hash_table_unref(run->by_key);
	g_ptr_array_unref(run->subjects);
	g_free(run);
	return counted;
}
