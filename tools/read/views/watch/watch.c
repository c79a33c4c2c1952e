// SPDX-License-Identifier: GPL-2.0-only
/* --watch: writes a line for each of the watcher's reports as it comes, and keeps the metrics. */
#include "evidence.h"
#include "words.h"
#include "analysis/watch/metrics.h"
#include "analysis/watch/watcher.h"
#include "read/study/save.h"
#include "util/text.h"

#include <math.h>

#define CSV_COLUMNS \
	"time,time_ns,kind,pid,program,match,expected,distance,cpu_ns,unit,speed,enrolled_speed,message,service,trace"
#define METRICS_PERIOD G_TIME_SPAN_SECOND
#define QUIET_METRICS_PERIOD (5 * G_TIME_SPAN_SECOND)
#define LOSS_PERIOD G_TIME_SPAN_HOUR

struct watch {
	struct study *study;
	struct library *library;   /* or NULL */
	struct evidence *evidence; /* or NULL */
	struct watcher_ops ops;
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
	gboolean said_crowded;
};

/* The process or the server that a report is about. */
struct subject {
	guint32 pid;
	const char *name;
	const char *unit;
	double cpu_ns;
	const struct fingerprint *program;
	const struct fingerprint *expected;
};

static char *metrics_path;
static char *keep_seconds;

static const GOptionEntry options[] = {
	{ "metrics", 0, 0, G_OPTION_ARG_FILENAME, &metrics_path,
	  "Keep this Prometheus text file up to date", "FILE" },
	{ "keep", 0, 0, G_OPTION_ARG_FILENAME, &keep_seconds,
	  "At each slowdown, save this much of the past in the folder of -o", "SECONDS" },
	G_OPTION_ENTRY_NULL,
};

/* NULL if the input does not tie its clock to real time. */
static char *real_time(const struct trace *trace, const struct report *report)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(
		(gint64)((trace->realtime_now_ns + report->time_ns) / TRACE_SECOND));

	return trace->realtime_ns && time ? g_date_time_format_iso8601(time) : NULL;
}

static struct subject subject_of(const struct report *report)
{
	const struct server_state *server = report->server;
	const struct report_state *state = report->state;

	if (server)
		return (struct subject){ server->pid, server->name, server->unit, server->cpu_ns,
					 .program = server->program };
	return (struct subject){ state->pid,	state->name,	NULL,
				 state->cpu_ns, state->program, state->expected };
}

static void add_speed(struct document *doc, const struct report *report)
{
	const struct report_state *state = report->state;
	const struct server_state *server = report->server;

	if (server) {
		document_text(doc, "unit", CATALOG_REPLIES);
		document_number(doc, "speed", 1e9 / server->reading.now.of[MEASURE_MEAN]);
		document_number(doc, "enrolled_speed",
				1e9 / server->reading.usual.of[MEASURE_MEAN]);
	} else {
		document_text(doc, "unit", state->program ? state->pace.unit : NULL);
		document_number(doc, "speed", state->program ? watch_speed(report) : NAN);
		document_number(doc, "enrolled_speed", state->program ? state->pace.enrolled : NAN);
	}
	document_list(doc, "moved");
	for (guint i = 0; i < report->nr_moves; i++) {
		document_row(doc);
		document_text(doc, "name", report->moves[i].name);
		document_number(doc, "enrolled", report->moves[i].enrolled);
		document_number(doc, "seen", report->moves[i].seen);
	}
	document_end(doc);
}

static void add_cause(struct document *doc, const struct report *report)
{
	if (report->kind != REPORT_SLOW || report->cause.kind == CAUSE_IDLE) {
		document_text(doc, "cause", NULL);
		return;
	}
	document_object(doc, "cause");
	document_text(doc, "kind", cause_kind_name(report->cause.kind));
	document_text(doc, "name", report->cause.name);
	document_end(doc);
}

/* A server has many processes, and goes by its unit unless it is in the root cgroup. */
static char *describe(const struct subject *subject)
{
	if (subject->unit && !g_str_equal(subject->unit, "/"))
		return g_strdup_printf("%s (%s)", subject->name, subject->unit);
	if (subject->pid)
		return g_strdup_printf("%s (pid %u)", subject->name, subject->pid);
	return g_strdup(subject->name);
}

static char *quote(const char *word)
{
	return g_regex_match_simple("^[\\w./+-]+$", word, G_REGEX_RAW, 0) ? g_strdup(word) :
									    g_shell_quote(word);
}

static char *word_next_step(const struct report *report, const char *path, guint64 start_ns)
{
	g_autofree char *file = quote(path), *name = quote(subject_of(report).name);

	return g_strdup_printf("; see appfp-read %s --rank --program %s --from %.1f", file, name,
			       (double)(report->onset_ns - MIN(report->onset_ns, start_ns)) / 1e9);
}

static void add_report(struct document *doc, const struct trace *trace, const struct report *report,
		       const struct saved *saved)
{
	struct subject subject = subject_of(report);
	g_autofree char *elapsed = g_strdup_printf("%9.3f s", (double)report->time_ns / 1e9);
	g_autofree char *time = real_time(trace, report), *who = describe(&subject);
	g_autofree char *message = watch_message(report);
	g_autofree char *path = saved->path ? text_clean(saved->path) : NULL;
	g_autofree char *step = path ? word_next_step(report, path, saved->start_ns) : NULL;

	document_line(doc, "%s  %-10s  %s: %s%s", time ?: elapsed, metrics_kind_name(report->kind),
		      who, message, step ?: "");
	document_row(doc);
	document_text(doc, "time", time);
	document_number(doc, "time_ns", (double)report->time_ns);
	document_text(doc, "kind", metrics_kind_name(report->kind));
	document_id(doc, "pid", subject.pid);
	document_text(doc, "program", subject.name);
	document_text(doc, "service", subject.unit);
	document_text(doc, "match", subject.program ? subject.program->name : NULL);
	document_text(doc, "expected", subject.expected ? subject.expected->name : NULL);
	document_number(doc, "distance", report->distance);
	document_number(doc, "cpu_ns", subject.cpu_ns);
	add_speed(doc, report);
	add_cause(doc, report);
	document_text(doc, "trace", path);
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
	struct metrics_stream stream = {
		.fingerprints = watch->library ? watch->library->programs->len : 0,
		.services = watcher_services(watch->watcher),
		.lost = count_lost(watch->study),
		.now = (double)g_get_real_time() / G_USEC_PER_SEC,
	};
	const struct outfile_terms terms = { .path = metrics_path, .kind = CONTENT_METRICS };
	g_autoptr(GPtrArray) states = watcher_states(watch->watcher);
	g_autofree char *text = metrics_text(watch->metrics, states, &stream);

	watch->written = g_get_monotonic_time();
	watch->news = FALSE;
	if (!save_begin(watch->study, terms, error))
		return FALSE;
	(void)fputs(text, save_stream(watch->study));
	return save_end_unsynced(watch->study, save_masked(0644), error);
}

/* A full disk must not end weeks of watching. */
static void complain(const GError *error)
{
	g_autofree char *message = text_clean(error->message);

	g_printerr("appfp-read: %s; still watching\n", message);
}

static void take_report(const struct report *report, void *data)
{
	g_autoptr(GError) error = NULL;
	struct watch *watch = data;
	struct saved saved = { 0 };

	if (watch->evidence && report->kind == REPORT_SLOW)
		saved = evidence_save(watch->evidence, report->time_ns, &error);
	if (error)
		complain(error);
	add_report(watch->study->document, watch->input->trace, report, &saved);
	metrics_count(watch->metrics, report);
	watch->reports++;
	watch->news = TRUE;
}

static void refresh_metrics(struct watch *watch)
{
	g_autoptr(GError) error = NULL;

	if (!write_metrics(watch, &error) && !watch->failing)
		complain(error);
	watch->failing = error != NULL;
}

static void warn_of_crowd(struct watch *watch)
{
	if (watch->said_crowded || !services_are_crowded(watcher_services(watch->watcher)))
		return;
	g_printerr("appfp-read: over %d servers are at work, and only so many are watched\n",
		   SERVICES_MOST_SERVERS);
	watch->said_crowded = TRUE;
}

static void tick(void *data)
{
	struct watch *watch = data;
	gint64 now = g_get_monotonic_time();
	guint64 lost = count_lost(watch->study);

	if (metrics_path &&
	    now - watch->written >= (watch->news ? METRICS_PERIOD : QUIET_METRICS_PERIOD))
		refresh_metrics(watch);
	warn_of_crowd(watch);
	if (lost == watch->lost || now < watch->next_loss || !watch->input->live)
		return;
	g_printerr("appfp-read: %" G_GUINT64_FORMAT
		   " record%s lost so far, so processes may be missed\n",
		   lost, text_plural(lost));
	watch->lost = lost;
	watch->next_loss = now + LOSS_PERIOD;
}

static gboolean check_options(const struct study *study, GError **error)
{
	if (study->selection.by != SERIES_COMMAND && study->selection.by != SERIES_PROCESS)
		return view_misuse(error, "--watch follows each process, and takes no --by");
	if (keep_seconds && !study->output)
		return view_misuse(error, "--keep needs a folder for its traces: add -o DIR");
	if (study->output && !keep_seconds)
		return view_misuse(
			error, "--watch prints to standard output, and takes -o only with --keep");
	return TRUE;
}

static gboolean open_library(struct watch *watch, const char *path, GError **error)
{
	watch->library = library_open(path, error);
	for (guint i = 0; watch->library && i < watch->library->skipped->len; i++)
		g_printerr("appfp-read: %s\n", (char *)watch->library->skipped->pdata[i]);
	return watch->library != NULL;
}

static gboolean prepare(struct study *study, GError **error)
{
	struct watch *watch = g_new(struct watch, 1);

	*watch = (struct watch){
		.study = study,
		.ops = { take_report, tick, .sum_units = metrics_path != NULL },
		.metrics = metrics_new(),
	};
	study->data = watch;
	study->printing = TRUE;
	if (!check_options(study, error) ||
	    (study->argument && !open_library(watch, study->argument, error)))
		return FALSE;
	watch->watcher = watcher_new(watch->library, study->series, &study->selection, &watch->ops,
				     watch);
	if (keep_seconds)
		watch->evidence = evidence_new(study, keep_seconds, error);
	if (*error || (metrics_path && !write_metrics(watch, error)))
		return FALSE;
	document_csv(study->document, CSV_COLUMNS);
	document_csv_member(study->document, "cause_kind", "cause", "kind");
	document_csv_member(study->document, "cause_name", "cause", "name");
	document_flush(study->document);
	return TRUE;
}

static void listen(struct study *study, struct input *input, struct decoder *decoder)
{
	struct watch *watch = study->data;

	watcher_end(watch->watcher);
	watch->input = input;
	watcher_begin(watch->watcher, input->trace, decoder);
	if (watch->evidence)
		evidence_begin(watch->evidence, input->trace, decoder);
}

static void begin_perf(struct study *study, struct input *input)
{
	listen(study, input, NULL);
}

/* Silence must not pass for health where nothing could be judged. */
static void explain_silence(const struct watch *watch)
{
	const struct services *services = watcher_services(watch->watcher);
	g_autoptr(GPtrArray) servers = services ? services_servers(services) : g_ptr_array_new();
	guint judged = 0;

	for (guint i = 0; i < servers->len; i++)
		judged +=
			((struct server_state *)servers->pdata[i])->reading.usual.of[MEASURE_MEAN] >
			0;
	if (judged)
		g_printerr("appfp-read: %u server%s judged, and no slowdown found\n", judged,
			   text_plural(judged));
	else if (watch->library)
		g_printerr("appfp-read: no selected process ran for long enough to be judged\n");
	else
		g_printerr(
			"appfp-read: no server sent replies for long enough to be judged; other programs need a folder of fingerprints\n");
}

static gboolean show(struct study *study, GError **error)
{
	struct watch *watch = study->data;

	watcher_end(watch->watcher);
	if (!watch->reports)
		explain_silence(watch);
	return !metrics_path || write_metrics(watch, error);
}

static void clear(struct study *study)
{
	g_autofree struct watch *watch = study->data;

	if (!watch)
		return;
	g_clear_pointer(&watch->evidence, evidence_free);
	g_clear_pointer(&watch->watcher, watcher_free);
	metrics_free(watch->metrics);
	g_clear_pointer(&watch->library, library_free);
}

const struct view watch_view = {
	.option = "watch",
	.help = "Report servers that slow down; with DIR, also match processes to its fingerprints",
	.argument = "DIR",
	.optional = TRUE,
	.options = options,
	.saves = CONTENT_TRACE,
	.streams = TRUE,
	.counts_suffice = TRUE,
	.warns = TRUE,
	.prepare = prepare,
	.listen = listen,
	.begin_perf = begin_perf,
	.show = show,
	.clear = clear,
};
