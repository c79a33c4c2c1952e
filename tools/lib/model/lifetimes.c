// SPDX-License-Identifier: GPL-2.0-only
#include "model/lifetimes.h"

#include <signal.h>
#include <sys/wait.h>

/* From this status up, a shell says that its command could not run or died of a signal. */
#define SHELL_FAILURE 126

/* Of a run, a program or a process. */
struct lifetime {
	gboolean began_earlier;
	gboolean unfinished; /* a thread was alive at the end */
	guint32 status;	     /* of a run's root, and otherwise the worst of any process */
	guint32 child_crash;
};

struct lifetimes {
	const struct trace *trace;
	const struct selection *selection;
	gboolean has_tasks;
	gboolean has_outsiders;
	gboolean recorder; /* `appfp record` wrote the trace, so it must have an END record */
	GArray *runs;
	GHashTable *announced;	  /* the threads that have not executed a file since THREAD */
	GHashTable *programs;	  /* struct lifetime, by name; only those that are not all zero */
	GHashTable *processes;	  /* the same, by pid */
	struct lifetime everyone; /* stands in for a cgroup */
};

static gboolean is_command(const struct lifetimes *lifetimes)
{
	return lifetimes->trace->scope == APPFP_SCOPE_COMMAND;
}

static struct lifetime *run_at(const struct lifetimes *lifetimes, guint run)
{
	if (run >= lifetimes->runs->len)
		g_array_set_size(lifetimes->runs, run + 1);
	return &g_array_index(lifetimes->runs, struct lifetime, run);
}

/* NULL for an outsider that discovery adopted, and in a recording of the machine or a cgroup. */
static struct lifetime *run_of(const struct lifetimes *lifetimes,
			       const struct trace_process *process)
{
	const struct trace *trace = lifetimes->trace;

	if (!process->tree || !(is_command(lifetimes) || trace->scope == APPFP_SCOPE_PROCESS))
		return NULL;
	return run_at(lifetimes, lifetimes_run(trace, process));
}

/* SIGKILL is how the kernel ends a process when memory runs out. */
static gboolean is_crash(guint32 status)
{
	static const guint32 signals[] = { SIGILL,  SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,
					   SIGKILL, SIGSEGV, SIGXCPU, SIGXFSZ, SIGSYS };

	for (guint i = 0; i < G_N_ELEMENTS(signals); i++)
		if (WTERMSIG(status) == signals[i])
			return TRUE;
	return FALSE;
}

static void merge(struct lifetime *lifetime, const struct lifetime *news)
{
	lifetime->began_earlier |= news->began_earlier;
	lifetime->unfinished |= news->unfinished;
	if (WIFEXITED(lifetime->status) == WIFEXITED(news->status))
		lifetime->status = MAX(lifetime->status, news->status);
	else if (WIFEXITED(lifetime->status))
		lifetime->status = news->status;
}

/* Passes what a thread did on to its program and its process. */
static void note(struct lifetimes *lifetimes, const struct trace_thread *thread,
		 struct lifetime news)
{
	void *pid = GUINT_TO_POINTER(thread->process->pid);
	const char *name = thread->image->text;

	if (!g_hash_table_contains(lifetimes->programs, name))
		g_hash_table_insert(lifetimes->programs, g_strdup(name),
				    g_new0(struct lifetime, 1));
	if (!g_hash_table_contains(lifetimes->processes, pid))
		g_hash_table_insert(lifetimes->processes, pid, g_new0(struct lifetime, 1));
	merge(g_hash_table_lookup(lifetimes->programs, name), &news);
	merge(g_hash_table_lookup(lifetimes->processes, pid), &news);
	merge(&lifetimes->everyone, &news);
}

/*
 * SIGPIPE is the usual end of a stage of a pipeline. A command may also end its own workers with
 * a signal, so there only a crash counts, and it counts for the whole run.
 */
static void note_exit(struct lifetimes *lifetimes, const struct trace_thread *thread)
{
	const struct trace_process *process = thread->process;
	struct lifetime *run = run_of(lifetimes, process);
	/* Whether a core was dumped is the machine's setting. */
	guint32 status = process->status & ~WCOREFLAG;

	if (run && process->root == process->id)
		run->status = status;
	else if (run && is_crash(status))
		run->child_crash = MAX(run->child_crash, status);
	else if (WIFEXITED(status) || (!run && WTERMSIG(status) != SIGPIPE))
		note(lifetimes, thread, (struct lifetime){ .status = status });
}

void lifetimes_task(struct lifetimes *lifetimes, const struct trace_thread *thread,
		    const struct appfp_record *record)
{
	if (record->type == APPFP_RECORD_THREAD)
		g_hash_table_add(lifetimes->announced, GSIZE_TO_POINTER(thread->id));
	if (record->type != APPFP_RECORD_EXIT && record->type != APPFP_RECORD_RENAME)
		lifetimes->has_outsiders |= thread->process->joined > APPFP_JOINED_FORK;
	else if (record->type == APPFP_RECORD_EXIT && !thread->process->living &&
		 thread->process->status)
		note_exit(lifetimes, thread);
}

void lifetimes_span(struct lifetimes *lifetimes, const struct trace_span *span)
{
	const struct trace_thread *thread = span->thread;
	struct lifetime *run, news = {
		.began_earlier = g_hash_table_remove(lifetimes->announced,
						     GSIZE_TO_POINTER(thread->id)),
		.unfinished = span->last && !thread->exited,
	};

	if (!news.began_earlier && !news.unfinished)
		return;
	note(lifetimes, thread, news);
	run = run_of(lifetimes, thread->process);
	if (run)
		merge(run, &news);
}

void lifetimes_other(struct lifetimes *lifetimes, const struct appfp_record *record)
{
	lifetimes->recorder |= record->type == APPFP_RECORD_OPENING;
}

struct lifetimes *lifetimes_new(const struct trace *trace, const struct selection *selection,
				gboolean has_tasks)
{
	struct lifetimes *lifetimes = g_new(struct lifetimes, 1);

	*lifetimes = (struct lifetimes){
		.trace = trace,
		.selection = selection,
		.has_tasks = has_tasks,
		.runs = g_array_new(FALSE, TRUE, sizeof(struct lifetime)),
		.announced = g_hash_table_new(NULL, NULL),
		.programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		.processes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
	};
	return lifetimes;
}

static struct lifetime lifetime_of(const struct lifetimes *lifetimes,
				   const struct series_group *group, guint run)
{
	const struct lifetime *lifetime;

	if (group->kind == SERIES_COMMAND)
		lifetime = run_at(lifetimes, run);
	else if (group->kind == SERIES_CGROUP)
		lifetime = &lifetimes->everyone;
	else if (group->kind == SERIES_PROGRAM)
		lifetime = g_hash_table_lookup(lifetimes->programs, group->name);
	else
		lifetime = g_hash_table_lookup(lifetimes->processes, GUINT_TO_POINTER(group->pid));
	return lifetime ? *lifetime : (struct lifetime){ 0 };
}

/* A settled ranking ends a single run where it stands, and a repeated command between runs. */
static gboolean was_stopped(const struct appfp_ending *ending)
{
	if (ending->reason == APPFP_ENDING_DURATION || ending->reason == APPFP_ENDING_INTERRUPTED)
		return TRUE;
	return !ending->runs && ending->reason > APPFP_ENDING_FAILED;
}

/* How a command takes the signal that stops it does not matter, unless it crashes. */
static void set_stopped(struct fitness *fitness)
{
	fitness->extent = FITNESS_STOPPED;
	if (!is_crash(fitness->status))
		fitness->status = 0;
}

static void judge_command(const struct lifetimes *lifetimes, const struct series_group *group,
			  guint run, struct fitness *fitness)
{
	const struct trace *trace = lifetimes->trace;
	gboolean last = run + 1 >= trace->roots;

	if (last && was_stopped(&trace->ending)) {
		set_stopped(fitness);
		return;
	}
	/* The module's count of survivors includes the outsiders. */
	if (lifetime_of(lifetimes, group, run).unfinished ||
	    (last && trace->survivors && group->kind == SERIES_COMMAND &&
	     !lifetimes->has_outsiders))
		fitness_add_flaw(fitness, FITNESS_SURVIVORS);
	if (trace->ending.reason == APPFP_ENDING_FAILED)
		fitness_add_flaw(fitness, last ? FITNESS_FAILED : FITNESS_LATER_FAILURE);
	if (WEXITSTATUS(run_at(lifetimes, run)->status) >= SHELL_FAILURE)
		fitness_add_flaw(fitness, FITNESS_KILLED);
}

/* Only a plain read of the device, which records the whole machine, has no END record. */
static gboolean is_cut(const struct lifetimes *lifetimes)
{
	return lifetimes->has_tasks && !lifetimes->trace->ended &&
	       (lifetimes->recorder || lifetimes->trace->scope != APPFP_SCOPE_MACHINE);
}

static gboolean selection_leaves_out_time(const struct lifetimes *lifetimes)
{
	const struct trace *trace = lifetimes->trace;

	return lifetimes->selection->from_ns ||
	       lifetimes->selection->to_ns < trace_elapsed(trace, trace->latest);
}

static struct fitness judge_run(const struct lifetimes *lifetimes, const struct series_group *group,
				guint run)
{
	struct lifetime own = lifetime_of(lifetimes, group, run);
	gboolean attached = lifetimes->trace->scope == APPFP_SCOPE_PROCESS;
	struct fitness fitness = {
		.flaw = is_cut(lifetimes) ? FITNESS_CUT : FITNESS_SOUND,
		.status = run_at(lifetimes, run)->status ?: own.status,
		.child_crash = run_at(lifetimes, run)->child_crash,
	};

	if (selection_leaves_out_time(lifetimes) ||
	    (!is_command(lifetimes) && (own.began_earlier || own.unfinished)) ||
	    (attached && group->kind == SERIES_COMMAND))
		fitness.extent = attached ? FITNESS_ATTACHED : FITNESS_PART;
	if (is_command(lifetimes))
		judge_command(lifetimes, group, run, &fitness);
	if (!WIFEXITED(fitness.status))
		fitness_add_flaw(&fitness, FITNESS_KILLED);
	return fitness;
}

static void judge_group(const struct lifetimes *lifetimes, struct series_group *group)
{
	group->began_earlier = lifetime_of(lifetimes, group, 0).began_earlier;
	for (guint i = 0; i < series_nr_runs(group); i++) {
		struct series_run *run = series_run_at(group, i);

		run->fitness = judge_run(lifetimes, group, run->number);
	}
}

void lifetimes_finish(struct lifetimes *lifetimes, struct series *series)
{
	series_flush(series);
	for (guint i = series->ended; i < series->all->len; i++)
		judge_group(lifetimes, series->all->pdata[i]);
	g_array_unref(lifetimes->runs);
	g_hash_table_unref(lifetimes->announced);
	g_hash_table_unref(lifetimes->programs);
	g_hash_table_unref(lifetimes->processes);
	g_free(lifetimes);
}
