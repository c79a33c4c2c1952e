// SPDX-License-Identifier: GPL-2.0-only
#include "answer.h"

#include "analysis/rank/families.h"
#include "read/study/notes.h"
#include "read/views/describe.h"
#include "read/views/rank/rank_advice.h"
#include "util/text.h"

#include <math.h>

#define EVENT "\001%s\001"
#define MOST_NAMED 3
#define MOST_WARNINGS 3
/* If the ranking leaves out this share of the CPU time, the page warns of it. */
#define MUCH_LEFT_OUT 0.1
#define STRONG 0.7
#define MODERATE FAMILIES_MODERATE

#define add(text, ...) g_string_append_printf(text, __VA_ARGS__)
#define add_sentence(text, ...) add(after_sentence(text), __VA_ARGS__)

struct answer {
	const struct study *study;
	const struct series_group *group;
	const struct ranking *ranking;
	const char *title;
	const struct rank_event *lead; /* of the headline, or NULL */
};

static GString *after_sentence(GString *text)
{
	return text->len ? g_string_append_c(text, ' ') : text;
}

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

static void add_speed(GString *text, const struct tally *tally)
{
	const struct catalog *catalog = tally->catalog;
	double speed = 1e9 * tally_reference_total(tally) / tally_cycles_total(tally);

	if (catalog->user_share)
		add(text,
		    "That share stands in for its speed, so only time in the kernel can be explained.");
	else if (catalog->absence)
		add(text, "No event measures its speed.");
	else if (tally->per)
		add(text, "Its speed is taken as %s per cycle, which was %s.", catalog->reference,
		    describe_speed(catalog, tally->per, speed).text);
	else
		add(text, "Its speed is taken as %s for each second on the CPU.",
		    catalog->reference);
}

static void write_ran(GString *text, const struct answer *answer)
{
	const struct tally *tally = answer->ranking->tally;
	const struct catalog *catalog = tally->catalog;
	double total = sums_reference_total(&answer->group->sums);
	g_autofree char *size = describe_size(answer->group);

	add(text, "%s ran for %s on a CPU%s", answer->title,
	    text_duration(sums_cpu_ns(&answer->group->sums)).text, size);
	if (tally->track.runs > 1)
		add(text, ", over %.0f runs", tally->track.runs);
	if (!isnan(total))
		add(text, catalog->user_share ? ", %s of it in user mode" : ", and counted %s ",
		    describe_reference_total(catalog, total).text);
	add(text, "%s. ", isnan(total) || catalog->user_share ? "" : catalog->reference);
	add_speed(text, tally);
	if (is_elapsed(answer->study))
		add(text, " Without task-clock, elapsed time stands in for time on the CPU.");
	if (answer->group->sums.tallies->len > 1)
		add(text, " The rest is about its %s on %s.",
		    text_duration(tally_cpu_ns(tally)).text,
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
			text_list(names, EVENT " (r\u00a0%s%.2f)", event->event->name,
				  negative ? "\u2212" : "+", fabs(event->result.r));
	}
	text_list_rest(names, count, MOST_NAMED);
	if (count)
		add_sentence(text, "It %s with %s.", effect(answer, negative), names->str);
}

/* Appends words of rank_advice.h, which may be NULL, and frees them. */
static void add_advice(GString *text, char *advice)
{
	if (advice)
		add_sentence(text, "%s", advice);
	g_free(advice);
}

static void write_moves(GString *text, const struct answer *answer)
{
	const GArray *ranked = answer->ranking->ranked;

	if (answer->ranking->verdict != RANK_RANKED) {
		add_advice(text, rank_advice_program(answer->study, answer->ranking));
	} else if (answer->lead) {
		add_direction(text, answer, answer->lead->result.r < 0);
		add_direction(text, answer, answer->lead->result.r > 0);
	} else if (!ranked->len) {
		add(text, "No event can be ranked.");
	} else {
		add(text, "No event moves with it by more than chance would give among %u%s.",
		    ranked->len,
		    families_any_restates(answer->ranking) ?
			    ", apart from those that are simply proportional to the reference" :
			    "");
	}
}

static void add_evidence(GString *text, const struct rank_event *lead)
{
	const struct correlation_result *result = &lead->result;
	double strength = rank_strength(lead), far = fmax(-result->low, result->high);

	add(text,
	    "The link with " EVENT
	    " is %s, and beyond chance: |r| is between %.2f and %.2f (95%% interval). Neighbouring slices resemble each other, so the %.0f slices count as %.0f independent measurements. A correlation does not prove a cause.",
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
		add(text,
		    " Of the %u events tested, %u more seem linked, but with so many tests that could be chance.",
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
		    "The rates and totals below are valid, but do not show what limits the program.");
	}
}

/* Only cat, which records the whole machine, leaves a whole trace without an end record. */
static gboolean is_cut(const struct input *input)
{
	return input->flaw == FITNESS_CUT ||
	       (!input->trace->ended && input->trace->scope != APPFP_SCOPE_MACHINE &&
		input->kind == INPUT_TRACE);
}

/* Appends what the inputs lost, and what could not be read of them. */
static void add_losses(GString *text, const struct study *study)
{
	g_autoptr(GPtrArray) notes = notes_warnings(study);

	for (guint i = 0; i < study->inputs->len; i++) {
		const struct input *input = study_input(study, i);

		if (input->trace->unreadable)
			notes_add(notes, "%s was read only in part: %s.", input->name,
				  input->trace->unreadable);
		else if (is_cut(input))
			notes_add(notes, "%s is cut short.", input->name);
	}
	for (guint i = 0; i < MIN(notes->len, MOST_WARNINGS); i++)
		add_sentence(text, "%s", (char *)notes->pdata[i]);
	if (notes->len > MOST_WARNINGS)
		add_sentence(text, "More such warnings end the page.");
}

/* How many events were counted for only a part of the time, so that their totals are estimates. */
static guint count_partial(const struct tally *tally)
{
	guint count = 0;

	for (guint id = 0; id < tally->catalog->events->len; id++) {
		const struct tally_event *event = tally_event(tally, id);

		count += event && event->counted_ns && event->counted_ns < tally_cpu_ns(tally);
	}
	return count;
}

static void add_uncounted(GString *text, guint uncounted, guint partial)
{
	if (uncounted)
		add_sentence(
			text,
			"%u event%s did not open or had no turn on a counter, so nothing is known of %s.",
			uncounted, text_plural(uncounted), uncounted == 1 ? "it" : "them");
	if (partial)
		add_sentence(text, "%u event%s counted for only a part of the time, so %s.",
			     partial, partial == 1 ? " was" : "s were",
			     partial == 1 ? "its total is an estimate" :
					    "their totals are estimates");
}

/* The page says that all is well only if it does not warn. */
static void describe_missing(json_t *object, const struct answer *answer)
{
	const struct tally *tally = answer->ranking->tally;
	guint uncounted = rank_advice_uncounted(answer->study, answer->ranking);
	guint partial = count_partial(tally);
	g_autoptr(GString) text = g_string_new(NULL);
	gboolean lost, warns;

	add_losses(text, answer->study);
	lost = text->len > 0;
	data_set_text(object, "losses", text->str);
	add_advice(text, rank_advice_left_out(answer->study, answer->ranking));
	warns = lost || uncounted || (text->len && tally_left_out(tally) >= MUCH_LEFT_OUT);
	if (!warns)
		add_sentence(text, "No record was lost.%s",
			     partial ? "" : " Every event was counted.");
	add_uncounted(text, uncounted, partial);
	data_set_text(object, "missing", text->str);
	json_object_set_new(object, "lost", json_boolean(lost));
	json_object_set_new(object, "warns", json_boolean(warns));
}

json_t *answer_new(const struct study *study, const struct series_group *group,
		   const struct ranking *ranking)
{
	static const struct {
		const char *key;
		void (*write)(GString *text, const struct answer *answer);
	} parts[] = {
		{ "headline", write_headline },
		{ "ran", write_ran },
		{ "moves", write_moves },
		{ "trust", write_trust },
	};
	g_autofree char *title = describe_title(group);
	struct answer answer = { study, group, ranking, title, families_lead(ranking) };
	json_t *object = json_pack("{ss?}", "lead", answer.lead ? answer.lead->event->name : NULL);

	for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
		g_autoptr(GString) text = g_string_new(NULL);

		parts[i].write(text, &answer);
		data_set_text(object, parts[i].key, text->str);
	}
	describe_missing(object, &answer);
	return object;
}
