// SPDX-License-Identifier: GPL-2.0-only
#include "rank_rows.h"

#include "sparkline.h"
#include "read/output/colour.h"
#include "read/views/describe.h"

#include <math.h>
#include <string.h>

#define BAR 5 /* characters for an r of 1 */
/* The most that the columns other than the name and the sparkline take, with all the gaps. */
#define RANKED_WIDTH 59
#define CPI_WIDTH 7
#define RATES_WIDTH 29
#define FAMILY_WIDTH 4
#define OVER_THE_RUN "over the run"

/* Names come first: a sparkline gets what they leave, but no less than its heading takes. */
static void add_sparklines(struct table *table, struct sparklines *lines,
			   const struct ranking *ranking, const GPtrArray *rows, size_t others)
{
	size_t name = text_width(ranking->tally->catalog->reference);

	for (guint i = 0; i < rows->len; i++) {
		const struct rank_event *event = rows->pdata[i];

		name = MAX(name,
			   text_width(event->event->name) + (event->family ? FAMILY_WIDTH : 0));
	}
	sparklines_init(lines, ranking,
			MAX(TABLE_WIDTH - MIN(TABLE_WIDTH, others + name), strlen(OVER_THE_RUN)));
	table_column(table, lines->width ? OVER_THE_RUN : "", TABLE_LEFT);
}

/* `before` and `after` are the numbers of empty cells around its label. */
static void add_reference(struct table *table, const struct sparklines *lines, guint before,
			  guint after)
{
	const struct tally *tally = lines->ranking->tally;

	colour_cell(table, COLOUR_BOLD, "%s", tally->catalog->reference);
	while (before--)
		table_cell(table, "");
	table_cell(table, "(reference)");
	while (after--)
		table_cell(table, "");
	table_cell(table,
		   describe_reference_total(tally->catalog, tally_reference_total(tally)).text);
	table_cell(table, sparkline_reference(lines).text);
}

static enum colour colour_of(const struct rank_event *event)
{
	if (!rank_strength(event))
		return COLOUR_FAINT;
	return event->result.r < 0 ? COLOUR_RED : COLOUR_CYAN;
}

static void add_r(struct table *table, const struct rank_event *event)
{
	double r = event->result.r;
	size_t length = lround(fabs(r) * BAR);
	char bar[2 * BAR + 2];

	g_snprintf(bar, sizeof(bar), "%*s|%*s", BAR, "", BAR, "");
	memset(r < 0 ? bar + BAR - length : bar + BAR + 1, r < 0 ? '-' : '+', length);
	colour_cell(table, colour_of(event), "%+.2f", r);
	colour_cell(table, colour_of(event), "%s", bar);
	table_cellf(table, "%+.2f to %+.2f", event->result.low, event->result.high);
}

static void add_ranked(struct table *table, const struct sparklines *lines,
		       const struct rank_event *event, GPtrArray *families)
{
	gboolean has_cpi = !lines->ranking->tally->catalog->user_share;
	guint place;

	if (g_ptr_array_find(families, event->family, &place))
		table_cellf(table, "%s [%u]", event->event->name, place + 1);
	else
		table_cell(table, event->event->name);
	add_r(table, event);
	if (has_cpi && isnan(event->cpi.r))
		table_cell(table, "-");
	else if (has_cpi)
		table_cellf(table, event->cpi.r ? "%+.2f" : "%.0f", event->cpi.r);
	table_cellf(table, "%.0f", event->result.moments.n);
	table_cell(table, text_count(event->total).text);
	colour_cell(table, colour_of(event), "%s", sparkline_event(lines, event).text);
}

struct table *rank_rows_ranked(const struct ranking *ranking, const GPtrArray *rows,
			       GPtrArray *families)
{
	gboolean has_cpi = !ranking->tally->catalog->user_share;
	struct table *table = table_new(2);
	struct sparklines lines;

	table_column(table, "event", TABLE_NAME);
	table_column(table, "r", TABLE_RIGHT);
	table_column(table, "-1   0   +1", TABLE_LEFT);
	table_column(table, "95% interval", TABLE_RIGHT);
	if (has_cpi)
		table_column(table, "CPI r", TABLE_RIGHT);
	table_column(table, "slices", TABLE_RIGHT);
	table_column(table, "total", TABLE_RIGHT);
	add_sparklines(table, &lines, ranking, rows, RANKED_WIDTH + (has_cpi ? CPI_WIDTH : 0));
	if (rows->len && lines.width)
		add_reference(table, &lines, 1, has_cpi ? 3 : 2);
	for (guint i = 0; i < rows->len; i++)
		add_ranked(table, &lines, rows->pdata[i], families);
	return table;
}

struct table *rank_rows_rates(const struct ranking *ranking, const GPtrArray *rows)
{
	struct table *table = table_new(2);
	struct sparklines lines;

	table_column(table, "event", TABLE_NAME);
	table_column(table, "per CPU second", TABLE_RIGHT);
	table_column(table, "total", TABLE_RIGHT);
	add_sparklines(table, &lines, ranking, rows, RATES_WIDTH);
	if (rows->len && lines.width)
		add_reference(table, &lines, 0, 0);
	for (guint i = 0; i < rows->len; i++) {
		const struct rank_event *event = rows->pdata[i];

		table_cell(table, event->event->name);
		table_cell(table,
			   text_count(event->total * 1e9 / tally_cpu_ns(ranking->tally)).text);
		table_cell(table, text_count(event->total).text);
		table_cell(table, sparkline_event(&lines, event).text);
	}
	return table;
}
