// SPDX-License-Identifier: GPL-2.0-only
#include "diff.h"
#include "read/study/notes.h"
#include "read/views/bottlenecks/bottlenecks.h"
#include "util/text.h"

#include <math.h>

#define MOST_PROGRAMS 5
#define MOST_CHANGED 25
#define MOST_UNCHANGED 8
#define MOST_NAMES 6
#define CSV_COLUMNS                                                                     \
	"program=/name,name,kind,before,after,change_percent,low_percent,high_percent," \
	"before_spread_percent,after_spread_percent,spread_percent,p,changed,verdict,estimated"

static const char *verdict_of(const struct comparison_row *row)
{
	if (row->ignored)
		return "not judged";
	if (!row->change.real)
		return "within spread";
	if (!row->changed)
		return "unconfirmed";
	return row->change.ratio > 1 ? "up" : "down";
}

static struct text_number change_text(double ratio)
{
	struct text_number number = { "new" };

	if (ratio < 10)
		g_snprintf(number.text, sizeof(number.text), "%+.*f%%", fabs(ratio - 1) < 0.0995,
			   100 * (ratio - 1));
	else if (isfinite(ratio))
		g_snprintf(number.text, sizeof(number.text), "x%s", text_count(round(ratio)).text);
	return number;
}

static void add_side(struct document *doc, const char *key, const struct comparison_row *row,
		     const struct moments *side)
{
	struct text_number mean = row->kind == COMPARISON_TIME ? text_duration(side->mean_x) :
								 text_count(side->mean_x);
	const char *about = row->estimated ? "~" : "";
	double spread = 100 * change_spread(side);

	document_number(doc, key, side->mean_x);
	if (isnan(spread))
		document_cell(doc, key, "%s%s", about, mean.text);
	else
		document_cell(doc, key, "%s%s \u00b1%.*f%%", about, mean.text, spread < 9.95,
			      spread);
}

static void add_row(struct document *doc, const struct comparison_row *row)
{
	static const char *const kinds[] = {
		[COMPARISON_TIME] = "time",
		[COMPARISON_REFERENCE] = "reference",
		[COMPARISON_EVENT] = "event",
	};

	document_row(doc);
	document_text(doc, "name", row->name);
	document_text(doc, "kind", kinds[row->kind]);
	add_side(doc, "before", row, &row->sides.before);
	add_side(doc, "after", row, &row->sides.after);
	document_number(doc, "change_percent", 100 * (row->change.ratio - 1));
	document_number(doc, "low_percent", 100 * (row->change.low - 1));
	document_number(doc, "high_percent", 100 * (row->change.high - 1));
	document_cell(doc, "change", "%s", change_text(row->change.ratio).text);
	document_cell(doc, "interval", "%s to %s", change_text(row->change.low).text,
		      change_text(row->change.high).text);
	document_number(doc, "before_spread_percent", 100 * change_spread(&row->sides.before));
	document_number(doc, "after_spread_percent", 100 * change_spread(&row->sides.after));
	document_number(doc, "spread_percent", 100 * row->change.spread);
	document_number(doc, "p", row->change.p);
	document_flag(doc, "changed", row->changed);
	document_text(doc, "verdict", verdict_of(row));
	document_flag(doc, "estimated", row->estimated);
	document_csv_line(doc);
}

static void add_measures(struct document *doc, const struct comparison *comparison)
{
	guint changed = 0, unchanged = 0;

	document_table(doc, "measures", 2);
	document_column(doc, "name", "", COLUMN_NAME);
	document_column(doc, "before", "before", COLUMN_COUNT);
	document_column(doc, "after", "after", COLUMN_COUNT);
	document_column(doc, "change", "change", COLUMN_SHARE);
	document_column(doc, "interval", "99% interval", COLUMN_SHARE);
	document_column(doc, "verdict", "verdict", COLUMN_TEXT);
	for (guint i = 0; i < comparison->rows->len; i++) {
		const struct comparison_row *row = comparison_row(comparison, i);

		if (!document_shows_all(doc) && row->kind == COMPARISON_EVENT &&
		    (row->change.real ? ++changed > MOST_CHANGED : ++unchanged > MOST_UNCHANGED))
			document_fold(doc, 1);
		else
			add_row(doc, row);
	}
	document_end(doc);
}

static guint count_changes(const struct comparison *comparison)
{
	guint count = 0;

	for (guint i = 0; i < comparison->rows->len; i++)
		count += comparison_row(comparison, i)->changed;
	return count;
}

static void add_names(struct document *doc, const char *indent, const char *lead,
		      const GPtrArray *names)
{
	guint count = document_limit(doc, names->len, MOST_NAMES);
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; i < count; i++)
		text_list(list, "%s", (char *)names->pdata[i]);
	if (count < names->len)
		g_string_append_printf(list, " and %u more, which --all shows", names->len - count);
	if (count)
		document_paragraph(doc, indent, "%s: %s.", lead, list->str);
}

static void add_only(struct document *doc, const GPtrArray *programs, enum side side)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *lead = g_strconcat("Ran only ", sides_name(side), NULL);

	document_list(doc, side == SIDE_BEFORE ? "only_before" : "only_after");
	for (guint i = 0; i < programs->len; i++) {
		const struct sides *sides = programs->pdata[i];

		if (sides_has_both(sides) || !sides->runs[side]->len)
			continue;
		document_row(doc);
		document_text(doc, "name", sides->program);
		document_number(doc, "cpu_ns", sides_cpu_ns(sides, side));
		notes_add(names, "%s (%s on a CPU)", sides->program,
			  text_duration(sides_cpu_ns(sides, side)).text);
	}
	document_end(doc);
	add_names(doc, "", lead, names);
}

static void add_comparison(struct document *doc, const struct comparison *comparison)
{
	const struct sides *sides = comparison->sides;
	guint before = sides->runs[SIDE_BEFORE]->len, after = sides->runs[SIDE_AFTER]->len;
	guint changes = count_changes(comparison);

	document_row(doc);
	document_text(doc, "name", sides->program);
	document_number(doc, "before_runs", before);
	document_number(doc, "after_runs", after);
	document_number(doc, "left_out_runs", sides->left_out);
	document_text(doc, "per", sides->unit);
	document_flag(doc, "same_work", !sides->unequal);
	document_text(doc, "unfit", sides->unfit);
	diff_add_growth(doc, comparison);
	document_paragraph(doc, "", "%s: %u run%s before and %u after%s%s; %u change%s",
			   sides->program, before, text_plural(before), after,
			   sides->unit ? ", scaled to the same " : "", sides->unit ?: "", changes,
			   text_plural(changes));
	document_gap(doc);
	diff_add_causes(doc, comparison);
	diff_add_functions(doc, comparison);
	bottlenecks_add_shift(doc, sides);
	add_measures(doc, comparison);
	document_texts(doc, "one_sided", comparison->one_sided);
	add_names(doc, "  ", "Counted on one side only", comparison->one_sided);
	if (sides->unfit)
		document_paragraph(doc, "  ", "Not fit to judge: %s.", sides->unfit);
	if (comparison->lighter_load)
		document_paragraph(
			doc, "  ",
			"It got fewer requests a second, which raises a healthy server's costs per reply, so only its service time is judged.");
	if (sides->left_out)
		document_paragraph(doc, "  ", "The table leaves out %u failed or incomplete run%s.",
				   sides->left_out, text_plural(sides->left_out));
	if (before + after == 2)
		document_paragraph(
			doc, "  ",
			"With one run on each side, the spread between runs is assumed, not measured. Record three on each side (appfp record --repeat 3) to detect smaller changes.");
	document_gap(doc);
}

void diff_describe(const struct study *study, const struct diff_result *result)
{
	struct document *doc = study->document;
	guint folded = 0;

	document_real(doc, "confidence", 1 - COMPARISON_CHANCE);
	document_flag(doc, "failed", study->unmet);
	document_text(doc, "gate", result->gate);
	document_texts(doc, "notes", result->notes);
	document_number(doc, "status", result->gate ? (double)study_status(study) : NAN);
	document_id(doc, "runs_needed", result->runs_needed);
	document_csv(doc, CSV_COLUMNS);
	document_list(doc, "programs");
	for (guint i = 0; i < result->comparisons->len; i++) {
		const struct comparison *comparison = result->comparisons->pdata[i];

		if (document_shows_all(doc) || i < MOST_PROGRAMS || count_changes(comparison) ||
		    growth_count(comparison->growth))
			add_comparison(doc, comparison);
		else
			folded++;
	}
	document_end(doc);
	if (folded)
		document_paragraph(doc, "", "%u more with no change, which --all shows.", folded);
	for (enum side side = 0; side < SIDES; side++)
		add_only(doc, result->programs, side);
	document_paragraphs(doc, result->notes);
	if (result->gate)
		document_paragraph(doc, "", "%s", result->gate);
}
