// SPDX-License-Identifier: GPL-2.0-only
#include "watch_lines.h"

#include "analysis/watch/metrics.h"
#include "read/study/notes.h"
#include "read/views/describe.h"

#include <math.h>
#include <stdio.h>

#define MOST_RIVALS 4

static const char *const columns[] = {
	"time",	    "time_ns", "kind", "pid",	"program",	  "match",   "expected",
	"distance", "cpu_ns",  "unit", "speed", "enrolled_speed", "message", NULL,
};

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
	if (report->match->rivals > MOST_RIVALS)
		g_string_append_printf(text, " and %u more", report->match->rivals - MOST_RIVALS);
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

static void describe_speed(json_t *object, const struct report *report)
{
	const struct report_state *state = report->state;
	json_t *moved = json_array();

	data_set_text(object, "unit", state->program ? state->pace.unit : NULL);
	data_set_number(object, "speed", state->program ? speed_of(report) : NAN);
	data_set_number(object, "enrolled_speed", state->program ? state->pace.enrolled : NAN);
	for (guint i = 0; i < report->nr_moves; i++) {
		const struct pace_move *move = &report->moves[i];

		json_array_append_new(moved, json_pack("{s:s, s:o, s:o}", "name", move->name,
						       "enrolled", data_number(move->enrolled),
						       "seen", data_number(move->seen)));
	}
	json_object_set_new(object, "moved", moved);
}

static json_t *describe(const struct report *report, const char *time, const char *message)
{
	const struct report_state *state = report->state;
	json_t *object = json_object();

	data_set_text(object, "time", time);
	data_set_number(object, "time_ns", (double)report->time_ns);
	data_set_text(object, "kind", metrics_kind_name(report->kind));
	describe_id(object, "pid", state->pid);
	data_set_text(object, "program", state->name);
	data_set_text(object, "match", state->program ? state->program->name : NULL);
	data_set_text(object, "expected", state->expected ? state->expected->name : NULL);
	data_set_number(object, "distance", report->distance);
	data_set_number(object, "cpu_ns", state->cpu_ns);
	describe_speed(object, report);
	data_set_text(object, "message", message);
	return object;
}

static void print_text(const struct report *report, const char *time, const char *message)
{
	if (time)
		printf("%s  ", time);
	else
		printf("%9.3f s  ", (double)report->time_ns / 1e9);
	printf("%-10s  %s", metrics_kind_name(report->kind), report->state->name);
	if (report->state->pid)
		printf(" (pid %u)", report->state->pid);
	printf(": %s\n", message);
}

void watch_lines_begin(enum format format)
{
	if (format == FORMAT_CSV)
		data_csv_header(columns);
	(void)fflush(stdout);
}

void watch_lines_print(enum format format, const struct trace *trace, const struct report *report)
{
	g_autofree char *time = real_time(trace, report);
	g_autofree char *message = word(report);
	g_autoptr(json_t) object = describe(report, time, message);

	if (format == FORMAT_JSON) {
		json_dumpf(object, stdout, 0);
		putchar('\n');
	} else if (format == FORMAT_CSV) {
		data_csv_row(columns, object);
	} else {
		print_text(report, time, message);
	}
	(void)fflush(stdout);
}
