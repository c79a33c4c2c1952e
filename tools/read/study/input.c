// SPDX-License-Identifier: GPL-2.0-only
#include "input.h"

#include "input_perf.h"
#include "source.h"
#include "model/feed.h"
#include "util/text.h"

#include <string.h>

#define LONGEST_HEAD (64 << 10)
#define LARGEST_DOCUMENT (64 << 20)
/* A trace that is no further than this behind the clock is still being recorded. */
#define FRESH_NS (5 * TRACE_SECOND)

struct reading {
	struct study *study;
	struct input *input;
	struct source *source;
	GString *head; /* what was read to find the input's kind */
};

/* Returns FALSE if it wants no more, with `error` set if that is a failure. */
typedef gboolean take_fn(void *taker, const void *bytes, size_t size, GError **error);

/* The recorder and its command may well write to the same terminal. */
static gboolean is_being_recorded(const struct input *input)
{
	const struct trace *trace = input->trace;
	guint64 latest = trace->realtime_now_ns + trace->latest - trace->start;

	return input->live && latest + FRESH_NS > (guint64)g_get_real_time() * 1000;
}

static void show_progress(const struct reading *reading)
{
	if (!reading->study->printing && !is_being_recorded(reading->input))
		source_show_progress(reading->source);
}

static gboolean read_rest(struct reading *reading, take_fn *take, void *taker, GError **error)
{
	const void *bytes;
	size_t size;

	while ((size = source_next(reading->source, &bytes, error)) &&
	       take(taker, bytes, size, error))
		show_progress(reading);
	return !*error;
}

static gboolean read_all(struct reading *reading, take_fn *take, void *taker, GError **error)
{
	if (!take(taker, reading->head->str, reading->head->len, error))
		return !*error;
	show_progress(reading);
	return read_rest(reading, take, taker, error);
}

static const char *first_word(const GString *head)
{
	const char *text = head->str + (g_str_has_prefix(head->str, "\ufeff") ? 3 : 0);

	return text + strspn(text, " \t\r\n");
}

static gboolean is_trace(const GString *head)
{
	return !head->len || head->str[0] == APPFP_TRACE_MAGIC[0];
}

/* Text is judged by its first line. */
static gboolean take_head(void *head, const void *bytes, size_t size, GError **error)
{
	const GString *text = g_string_append_len(head, bytes, (gssize)size);

	return !is_trace(text) && !strchr(first_word(text), '\n') && text->len < LONGEST_HEAD;
}

static enum input_kind find_kind(const GString *head)
{
	if (is_trace(head))
		return INPUT_TRACE;
	if (*first_word(head) == '{' && !strstr(head->str, "\"counter-value\""))
		return INPUT_FINGERPRINT;
	return INPUT_PERF;
}

static gboolean take_trace(void *decoder, const void *bytes, size_t size, GError **error)
{
	return decoder_feed(decoder, bytes, size, error);
}

static gboolean check_reference(const struct study *study, const struct trace *trace,
				GError **error)
{
	if (!study->reference || !trace->reference ||
	    g_str_equal(study->reference, trace->reference->name))
		return TRUE;
	return view_misuse(
		error,
		"a trace keeps the reference that it was recorded with, here %s; for another, use 'appfp record --reference'",
		trace->reference->name);
}

static gboolean read_trace(struct reading *reading, GError **error)
{
	struct study *study = reading->study;
	struct trace *trace = reading->input->trace;
	struct feed *feed = feed_new(study->series, trace, &study->selection);
	struct decoder *decoder = decoder_new(trace, &feed_ops, feed);
	gboolean ok;

	if (study->symbols)
		symbols_listen(study->symbols, decoder);
	if (study->view->listen)
		study->view->listen(study, reading->input, decoder);
	ok = read_all(reading, take_trace, decoder, error);
	ok &= decoder_finish(decoder, ok ? error : NULL);
	feed_finish(feed);
	return ok && check_reference(study, trace, error);
}

static gboolean take_perf(void *reader, const void *bytes, size_t size, GError **error)
{
	return perfstat_feed(reader, bytes, size, error);
}

static gboolean read_perf(struct reading *reading, GError **error)
{
	struct perf_feed feed;
	struct perfstat_source perf = input_perf_source(reading->study, reading->input, &feed);
	struct perfstat *reader = perfstat_new(&perf);
	gboolean ok;

	if (reading->study->view->begin_perf)
		reading->study->view->begin_perf(reading->study, reading->input);
	ok = read_all(reading, take_perf, reader, error);
	ok &= perfstat_finish(reader, ok ? error : NULL);
	input_perf_note(reading->input, &perf);
	reading->input->flaw = MAX(reading->input->flaw, perf.flaw);
	if (!ok || !reading->study->view->listen || reading->study->view->counts_suffice)
		return ok;
	return view_fail(error,
			 "perf stat gives only counts, and --%s needs a trace from 'appfp record'",
			 reading->study->view->option);
}

static gboolean take_document(void *text, const void *bytes, size_t size, GError **error)
{
	if (g_string_append_len(text, bytes, (gssize)size)->len < LARGEST_DOCUMENT)
		return TRUE;
	return view_fail(error, "larger than the limit of %d MiB", LARGEST_DOCUMENT >> 20);
}

static gboolean read_fingerprint(struct reading *reading, GError **error)
{
	const struct view *view = reading->study->view;
	const GString *head = reading->head;

	if (!view->fingerprint)
		return view_fail(
			error,
			"this is JSON, as a fingerprint is, and --%s takes a trace or perf stat's output",
			view->option);
	return read_rest(reading, take_document, reading->head, error) &&
	       view->fingerprint(reading->study, reading->input, first_word(head),
				 head->str + head->len - first_word(head), error);
}

static gboolean read_any(struct reading *reading, GError **error)
{
	if (!read_rest(reading, take_head, reading->head, error))
		return FALSE;
	reading->input->kind = find_kind(reading->head);
	switch (reading->input->kind) {
	case INPUT_PERF:
		return read_perf(reading, error);
	case INPUT_FINGERPRINT:
		return read_fingerprint(reading, error);
	default:
		return read_trace(reading, error);
	}
}

gboolean input_read(struct study *study, const char *path, GError **error)
{
	g_autoptr(GString) head = g_string_new(NULL);
	struct input *input = g_new(struct input, 1);
	struct reading reading = { .study = study, .input = input, .head = head };
	gboolean ok;

	*input = (struct input){
		.name = text_clean(g_str_equal(path, "-") ? "standard input" : path),
		.trace = trace_new(),
		.mode = 0600,
		.warnings = g_ptr_array_new_with_free_func(g_free),
	};
	g_ptr_array_add(study->inputs, input);
	reading.source = source_open(path, input, error);
	ok = reading.source && read_any(&reading, error);
	g_clear_pointer(&reading.source, source_close);
	input->flaw = MAX(input->flaw, fitness_of_trace(input->trace));
	if (!ok)
		g_prefix_error(error, "%s: ", input->name);
	return ok;
}

void input_free(void *data)
{
	struct input *input = data;

	trace_free(input->trace);
	g_ptr_array_unref(input->warnings);
	g_free(input->program);
	g_free(input->name);
	g_free(input);
}
