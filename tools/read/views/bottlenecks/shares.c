// SPDX-License-Identifier: GPL-2.0-only
/* The shares of cycles, as a tree for people and as records for programs. */
#include "bottlenecks.h"

#include "analysis/causes/leading.h"
#include "analysis/rank/phases.h"
#include "read/views/describe.h"

#define LEAST_SHOWN 0.01

static double low_of(const struct bottleneck_share *share)
{
	return MAX(0, share->share - share->error);
}

static double high_of(const struct bottleneck_share *share)
{
	return MIN(1, share->share + share->error);
}

static void add_row(struct document *doc, const char *branch, const struct bottleneck_share *share,
		    gboolean has_evidence)
{
	g_autofree char *evidence = has_evidence ? bottlenecks_evidence(share) : NULL;

	document_row(doc);
	document_cell(doc, "name", "%s%s", branch, bottlenecks_title(share->term));
	document_cell(doc, "share", "%s", text_percent(share->share).text);
	/* An estimate's error is that of the usual costs, which no interval shows. */
	if (share->estimate)
		document_cell(doc, "interval", "estimate");
	else if (!isnan(share->error))
		document_cell(doc, "interval", "%.1f%% to %.1f%%", 100 * low_of(share),
			      100 * high_of(share));
	if (evidence)
		document_cell(doc, "evidence", "%s", evidence);
}

static gboolean is_shown(struct document *doc, const struct bottleneck_share *share)
{
	return share->share >= (document_shows_all(doc) ? 0 : LEAST_SHOWN);
}

/* Evidence stands once: beside a part if one has it, and otherwise beside the kind. */
static void add_kind(struct document *doc, const struct bottleneck *bottleneck)
{
	const struct bottleneck_share *parts = bottleneck->parts;
	const char *quoted[BOTTLENECK_PARTS];
	gboolean in_part = FALSE;
	guint shown = 0;

	for (; shown < bottleneck->nr_parts && is_shown(doc, &parts[shown]); shown++)
		in_part |= parts[shown].misses != NULL;
	add_row(doc, "", &bottleneck->whole, !in_part);
	if (shown == 1 && !parts->term->words)
		return;
	for (guint i = 0; i < shown; i++) {
		guint first = 0;

		quoted[i] = parts[i].misses;
		while (quoted[first] != quoted[i])
			first++;
		add_row(doc, i + 1 == shown ? "└─ " : "├─ ", &parts[i], first == i);
	}
}

static void add_tree(struct document *doc, const struct bottlenecks *all)
{
	document_table(doc, NULL, 2);
	document_column(doc, "name", "cycles", COLUMN_NAME);
	document_column(doc, "share", "share", COLUMN_SHARE);
	document_column(doc, "interval", "95% interval", COLUMN_SHARE);
	document_column(doc, "evidence", "", COLUMN_TEXT);
	for (guint i = 0; i < all->count && (!i || is_shown(doc, &all->at[i].whole)); i++)
		add_kind(doc, &all->at[i]);
	if (is_shown(doc, &all->sibling))
		add_row(doc, "", &all->sibling, FALSE);
	if (!isnan(all->work.share))
		add_row(doc, "", &all->work, FALSE);
	document_end(doc);
}

void bottlenecks_add_table(struct document *doc, const struct bottlenecks *all)
{
	g_autofree char *method = bottlenecks_method(all);
	const char *remedy = bottlenecks_remedy(all);

	if (!method || (!remedy && all->work.share > 0 && !document_shows_all(doc)))
		return;
	add_tree(doc, all);
	document_paragraph(doc, "  ", "%s", method);
	if (remedy)
		document_paragraph(doc, "  ", "The usual remedy: %c%s", g_ascii_tolower(*remedy),
				   remedy + 1);
	document_gap(doc);
}

static void describe_share(struct document *doc, const char *key,
			   const struct bottleneck_share *share)
{
	document_row(doc);
	document_text(doc, key, share->term->name);
	document_real(doc, "share", share->share);
	document_real(doc, "low", low_of(share));
	document_real(doc, "high", high_of(share));
	document_flag(doc, "estimate", share->estimate);
}

void bottlenecks_describe(struct document *doc, const struct bottlenecks *all)
{
	const struct bottleneck *lead = bottlenecks_lead(all);
	g_autofree char *sentence = bottlenecks_sentence(all);

	document_list(doc, "bottlenecks");
	for (const struct bottleneck *kind = all->at; kind < all->at + all->count; kind++) {
		describe_share(doc, "kind", &kind->whole);
		document_text(doc, "method", bottleneck_method_name(kind->method));
		document_texts(doc, "events", kind->events);
		document_list(doc, "parts");
		for (guint i = 0; i < kind->nr_parts; i++)
			describe_share(doc, "name", &kind->parts[i]);
		document_end(doc);
	}
	document_end(doc);
	document_text(doc, "bottleneck", lead ? lead->whole.term->name : NULL);
	document_text(doc, "bottleneck_sentence", sentence);
	document_real(doc, "useful_share", all->work.share);
}

static const struct tally *busiest(const struct series_group *group)
{
	const GPtrArray *tallies = group->sums.tallies;
	const struct tally *most = tallies->pdata[0];

	for (guint i = 1; i < tallies->len; i++)
		if (tally_cpu_ns(tallies->pdata[i]) > tally_cpu_ns(most))
			most = tallies->pdata[i];
	return most;
}

struct bottlenecks *bottlenecks_of_group(const struct series_group *group)
{
	return bottlenecks_of_tally(busiest(group));
}

/* Whether the hardware belongs in the group's first sentence. */
static gboolean comes_first(const struct series_group *group)
{
	struct lead leads[CAUSE_KINDS];

	return !group->causes.known ||
	       (leading_kinds(&group->causes, leads) && leads[0].all.kind == CAUSE_CODE);
}

static char *words_of(const struct series_group *group, char *(*word)(const struct bottlenecks *))
{
	struct bottlenecks *all = bottlenecks_of_group(group);
	char *words = word(all);

	bottlenecks_free(all);
	return words;
}

char *bottlenecks_ending(const struct series_group *group, const char *joint)
{
	g_autofree char *clause = comes_first(group) ? words_of(group, bottlenecks_clause) : NULL;

	return clause ? g_strconcat(joint, " ", clause, NULL) : g_strdup("");
}

void bottlenecks_add_answer(struct document *doc, const struct series_group *group)
{
	g_autofree char *sentence = group->causes.known ? NULL :
							  words_of(group, bottlenecks_sentence);
	g_autofree char *title = describe_title(group);

	if (sentence) {
		document_paragraph(doc, "", "%s: %s", title, sentence);
		document_gap(doc);
	}
}

void bottlenecks_add(struct document *doc, const struct series_group *group,
		     const struct tally *tally)
{
	struct bottlenecks *all = bottlenecks_of_tally(tally);
	g_autofree char *sentence = bottlenecks_sentence(all);

	if (sentence && (tally != busiest(group) || !comes_first(group)))
		document_paragraph(doc, "  ", "%s", sentence);
	if (document_has_text(doc))
		bottlenecks_add_table(doc, all);
	else
		bottlenecks_describe(doc, all);
	bottlenecks_free(all);
}

void bottlenecks_add_phase(struct document *doc, const struct tally *tally,
			   const struct phases *phases, guint phase, const char *name)
{
	struct bottlenecks *all = bottlenecks_of_phase(tally, phases, phase);
	g_autofree char *sentence = bottlenecks_sentence(all);
	g_autofree char *lead = g_strdup_printf("  %s: ", name);

	if (!document_has_text(doc))
		bottlenecks_describe(doc, all);
	else if (sentence)
		document_paragraph(doc, lead, "%s", sentence);
	bottlenecks_free(all);
}
