// SPDX-License-Identifier: GPL-2.0-only
#include "model/series.h"

#include "model/basis.h"
#include "model/relay.h"
#include "util/sort.h"

#include <math.h>
#include <string.h>

static void member_free(void *data)
{
	struct series_member *member = data;

	g_free(member->name);
	g_free(member);
}

static void group_free(void *data)
{
	struct series_group *group = data;

	g_clear_pointer(&group->members, g_hash_table_unref);
	sums_clear(&group->sums);
	sums_clear(&group->by_replies);
	causes_clear(&group->causes);
	g_free(group->name);
	g_free(group->comm);
	g_free(group);
}

static void causes_free(void *causes)
{
	causes_clear(causes);
	g_free(causes);
}

static guint pool_hash(const void *key)
{
	const struct series_group *group = key;

	return g_str_hash(group->name);
}

/* A command and a program of one name are the same thing, recorded in two ways. */
static gboolean pool_equal(const void *a, const void *b)
{
	const struct series_group *left = a, *right = b;

	return left->catalog == right->catalog && left->outsider == right->outsider &&
	       g_str_equal(left->name, right->name) && sums_can_pool(&left->sums, &right->sums);
}

struct series *series_new(void)
{
	struct series *series = g_new0(struct series, 1);

	series->groups = g_ptr_array_new();
	series->catalogs = g_ptr_array_new_with_free_func((GDestroyNotify)catalog_free);
	series->all = g_ptr_array_new_with_free_func(group_free);
	series->pools = g_hash_table_new(pool_hash, pool_equal);
	series->program_causes = g_hash_table_new_full(NULL, NULL, NULL, causes_free);
	return series;
}

void series_free(struct series *series)
{
	g_clear_pointer(&series->unselected.members, g_hash_table_unref);
	g_hash_table_unref(series->pools);
	g_hash_table_unref(series->program_causes);
	g_clear_pointer(&series->slice_causes, g_array_unref);
	g_ptr_array_unref(series->groups);
	g_ptr_array_unref(series->all);
	g_ptr_array_unref(series->catalogs);
	g_free(series->silence.zero_ns);
	g_free(series);
}

struct catalog *series_catalog(struct series *series, const char *reference, gboolean user_share)
{
	struct catalog *catalog;

	for (guint i = 0; i < series->catalogs->len; i++) {
		catalog = series->catalogs->pdata[i];
		if (g_str_equal(catalog->reference, reference) && catalog->user_share == user_share)
			return catalog;
	}
	catalog = catalog_new(reference, user_share);
	g_ptr_array_add(series->catalogs, catalog);
	return catalog;
}

static gboolean is_for_ranking(const struct series *series)
{
	return series->correlate || series->by_cycle;
}

void series_rank_servers(struct series *series, struct catalog *catalog)
{
	if (is_for_ranking(series))
		series->for_servers = catalog_for_servers(catalog);
}

struct series_group *series_group_new(struct series *series, const struct catalog *catalog,
				      enum series_kind kind, const char *name)
{
	struct series_group *group = g_new(struct series_group, 1);

	*group = (struct series_group){
		.kind = kind,
		.catalog = catalog,
		.name = g_strdup(name),
		.status = SERIES_RUNNING,
	};
	sums_init(&group->sums, catalog,
		  (struct sums_options){ .correlate = series->correlate,
					 .postpone = !series->keep_runs,
					 .only_times = series->keep_runs,
					 .quota = series->explain ? &series->quota : NULL });
	g_ptr_array_add(series->all, group);
	return group;
}

void series_group_rename(struct series_group *group, const char *name)
{
	g_free(group->name);
	group->name = g_strdup(name);
}

struct series_member *series_group_member(struct series_group *group, const char *name)
{
	struct series_member *member;

	if (!group->members)
		group->members = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, member_free);
	member = g_hash_table_lookup(group->members, name);
	if (!member) {
		member = g_new0(struct series_member, 1);
		member->name = g_strdup(name);
		g_hash_table_insert(group->members, member->name, member);
	}
	return member;
}

struct series_member *series_pass_over(struct series *series, const char *name, guint32 pid)
{
	struct series_member *member = series_group_member(&series->unselected, name);

	member->pid = pid;
	return member;
}

const struct causes *series_program_causes(const struct series *series, const char *name)
{
	for (guint i = 0; i < series->groups->len; i++) {
		const struct series_group *group = series->groups->pdata[i];

		if (group->kind == SERIES_PROGRAM && g_str_equal(group->name, name))
			return group->causes.known ? &group->causes : NULL;
	}
	return g_hash_table_lookup(series->program_causes, name);
}

struct causes *series_need_program_causes(struct series *series, const char *name)
{
	struct causes *causes = g_hash_table_lookup(series->program_causes, name);

	if (!causes) {
		causes = g_new0(struct causes, 1);
		g_hash_table_insert(series->program_causes, (char *)name, causes);
	}
	return causes;
}

static int compare_work(double left_ns, const char *left, double right_ns, const char *right)
{
	return sort_descending(left_ns, right_ns) ?: strcmp(left, right);
}

static int busiest_member_first(const void *a, const void *b)
{
	const struct series_member *left = a, *right = b;

	return compare_work(left->cpu_ns, left->name, right->cpu_ns, right->name);
}

GList *series_group_members(const struct series_group *group)
{
	if (!group->members)
		return NULL;
	return g_list_sort(g_hash_table_get_values(group->members), busiest_member_first);
}

static void run_free(void *data)
{
	struct series_run *run = data;

	sums_clear(&run->sums);
	backlog_clear(&run->backlog);
	g_free(run);
}

/* A run's last slices may come after the next run's first, so the search is from the end. */
static struct series_run *need_run(const struct series *series, struct series_group *group,
				   guint number)
{
	struct series_run *run;
	guint at;

	if (!group->runs)
		group->runs = g_ptr_array_new_with_free_func(run_free);
	for (at = group->runs->len; at && series_run_at(group, at - 1)->number >= number; at--)
		if (series_run_at(group, at - 1)->number == number)
			return series_run_at(group, at - 1);
	run = g_new0(struct series_run, 1);
	run->number = number;
	sums_init(&run->sums, group->catalog, series->run_options);
	g_ptr_array_insert(group->runs, (int)at, run);
	return run;
}

struct delivery {
	const struct series *series;
	struct series_group *group; /* its `latest_run` gets the observations */
};

static void deliver(const struct observation *seen, void *data)
{
	const struct delivery *to = data;

	sums_add(&to->group->latest_run->sums, seen);
	if (to->series->observe)
		to->series->observe(to->group, seen, to->series->data);
}

static void deliver_backlog(const struct series *series, struct series_group *group,
			    struct series_run *run)
{
	group->latest_run = run;
	backlog_replay(&run->backlog, deliver, &(struct delivery){ series, group });
	backlog_clear(&run->backlog);
}

static void add_to_run(const struct series *series, struct series_group *group,
		       const struct observation *seen)
{
	struct series_run *run = need_run(series, group, seen->run);

	group->latest_run = run;
	if (run->sums.latest) {
		deliver(seen, &(struct delivery){ series, group });
		return;
	}
	backlog_add(&run->backlog, seen);
	if (backlog_is_full(&run->backlog))
		deliver_backlog(series, group, run);
}

static void add_to_group(void *owner, const struct observation *seen, void *for_servers)
{
	struct series_group *group = owner;

	sums_add(&group->sums, seen);
	if (seen->replies && for_servers && !group->by_replies.tallies)
		sums_init(&group->by_replies, for_servers, group->sums.options);
	if (group->by_replies.tallies)
		sums_add(&group->by_replies, seen);
}

void series_begin_trace(struct series *series)
{
	if (series->sums_apart)
		series->relay = relay_new(add_to_group, (void *)series->for_servers);
}

static void take(void *owner, const struct observation *seen, void *data)
{
	struct series_group *group = owner;
	struct series *series = data;

	silence_add(&series->silence, group->catalog, seen);
	if (!series->relay || !relay_offer(series->relay, group, seen))
		add_to_group(group, seen, (void *)series->for_servers);
	if (series->keep_runs)
		add_to_run(series, group, seen);
	else if (series->observe)
		series->observe(group, seen, series->data);
}

void series_add(struct series *series, struct series_group *group, const struct observation *seen)
{
	if (!series->basis && group->catalog->has_cycles && !group->catalog->absence &&
	    is_for_ranking(series))
		series->basis = basis_new(group->catalog, take, series);
	if (series->basis)
		basis_add(series->basis, group, seen);
	else
		take(group, seen, series);
}

void series_flush(struct series *series)
{
	if (series->basis)
		basis_flush(series->basis);
}

static void merge_member(void *name, void *value, void *pool)
{
	struct series_member *member = series_group_member(pool, name);
	const struct series_member *other = value;

	member->processes += other->processes;
	member->cpu_ns += other->cpu_ns;
}

static void merge_group(struct series_group *pool, struct series_group *group)
{
	pool->processes += group->processes;
	pool->threads += group->threads;
	if (group->members)
		g_hash_table_foreach(group->members, merge_member, pool);
	sums_merge(&pool->sums, &group->sums);
	/* The causes of only some of the inputs would pass for those of all. */
	if (pool->causes.known && group->causes.known)
		causes_merge(&pool->causes, &group->causes, 1);
	else
		causes_clear(&pool->causes);
	causes_clear(&group->causes);
	group->pool = pool;
}

/* Only the whole input shows whether a program that has replied is a server. */
static void settle_reference(struct series_group *group)
{
	if (series_group_ranked(group) == &group->by_replies) {
		sums_take_reference(&group->sums, &group->by_replies);
		group->catalog = group->sums.catalog;
	}
	sums_clear(&group->by_replies);
}

static void forget_events(const struct sums *sums, const GArray *ids)
{
	for (guint i = 0; sums->tallies && i < sums->tallies->len; i++)
		for (guint j = 0; j < ids->len; j++)
			tally_forget(sums->tallies->pdata[i], g_array_index(ids, guint, j));
}

static void complete_sums(const struct series *series, struct series_group *group,
			  const GArray *silent)
{
	forget_events(&group->sums, silent);
	forget_events(&group->by_replies, silent);
	for (guint i = 0; i < series_nr_runs(group); i++) {
		deliver_backlog(series, group, series_run_at(group, i));
		forget_events(&series_run_at(group, i)->sums, silent);
	}
}

static void end_group(struct series *series, struct series_group *group, const GArray *silent)
{
	complete_sums(series, group, silent);
	if (series->end)
		series->end(group, series->data);
	settle_reference(group);
	group->latest_run = NULL;
	g_clear_pointer(&group->runs, g_ptr_array_unref);
	if (group->kind != SERIES_PROCESS && group->kind != SERIES_THREAD) {
		struct series_group *pool = g_hash_table_lookup(series->pools, group);

		if (pool) {
			merge_group(pool, group);
			return;
		}
		g_hash_table_add(series->pools, group);
	}
	if (!group->sums.tallies->len)
		sums_tally(&group->sums, g_intern_static_string(""));
	for (guint i = 0; i < group->sums.tallies->len; i++)
		tally_end(group->sums.tallies->pdata[i]);
	g_ptr_array_add(series->groups, group);
}

void series_end_input(struct series *series)
{
	g_autoptr(GArray) silent = NULL;

	g_clear_pointer(&series->basis, basis_finish);
	g_clear_pointer(&series->relay, relay_finish);
	series->for_servers = NULL;
	silent = silence_end(&series->silence);
	while (series->ended < series->all->len)
		end_group(series, series->all->pdata[series->ended++], silent);
}

static int busiest_first(const void *a, const void *b)
{
	const struct series_group *left = *(void *const *)a, *right = *(void *const *)b;

	return compare_work(sums_cpu_ns(&left->sums), left->name, sums_cpu_ns(&right->sums),
			    right->name);
}

void series_sort(struct series *series)
{
	g_ptr_array_sort(series->groups, busiest_first);
}
