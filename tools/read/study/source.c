// SPDX-License-Identifier: GPL-2.0-only
#include "source.h"

#include "common/progress.h"
#include "util/text.h"
#include "util/unpacker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK (64 << 10)
#define BAR "####################"
#define BAR_DELAY_US G_USEC_PER_SEC

struct source {
	struct input *input;
	int fd;
	gboolean device;
	gboolean ended;
	gboolean given; /* some bytes have been handed out */
	guint64 done;	/* bytes read */
	guint64 total;	/* 0 if it is not known */
	struct unpacker *unpacker;
	struct progress progress;
	struct sigaction on_interrupt; /* as it was before */
	char chunk[CHUNK];
};

static volatile sig_atomic_t interrupted;
/* The bar's delay counts from here, so that many short inputs get one too. */
static gint64 first_opened;

static void interrupt(int number)
{
	interrupted = 1;
}

static void fail(GError **error, int number)
{
	const char *remedy = "";

	if (number == EISDIR)
		remedy = "; name the traces in it";
	else if (number == EBUSY)
		remedy =
			"; there are as many recordings as the module allows, which 'appfp status' lists";
	else if (number == EACCES)
		remedy = "; read it as its owner, or make it yours with 'sudo chown'";
	g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number), "%s%s",
		    g_strerror(number), remedy);
}

/*
 * Ctrl-C is how `cat /dev/appfp | appfp-read -` ends, and it reaches both programs. A pipe is
 * then read to its end, which comes when its writer has finished. A second Ctrl-C kills.
 */
static void catch_interrupt(struct source *source)
{
	struct sigaction once = { .sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND };

	sigaction(SIGINT, NULL, &source->on_interrupt);
	if (source->input->live && source->on_interrupt.sa_handler != SIG_IGN)
		sigaction(SIGINT, &once, NULL);
}

struct source *source_open(const char *path, struct input *input, GError **error)
{
	int fd = g_str_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
					  open(path, O_RDONLY | O_CLOEXEC);
	struct source *source;
	struct stat status;

	if (fd < 0 || fstat(fd, &status)) {
		fail(error, errno);
		if (fd >= 0)
			close(fd);
		return NULL;
	}
	input->live = !S_ISREG(status.st_mode);
	input->mode = input->live ? 0600 : status.st_mode & 0666;
	source = g_new0(struct source, 1);
	source->input = input;
	source->fd = fd;
	source->device = S_ISCHR(status.st_mode);
	source->total = input->live ? 0 : status.st_size;
	first_opened = first_opened ?: g_get_monotonic_time();
	progress_start(&source->progress, first_opened + BAR_DELAY_US, false);
	catch_interrupt(source);
	return source;
}

void source_close(struct source *source)
{
	progress_erase(&source->progress);
	sigaction(SIGINT, &source->on_interrupt, NULL);
	g_clear_pointer(&source->unpacker, unpacker_free);
	close(source->fd);
	g_free(source);
}

/* Fills the chunk with at least `least` bytes, unless the input ends first. */
static size_t read_chunk(struct source *source, size_t least, GError **error)
{
	size_t filled = 0;

	while (filled < least && !source->ended && !(interrupted && source->device)) {
		ssize_t size = read(source->fd, source->chunk + filled, CHUNK - filled);

		if (size < 0 && errno != EINTR) {
			fail(error, errno);
			return 0;
		}
		source->ended = !size;
		filled += MAX(size, 0);
	}
	source->done += filled;
	return filled;
}

static void note_damage(struct source *source, const struct unpacked *got, GError **error)
{
	struct input *input = source->input;
	g_autofree char *words = g_strdup_printf("the compressed frame at byte %" G_GUINT64_FORMAT
						 " is damaged (%s)",
						 got->frame, got->damage);

	if (!source->given) {
		g_set_error(error, TRACE_ERROR, TRACE_ERROR_DAMAGED, "%s; copy or record it again",
			    words);
		return;
	}
	if (input->trace->unreadable)
		return;
	input->trace->unreadable = g_steal_pointer(&words);
	if (got->unchecked)
		g_ptr_array_add(
			input->warnings,
			g_strdup_printf(
				"The damaged frame of %s is too long to be checked before it is read, so the results may hold wrong values.",
				input->name));
}

static size_t unpack(struct source *source, const void **bytes, GError **error)
{
	const struct unpacked *got = unpacker_next(source->unpacker);

	for (size_t size = 1; size && !got->size && !got->damage;) {
		size = read_chunk(source, 1, error);
		if (*error)
			return 0;
		unpacker_feed(source->unpacker, source->chunk, size);
		got = unpacker_next(source->unpacker);
	}
	if (got->damage)
		note_damage(source, got, error);
	else if (!got->size && !source->given && got->frame < source->done)
		g_set_error(error, TRACE_ERROR, TRACE_ERROR_EMPTY,
			    "it ends inside its first compressed block; copy or record it again");
	else if (!got->size && got->frame < source->done)
		source->input->flaw = FITNESS_CUT;
	source->given |= got->size > 0;
	*bytes = got->bytes;
	return got->size;
}

size_t source_next(struct source *source, const void **bytes, GError **error)
{
	gboolean first = !source->done;
	size_t size;

	if (source->unpacker)
		return unpack(source, bytes, error);
	size = read_chunk(source, first ? UNPACKER_MAGIC_SIZE : 1, error);
	*bytes = source->chunk;
	if (!first || !unpacker_recognises(source->chunk, size))
		return size;
	source->unpacker = unpacker_new();
	unpacker_feed(source->unpacker, source->chunk, size);
	return unpack(source, bytes, error);
}

/* A pipe has no size, nor has a file that has grown since it was opened. */
static char *describe_progress(const struct source *source)
{
	g_autofree char *name = g_path_get_basename(source->input->name);
	int width = sizeof(BAR) - 1;
	double share;

	if (source->done > source->total)
		return g_strdup_printf("read %s of %s", text_bytes(source->done).text, name);
	share = (double)source->done / (double)source->total;
	return g_strdup_printf("[%-*.*s] %3d%% of %s  %s", width, (int)(share * width), BAR,
			       (int)(share * 100), text_bytes(source->total).text, name);
}

void source_show_progress(struct source *source)
{
	g_autofree char *text = NULL;

	if (!progress_is_due(&source->progress, g_get_monotonic_time()))
		return;
	text = describe_progress(source);
	progress_show(&source->progress, text);
}
