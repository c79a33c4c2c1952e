// SPDX-License-Identifier: GPL-2.0-only
#include "collect.h"

#include "util/sort.h"
#include "util/text.h"

#include <appfp/discovery.h>
#include <appfp/mark.h>

#define MOST_MARKS 64 /* of each kind */
#define MARK_LENGTH 80
/* Every so many slices, only the busiest plots that fit in so many bytes are left fine. */
#define REVIEW_SLICES 65536
#define FINE_BYTES (64 << 20)

enum kind {
	KIND_INPUT,
	KIND_PHASE,
	KIND_NOTE,
	KINDS
};

/* One in every `stride`, which doubles whenever they become too many. */
struct marks {
	json_t *kept;
	guint64 count;
	guint64 stride;
};

struct collect {
	const struct study *study;
	struct series before; /* only its callbacks */
	GHashTable *plots;    /* by a group's `sums` or `by_replies`: a table by core */
	struct marks marks[KINDS];
	guint64 width_ns;
	guint64 offset_ns; /* of the current run's times */
	guint64 end_ns;
	gboolean ended;
	guint32 serial;
};

static void add_mark(struct collect *collect, enum kind kind, guint64 time_ns, const char *bytes)
{
	static const char *const names[] = { "input", "phase", "note" };
	struct marks *marks = &collect->marks[kind];
	g_autofree char *text = NULL;
	g_autofree char *brief = NULL;

	if (marks->count++ % marks->stride)
		return;
	text = text_clean(bytes);
	brief = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MARK_LENGTH));
	json_array_append_new(marks->kept,
			      json_pack("{ss sf ss+}", "kind", names[kind], "ns", (double)time_ns,
					"text", brief, g_str_equal(brief, text) ? "" : "\u2026"));
	if (json_array_size(marks->kept) <= MOST_MARKS)
		return;
	for (size_t i = 1; i < json_array_size(marks->kept); i++)
		json_array_remove(marks->kept, i);
	marks->stride *= 2;
}

/* A time of the current run, on the axis. */
static guint64 place_time(struct collect *collect, guint64 time_ns)
{
	if (collect->ended && collect->end_ns) {
		collect->offset_ns = collect->end_ns - collect->study->selection.from_ns;
		add_mark(collect, KIND_INPUT, collect->end_ns,
			 study_last_input(collect->study)->name);
	}
	collect->ended = FALSE;
	return collect->offset_ns + time_ns;
}

static GHashTable *plots_of(struct collect *collect, const struct sums *sums)
{
	GHashTable *plots = g_hash_table_lookup(collect->plots, sums);

	if (!plots) {
		plots = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)plot_free);
		g_hash_table_insert(collect->plots, (void *)sums, plots);
	}
	return plots;
}

static struct plot *need_plot(struct collect *collect, const struct sums *sums, const char *core)
{
	GHashTable *plots = plots_of(collect, sums);
	struct plot *plot = g_hash_table_lookup(plots, core);

	if (!plot) {
		plot = plot_new(sums->catalog, collect->width_ns);
		g_hash_table_insert(plots, (void *)core, plot);
	}
	return plot;
}

static void list_plots(void *sums, void *plots, void *list)
{
	*(GList **)list = g_list_concat(g_hash_table_get_values(plots), *(GList **)list);
}

static int busiest_first(const void *a, const void *b)
{
	return sort_descending(plot_cpu_ns(a), plot_cpu_ns(b));
}

static void review_plots(const struct collect *collect)
{
	g_autoptr(GList) plots = NULL;
	size_t size = 0;

	g_hash_table_foreach(collect->plots, list_plots, &plots);
	plots = g_list_sort(plots, busiest_first);
	for (const GList *link = plots; link; link = link->next) {
		plot_set_fine(link->data, size < FINE_BYTES);
		size += plot_fine_size(link->data);
	}
}

static void observe(struct series_group *group, const struct observation *seen, void *data)
{
	struct collect *collect = data;
	guint64 interval_ns = study_last_input(collect->study)->trace->interval_ns;
	struct plot_place place = {
		.start_ns = place_time(collect, seen->time_ns),
		.length_ns = seen->coarse ? interval_ns : seen->cpu_ns,
		.position = group->sums.latest->track.position,
		.serial = collect->serial++,
	};

	collect->width_ns = collect->width_ns ?: MAX(interval_ns, 1);
	collect->end_ns = MAX(collect->end_ns, place.start_ns + place.length_ns);
	plot_add(need_plot(collect, &group->sums, seen->core), seen, &place);
	if (group->by_replies.tallies) {
		place.position = group->by_replies.latest->track.position;
		plot_add(need_plot(collect, &group->by_replies, seen->core), seen, &place);
	}
	if (!(collect->serial % REVIEW_SLICES))
		review_plots(collect);
	if (collect->before.observe)
		collect->before.observe(group, seen, collect->before.data);
}

/* The plots that match the group's ranking are left under its `sums`. */
static void keep_ranked_plots(struct collect *collect, struct series_group *group)
{
	if (series_group_ranked(group) == &group->by_replies)
		g_hash_table_insert(collect->plots, &group->sums,
				    g_hash_table_ref(plots_of(collect, &group->by_replies)));
	g_hash_table_remove(collect->plots, &group->by_replies);
}

static void end_group(struct series_group *group, void *data)
{
	struct collect *collect = data;

	collect->ended = TRUE;
	keep_ranked_plots(collect, group);
	if (collect->before.end)
		collect->before.end(group, collect->before.data);
}

struct collect *collect_new(struct study *study)
{
	struct collect *collect = g_new0(struct collect, 1);

	collect->study = study;
	collect->before = *study->series;
	collect->plots = g_hash_table_new_full(NULL, NULL, NULL,
					       (GDestroyNotify)g_hash_table_unref);
	for (guint kind = 0; kind < KINDS; kind++)
		collect->marks[kind] = (struct marks){ json_array(), 0, 1 };
	study->series->observe = observe;
	study->series->end = end_group;
	study->series->data = collect;
	return collect;
}

void collect_free(struct collect *collect)
{
	for (guint kind = 0; kind < KINDS; kind++)
		json_decref(collect->marks[kind].kept);
	g_hash_table_unref(collect->plots);
	g_free(collect);
}

static void take_mark(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	const struct appfp_mark_info *mark = (const void *)record;
	struct collect *collect = data;
	const struct selection *selection = &collect->study->selection;
	guint64 time_ns;

	if (record->type != APPFP_RECORD_MARK || mark->kind > APPFP_MARK_PHASE)
		return;
	time_ns = trace_elapsed(study_last_input(collect->study)->trace, record->time);
	if (selection_has_time(selection, time_ns))
		add_mark(collect, mark->kind == APPFP_MARK_PHASE ? KIND_PHASE : KIND_NOTE,
			 place_time(collect, time_ns), mark->text);
}

void collect_listen(struct collect *collect, struct decoder *decoder)
{
	static const struct decoder_ops ops = { .other = take_mark };

	decoder_listen(decoder, &ops, collect);
}

const struct plot *collect_plot(struct collect *collect, const struct series_group *group,
				const char *core)
{
	const GPtrArray *all = collect->study->series->all;

	for (guint i = 0; i < all->len; i++) {
		const struct series_group *part = all->pdata[i];
		struct plot *plot = NULL;

		if (part->pool == group)
			plot = g_hash_table_lookup(plots_of(collect, &part->sums), core);
		if (!plot)
			continue;
		plot_merge(need_plot(collect, &group->sums, core), plot);
		g_hash_table_remove(plots_of(collect, &part->sums), core);
	}
	return g_hash_table_lookup(plots_of(collect, &group->sums), core);
}

void collect_describe(const struct collect *collect, json_t *object)
{
	json_t *marks = json_array();
	guint64 count = 0;

	for (guint kind = 0; kind < KINDS; kind++) {
		json_array_extend(marks, collect->marks[kind].kept);
		count += collect->marks[kind].count;
	}
	json_object_set_new(object, "marks", marks);
	data_set_number(object, "all_marks", (double)count);
	json_object_set_new(object, "end_to_end", json_boolean(collect->marks[KIND_INPUT].count));
}
