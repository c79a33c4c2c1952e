// SPDX-License-Identifier: GPL-2.0-only
#include "runs.h"

#include "analysis/fingerprint/load.h"
#include "analysis/fingerprint/sketch.h"
#include "model/lifetimes.h"
#include "util/sort.h"

#include <math.h>

struct runs {
	struct study *study;
	GHashTable *found; /* by input: an array of struct found_run */
	/* The rest is about the current input. */
	GHashTable *sketches; /* by group: an array by the number of the repeat */
	const struct input *input;
	struct lifetimes *lifetimes;
};

static void found_free(void *data)
{
	struct found_run *found = data;

	g_clear_pointer(&found->run, run_free);
	g_free(found->program);
	g_free(found);
}

static void drop_sketch(void *sketch)
{
	if (sketch)
		sketch_free(sketch);
}

static GPtrArray *need_array(GHashTable *table, const void *key, GDestroyNotify free_item)
{
	GPtrArray *array = g_hash_table_lookup(table, key);

	if (!array) {
		array = g_ptr_array_new_with_free_func(free_item);
		g_hash_table_insert(table, (void *)key, array);
	}
	return array;
}

static void begin_input(struct runs *runs, struct decoder *decoder)
{
	g_clear_pointer(&runs->lifetimes, lifetimes_free);
	runs->input = study_last_input(runs->study);
	runs->lifetimes = lifetimes_new(runs->input->trace, &runs->study->selection, decoder);
}

static void observe(struct series_group *group, const struct observation *seen, void *data)
{
	struct runs *runs = data;
	GPtrArray *sketches = need_array(runs->sketches, group, drop_sketch);
	guint lap;

	/* runs_listen() is not called for perf's output. */
	if (runs->input != study_last_input(runs->study))
		begin_input(runs, NULL);
	lap = lifetimes_run_of(runs->lifetimes, seen->pid);
	if (lap >= sketches->len)
		g_ptr_array_set_size(sketches, (int)lap + 1);
	if (!sketches->pdata[lap])
		sketches->pdata[lap] = sketch_new(group->catalog, runs->study->view->correlates);
	sketch_add(sketches->pdata[lap], seen);
}

static gboolean is_partial(const struct selection *selection, const struct input *input)
{
	return selection_cuts_time(selection) || input->trace->scope != APPFP_SCOPE_COMMAND ||
	       (input->kind == INPUT_TRACE && (!input->trace->ended || input->trace->survivors));
}

static struct found_run *add_found(struct runs *runs, const char *program, struct run *run)
{
	struct found_run *found = g_new(struct found_run, 1);

	*found = (struct found_run){ study_last_input(runs->study), g_strdup(program), .run = run };
	g_ptr_array_add(need_array(runs->found, found->input, found_free), found);
	return found;
}

static void add_sketch(struct runs *runs, const struct series_group *group, struct sketch *sketch,
		       guint lap, guint laps)
{
	const struct input *input = study_last_input(runs->study);
	struct run *run = sketch_run(sketch, input->trace);
	struct found_run *found = add_found(runs, group->name, run);

	found->pid = group->pid;
	found->tid = group->tid;
	found->alone = group->kind == SERIES_COMMAND && !group->outsider;
	run->fitness = lifetimes_fitness(runs->lifetimes, group, lap);
	run->partial = is_partial(&runs->study->selection, input);
	/* An interval's time on a CPU does not say when it ended. */
	if (input->kind == INPUT_PERF)
		run->wall_ns = group->life_ns;
	if (input->kind == INPUT_TRACE && group->kind != SERIES_CGROUP)
		run->program = g_intern_string(group->name);
	if (!isnan(group->processes)) {
		run_add_shape(run, g_intern_static_string("processes"), group->processes / laps);
		run_add_shape(run, g_intern_static_string("threads"), group->threads / laps);
	}
}

static void end_group(struct series_group *group, void *data)
{
	struct runs *runs = data;
	GPtrArray *sketches = need_array(runs->sketches, group, drop_sketch);
	guint laps = 0;

	for (guint lap = 0; lap < sketches->len; lap++)
		laps += sketches->pdata[lap] != NULL;
	for (guint lap = 0; lap < sketches->len; lap++)
		if (sketches->pdata[lap])
			add_sketch(runs, group, sketches->pdata[lap], lap, laps);
	g_hash_table_remove(runs->sketches, group);
}

static GHashTable *table_of_arrays(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

struct runs *runs_new(struct study *study)
{
	struct runs *runs = g_new(struct runs, 1);

	*runs = (struct runs){ .study = study,
			       .found = table_of_arrays(),
			       .sketches = table_of_arrays() };
	/* The sketches correlate for themselves, since the series would pool the runs. */
	study->series->correlate = FALSE;
	study->series->by_cycle = study->view->correlates;
	study->series->observe = observe;
	study->series->end = end_group;
	study->series->data = runs;
	return runs;
}

void runs_free(struct runs *runs)
{
	g_hash_table_unref(runs->found);
	g_hash_table_unref(runs->sketches);
	g_clear_pointer(&runs->lifetimes, lifetimes_free);
	g_free(runs);
}

void runs_listen(struct runs *runs, struct decoder *decoder)
{
	begin_input(runs, decoder);
}

gboolean runs_load(struct runs *runs, const char *text, size_t size, GError **error)
{
	struct fingerprint *print = load_fingerprint(text, size, error);

	if (!print)
		return FALSE;
	while (print->runs->len)
		add_found(runs, print->name, g_ptr_array_steal_index(print->runs, 0))->alone = TRUE;
	fingerprint_free(print);
	return TRUE;
}

static gboolean is_same_program(const struct found_run *left, const struct found_run *right)
{
	return g_str_equal(left->program, right->program) && left->pid == right->pid &&
	       left->tid == right->tid && left->alone == right->alone;
}

static int busiest_first(const void *a, const void *b)
{
	const struct found_run *left = *(void *const *)a, *right = *(void *const *)b;

	if (left->alone || right->alone)
		return right->alone - left->alone;
	return sort_descending(left->run->cpu_ns, right->run->cpu_ns);
}

GPtrArray *runs_of(const struct runs *runs, const struct input *input)
{
	const GPtrArray *all = need_array(runs->found, input, found_free);
	GPtrArray *list = g_ptr_array_new();

	for (guint i = 0; i < all->len; i++) {
		struct found_run *found = all->pdata[i], *before = i ? all->pdata[i - 1] : NULL;

		if (before && is_same_program(before, found)) {
			before->number = before->number ?: 1;
			found->number = before->number + 1;
		}
		if (found->run)
			fitness_add_flaw(&found->run->fitness, input->flaw);
		g_ptr_array_add(list, found);
	}
	g_ptr_array_sort(list, busiest_first);
	return list;
}

char *runs_title(const struct found_run *found)
{
	GString *title = g_string_new(found->input->name);

	if (found->program && (found->input->kind != INPUT_PERF || !found->alone))
		g_string_append_printf(title, ": %s", found->program);
	if (found->pid || found->tid)
		g_string_append_printf(title, " (%s %u)", found->tid ? "tid" : "pid",
				       found->tid ?: found->pid);
	if (found->number)
		g_string_append_printf(title, ", run %u", found->number);
	return g_string_free(title, FALSE);
}
