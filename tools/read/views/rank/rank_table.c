// SPDX-License-Identifier: GPL-2.0-only
#include "rank_table.h"

#include "rank_advice.h"
#include "rank_phases.h"
#include "rank_rows.h"
#include "analysis/rank/families.h"
#include "read/views/describe.h"
#include "read/views/rates.h"

#include <math.h>
#include <stdio.h>

#define MOST_EVENTS 20
#define MOST_CALLS 5
#define MOST_PROGRAMS 5
#define MOST_OTHERS 10

static void add_time(struct table *table, double ns, double whole)
{
	if (isnan(ns))
		table_cell(table, "unknown");
	else if (whole > 0)
		table_cellf(table, "%s (%s)", text_duration(ns).text,
			    text_percent(ns / whole).text);
	else
		table_cell(table, text_duration(ns).text);
}

static void print_time(const struct series_group *group)
{
	const struct sums *sums = &group->sums;
	struct table *table = table_new(2);
	double whole = 0;

	for (guint key = 0; key < TIME_SHOWN; key++)
		if (times_measure(key)->whole == TIME_LIFE)
			whole += sums_time(sums, key);
	for (guint key = TIME_CPU + 1; key < TIME_SHOWN; key++)
		table_column(table, times_measure(key)->title, TABLE_LEFT);
	for (guint key = TIME_CPU + 1; key < TIME_SHOWN; key++)
		add_time(table, sums_time(sums, key), whole);
	table_print(table);
}

static void print_heading(const struct series_group *group)
{
	const struct catalog *catalog = group->catalog;
	g_autofree char *title = describe_title(group);
	g_autofree char *size = describe_size(group);

	table_paragraph("", "%s: %s on a CPU%s; %s %s", title,
			text_duration(sums_cpu_ns(&group->sums)).text, size,
			catalog->absence ? "reference" : catalog->reference,
			describe_reference_total(catalog, sums_reference_total(&group->sums)).text);
	if (!isnan(sums_time(&group->sums, TIME_WAITING)))
		print_time(group);
}

/* A program makes dozens of system calls, and most of them say nothing. */
static gboolean is_shown(const struct rank_event *event, guint rows, guint *calls)
{
	if (rows >= MOST_EVENTS)
		return FALSE;
	if (event->event->kind != CATALOG_CALL)
		return TRUE;
	if (event->verdict == RANK_RANKED && !rank_strength(event))
		return FALSE;
	return ++*calls <= MOST_CALLS;
}

static void print_doubt(const struct ranking *ranking)
{
	const GArray *ranked = ranking->ranked;

	for (guint i = 0; i < ranked->len; i++)
		if (rank_is_beyond_chance(ranking, rank_event_at(ranked, i)))
			return;
	if (!ranked->len)
		puts("  No event can be ranked.");
	else if (!rank_strength(rank_event_at(ranked, 0)))
		puts("  Every interval includes zero: no event is known to move with the reference.");
	else
		table_paragraph(
			"  ",
			"Among %u events, chance alone can give such intervals: no event is known to move with the reference.",
			ranked->len);
}

static void print_ranked(const struct study *study, const struct ranking *ranking)
{
	g_autoptr(GPtrArray) families = g_ptr_array_new(), rows = g_ptr_array_new();
	guint calls = 0, folded = 0;

	for (guint i = 0; i < ranking->ranked->len; i++) {
		struct rank_event *event = rank_event_at(ranking->ranked, i);

		if (!study->all && families_follows(event)) {
			folded += g_ptr_array_find(families, event->family, NULL);
		} else if (study->all || is_shown(event, rows->len, &calls)) {
			g_ptr_array_add(rows, event);
			if (event->family && !g_ptr_array_find(families, event->family, NULL))
				g_ptr_array_add(families, (void *)event->family);
		}
	}
	table_print_folded(rank_rows_ranked(ranking, rows, families),
			   ranking->ranked->len - rows->len - folded);
	for (guint i = 0; i < families->len; i++)
		rank_advice_family(study, ranking, families->pdata[i], i + 1);
	print_doubt(ranking);
	rates_print(ranking->tally);
}

static void print_rates(const struct study *study, const struct ranking *ranking)
{
	g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(struct rank_event));
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	guint calls = 0;

	for (guint i = 0; i < ranking->unranked->len; i++) {
		const struct rank_event *event = rank_event_at(ranking->unranked, i);

		if (event->verdict == ranking->verdict && tally_cpu_ns(ranking->tally))
			g_array_append_val(events, *event);
	}
	rank_advice_sort(events);
	for (guint i = 0; i < events->len; i++) {
		struct rank_event *event = rank_event_at(events, i);

		if (study->all || (event->total && is_shown(event, rows->len, &calls)))
			g_ptr_array_add(rows, event);
	}
	if (rows->len)
		putchar('\n');
	table_print_folded(rank_rows_rates(ranking, rows), events->len - rows->len);
}

static void print_unranked(const struct ranking *ranking)
{
	for (guint i = 0; i < ranking->unranked->len; i++) {
		const struct rank_event *event = rank_event_at(ranking->unranked, i);
		g_autofree char *reason = rank_event_reason(ranking, event);

		if (event->verdict == ranking->verdict)
			continue;
		if (event->total > 0)
			table_paragraph("  ", "%s (%s): %s", event->event->name,
					describe_total(event->event, event->total).text, reason);
		else
			table_paragraph("  ", "%s: %s", event->event->name, reason);
	}
}

static void print_tally(const struct study *study, const struct tally *tally, gboolean one_of_many)
{
	struct ranking *ranking = rank_new(tally);

	putchar('\n');
	if (one_of_many)
		printf("  On %s: %s\n", *tally->core ? tally->core : "cores with no PMU",
		       text_duration(tally_cpu_ns(tally)).text);
	if (ranking->verdict == RANK_RANKED) {
		families_find(ranking);
		print_ranked(study, ranking);
	} else {
		rank_advice_program(study, ranking);
		print_rates(study, ranking);
	}
	if (study->all)
		print_unranked(ranking);
	else
		rank_advice_events(study, ranking);
	rank_advice_left_out(study, ranking);
	rank_phases_print(ranking);
	rank_free(ranking);
}

static void print_group(const struct study *study, const struct series_group *group)
{
	print_heading(group);
	for (guint i = 0; i < group->sums.tallies->len; i++)
		print_tally(study, group->sums.tallies->pdata[i], group->sums.tallies->len > 1);
	putchar('\n');
}

static void add_other(struct table *table, const struct series_group *group)
{
	g_autofree char *title = describe_title(group);
	struct ranking *ranking = rank_new(group->sums.tallies->pdata[0]);
	g_autofree char *reason = rank_program_reason(ranking->tally, ranking->verdict);
	const struct rank_event *best = families_find_lead(ranking);

	table_cell(table, title);
	table_cell(table, text_duration(sums_cpu_ns(&group->sums)).text);
	if (best)
		table_cellf(table, "%s, r %+.2f", best->event->name, best->result.r);
	else
		table_cell(table, reason ?: "no event is known to explain its speed");
	rank_free(ranking);
}

static void print_others(const GPtrArray *groups)
{
	struct table *table = table_new(0);
	guint rows = 0;

	table_column(table, "Also recorded", TABLE_NAME);
	table_column(table, "CPU time", TABLE_RIGHT);
	table_column(table, "ranking", TABLE_LEFT);
	while (rows < MIN(groups->len, MOST_OTHERS))
		add_other(table, groups->pdata[rows++]);
	table_print_folded(table, groups->len - rows);
	putchar('\n');
}

static gboolean has_enough_slices(const struct series_group *group)
{
	for (guint i = 0; i < group->sums.tallies->len; i++)
		if (rank_judge(group->sums.tallies->pdata[i]) != RANK_TOO_SHORT)
			return TRUE;
	return FALSE;
}

void rank_table_print(const struct study *study)
{
	g_autoptr(GPtrArray) others = g_ptr_array_new();
	const GPtrArray *groups = study->series->groups;

	for (guint i = 0; i < groups->len; i++) {
		struct series_group *group = groups->pdata[i];

		if (study->all || !i ||
		    (i - others->len < MOST_PROGRAMS && has_enough_slices(group)))
			print_group(study, group);
		else
			g_ptr_array_add(others, group);
	}
	if (others->len)
		print_others(others);
	rank_advice_study(study);
}
