// SPDX-License-Identifier: GPL-2.0-only
#include "rank.h"

#include "rank_advice.h"
#include "analysis/causes/shortage.h"
#include "analysis/rank/families.h"
#include "read/views/bottlenecks/bottlenecks.h"
#include "read/views/causes/causes.h"
#include "read/views/describe.h"

#include <math.h>

#define MOST_PROGRAMS 5
#define MOST_OTHERS 10
#define NOTABLE_WORK 0.25 /* as a share of the first program's */
#define CSV_COLUMNS                                                                    \
	"program=/name,/pid,/tid,/core,/reference,event=name,r,low,high,slices,total," \
	"per_cpu_second,reason,cpi_r,family,/rates_per,per_cycle"

static void add_time(struct document *doc, const char *key, double ns, double whole)
{
	if (isnan(ns))
		document_cell(doc, key, "unknown");
	else if (whole > 0)
		document_cell(doc, key, "%s (%s)", text_duration(ns).text,
			      text_percent(ns / whole).text);
	else
		document_cell(doc, key, "%s", text_duration(ns).text);
}

static void add_times(struct document *doc, const struct sums *sums)
{
	double whole = 0;

	for (guint key = 0; key < TIME_SHOWN; key++)
		if (times_measure(key)->whole == TIME_LIFE)
			whole += sums_time(sums, key);
	document_table(doc, NULL, 2);
	for (guint key = TIME_CPU + 1; key < TIME_SHOWN; key++)
		document_column(doc, times_name(key), times_measure(key)->title, COLUMN_TEXT);
	document_row(doc);
	for (guint key = TIME_CPU + 1; key < TIME_SHOWN; key++)
		add_time(doc, times_name(key), sums_time(sums, key), whole);
	document_end(doc);
}

static void add_heading(struct document *doc, const struct series_group *group)
{
	const struct catalog *catalog = group->catalog;
	g_autofree char *title = describe_title(group);
	g_autofree char *size = describe_size(group);

	document_paragraph(
		doc, "", "%s: %s on a CPU%s; %s %s", title,
		text_duration(sums_cpu_ns(&group->sums)).text, size,
		catalog->absence ? "reference" : catalog->reference,
		describe_reference_total(catalog, sums_reference_total(&group->sums)).text);
	if (!group->causes.known && !isnan(sums_time(&group->sums, TIME_WAITING)))
		add_times(doc, &group->sums);
}

void rank_add_ranking(struct document *doc, const struct study *study,
		      const struct series_group *group, const struct ranking *ranking)
{
	const struct tally *tally = ranking->tally;
	g_autofree char *reason = rank_program_reason(tally, ranking->verdict);
	g_autofree char *left_out = rank_advice_left_out(study, ranking);
	/* Where the causes have given the answer, the lack of a ranking matters little. */
	gboolean footnote = group->causes.known && ranking->verdict != RANK_RANKED &&
			    !document_shows_all(doc);

	describe_group(doc, group);
	document_text(doc, "core", *tally->core ? tally->core : NULL);
	if (group->sums.tallies->len > 1)
		document_paragraph(doc, "  ", "On %s: %s",
				   *tally->core ? tally->core : "cores with no PMU",
				   text_duration(tally_cpu_ns(tally)).text);
	describe_basis(doc, tally->per);
	document_number(doc, "reference_total", tally_reference_total(tally));
	document_number(doc, "cpu_ns", tally_cpu_ns(tally));
	document_number(doc, "slices", tally->slices);
	document_number(doc, "used_slices", tally->used_slices);
	document_number(doc, "stalled_slices", tally->stalled_slices);
	document_number(doc, "left_out_share", tally_left_out(tally));
	document_number(doc, "runs", tally->track.runs);
	document_object(doc, "time");
	describe_time(doc, group);
	document_end(doc);
	causes_describe(doc, group);
	document_text(doc, "reason", reason);
	bottlenecks_add(doc, group, tally);
	rank_add_metrics(doc, study, group, tally);
	rank_add_events(doc, study, ranking, footnote);
	if (left_out && !footnote)
		document_paragraph(doc, "  ", "%s", left_out);
	rank_add_phases(doc, ranking);
}

static void add_group(struct document *doc, const struct study *study,
		      const struct series_group *group)
{
	if (document_has_text(doc)) {
		causes_add_answer(doc, study, group);
		bottlenecks_add_answer(doc, group);
		add_heading(doc, group);
	}
	for (guint i = 0; i < group->sums.tallies->len; i++) {
		struct ranking *ranking = rank_new(group->sums.tallies->pdata[i]);

		families_find(ranking);
		document_gap(doc);
		document_row(doc);
		rank_add_ranking(doc, study, group, ranking);
		rank_free(ranking);
	}
	sums_shrink(&group->sums);
	document_gap(doc);
}

static void add_other(struct document *doc, const struct series_group *group)
{
	g_autofree char *title = describe_title(group);
	struct ranking *ranking = rank_new(group->sums.tallies->pdata[0]);
	g_autofree char *reason = rank_program_reason(ranking->tally, ranking->verdict);
	const struct rank_event *best = families_find_lead(ranking);

	document_row(doc);
	document_text(doc, "name", title);
	document_number(doc, "cpu_ns", sums_cpu_ns(&group->sums));
	if (best)
		document_cell(doc, "ranking", "%s, r %+.2f", best->event->name, best->result.r);
	else
		document_text(doc, "ranking", reason ?: "no event is known to explain its speed");
	rank_free(ranking);
	sums_shrink(&group->sums);
}

/* People get only a line for each of the less busy programs. */
static void add_others(struct document *doc, const GPtrArray *groups)
{
	document_table(doc, NULL, 0);
	document_column(doc, "name", "Also recorded", COLUMN_NAME);
	document_column(doc, "cpu_ns", "CPU time", COLUMN_DURATION);
	document_column(doc, "ranking", "ranking", COLUMN_TEXT);
	for (guint i = 0, rows = document_rows(doc, groups->len, MOST_OTHERS); i < rows; i++)
		add_other(doc, groups->pdata[i]);
	document_end(doc);
	document_gap(doc);
}

static gboolean has_enough_slices(const struct series_group *group)
{
	gboolean enough = FALSE;

	for (guint i = 0; i < group->sums.tallies->len; i++)
		enough |= rank_judge(group->sums.tallies->pdata[i]) != RANK_TOO_SHORT;
	sums_shrink(&group->sums);
	return enough;
}

static gboolean is_worth_showing(const struct series_group *group, const struct series_group *first)
{
	return has_enough_slices(group) ||
	       (group->causes.known &&
		shortage_weigh(group) > NOTABLE_WORK * shortage_weigh(first));
}

static gboolean prepare(struct study *study, GError **error)
{
	study->series->explain = TRUE;
	study->series->sums_apart = TRUE;
	return rank_metrics_prepare(error);
}

static gboolean show(struct study *study, GError **error)
{
	g_autoptr(GPtrArray) others = g_ptr_array_new();
	struct document *doc = study->document;
	g_autoptr(GPtrArray) ordered = NULL;
	const GPtrArray *groups;

	describe_study(doc, study);
	document_csv(doc, CSV_COLUMNS);
	causes_add_csv_columns(doc, TRUE);
	ordered = causes_add_overview(doc, study);
	groups = document_has_text(doc) ? ordered : study->series->groups;
	document_list(doc, "programs");
	for (guint i = 0; i < groups->len; i++) {
		struct series_group *group = groups->pdata[i];

		if (document_shows_all(doc) || !i ||
		    (i - others->len < MOST_PROGRAMS && is_worth_showing(group, groups->pdata[0])))
			add_group(doc, study, group);
		else
			g_ptr_array_add(others, group);
	}
	document_end(doc);
	if (others->len)
		add_others(doc, others);
	rank_advice_study(doc, study);
	return TRUE;
}

const struct view rank_view = {
	.option = "rank",
	.help = "Say where each program's time goes, and rank its events",
	.naming = NAMING_FUNCTIONS,
	.options = rank_metrics_options,
	.correlates = TRUE,
	.prepare = prepare,
	.show = show,
	.clear = rank_metrics_clear,
};
