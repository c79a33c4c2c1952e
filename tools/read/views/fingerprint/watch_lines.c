// SPDX-License-Identifier: GPL-2.0-only
#include "watch_lines.h"

#include "analysis/watch/metrics.h"
#include "read/study/notes.h"
#include "util/text.h"

#include <math.h>

#define MOST_RIVALS 4
#define CSV_COLUMNS \
	"time,time_ns,kind,pid,program,match,expected,distance,cpu_ns,unit,speed,enrolled_speed,message"

static double speed_of(const struct report *report)
{
	const struct pace_reading *pace = &report->state->pace;

	return report->kind == REPORT_SLOW ? pace->speed : pace->overall;
}

static void word_identified(GString *text, const struct report *report)
{
	g_string_append_printf(text, "behaves like %s (distance %.2f)",
			       report->state->program->name, report->distance);
	if (!report->state->pace.unit)
		g_string_append(text, "; cannot judge speed without instructions or progress");
}

static void word_mismatch(GString *text, const struct report *report)
{
	const struct report_state *state = report->state;

	g_string_append_printf(text, "should behave like %s, but behaves like %s",
			       state->expected->name,
			       state->program ? state->program->name : "something else");
}

static void word_speed(GString *text, const struct report *report)
{
	const struct report_state *state = report->state;

	g_string_append_printf(text, "%s runs at %.0f%% of its enrolled speed (%s %s a CPU second)",
			       state->program->name, 100 * speed_of(report) / state->pace.enrolled,
			       text_count(speed_of(report)).text, state->pace.unit);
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
		notes_list(text, "%s", match_candidate(report->match, i)->program->name);
	g_string_prepend(text, "could be any of ");
	notes_list_rest(text, report->match->rivals, MOST_RIVALS);
}

static char *word(const struct report *report)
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
		word_speed(text, report);
	}
	return g_string_free(text, FALSE);
}

/* NULL if the input does not tie its clock to real time. */
static char *real_time(const struct trace *trace, const struct report *report)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(
		(gint64)((trace->realtime_now_ns + report->time_ns) / TRACE_SECOND));

	return trace->realtime_ns && time ? g_date_time_format_iso8601(time) : NULL;
}

static void add_speed(struct document *doc, const struct report *report)
{
	const struct report_state *state = report->state;

	document_text(doc, "unit", state->program ? state->pace.unit : NULL);
	document_number(doc, "speed", state->program ? speed_of(report) : NAN);
	document_number(doc, "enrolled_speed", state->program ? state->pace.enrolled : NAN);
	document_list(doc, "moved");
	for (guint i = 0; i < report->nr_moves; i++) {
		document_row(doc);
		document_text(doc, "name", report->moves[i].name);
		document_number(doc, "enrolled", report->moves[i].enrolled);
		document_number(doc, "seen", report->moves[i].seen);
	}
	document_end(doc);
}

static void add_line(struct document *doc, const struct report *report, const char *time,
		     const char *message)
{
	g_autofree char *elapsed = g_strdup_printf("%9.3f s", (double)report->time_ns / 1e9);
	g_autofree char *pid = g_strdup_printf(" (pid %u)", report->state->pid);

	document_line(doc, "%s  %-10s  %s%s: %s", time ?: elapsed, metrics_kind_name(report->kind),
		      report->state->name, report->state->pid ? pid : "", message);
}

void watch_lines_begin(struct document *doc)
{
	document_csv(doc, CSV_COLUMNS);
	document_flush(doc);
}

void watch_lines_add(struct document *doc, const struct trace *trace, const struct report *report)
{
	const struct report_state *state = report->state;
	g_autofree char *time = real_time(trace, report);
	g_autofree char *message = word(report);

	add_line(doc, report, time, message);
	document_row(doc);
	document_text(doc, "time", time);
	document_number(doc, "time_ns", (double)report->time_ns);
	document_text(doc, "kind", metrics_kind_name(report->kind));
	document_id(doc, "pid", state->pid);
	document_text(doc, "program", state->name);
	document_text(doc, "match", state->program ? state->program->name : NULL);
	document_text(doc, "expected", state->expected ? state->expected->name : NULL);
	document_number(doc, "distance", report->distance);
	document_number(doc, "cpu_ns", state->cpu_ns);
	add_speed(doc, report);
	document_text(doc, "message", message);
	document_csv_line(doc);
	document_flush(doc);
}
