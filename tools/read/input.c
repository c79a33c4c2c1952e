// SPDX-License-Identifier: GPL-2.0-only
#include "input.h"

#include "analysis/feed.h"
#include "input_perf.h"
#include "text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK (64 << 10)
#define LARGEST_DOCUMENT (64 << 20)

struct source {
	struct study *study;
	struct input *input;
	int fd;
	gboolean device;
	gboolean ended;
	GString *head; /* what was read to find the input's kind */
};

/* Returns FALSE if it wants no more, with `error` set if that is a failure. */
typedef gboolean take_fn(void *taker, const void *bytes, size_t size, GError **error);

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
	interrupted = 1;
}

static gboolean fail(GError **error, int number)
{
	const char *remedy = "";

	if (number == EISDIR)
		remedy = "; name the traces in it";
	else if (number == EACCES)
		remedy = "; read it as its owner, or make it yours with 'sudo chown'";
	g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number), "%s%s",
		    g_strerror(number), remedy);
	return FALSE;
}

static gboolean read_rest(struct source *source, take_fn *take, void *taker, GError **error)
{
	g_autofree char *chunk = g_malloc(CHUNK);
	gboolean more = TRUE;

	while (more && !source->ended && !(interrupted && source->device)) {
		ssize_t size = read(source->fd, chunk, CHUNK);

		source->ended = !size;
		if (size < 0)
			more = errno == EINTR || fail(error, errno);
		else if (size)
			more = take(taker, chunk, size, error);
	}
	return !*error;
}

static gboolean read_all(struct source *source, take_fn *take, void *taker, GError **error)
{
	if (!take(taker, source->head->str, source->head->len, error))
		return !*error;
	return read_rest(source, take, taker, error);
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

	return !is_trace(text) && !strchr(first_word(text), '\n') && text->len < CHUNK;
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
	g_set_error(
		error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
		"a trace keeps the reference that it was recorded with, here %s; for another, use 'appfp record --reference'",
		trace->reference->name);
	return FALSE;
}

static gboolean read_trace(struct source *source, GError **error)
{
	struct study *study = source->study;
	struct trace *trace = source->input->trace;
	struct feed *feed = feed_new(study->series, trace, &study->selection);
	struct decoder *decoder = decoder_new(trace, &feed_ops, feed);
	gboolean ok;

	if (study->view->listen)
		study->view->listen(study, source->input, decoder);
	ok = read_all(source, take_trace, decoder, error);
	ok &= decoder_finish(decoder, ok ? error : NULL);
	feed_finish(feed);
	return ok && check_reference(study, trace, error);
}

static gboolean take_perf(void *reader, const void *bytes, size_t size, GError **error)
{
	return perfstat_feed(reader, bytes, size, error);
}

static gboolean read_perf(struct source *source, GError **error)
{
	struct perfstat_source perf = input_perf_source(source->study, source->input);
	struct perfstat *reader = perfstat_new(&perf);
	gboolean ok;

	if (source->study->view->begin_perf)
		source->study->view->begin_perf(source->study, source->input);
	ok = read_all(source, take_perf, reader, error);
	ok &= perfstat_finish(reader, ok ? error : NULL);
	input_perf_note(source->input, &perf);
	if (!ok || !source->study->view->listen || source->study->view->counts_suffice)
		return ok;
	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
		    "perf stat gives only counts, and --%s needs a trace from 'appfp record'",
		    source->study->view->option);
	return FALSE;
}

static gboolean take_document(void *text, const void *bytes, size_t size, GError **error)
{
	return g_string_append_len(text, bytes, (gssize)size)->len < LARGEST_DOCUMENT ||
	       fail(error, EFBIG);
}

static gboolean read_fingerprint(struct source *source, GError **error)
{
	const struct view *view = source->study->view;
	const GString *head = source->head;

	if (!view->fingerprint) {
		g_set_error(
			error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
			"this is JSON, as a fingerprint is, and --%s takes a trace or perf stat's output",
			view->option);
		return FALSE;
	}
	return read_rest(source, take_document, source->head, error) &&
	       view->fingerprint(source->study, source->input, first_word(head),
				 head->str + head->len - first_word(head), error);
}

static gboolean read_any(struct source *source, GError **error)
{
	if (!read_rest(source, take_head, source->head, error))
		return FALSE;
	source->input->kind = find_kind(source->head);
	switch (source->input->kind) {
	case INPUT_PERF:
		return read_perf(source, error);
	case INPUT_FINGERPRINT:
		return read_fingerprint(source, error);
	default:
		return read_trace(source, error);
	}
}

/*
 * Ctrl-C is how `cat /dev/appfp | appfp-read -` ends, and it reaches both programs. A pipe is
 * then read to its end, which comes when its writer has finished. A second Ctrl-C kills.
 */
static gboolean read_file(struct study *study, int fd, struct input *input, GError **error)
{
	struct sigaction once = { .sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND }, before;
	g_autoptr(GString) head = g_string_new(NULL);
	struct source source = { .study = study, .input = input, .fd = fd, .head = head };
	struct stat status;
	gboolean ok;

	if (fd < 0 || fstat(fd, &status))
		return fail(error, errno);
	input->mode = S_ISREG(status.st_mode) ? status.st_mode & 0666 : 0600;
	input->live = !S_ISREG(status.st_mode);
	source.device = S_ISCHR(status.st_mode);
	sigaction(SIGINT, NULL, &before);
	if (input->live && before.sa_handler != SIG_IGN)
		sigaction(SIGINT, &once, NULL);
	ok = read_any(&source, error);
	sigaction(SIGINT, &before, NULL);
	return ok;
}

gboolean input_read(struct study *study, const char *path, GError **error)
{
	gboolean standard = g_str_equal(path, "-");
	struct input *input = g_new(struct input, 1);
	gboolean ok;
	int fd;

	*input = (struct input){
		.name = text_clean(standard ? "standard input" : path),
		.trace = trace_new(),
		.mode = 0600,
		.warnings = g_ptr_array_new_with_free_func(g_free),
	};
	g_ptr_array_add(study->inputs, input);
	fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	ok = read_file(study, fd, input, error);
	if (!standard && fd >= 0)
		close(fd);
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
