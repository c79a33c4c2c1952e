// SPDX-License-Identifier: GPL-2.0-only
#include "programs.h"

#include "answer.h"
#include "spent.h"
#include "analysis/rank/families.h"
#include "analysis/rank/phases.h"
#include "read/output/page.h"
#include "read/views/bottlenecks/bottlenecks.h"
#include "read/views/causes/causes.h"
#include "read/views/describe.h"
#include "read/views/rank/rank.h"
#include "read/views/rank/rank_advice.h"
#include "read/views/summary/summary.h"

#include <math.h>

#define MOST_GROUPS 16
#define LEAST_POINTS 120
/* What one point and the most columns take in the page. */
#define POINT_BYTES 22
#define RATES_BYTES (PLOT_COLUMNS * 6)

struct program {
	const struct study *study;
	const struct series_group *group;
	const struct plot *plot;
	struct ranking *ranking;
	struct phases *phases;
	json_t *object;
	guint step;
	guint points;
	gssize room;
};

static float phase_at(const struct phases *phases, double position)
{
	const struct phase_span *span = (const void *)phases->spans->data;

	if (phases->count < 2 || isnan(position))
		return NAN;
	for (guint left = phases->spans->len; left > 1 && span->to < position; left--)
		span++;
	return (float)span->phase;
}

static json_t *describe_run(const struct program *program)
{
	float cpu[PLOT_COLUMNS], reference[PLOT_COLUMNS], phases[PLOT_COLUMNS];
	struct plot_column columns[PLOT_COLUMNS];
	guint count = plot_columns(program->plot, columns);

	for (guint i = 0; i < count; i++) {
		cpu[i] = (float)columns[i].cpu_ns;
		reference[i] = (float)columns[i].reference;
		phases[i] = phase_at(program->phases, columns[i].position);
	}
	return json_pack("{sfsfsisososo}", "start_ns", (double)plot_start_ns(program->plot),
			 "width_ns", (double)plot_width_ns(program->plot), "step",
			 (int)program->step, "cpu_ns", page_floats(cpu, count), "reference",
			 page_floats(reference, count), "phases", page_floats(phases, count));
}

/* For each: the event's rate, the reference, the slice's length and the phase. */
static json_t *describe_points(const struct program *program, const GArray *points)
{
	g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(float));

	for (guint i = 0; i < points->len; i++) {
		const struct plot_point *point = plot_point_at(points, i);
		float four[] = { point->rate, point->reference, point->length,
				 phase_at(program->phases, point->position) };

		g_array_append_vals(values, four, G_N_ELEMENTS(four));
	}
	return page_floats((const void *)values->data, values->len);
}

static json_t *describe_plot(const struct program *program, const struct rank_event *event)
{
	const struct moments *m = &event->result.moments;
	float rates[PLOT_COLUMNS];
	guint id = event->event->id, sampled;
	guint count = plot_rates(program->plot, id, program->step, rates);
	g_autoptr(GArray) points = plot_points(program->plot, id, program->points, &sampled);
	json_t *object = json_pack("{so so}", "rates", page_floats(rates, count), "points",
				   describe_points(program, points));

	data_set_number(object, "sampled", sampled);
	data_set_number(object, "slices", m->n);
	data_set_number(object, "nonzero", event->result.nonzero);
	if (event->verdict == RANK_RANKED) {
		data_set_number(object, "slope", m->xy / m->xx);
		data_set_number(object, "intercept", m->mean_y - m->xy / m->xx * m->mean_x);
	}
	return object;
}

static gboolean has_plot(const struct program *program, const struct rank_event *event)
{
	/* The cycles that rates are per would be 1 throughout. */
	if (event->verdict == RANK_CYCLES)
		return event->event != program->ranking->tally->per;
	return event->verdict != RANK_NOT_OPENED && event->verdict != RANK_CLOCK &&
	       !catalog_is_unused(event->event, event->total);
}

/* Gives a plot to the events of a list that follow another in their family, or to the rest. */
static void add_plots(struct program *program, const char *key, const GArray *events,
		      gboolean followers)
{
	json_t *list = json_object_get(program->object, key);

	for (guint i = 0; i < json_array_size(list); i++) {
		const struct rank_event *event = rank_event_at(events, i);
		g_autoptr(json_t) plot = NULL;

		if (families_follows(event) != followers || !has_plot(program, event))
			continue;
		plot = describe_plot(program, event);
		if (!page_fits(plot, &program->room))
			return;
		json_object_set(json_array_get(list, i), "plot", plot);
	}
}

static void add_families(const struct program *program)
{
	g_autoptr(GPtrArray) order = families_order(program->ranking);

	for (guint i = 0; i < order->len; i++) {
		const struct rank_event *event = order->pdata[i];
		json_t *object = json_array_get(json_object_get(program->object, "events"),
						event - rank_event_at(program->ranking->ranked, 0));
		struct document *footnote;

		data_set_number(object, "place", i);
		if (event->family)
			data_set_text(object, "row", event->family->event->name);
		if (event->family != event)
			continue;
		footnote = page_document();
		rank_advice_family(footnote, program->study, program->ranking, event, 0);
		json_object_set_new(object, "footnote", page_blocks(footnote));
	}
}

static guint count_events(const GArray *events)
{
	guint count = 0;

	for (guint i = 0; i < events->len; i++)
		count += rank_event_at(events, i)->event->kind != CATALOG_CALL &&
			 rank_event_at(events, i)->verdict != RANK_NOT_OPENED;
	return count;
}

/*
 * The events that opened, as the recording's summary counts them: with no single system calls, and
 * with a server's replies although they have become its reference.
 */
static guint count_recorded(const struct program *program)
{
	const struct trace_event *reference = study_input(program->study, 0)->trace->reference;
	gboolean swapped = reference && !g_str_equal(reference->name, CATALOG_REPLIES) &&
			   g_str_equal(program->group->catalog->reference, CATALOG_REPLIES);

	return count_events(program->ranking->ranked) + count_events(program->ranking->unranked) +
	       swapped;
}

static void add_cycles(json_t *object, const struct tally *tally)
{
	struct bottlenecks *all = bottlenecks_of_tally(tally);
	struct document *doc = page_document();

	bottlenecks_add_table(doc, all);
	json_object_set_new(object, "cycles", page_blocks(doc));
	bottlenecks_free(all);
}

static void add_words(struct program *program)
{
	const struct series_group *group = program->group;
	g_autofree char *title = describe_title(group);
	struct document *advice = page_document(), *members = page_document();
	json_t *object = program->object, *phase;
	size_t i;

	data_set_text(object, "title", title);
	json_object_set_new(object, "user_share", json_boolean(group->catalog->user_share));
	json_object_set_new(object, "one_of_cores", json_boolean(group->sums.tallies->len > 1));
	data_set_number(object, "counted_events", count_recorded(program));
	json_object_set_new(object, "answer", answer_new(program->study, group, program->ranking));
	json_object_set_new(object, "spent", spent_new(program->study, group));
	add_cycles(object, program->ranking->tally);
	rank_advice_events(advice, program->study, program->ranking);
	json_object_set_new(object, "advice", page_blocks(advice));
	summary_add_members(members, group);
	json_object_set_new(object, "members", page_blocks(members));
	json_array_foreach(json_object_get(object, "phases"), i, phase) {
		data_set_number(phase, "times", program->phases->at[i].nr_spans);
		json_object_del(phase, "spans");
	}
}

/* The figures come before the plots, but may take only half of the room. */
static void fill_room(struct program *program)
{
	const struct ranking *ranking = program->ranking;
	json_t *ranked = json_object_get(program->object, "events");
	json_t *unranked = json_object_get(program->object, "unranked");
	gssize half = program->room / 2, each;
	size_t cut;

	program->room -= half;
	cut = page_cut(ranked, &half);
	data_set_number(program->object, "cut", (double)(cut + page_cut(unranked, &half)));
	program->room += half;
	if (!program->plot)
		return;
	each = program->room / (gssize)(json_array_size(ranked) + json_array_size(unranked) + 1);
	program->points = MAX(LEAST_POINTS, (each - RATES_BYTES) / POINT_BYTES);
	program->step = plot_step(program->plot);
	json_object_set_new(program->object, "run", describe_run(program));
	add_plots(program, "events", ranking->ranked, FALSE);
	add_plots(program, "unranked", ranking->unranked, FALSE);
	add_plots(program, "events", ranking->ranked, TRUE);
}

static json_t *describe_program(struct program *program, const struct tally *tally)
{
	struct document *figures = document_new(FORMAT_VALUE, TRUE);

	program->ranking = rank_new(tally);
	families_find(program->ranking);
	rank_advice_sort(program->ranking->unranked);
	program->phases = phases_new(program->ranking);
	rank_add_ranking(figures, program->study, program->group, program->ranking);
	program->object = document_take_value(figures);
	add_words(program);
	add_families(program);
	fill_room(program);
	phases_free(program->phases);
	rank_free(program->ranking);
	return program->object;
}

static double sum_cpu_ns(const GPtrArray *groups, guint first, guint end)
{
	double ns = 0;

	for (guint i = first; i < end; i++)
		ns += sums_cpu_ns(&((const struct series_group *)groups->pdata[i])->sums);
	return ns;
}

/* A group's part of the room that is left is half by its CPU time, and half an equal one. */
static double share_of(const GPtrArray *groups, guint index, guint shown)
{
	double by_time = sum_cpu_ns(groups, index, index + 1) /
			 fmax(1, sum_cpu_ns(groups, index, shown));

	return (by_time + 1.0 / (shown - index)) / 2;
}

/* Adds the group on each type of core, or on none if they do not fit. */
static gboolean add_group(struct program group, struct collect *collect, gssize *room, json_t *list)
{
	const GPtrArray *tallies = group.group->sums.tallies;
	g_autoptr(json_t) entries = json_array();

	group.room /= tallies->len;
	for (guint i = 0; i < tallies->len; i++) {
		const struct tally *tally = tallies->pdata[i];
		struct program program = group;

		program.plot = collect_plot(collect, group.group, tally->core);
		json_array_append_new(entries, describe_program(&program, tally));
	}
	return page_fits(entries, room) && !json_array_extend(list, entries);
}

/* The page has its own list of the programs in place of the table. Returns them in order. */
static GPtrArray *add_overview(const struct study *study, json_t *object)
{
	struct document *doc = page_document();
	GPtrArray *groups = causes_add_overview(doc, study);
	json_t *blocks = page_blocks(doc);

	if (json_array_size(blocks))
		json_array_remove(blocks, json_array_size(blocks) - 1);
	json_object_set_new(object, "overview", blocks);
	return groups;
}

void programs_describe(const struct study *study, struct collect *collect, gssize room,
		       json_t *object)
{
	g_autoptr(GPtrArray) groups = add_overview(study, object);
	guint count = MIN(groups->len, MOST_GROUPS), shown = 0;
	json_t *list = json_array();

	for (; shown < count; shown++) {
		/* An eighth is kept back for its words, which cannot be cut. */
		double share = share_of(groups, shown, count) * 7 / 8;
		struct program group = { study, groups->pdata[shown],
					 .room = (gssize)(share * (double)room) };

		if (!add_group(group, collect, &room, list))
			break;
	}
	json_object_set_new(object, "programs", list);
	json_object_set_new(object, "kinds", spent_titles());
	data_set_number(object, "groups", groups->len);
	data_set_number(object, "shown_groups", shown);
	data_set_number(object, "cpu_ns", sum_cpu_ns(groups, 0, groups->len));
}
