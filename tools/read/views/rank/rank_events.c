// SPDX-License-Identifier: GPL-2.0-only
#include "rank.h"
#include "rank_advice.h"
#include "sparkline.h"
#include "analysis/rank/families.h"
#include "read/views/describe.h"

#include <math.h>
#include <string.h>

#define MOST_EVENTS 20
#define MOST_CALLS 5
/* The most that the columns other than the name and the sparkline take, with all the gaps. */
#define RANKED_WIDTH 59
#define CPI_WIDTH 7
#define RATES_WIDTH 29
#define FAMILY_WIDTH 4
#define OVER_THE_RUN "over the run"

/*
 * Adds the last column, and the reference's row with its label in the column `label`. Names come
 * first: a sparkline gets what they leave, but no less than its heading takes.
 */
static void add_sparklines(struct document *doc, struct sparklines *lines, const GPtrArray *rows,
			   size_t others, const char *label)
{
	const struct tally *tally = lines->ranking->tally;
	size_t name = text_width(tally->catalog->reference);

	if (!document_has_text(doc))
		return;
	for (guint i = 0; i < rows->len; i++) {
		const struct rank_event *event = rows->pdata[i];

		name = MAX(name,
			   text_width(event->event->name) + (event->family ? FAMILY_WIDTH : 0));
	}
	sparklines_init(lines, lines->ranking,
			MAX(TABLE_WIDTH - MIN(TABLE_WIDTH, others + name), strlen(OVER_THE_RUN)));
	document_column(doc, SPARKLINE_KEY, lines->width ? OVER_THE_RUN : "", COLUMN_TEXT);
	if (!rows->len || !lines->width)
		return;
	document_row(doc);
	document_text(doc, "name", tally->catalog->reference);
	document_colour(doc, "name", COLOUR_BOLD);
	document_text(doc, label, "(reference)");
	document_text(doc, "total",
		      describe_reference_total(tally->catalog, tally_reference_total(tally)).text);
	sparkline_reference(doc, lines);
}

static enum colour colour_of(const struct rank_event *event)
{
	if (!rank_strength(event))
		return COLOUR_FAINT;
	return event->result.r < 0 ? COLOUR_RED : COLOUR_CYAN;
}

static void add_correlation(struct document *doc, const struct ranking *ranking,
			    const struct rank_event *event)
{
	document_real(doc, "r", event->result.r);
	document_real(doc, "low", event->result.low);
	document_real(doc, "high", event->result.high);
	document_number(doc, "slices", event->result.moments.n);
	document_number(doc, "effective_slices", event->result.effective_n);
	document_number(doc, "cpi_r", event->cpi.r);
	document_number(doc, "cpi_r_raw", event->cpi.raw);
	document_number(doc, "cpi_r_chance", event->cpi.chance);
	document_text(doc, "family", families_name(ranking, event));
	if (!event->cpi.r)
		document_cell(doc, "cpi_r", "0");
	document_cell(doc, "interval", "%+.2f to %+.2f", event->result.low, event->result.high);
	document_bar(doc, "bar", event->result.r);
	document_colour(doc, "r", colour_of(event));
	document_colour(doc, "bar", colour_of(event));
	document_colour(doc, SPARKLINE_KEY, colour_of(event));
}

static void add_event(struct document *doc, const struct sparklines *lines,
		      const struct rank_event *event)
{
	const struct ranking *ranking = lines->ranking;

	document_row(doc);
	document_text(doc, "name", event->event->name);
	if (event->verdict == RANK_RANKED) {
		add_correlation(doc, ranking, event);
	} else {
		g_autofree char *reason = rank_event_reason(ranking, event);

		document_text(doc, "reason", reason);
	}
	if (!isnan(event->total)) {
		document_number(doc, "total", event->total);
		document_number(doc, "per_cpu_second",
				event->total * 1e9 / tally_cpu_ns(ranking->tally));
		document_number(doc, "per_cycle",
				event->total / tally_cycles_total(ranking->tally));
	}
	sparkline_event(doc, lines, event);
	document_csv_line(doc);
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

/*
 * Fills `rows` with the events to show, and `families` with the best event of each family among
 * them. Returns how many others are left out, apart from those that a family's footnote names.
 */
static guint choose_ranked(struct document *doc, const struct ranking *ranking, GPtrArray *rows,
			   GPtrArray *families)
{
	g_autoptr(GPtrArray) order = document_has_text(doc) ? families_order(ranking) : NULL;
	gboolean all = document_shows_all(doc);
	guint calls = 0, named = 0;

	for (guint i = 0; i < ranking->ranked->len; i++) {
		struct rank_event *event = order ? order->pdata[i] :
						   rank_event_at(ranking->ranked, i);

		if (!all && families_follows(event)) {
			named += g_ptr_array_find(families, event->family, NULL);
		} else if (all || is_shown(event, rows->len, &calls)) {
			g_ptr_array_add(rows, event);
			if (event->family && !g_ptr_array_find(families, event->family, NULL))
				g_ptr_array_add(families, (void *)event->family);
		}
	}
	return ranking->ranked->len - rows->len - named;
}

static void add_ranked(struct document *doc, const struct ranking *ranking, GPtrArray *families)
{
	gboolean has_cpi = rank_has_cpi(ranking->tally);
	struct sparklines lines = { .ranking = ranking };
	g_autoptr(GPtrArray) rows = g_ptr_array_new();

	document_table(doc, "events", 2);
	document_fold(doc, choose_ranked(doc, ranking, rows, families));
	document_column(doc, "name", "event", COLUMN_NAME);
	document_column(doc, "r", "r", COLUMN_CORRELATION);
	document_column(doc, "bar", "-1   0   +1", COLUMN_TEXT);
	document_column(doc, "interval", "95% interval", COLUMN_CORRELATION);
	if (has_cpi)
		document_column(doc, "cpi_r", "CPI r", COLUMN_CORRELATION);
	document_column(doc, "slices", "slices", COLUMN_NUMBER);
	document_column(doc, "total", "total", COLUMN_COUNT);
	add_sparklines(doc, &lines, rows, RANKED_WIDTH + (has_cpi ? CPI_WIDTH : 0), "bar");
	for (guint i = 0, place; i < rows->len; i++) {
		const struct rank_event *event = rows->pdata[i];

		add_event(doc, &lines, event);
		if (g_ptr_array_find(families, event->family, &place))
			document_cell(doc, "name", "%s [%u]", event->event->name, place + 1);
	}
	document_end(doc);
}

static void add_doubt(struct document *doc, const struct ranking *ranking)
{
	const GArray *ranked = ranking->ranked;

	for (guint i = 0; i < ranked->len; i++)
		if (!rank_event_at(ranked, i)->restates_reference &&
		    rank_is_beyond_chance(ranking, rank_event_at(ranked, i)))
			return;
	if (!ranked->len)
		document_paragraph(doc, "  ", "No event can be ranked.");
	else if (families_any_restates(ranking))
		document_paragraph(
			doc, "  ",
			"Apart from those that restate %s, no event is known to move with the speed.",
			ranking->tally->catalog->reference);
	else if (!rank_strength(rank_event_at(ranked, 0)))
		document_paragraph(
			doc, "  ",
			"Every interval includes zero: no event is known to move with the reference.");
	else
		document_paragraph(
			doc, "  ",
			"With %u events tested, a few intervals exclude zero by chance: no event is known to move with the reference.",
			ranked->len);
}

static void add_basis(struct document *doc, const struct tally *tally)
{
	const struct catalog *catalog = tally->catalog;
	double cycles = tally_cycles_total(tally);
	double speed = 1e9 * tally_reference_total(tally) / cycles;

	if (!tally->per)
		document_paragraph(doc, "  ", "Rates are per second on a CPU.");
	else if (catalog->user_share)
		document_paragraph(doc, "  ", "Rates are per cycle, over %s %s.",
				   text_count(cycles).text, tally->per->name);
	else
		document_paragraph(doc, "  ", "Rates are per cycle: %s %s per cycle, over %s %s.",
				   describe_speed(catalog, tally->per, speed).text,
				   catalog->reference, text_count(cycles).text, tally->per->name);
}

/* Fills `rows` with the commonest of `events`. */
static void choose_rates(struct document *doc, GArray *events, GPtrArray *rows)
{
	guint calls = 0;

	rank_advice_sort(events);
	for (guint i = 0; i < events->len; i++) {
		struct rank_event *event = rank_event_at(events, i);

		if (document_shows_all(doc) || (event->total && is_shown(event, rows->len, &calls)))
			g_ptr_array_add(rows, event);
	}
}

/* For a program that has no ranking, people get the rates of the events that were counted. */
static void add_rates(struct document *doc, const struct ranking *ranking)
{
	g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(struct rank_event));
	struct sparklines lines = { .ranking = ranking };
	g_autoptr(GPtrArray) rows = g_ptr_array_new();

	for (guint i = 0; i < ranking->unranked->len; i++) {
		const struct rank_event *event = rank_event_at(ranking->unranked, i);

		if (event->verdict == ranking->verdict && tally_cpu_ns(ranking->tally) &&
		    (document_shows_all(doc) || !catalog_is_unused(event->event, event->total)))
			g_array_append_val(events, *event);
	}
	choose_rates(doc, events, rows);
	if (rows->len)
		document_gap(doc);
	document_table(doc, NULL, 2);
	document_fold(doc, events->len - rows->len);
	document_column(doc, "name", "event", COLUMN_NAME);
	document_column(doc, "per_cpu_second", "per CPU second", COLUMN_COUNT);
	document_column(doc, "total", "total", COLUMN_COUNT);
	add_sparklines(doc, &lines, rows, RATES_WIDTH, "per_cpu_second");
	for (guint i = 0; i < rows->len; i++)
		add_event(doc, &lines, rows->pdata[i]);
	document_end(doc);
}

static void add_reason(struct document *doc, const struct ranking *ranking,
		       const struct rank_event *event)
{
	g_autofree char *reason = rank_event_reason(ranking, event);

	if (event->total > 0)
		document_paragraph(doc, "  ", "%s (%s): %s", event->event->name,
				   describe_total(event->event, event->total).text, reason);
	else
		document_paragraph(doc, "  ", "%s: %s", event->event->name, reason);
}

static void add_unranked(struct document *doc, const struct ranking *ranking)
{
	const struct sparklines none = { .ranking = ranking };

	document_list(doc, "unranked");
	for (guint i = 0; i < ranking->unranked->len; i++) {
		const struct rank_event *event = rank_event_at(ranking->unranked, i);

		add_event(doc, &none, event);
		if (document_has_text(doc) && event->verdict != ranking->verdict)
			add_reason(doc, ranking, event);
	}
	document_end(doc);
}

void rank_add_events(struct document *doc, const struct study *study, const struct ranking *ranking,
		     gboolean footnote)
{
	g_autoptr(GPtrArray) families = g_ptr_array_new();

	add_ranked(doc, ranking, families);
	if (ranking->verdict == RANK_RANKED) {
		for (guint i = 0; i < families->len; i++)
			rank_advice_family(doc, study, ranking, families->pdata[i], i + 1);
		add_doubt(doc, ranking);
		add_basis(doc, ranking->tally);
	} else if (document_has_text(doc)) {
		g_autofree char *advice = rank_advice_program(study, ranking);

		document_paragraph(doc, "  ", "%s%s", advice,
				   footnote ? " --all lists the events." : "");
		if (!footnote)
			add_rates(doc, ranking);
	}
	if (document_shows_all(doc))
		add_unranked(doc, ranking);
	else
		rank_advice_events(doc, study, ranking);
}
