// SPDX-License-Identifier: GPL-2.0-only
/* Puts bottlenecks into words. */
#include "bottlenecks.h"

#include "util/text.h"

/* A second kind with this part of the first's share is named with it. */
#define ABOUT_AS_MUCH 0.8
/* From these on, a program with no bottleneck is said to lose little. */
#define MUCH_WORK 0.7
#define HIGH_IPC 1.5

char *bottlenecks_evidence(const struct bottleneck_share *share)
{
	if (!share->misses)
		return NULL;
	return g_strdup_printf("%.*f %s per 1,000 instructions",
			       (share->rate < 9.95) + (share->rate < 0.095), share->rate,
			       share->misses);
}

/* A part with no words, such as the mispredictions of "branch", adds nothing to its kind's name. */
static const struct bottleneck_share *named_part(const struct bottleneck *bottleneck)
{
	const struct bottleneck_share *part = bottleneck_main_part(bottleneck);

	return part && part->term->words ? part : NULL;
}

static void add_part(GString *text, const struct bottleneck *bottleneck)
{
	const struct bottleneck_share *part = named_part(bottleneck);

	if (part)
		g_string_append_printf(text, ", %s %s",
				       part->estimate && !bottleneck->whole.estimate ?
					       "probably mostly" :
					       "mostly",
				       part->term->words);
}

const char *bottlenecks_title(const struct bottleneck_term *term)
{
	const char *words = term->words ?: term->name;

	return g_str_has_prefix(words, "the ") ? words + strlen("the ") : words;
}

char *bottlenecks_label(const struct bottleneck *bottleneck)
{
	GString *text = g_string_new(bottlenecks_title(bottleneck->whole.term));

	add_part(text, bottleneck);
	if (bottleneck->whole.estimate)
		g_string_append(text, " (estimate)");
	return g_string_free(text, FALSE);
}

static void add_evidence(GString *text, const struct bottlenecks *all)
{
	const struct bottleneck_share *part = named_part(all->at);
	g_autofree char *evidence = bottlenecks_evidence(part ?: &all->at->whole);

	if (evidence)
		g_string_append_printf(text, " (%s)", evidence);
	else if (!isnan(all->ipc))
		g_string_append_printf(text, " (%.2f instructions per cycle)", all->ipc);
}

static char *without_bottleneck(const struct bottlenecks *all)
{
	struct text_number work = text_percent(isnan(all->work.share) ? 0 : all->work.share);

	if (all->work.share >= MUCH_WORK)
		return g_strdup_printf(
			"little is lost in the hardware (%s of cycles do useful work)", work.text);
	if (!isnan(all->work.share))
		return g_strdup_printf(
			"no hardware bottleneck stands out (%s of cycles do useful work)",
			work.text);
	if (isnan(all->ipc))
		return g_strdup("the counted events show little loss in the hardware");
	if (all->ipc >= HIGH_IPC)
		return g_strdup_printf(
			"little is lost to what was counted (%.2f instructions per cycle)",
			all->ipc);
	return g_strdup_printf(
		"the counted events explain little of the low speed (%.2f instructions per cycle)",
		all->ipc);
}

char *bottlenecks_clause(const struct bottlenecks *all)
{
	const struct bottleneck *lead = bottlenecks_lead(all);
	const struct bottleneck_share *next = &all->at[1].whole;
	GString *text;

	if (!lead)
		return all->count ? without_bottleneck(all) : NULL;
	text = g_string_new(lead->whole.term->words);
	g_string_append_printf(text, " %s %s of cycles",
			       lead->whole.estimate ? "is the likely bottleneck, at an estimated" :
						      "takes",
			       text_percent(lead->whole.share).text);
	add_part(text, lead);
	add_evidence(text, all);
	if (all->count > 1 &&
	    next->share >= fmax(BOTTLENECK_LEAST, ABOUT_AS_MUCH * lead->whole.share))
		g_string_append_printf(text, ", and %s about as much (%s%s)", next->term->words,
				       next->estimate ? "an estimated " : "",
				       text_percent(next->share).text);
	return g_string_free(text, FALSE);
}

char *bottlenecks_sentence(const struct bottlenecks *all)
{
	g_autofree char *clause = bottlenecks_clause(all);

	return clause ? g_strdup_printf("%c%s.", g_ascii_toupper(*clause), clause + 1) : NULL;
}

const char *bottlenecks_remedy(const struct bottlenecks *all)
{
	const struct bottleneck *lead = bottlenecks_lead(all);
	const struct bottleneck_share *part = lead ? bottleneck_main_part(lead) : NULL;

	if (part && part->term->remedy)
		return part->term->remedy;
	return lead ? lead->whole.term->remedy : NULL;
}

/* Top-down has the TLB inside memory and the front end, unless its page walks were counted. */
static void add_missing(GString *text, const struct bottlenecks *all, guint methods)
{
	g_autoptr(GString) missing = g_string_new(NULL);

	for (guint kind = 0; kind < BOTTLENECK_BACKEND; kind++) {
		gboolean in_backend = kind == BOTTLENECK_MEMORY || kind == BOTTLENECK_CORE;

		if (!bottlenecks_find(all, kind) &&
		    !(kind == BOTTLENECK_TLB && methods & METHOD_TOP_DOWN) &&
		    !(in_backend && bottlenecks_find(all, BOTTLENECK_BACKEND)))
			text_list(missing, "%s", bottleneck_term(kind)->words);
	}
	if (missing->len)
		g_string_append_printf(text, " Not known from these events: %s.", missing->str);
}

char *bottlenecks_method(const struct bottlenecks *all)
{
	gboolean estimates = FALSE;
	guint methods = 0;
	GString *text;

	for (guint i = 0; i < all->count; i++) {
		methods |= all->at[i].method;
		estimates |= all->at[i].whole.estimate ||
			     (all->at[i].nr_parts && all->at[i].parts->estimate);
	}
	if (!methods)
		return NULL;
	if (methods == METHOD_PENALTY)
		text = g_string_new(
			"These are estimates, from misses times their usual cost. They overlap, so do not add them up.");
	else
		text = g_string_new(methods & METHOD_TOP_DOWN ?
					    "Measured top-down, from the pipeline's slots." :
					    "Measured from stalled cycles.");
	if (estimates && methods != METHOD_PENALTY)
		g_string_append_printf(text, " Estimates come from misses%s.",
				       methods & METHOD_PENALTY ? ", and may overlap the others" :
								  "");
	add_missing(text, all, methods);
	return g_string_free(text, FALSE);
}
