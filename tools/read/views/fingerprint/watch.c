// SPDX-License-Identifier: GPL-2.0-only
#include "watch_lines.h"
#include "analysis/watch/metrics.h"
#include "analysis/watch/watcher.h"
#include "read/study/save.h"
#include "util/text.h"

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

	watch_lines_add(watch->study->document, watch->input->trace, report);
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
	watch_lines_begin(study->document);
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
