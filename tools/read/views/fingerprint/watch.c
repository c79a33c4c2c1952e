// SPDX-License-Identifier: GPL-2.0-only
/* --watch: writes a line for each of the watcher's reports as it comes, and keeps the metrics. */
#include "analysis/watch/metrics.h"
#include "analysis/watch/watcher.h"
#include "read/study/notes.h"
#include "read/study/save.h"
#include "util/text.h"

#include <math.h>

#define MOST_RIVALS 4
#define CSV_COLUMNS \
	"time,time_ns,kind,pid,program,match,expected,distance,cpu_ns,unit,speed,enrolled_speed,message"
#define METRICS_PERIOD G_TIME_SPAN_SECOND
#define QUIET_METRICS_PERIOD (5 * G_TIME_SPAN_SECOND)
#define LOSS_PERIOD G_TIME_SPAN_HOUR

struct watch {
	struct study *study;
	struct library *library;
	struct watcher *watcher;
	struct metrics *metrics;
	const struct input *input; /* the latest */
	guint64 reports;
	/* These times are g_get_monotonic_time()'s. */
	gint64 written;
	gboolean news;	  /* since then */
	gboolean failing; /* that write failed, and that has been said */
	gint64 next_loss;
	guint64 lost; /* as last said */
};

static char *metrics_path;

static const GOptionEntry options[] = {
	{ "metrics", 0, 0, G_OPTION_ARG_FILENAME, &metrics_path,
	  "Keep this Prometheus text file up to date", "FILE" },
	G_OPTION_ENTRY_NULL,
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

static void word_speed(GString *text, const struct report *report)
{
	const struct report_state *state = report->state;

	g_string_append_printf(text, "%s runs at %.0f%% of its enrolled speed ",
			       state->program->name, 100 * speed_of(report) / state->pace.enrolled);
	if (state->pace.by_service)
		g_string_append_printf(text, "(a reply takes %s, and took %s)",
				       text_duration(1e9 / speed_of(report)).text,
				       text_duration(1e9 / state->pace.enrolled).text);
	else
		g_string_append_printf(text, "(%s %s a CPU second)",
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

static void add_report(struct document *doc, const struct trace *trace, const struct report *report)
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

static guint64 count_lost(const struct study *study)
{
	guint64 lost = 0;

	for (guint i = 0; i < study->inputs->len; i++)
		lost += trace_lost_records(study_input(study, i)->trace);
	return lost;
}

/* node_exporter runs as a user of its own, so anyone may read the file. */
static gboolean write_metrics(struct watch *watch, GError **error)
{
	struct metrics_stream stream = { watch->library->programs->len, count_lost(watch->study),
					 (double)g_get_real_time() / G_USEC_PER_SEC };
	const struct outfile_terms terms = { .path = metrics_path, .kind = CONTENT_METRICS };
	g_autoptr(GPtrArray) states = watcher_states(watch->watcher);
	g_autofree char *text = metrics_text(watch->metrics, states, &stream);

	watch->written = g_get_monotonic_time();
	watch->news = FALSE;
	if (!save_begin(watch->study, terms, error))
		return FALSE;
	(void)fputs(text, save_stream(watch->study));
	return save_end(watch->study, save_masked(0644), error);
}

static void take_report(const struct report *report, void *data)
{
	struct watch *watch = data;

	add_report(watch->study->document, watch->input->trace, report);
	metrics_count(watch->metrics, report);
	watch->reports++;
	watch->news = TRUE;
}

/* A full disk must not end weeks of watching. */
static void refresh_metrics(struct watch *watch)
{
	g_autoptr(GError) error = NULL;

	if (!write_metrics(watch, &error) && !watch->failing) {
		g_autofree char *message = text_clean(error->message);

		g_printerr("appfp-read: %s; still watching\n", message);
	}
	watch->failing = error != NULL;
}

static void tick(void *data)
{
	struct watch *watch = data;
	gint64 now = g_get_monotonic_time();
	guint64 lost = count_lost(watch->study);

	if (metrics_path &&
	    now - watch->written >= (watch->news ? METRICS_PERIOD : QUIET_METRICS_PERIOD))
		refresh_metrics(watch);
	if (lost == watch->lost || now < watch->next_loss || !watch->input->live)
		return;
	g_printerr("appfp-read: %" G_GUINT64_FORMAT
		   " record%s lost so far, so processes may be missed\n",
		   lost, text_plural(lost));
	watch->lost = lost;
	watch->next_loss = now + LOSS_PERIOD;
}

static gboolean prepare(struct study *study, GError **error)
{
	static const struct watcher_ops ops = { take_report, tick };
	struct library *library;
	struct watch *watch;

	if (study->selection.by != SERIES_COMMAND && study->selection.by != SERIES_PROCESS)
		return view_misuse(error, "--watch follows each process, and takes no --by");
	study->printing = TRUE;
	library = library_open(study->argument, error);
	if (!library)
		return FALSE;
	for (guint i = 0; i < library->skipped->len; i++)
		g_printerr("appfp-read: %s\n", (char *)library->skipped->pdata[i]);
	watch = g_new(struct watch, 1);
	*watch = (struct watch){
		.study = study,
		.library = library,
		.watcher = watcher_new(library, study->series, &study->selection, &ops, watch),
		.metrics = metrics_new(),
	};
	study->data = watch;
	if (metrics_path && !write_metrics(watch, error))
		return FALSE;
	document_csv(study->document, CSV_COLUMNS);
	document_flush(study->document);
	return TRUE;
}

static void listen(struct study *study, struct input *input, struct decoder *decoder)
{
	struct watch *watch = study->data;

	watcher_end(watch->watcher);
	watch->input = input;
	watcher_begin(watch->watcher, input->trace, decoder);
}

static void begin_perf(struct study *study, struct input *input)
{
	listen(study, input, NULL);
}

static gboolean show(struct study *study, GError **error)
{
	struct watch *watch = study->data;

	watcher_end(watch->watcher);
	if (!watch->reports)
		g_printerr("appfp-read: no selected process ran for long enough to be judged\n");
	return !metrics_path || write_metrics(watch, error);
}

static void clear(struct study *study)
{
	g_autofree struct watch *watch = study->data;

	if (!watch)
		return;
	watcher_free(watch->watcher);
	metrics_free(watch->metrics);
	library_free(watch->library);
}

const struct view watch_view = {
	.option = "watch",
	.help = "Report, as they run, the processes that match these fingerprints, or do not",
	.argument = "DIR",
	.options = options,
	.streams = TRUE,
	.counts_suffice = TRUE,
	.warns = TRUE,
	.prepare = prepare,
	.listen = listen,
	.begin_perf = begin_perf,
	.show = show,
	.clear = clear,
};
