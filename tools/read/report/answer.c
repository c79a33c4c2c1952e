// SPDX-License-Identifier: GPL-2.0-only
#include "answer.h"

#include "../describe.h"
#include "../notes.h"
#include "../rank_advice.h"
#include "../table.h"
#include "analysis/families.h"

#include <math.h>

#define EVENT "\001%s\001"
#define MOST_NAMED 3
#define MOST_WARNINGS 3
#define STRONG 0.7
#define MODERATE FAMILIES_MODERATE

#define add(text, ...) g_string_append_printf(text, __VA_ARGS__)

struct answer {
	const struct study *study;
	const struct series_group *group;
	const struct ranking *ranking;
	const char *title;
	const struct rank_event *lead; /* of the headline, or NULL */
};

static gboolean is_sure(const struct ranking *ranking, const struct rank_event *event)
{
	return families_is_new(event) && rank_is_beyond_chance(ranking, event);
}

static const char *effect(const struct answer *answer, gboolean negative)
{
	if (answer->group->catalog->user_share)
		return negative ? "spends more time in the kernel" :
				  "spends more time in user mode";
	return negative ? "runs slower" : "runs faster";
}

static void write_headline(GString *text, const struct answer *answer)
{
	if (answer->lead)
		add(text, "%s %s when " EVENT " is frequent", answer->title,
		    effect(answer, answer->lead->result.r < 0), answer->lead->event->name);
	else if (answer->ranking->verdict == RANK_RANKED)
		add(text, "No event is known to explain the performance of %s", answer->title);
	else
		add(text, "%s has no ranking", answer->title);
}

static gboolean is_elapsed(const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++)
		if (study_input(study, i)->elapsed)
			return TRUE;
	return FALSE;
}

static void write_ran(GString *text, const struct answer *answer)
{
	const struct tally *tally = answer->ranking->tally;
	const struct catalog *catalog = tally->catalog;
	double total = series_reference_total(answer->group);
	g_autofree char *size = describe_size(answer->group);

	add(text, "%s ran for %s on a CPU%s", answer->title,
	    text_duration(series_group_time(answer->group).cpu_ns).text, size);
	if (tally->track.runs > 1)
		add(text, ", over %.0f runs", tally->track.runs);
	if (!isnan(total))
		add(text, catalog->user_share ? ", %s of it in user mode" : ", and counted %s ",
		    describe_reference_total(catalog, total).text);
	add(text, "%s. ", isnan(total) || catalog->user_share ? "" : catalog->reference);
	if (catalog->user_share)
		add(text,
		    "That share stands in for its speed, so only time in the kernel can be explained.");
	else if (catalog->absence)
		add(text, "No event measures its speed.");
	else
		add(text, "Its speed is taken as %s %s.", catalog->reference,
		    tally->per ? "per cycle" : "for each second on the CPU");
	if (is_elapsed(answer->study))
		add(text, " Without task-clock, elapsed time stands in for time on the CPU.");
	if (answer->group->tallies->len > 1)
		add(text, " The rest is about its %s on %s.",
		    text_duration(tally->time.cpu_ns).text,
		    *tally->core ? tally->core : "cores with no PMU");
}

static void add_direction(GString *text, const struct answer *answer, gboolean negative)
{
	const GArray *ranked = answer->ranking->ranked;
	g_autoptr(GString) names = g_string_new(NULL);
	guint count = 0;

	for (guint i = 0; i < ranked->len; i++) {
		const struct rank_event *event = rank_event_at(ranked, i);

		if (is_sure(answer->ranking, event) && (event->result.r < 0) == negative &&
		    ++count <= MOST_NAMED)
			notes_list(names, EVENT " (r\u00a0%s%.2f)", event->event->name,
				   negative ? "\u2212" : "+", fabs(event->result.r));
	}
	if (count > MOST_NAMED)
		add(names, " and %u more", count - MOST_NAMED);
	if (count)
		add(text, "%sIt %s with %s.", text->len ? " " : "", effect(answer, negative),
		    names->str);
}

static void add_why_not(GString *text, const struct answer *answer)
{
	g_autoptr(json_t) blocks = NULL;

	table_capture();
	rank_advice_program(answer->study, answer->ranking);
	blocks = table_captured();
	g_string_append(text,
			json_string_value(json_object_get(json_array_get(blocks, 0), "text")));
}

static void write_moves(GString *text, const struct answer *answer)
{
	const GArray *ranked = answer->ranking->ranked;

	if (answer->ranking->verdict != RANK_RANKED) {
		add_why_not(text, answer);
	} else if (answer->lead) {
		add_direction(text, answer, answer->lead->result.r < 0);
		add_direction(text, answer, answer->lead->result.r > 0);
	} else if (!ranked->len) {
		add(text, "No event can be ranked.");
	} else {
		add(text, "No event moves with it by more than chance would give among %u%s.",
		    ranked->len,
		    rank_event_at(ranked, 0)->restates_reference ?
			    ", but for those that only restate the reference" :
			    "");
	}
}

static void add_evidence(GString *text, const struct rank_event *lead)
{
	const struct correlation_result *result = &lead->result;
	double strength = rank_strength(lead), far = fmax(-result->low, result->high);

	add(text,
	    "The link with " EVENT
	    " is %s, and beyond chance: the size of r is %.2f to %.2f (95%% interval), from %.0f slices that are worth %.0f independent ones. It shows what moves together, not what causes what.",
	    lead->event->name,
	    strength >= STRONG	 ? "strong" :
	    strength >= MODERATE ? "at least moderate" :
	    far >= MODERATE	 ? "perhaps weak" :
				   "weak",
	    strength, far, result->moments.n, result->effective_n);
}

static void add_doubtful(GString *text, const struct ranking *ranking)
{
	guint count = 0;

	for (guint i = 0; i < ranking->ranked->len; i++) {
		const struct rank_event *event = rank_event_at(ranking->ranked, i);

		count += families_is_new(event) && rank_strength(event) && !is_sure(ranking, event);
	}
	if (count)
		add(text, " Among %u events, %u more may exclude zero only by chance.",
		    ranking->ranked->len, count);
}

static void write_trust(GString *text, const struct answer *answer)
{
	if (answer->lead) {
		add_evidence(text, answer->lead);
		add_doubtful(text, answer->ranking);
	} else if (answer->ranking->ranked->len) {
		add(text,
		    "Do not act on the order below. One unrelated event in twenty has an interval that excludes zero; a longer recording narrows the intervals.");
	} else {
		add(text,
		    "The rates and totals below stand, but say nothing about what limits the program.");
	}
}

/* The first input that could be read only in part, or NULL. */
static const struct input *find_unreadable(const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++)
		if (study_input(study, i)->trace->unreadable)
			return study_input(study, i);
	return NULL;
}

static gboolean is_whole(const struct study *study)
{
	g_autoptr(GPtrArray) warnings = notes_warnings(study);

	return !warnings->len && !find_unreadable(study);
}

static void write_missing(GString *text, const struct answer *answer)
{
	g_autoptr(GPtrArray) warnings = notes_warnings(answer->study);
	const struct input *cut = find_unreadable(answer->study);
	guint uncounted = rank_advice_uncounted(answer->study, answer->ranking);

	for (guint i = 0; i < MIN(warnings->len, MOST_WARNINGS); i++)
		add(text, "%s ", (char *)warnings->pdata[i]);
	if (warnings->len > MOST_WARNINGS)
		add(text, "More such warnings end the page. ");
	if (cut)
		add(text, "%s was read only in part: %s. ", cut->name, cut->trace->unreadable);
	if (!text->len)
		add(text, "No record was lost. ");
	if (uncounted)
		add(text,
		    "%u event%s did not open or had no turn on a counter, so nothing is known of %s.",
		    uncounted, text_plural(uncounted), uncounted == 1 ? "it" : "them");
	else
		add(text, "Every event was counted.");
}

json_t *answer_new(const struct study *study, const struct series_group *group,
		   const struct ranking *ranking)
{
	static const struct {
		const char *key;
		void (*write)(GString *text, const struct answer *answer);
	} parts[] = {
		{ "headline", write_headline }, { "ran", write_ran },
		{ "moves", write_moves },	{ "trust", write_trust },
		{ "missing", write_missing },
	};
	g_autofree char *title = describe_title(group);
	struct answer answer = { study, group, ranking, title, families_lead(ranking) };
	json_t *object = json_pack("{ss?}", "lead", answer.lead ? answer.lead->event->name : NULL);

	for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
		g_autoptr(GString) text = g_string_new(NULL);

		parts[i].write(text, &answer);
		data_set_text(object, parts[i].key, text->str);
	}
	json_object_set_new(object, "warns", json_boolean(!is_whole(study)));
	return object;
}
