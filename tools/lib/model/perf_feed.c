// SPDX-License-Identifier: GPL-2.0-only
#include "model/perf_feed.h"

#include "model/lifetimes.h"

/* perf gives a thread's name and id, and nothing about its process or its file. */
static gboolean choose_kind(const struct perfstat_line *line, void *data, GError **error)
{
	struct perf_feed *feed = data;
	const struct selection *selection = feed->selection;
	gboolean threads = selection->by == SERIES_THREAD || selection->by == SERIES_PROCESS ||
			   selection->pid;

	if (threads ? !line->tid : selection->by == SERIES_CGROUP && !*line->cgroup) {
		g_set_error(error, PERFSTAT_ERROR, PERFSTAT_ERROR_NO_COLUMN,
			    "it has no column of %s; use perf stat %s",
			    threads ? "threads" : "cgroups", threads ? "--per-thread" : "-G");
		return FALSE;
	}
	if (threads)
		feed->kind = SERIES_THREAD;
	else if (line->tid && (selection->program || selection->by == SERIES_PROGRAM))
		feed->kind = SERIES_PROGRAM;
	else
		feed->kind = *line->cgroup ? SERIES_CGROUP : SERIES_COMMAND;
	return TRUE;
}

static struct catalog *choose_catalog(const char *reference, void *data)
{
	struct perf_feed *feed = data;

	feed->series->trace = feed->trace;
	feed->groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	feed->catalog = series_catalog(feed->series, reference, FALSE);
	return feed->catalog;
}

static const char *name_of(const struct perf_feed *feed, const struct perfstat_line *line)
{
	if (feed->kind == SERIES_COMMAND)
		return feed->selection->program ?: feed->name;
	if (feed->kind == SERIES_CGROUP)
		return *line->cgroup ? line->cgroup : "/";
	return line->comm;
}

static struct series_group *add_group(struct perf_feed *feed, const struct perfstat_line *line)
{
	struct series_group *group = series_group_new(feed->series, feed->catalog, feed->kind,
						      name_of(feed, line));

	group->processes = NAN;
	group->threads = NAN;
	if (feed->kind == SERIES_THREAD) {
		group->tid = line->tid;
		group->comm = g_strdup(line->comm);
	}
	return group;
}

static void *find_group(const struct perfstat_line *line, guint64 start_ns, void *data)
{
	struct perf_feed *feed = data;
	const char *name = name_of(feed, line);
	const char *key = feed->kind == SERIES_THREAD ? line->place : name;
	struct series_group *group;

	if (!selection_has_time(feed->selection, start_ns))
		return NULL;
	if (!selection_has_task(feed->selection, line->tid, name)) {
		series_pass_over(feed->series, name, line->tid);
		return NULL;
	}
	group = g_hash_table_lookup(feed->groups, key);
	if (!group) {
		group = add_group(feed, line);
		g_hash_table_insert(feed->groups, g_strdup(key), group);
	}
	return group;
}

static void live(void *owner, guint64 ns)
{
	struct series_group *group = owner;

	group->sums.times.ns[TIME_LIFE] += (double)ns;
}

static void observe(void *owner, struct observation *seen, void *data)
{
	struct series_group *group = owner;
	struct perf_feed *feed = data;

	seen->thread = seen->tid = group->tid;
	series_add(feed->series, group, seen);
}

static void end_run(const char *command, void *data)
{
	struct perf_feed *feed = data;
	struct series_group *group = g_hash_table_lookup(feed->groups, feed->name);

	if (feed->kind == SERIES_COMMAND && group && command && *command &&
	    !feed->selection->program)
		series_group_rename(group, command);
	if (feed->series->keep_runs)
		lifetimes_finish(lifetimes_new(feed->trace, feed->selection, FALSE), feed->series);
	series_end_input(feed->series);
	g_clear_pointer(&feed->groups, g_hash_table_unref);
}

const struct perfstat_ops perf_feed_ops = {
	.begin = choose_kind,
	.catalog = choose_catalog,
	.owner = find_group,
	.live = live,
	.observe = observe,
	.end = end_run,
};
