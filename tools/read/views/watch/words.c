// SPDX-License-Identifier: GPL-2.0-only
#include "words.h"

#include "read/views/causes/causes.h"
#include "util/text.h"

#define MOST_RIVALS 4

double watch_speed(const struct report *report)
{
	const struct pace_reading *pace = &report->state->pace;

	return report->kind == REPORT_SLOW ? pace->speed : pace->overall;
}

static void word_identified(GString *text, const struct report *report)
{
	g_string_append_printf(text, "behaves like %s (distance %.2f)",
			       report->state->program->name, report->distance);
	if (!report->state->pace.unit)
		g_string_append(text,
				"; cannot judge speed without instructions, replies or progress");
}

static void word_mismatch(GString *text, const struct report *report)
{
	const struct report_state *state = report->state;

	g_string_append_printf(text, "should behave like %s, but behaves like %s",
			       state->expected->name,
			       state->program ? state->program->name : "something else");
}

static void word_cause(GString *text, const struct report *report)
{
	g_autofree char *phrase = NULL;

	if (report->kind != REPORT_SLOW || report->cause.kind == CAUSE_IDLE)
		return;
	phrase = causes_phrase(&report->cause);
	g_string_append_printf(text, "; it spends the extra time %s", phrase);
}

static void word_server(GString *text, const struct report *report)
{
	static const char *const whens[] = {
		[USUAL_RECENT] = "before",
		[USUAL_EARLIER] = "earlier",
		[USUAL_ENROLLED] = "when it was enrolled",
	};
	const struct server_reading *reading = &report->server->reading;
	enum measure measure = reading->for_cpu ? MEASURE_WORK : MEASURE_MEAN;

	if (report->server->silent_ns)
		g_string_printf(text, "has sent no reply for %s, and a reply",
				text_duration(report->server->silent_ns).text);
	else
		g_string_printf(text, "a reply takes %s%s, and",
				text_duration(reading->now.of[measure]).text,
				reading->for_cpu ? " of working time" : "");
	g_string_append_printf(text, " took %s %s", text_duration(reading->usual.of[measure]).text,
			       whens[reading->source]);
	if (report->kind == REPORT_ACCEPTED)
		g_string_append(text, "; after an hour, this counts as its usual speed");
	word_cause(text, report);
}

static void word_speed(GString *text, const struct report *report)
{
	const struct report_state *state = report->state;

	g_string_append_printf(text, "%s runs at %.0f%% of its enrolled speed ",
			       state->program->name,
			       100 * watch_speed(report) / state->pace.enrolled);
	g_string_append_printf(text, "(%s %s a CPU second)", text_count(watch_speed(report)).text,
			       state->pace.unit);
	word_cause(text, report);
	for (guint i = 0; i < report->nr_moves; i++) {
		const struct pace_move *move = &report->moves[i];

		g_string_append_printf(text, "%s %s ",
				       i ? "," : "; for the same work:", move->name);
		if (move->enrolled)
			g_string_append_printf(text, "x%.2f", move->seen / move->enrolled);
		else
			g_string_append(text, "is new");
	}
	if (report->kind == REPORT_SLOW && !report->nr_moves)
		g_string_append(text, "; no counted event moved");
}

static void word_ambiguous(GString *text, const struct report *report)
{
	for (guint i = 0; i < MIN(report->match->rivals, MOST_RIVALS); i++)
		text_list(text, "%s", match_candidate(report->match, i)->program->name);
	g_string_prepend(text, "could be any of ");
	text_list_rest(text, report->match->rivals, MOST_RIVALS);
}

char *watch_message(const struct report *report)
{
	GString *text = g_string_new(NULL);

	switch (report->kind) {
	case REPORT_IDENTIFIED:
		word_identified(text, report);
		break;
	case REPORT_UNKNOWN:
		g_string_printf(text, "is busy, and like nothing enrolled (the nearest is at %.2f)",
				report->distance);
		break;
	case REPORT_MISMATCH:
		word_mismatch(text, report);
		break;
	case REPORT_AMBIGUOUS:
		word_ambiguous(text, report);
		break;
	case REPORT_NOT_COMPARABLE:
		g_string_printf(text, "can be compared with no fingerprint; the first: %s",
				report->obstacle);
		break;
	default:
		(report->server ? word_server : word_speed)(text, report);
	}
	return g_string_free(text, FALSE);
}
