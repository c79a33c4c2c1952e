// SPDX-License-Identifier: GPL-2.0-only
#include "runs.h"

#include "analysis/fingerprint/code.h"
#include "analysis/fingerprint/load.h"
#include "analysis/fingerprint/sketch.h"
#include "util/sort.h"

#include <math.h>

struct runs {
	struct study *study;
	GHashTable *found; /* by input: an array of struct found_run */
};

static void found_free(void *data)
{
	struct found_run *found = data;

	squeezed_clear(&found->run);
	g_free(found->program);
	g_free(found);
}

static GPtrArray *found_in(const struct runs *runs, const struct input *input)
{
	GPtrArray *array = g_hash_table_lookup(runs->found, input);

	if (!array) {
		array = g_ptr_array_new_with_free_func(found_free);
		g_hash_table_insert(runs->found, (void *)input, array);
	}
	return array;
}

static void observe(struct series_group *group, const struct observation *seen, void *data)
{
	struct series_run *run = group->latest_run;

	if (!run->data)
		run->data = sketch_new(&run->sums);
	sketch_add(run->data, seen);
}

static gboolean is_partial(const struct selection *selection, const struct input *input)
{
	return selection_cuts_time(selection) || input->trace->scope != APPFP_SCOPE_COMMAND ||
	       (input->kind == INPUT_TRACE && (!input->trace->ended || input->trace->survivors));
}

static struct found_run *add_found(struct runs *runs, const char *program, const struct run *run)
{
	struct found_run *found = g_new(struct found_run, 1);

	*found = (struct found_run){ study_last_input(runs->study), g_strdup(program),
				     .cpu_ns = run->cpu_ns, .run = run_squeeze(run) };
	g_ptr_array_add(found_in(runs, found->input), found);
	return found;
}

static void add_run(struct runs *runs, const struct series_group *group,
		    const struct series_run *own)
{
	guint count = series_nr_runs(group);
	const struct input *input = study_last_input(runs->study);
	struct run *run = sketch_run(own->data, input->trace);
	struct found_run *found;

	run->fitness = own->fitness;
	run->partial = is_partial(&runs->study->selection, input);
	run->wall_ns = series_run_elapsed_ns(group, own);
	if (input->kind == INPUT_TRACE && group->kind != SERIES_CGROUP)
		run->program = g_intern_string(group->name);
	if (run_counts_calls(run) && !run_counts_reference(run))
		code_describe(&group->causes, run);
	if (!isnan(group->processes)) {
		run_add_shape(run, g_intern_static_string("processes"), group->processes / count);
		run_add_shape(run, g_intern_static_string("threads"), group->threads / count);
	}
	found = add_found(runs, group->name, run);
	found->pid = group->pid;
	found->tid = group->tid;
	found->alone = group->kind == SERIES_COMMAND && !group->outsider;
	run_free(run);
}

static void end_group(struct series_group *group, void *runs)
{
	for (guint i = 0; i < series_nr_runs(group); i++) {
		add_run(runs, group, series_run_at(group, i));
		sketch_free(series_run_at(group, i)->data);
	}
}

struct runs *runs_new(struct study *study)
{
	struct runs *runs = g_new(struct runs, 1);

	runs->study = study;
	runs->found = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	study->series->keep_runs = TRUE;
	study->series->run_options.correlate = study->view->correlates;
	/* Nothing reads the sums in which the runs are pooled. */
	study->series->correlate = FALSE;
	study->series->by_cycle = study->view->correlates;
	study->series->no_causes = TRUE;
	study->series->observe = observe;
	study->series->end = end_group;
	study->series->data = runs;
	return runs;
}

void runs_free(struct runs *runs)
{
	g_hash_table_unref(runs->found);
	g_free(runs);
}

gboolean runs_load(struct runs *runs, const char *text, size_t size, GError **error)
{
	struct fingerprint *print = load_fingerprint(text, size, error);

	if (!print)
		return FALSE;
	for (guint i = 0; i < print->runs->len; i++)
		add_found(runs, print->name, fingerprint_run(print, i))->alone = TRUE;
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
	return sort_descending(left->cpu_ns, right->cpu_ns);
}

GPtrArray *runs_of(const struct runs *runs, const struct input *input)
{
	const GPtrArray *all = found_in(runs, input);
	GPtrArray *list = g_ptr_array_new();

	for (guint i = 0; i < all->len; i++) {
		struct found_run *found = all->pdata[i], *before = i ? all->pdata[i - 1] : NULL;

		if (before && is_same_program(before, found)) {
			before->number = before->number ?: 1;
			found->number = before->number + 1;
		}
		g_ptr_array_add(list, found);
	}
	g_ptr_array_sort(list, busiest_first);
	return list;
}

struct run *runs_open(const struct found_run *found)
{
	struct run *run = run_unsqueeze(&found->run);

	fitness_add_flaw(&run->fitness, found->input->flaw);
	return run;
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
