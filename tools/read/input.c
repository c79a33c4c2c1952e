// SPDX-License-Identifier: GPL-2.0-only
#include "input.h"

#include "analysis/feed.h"
#include "text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK (64 << 10)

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

/*
 * Ctrl-C is how `cat /dev/appfp | appfp-read -` ends, and it reaches both programs. A pipe is
 * then read to its end, which comes when its writer has finished. A second Ctrl-C kills.
 */
static gboolean read_all(int fd, const struct stat *status, struct decoder *decoder, GError **error)
{
	struct sigaction once = { .sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND }, before;
	g_autofree char *chunk = g_malloc(CHUNK);
	gboolean more = TRUE;

	sigaction(SIGINT, NULL, &before);
	if (!S_ISREG(status->st_mode) && before.sa_handler != SIG_IGN)
		sigaction(SIGINT, &once, NULL);
	while (more && !(interrupted && S_ISCHR(status->st_mode))) {
		ssize_t size = read(fd, chunk, CHUNK);

		if (size < 0)
			more = errno == EINTR || fail(error, errno);
		else
			more = size && decoder_feed(decoder, chunk, size, error);
	}
	sigaction(SIGINT, &before, NULL);
	return !*error;
}

static gboolean decode(struct study *study, int fd, struct input *input, GError **error)
{
	struct trace *trace = input->trace;
	struct decoder *decoder;
	struct stat status;
	struct feed *feed;
	gboolean ok;

	if (fd < 0 || fstat(fd, &status))
		return fail(error, errno);
	input->mode = S_ISREG(status.st_mode) ? status.st_mode & 0666 : 0600;
	feed = feed_new(study->series, trace, &study->selection);
	decoder = decoder_new(trace, &feed_ops, feed);
	if (study->view->listen)
		study->view->listen(study, input, decoder);
	ok = read_all(fd, &status, decoder, error);
	ok &= decoder_finish(decoder, ok ? error : NULL);
	feed_finish(feed);
	return ok;
}

gboolean input_read(struct study *study, const char *path, GError **error)
{
	gboolean standard = g_str_equal(path, "-");
	struct input *input = g_new(struct input, 1);
	gboolean ok;
	int fd;

	*input = (struct input){ text_clean(standard ? "standard input" : path), trace_new(),
				 0600 };
	g_ptr_array_add(study->inputs, input);
	fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	ok = decode(study, fd, input, error);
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
	g_free(input->name);
	g_free(input);
}
