// SPDX-License-Identifier: GPL-2.0-only
#include "notes.h"
#include "text/text.h"
#include "watch/metrics.h"
#include "watch/watcher.h"
#include "watch_lines.h"

#include <string.h>

#define METRICS_PERIOD G_TIME_SPAN_SECOND
#define QUIET_METRICS_PERIOD (5 * G_TIME_SPAN_SECOND)
#define LOSS_PERIOD G_TIME_SPAN_HOUR

struct watch {
	const struct study *study;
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

/* node_exporter runs as a user of its own, and skips a temporary name that does not end in .prom. */
static gboolean write_metrics(struct watch *watch, GError **error)
{
	struct metrics_stream stream = { watch->library->programs->len, count_lost(watch->study),
					 (double)g_get_real_time() / G_USEC_PER_SEC };
	g_autoptr(GPtrArray) states = watcher_states(watch->watcher);
	g_autofree char *text = metrics_text(watch->metrics, states, &stream);

	watch->written = g_get_monotonic_time();
	watch->news = FALSE;
	if (g_file_set_contents_full(metrics_path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644,
				     error))
		return TRUE;
	g_prefix_error(error, "--metrics: ");
	return FALSE;
}

/* A slip of the hand must not replace a trace, a fingerprint or a device. */
static gboolean check_metrics_path(GError **error)
{
	static const char start[] = "# HELP appfp_";
	g_autoptr(GMappedFile) file = NULL;

	if (!g_file_test(metrics_path, G_FILE_TEST_EXISTS))
		return TRUE;
	if (g_file_test(metrics_path, G_FILE_TEST_IS_REGULAR))
		file = g_mapped_file_new(metrics_path, FALSE, NULL);
	if (file && (!g_mapped_file_get_length(file) || g_str_has_suffix(metrics_path, ".prom") ||
		     !strncmp(g_mapped_file_get_contents(file), start, strlen(start))))
		return TRUE;
	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
		    "%s exists and is no file of metrics; give --metrics a name such as appfp.prom",
		    metrics_path);
	return FALSE;
}

static void take_report(const struct report *report, void *data)
{
	struct watch *watch = data;

	watch_lines_print(watch->study->format, watch->input->trace, report);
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
	if (metrics_path && !(check_metrics_path(error) && write_metrics(watch, error)))
		return FALSE;
	watch_lines_begin(study->format);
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
	if (study->format == FORMAT_TABLE)
		notes_warn(study);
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
	.prepare = prepare,
	.listen = listen,
	.begin_perf = begin_perf,
	.show = show,
	.clear = clear,
};
