// SPDX-License-Identifier: GPL-2.0-only
#include "model/grouping.h"

#include <math.h>

struct grouping {
	struct series *series;
	const struct catalog *catalog;
	const struct trace *trace;
	const struct selection *selection;
	enum series_kind kind;
	GHashTable *by_name;  /* the groups of programs or cgroups */
	GHashTable *commands; /* by the id of the root */
	guint64 last_root;    /* of a repeated command the first, which stands for them all */
	gboolean has_outsiders;
};

struct command {
	guint64 root;
	char *name;
	gboolean outsider;
	struct series_group *group; /* NULL until something in it is selected */
};

/* Kept with each thread and each process. */
struct standing {
	struct series_group *own; /* when each is a group */
	/* Where it was last counted. */
	const struct series_group *counted_in;
	const struct series_member *counted_as;
	guint64 moved; /* when a thread was first seen in its present cgroup, after another */
	/* The answer for a thread's last slice, which holds while the two ids stay the same. */
	gboolean cached;
	guint64 image;
	guint64 cgroup;
	struct series_group *group;
	struct series_member *member;
};

static void command_free(void *data)
{
	struct command *command = data;

	g_free(command->name);
	g_free(command);
}

static enum series_kind choose_kind(const struct selection *selection, const struct trace *trace)
{
	if (selection->by != SERIES_COMMAND)
		return selection->by;
	if (selection->pid)
		return SERIES_PROCESS;
	if (selection->program || trace->scope == APPFP_SCOPE_MACHINE ||
	    trace->scope == APPFP_SCOPE_CGROUP)
		return SERIES_PROGRAM;
	return SERIES_COMMAND;
}

struct grouping *grouping_new(struct series *series, const struct catalog *catalog,
			      const struct trace *trace, const struct selection *selection)
{
	struct grouping *grouping = g_new(struct grouping, 1);

	*grouping = (struct grouping){
		.series = series,
		.catalog = catalog,
		.trace = trace,
		.selection = selection,
		.kind = choose_kind(selection, trace),
		.by_name = g_hash_table_new(g_str_hash, g_str_equal),
		.commands = g_hash_table_new_full(g_int64_hash, g_int64_equal, command_free, NULL),
	};
	return grouping;
}

static void name_command(void *key, void *value, void *data)
{
	const struct command *command = key;

	if (command->group && command->name)
		series_group_rename(command->group, command->name);
}

void grouping_finish(struct grouping *grouping)
{
	struct series *series = grouping->series;

	g_hash_table_foreach(grouping->commands, name_command, NULL);
	/* The time in slices that were lost would pass for time spent blocked. */
	if (grouping->trace->lost[APPFP_LOSS_RECORDS] || grouping->trace->damaged)
		for (guint i = series->ended; i < series->all->len; i++)
			((struct series_group *)series->all->pdata[i])->sums.times.ns[TIME_LIFE] =
				NAN;
	g_hash_table_unref(grouping->commands);
	g_hash_table_unref(grouping->by_name);
	g_free(grouping);
}

static struct standing *standing_of(void **data)
{
	if (!*data)
		*data = g_new0(struct standing, 1);
	return *data;
}

/*
 * A process whose ancestry was lost belongs to the latest command, as most traces have only one,
 * unless it might be an outsider's child.
 */
static guint64 root_of(const struct grouping *grouping, const struct trace_process *process)
{
	if (process->root)
		return process->root;
	return grouping->has_outsiders ? process->id : grouping->last_root;
}

static struct command *command_of(struct grouping *grouping, const struct trace_process *process)
{
	gboolean is_run = process->tree && grouping->trace->scope == APPFP_SCOPE_COMMAND;
	guint64 root = is_run ? grouping->last_root : root_of(grouping, process);
	struct command *command = g_hash_table_lookup(grouping->commands, &root);

	if (!command) {
		command = g_new0(struct command, 1);
		command->root = root;
		command->outsider = root == process->id && process->joined != APPFP_JOINED_ROOT &&
				    grouping->has_outsiders;
		g_hash_table_add(grouping->commands, command);
	}
	return command;
}

static void name_root(struct grouping *grouping, const struct trace_thread *thread)
{
	struct command *command;

	if (grouping->kind != SERIES_COMMAND ||
	    root_of(grouping, thread->process) != thread->process->id)
		return;
	command = command_of(grouping, thread->process);
	if (thread->image->known) {
		g_free(command->name);
		command->name = g_strdup(thread->image->text);
	}
}

void grouping_task(struct grouping *grouping, struct trace_thread *thread)
{
	standing_of(&thread->data)->cached = FALSE;
	grouping->has_outsiders |= thread->process->joined > APPFP_JOINED_FORK;
	if (thread->process->joined == APPFP_JOINED_ROOT &&
	    (!grouping->last_root || grouping->trace->scope != APPFP_SCOPE_COMMAND))
		grouping->last_root = thread->process->id;
	name_root(grouping, thread);
}

static struct series_group *need_group(struct grouping *grouping, struct series_group **place,
				       const char *name)
{
	if (!*place)
		*place = series_group_new(grouping->series, grouping->catalog, grouping->kind,
					  name);
	return *place;
}

static struct series_group *command_group(struct grouping *grouping, struct command *command,
					  const char *name)
{
	need_group(grouping, &command->group, name)->outsider = command->outsider;
	return command->group;
}

static struct series_group *named_group(struct grouping *grouping, const char *name)
{
	struct series_group *group = g_hash_table_lookup(grouping->by_name, name);

	if (!group) {
		need_group(grouping, &group, name);
		g_hash_table_insert(grouping->by_name, group->name, group);
	}
	return group;
}

static gboolean is_selected(const struct grouping *grouping, const struct trace_thread *thread,
			    const struct trace_name *image)
{
	return selection_has_task(grouping->selection, thread->process->pid, image->text);
}

struct series_group *grouping_find(struct grouping *grouping, struct trace_thread *thread,
				   const struct trace_name *image)
{
	struct trace_process *process = thread->process;

	if (!is_selected(grouping, thread, image))
		return NULL;
	switch (grouping->kind) {
	case SERIES_COMMAND:
		return command_group(grouping, command_of(grouping, process), image->text);
	case SERIES_PROCESS:
		return need_group(grouping, &standing_of(&process->data)->own, image->text);
	case SERIES_THREAD:
		return need_group(grouping, &standing_of(&thread->data)->own, image->text);
	case SERIES_CGROUP:
		return thread->cgroup ? named_group(grouping, thread->cgroup->text) : NULL;
	default:
		return named_group(grouping, image->text);
	}
}

static void count_task(struct series_group *group, struct trace_thread *thread)
{
	struct standing *process = standing_of(&thread->process->data);
	struct standing *own = standing_of(&thread->data);

	group->processes += process->counted_in != group;
	process->counted_in = group;
	group->threads += own->counted_in != group;
	own->counted_in = group;
	if (group->kind == SERIES_COMMAND) {
		struct series_member *member = series_group_member(group, thread->image->text);

		if (process->counted_as != member)
			member->processes++;
		process->counted_as = member;
	}
}

/* These two give times from the start of the trace. */
static guint64 selected_start(const struct grouping *grouping, struct trace_thread *thread,
			      guint64 time)
{
	time = MAX(time, standing_of(&thread->data)->moved);
	return MAX(trace_elapsed(grouping->trace, time), grouping->selection->from_ns);
}

static guint64 selected_end(const struct grouping *grouping, guint64 time)
{
	return MIN(trace_elapsed(grouping->trace, time), grouping->selection->to_ns);
}

/* The part of a thread's life that it spent in a cgroup stays with that cgroup. */
static void change_cgroup(struct grouping *grouping, struct trace_thread *thread, guint64 time)
{
	struct standing *last = standing_of(&thread->data);
	guint64 start = selected_start(grouping, thread, thread->since);

	last->group->sums.times.ns[TIME_LIFE] +=
		(double)(MAX(start, selected_end(grouping, time)) - start);
	last->moved = MAX(last->moved, time);
	count_task(last->group, thread);
}

struct series_group *grouping_slice(struct grouping *grouping, const struct trace_slice *slice)
{
	const struct appfp_slice *record = slice->record;
	struct standing *last = standing_of(&slice->thread->data);

	if (last->cgroup != record->cgroup && last->group && grouping->kind == SERIES_CGROUP)
		change_cgroup(grouping, slice->thread, record->start);
	if (!last->cached || last->image != record->image || last->cgroup != record->cgroup) {
		last->cached = slice->image->known && slice->thread->process->root &&
			       (slice->thread->cgroup->known || !record->cgroup);
		last->image = record->image;
		last->cgroup = record->cgroup;
		last->group = grouping_find(grouping, slice->thread, slice->image);
		last->member = NULL;
		if (!last->group)
			last->member = series_pass_over(grouping->series, slice->image->text,
							slice->thread->process->pid);
		else if (grouping->kind == SERIES_COMMAND)
			last->member = series_group_member(last->group, slice->image->text);
	}
	if (last->member)
		last->member->cpu_ns += (double)record->cpu_ns;
	return last->group;
}

/* A leader that another thread's exec killed still has the old image, and gives no name. */
static void describe_task(struct series_group *group, struct trace_thread *thread, gboolean rename)
{
	const struct trace_process *process = thread->process;
	gboolean is_thread = group->kind == SERIES_THREAD;

	group->processes = 1;
	group->pid = process->pid;
	group->parent_pid = process->parent_pid;
	if (is_thread) {
		group->tid = thread->tid;
		g_free(group->comm);
		group->comm = g_strdup(thread->comm);
		group->status = thread->exited ? (gint64)thread->status : SERIES_RUNNING;
	} else {
		group->status = process->living ? SERIES_RUNNING : (gint64)process->status;
	}
	if (rename && (is_thread || thread->image->id == process->image))
		series_group_rename(group, thread->image->text);
}

struct selected_span grouping_span(struct grouping *grouping, const struct trace_span *span)
{
	struct trace_thread *thread = span->thread;
	guint64 start = selected_start(grouping, thread, span->start);
	guint64 end = selected_end(grouping, span->end);
	guint64 waits_from = selected_start(grouping, thread,
					    span->end - MIN(span->end, span->wait_ns));
	guint64 first = MAX(trace_elapsed(grouping->trace, span->start),
			    grouping->selection->from_ns);
	struct selected_span selected = { .ns = end - MIN(end, first),
					  .end_ns = end,
					  .wait_ns = end - MIN(end, MAX(start, waits_from)) };
	struct series_group *group = NULL, *own;

	if (thread->image->id == thread->process->image)
		name_root(grouping, thread);
	if (!is_selected(grouping, thread, thread->image))
		series_pass_over(grouping->series, thread->image->text, thread->process->pid);
	else if (start <= end)
		group = grouping_find(grouping, thread, thread->image);
	if (group) {
		group->sums.times.ns[TIME_LIFE] += (double)(end - start);
		group->sums.times.ns[TIME_WAITING] += (double)selected.wait_ns;
		/* Between its fork and its exec, a child is not one more run of its parent's file. */
		if (span->last || !thread->inherited || grouping->kind == SERIES_PROCESS ||
		    grouping->kind == SERIES_THREAD)
			count_task(group, thread);
	}
	own = standing_of(&thread->data)->own ?: standing_of(&thread->process->data)->own;
	if (own)
		describe_task(own, thread, !grouping->selection->program);
	selected.group = group;
	return selected;
}
