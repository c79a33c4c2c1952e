// SPDX-License-Identifier: GPL-2.0-only
#include "save.h"

#include "analysis/fingerprint/library.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define EVERYONE 0044

struct saving {
	GPtrArray *inputs;
	struct outfile *outfile;
	FILE *stream;
};

/* The argument of each view that writes a file is a library of fingerprints. */
static struct saving *saving_new(const struct study *study)
{
	struct saving *saving = g_new0(struct saving, 1);

	saving->inputs = g_ptr_array_new_with_free_func(g_free);
	for (char **path = study->paths; *path; path++)
		g_ptr_array_add(saving->inputs, g_strdup(*path));
	for (char **path = study->arguments; path && *path; path++)
		g_ptr_array_extend_and_steal(saving->inputs, library_files(*path));
	return saving;
}

static void close_file(struct saving *saving)
{
	if (saving->stream)
		(void)fclose(g_steal_pointer(&saving->stream));
	if (saving->outfile)
		outfile_close(g_steal_pointer(&saving->outfile), NULL);
}

static gboolean fail(const struct saving *saving, GError **error)
{
	return place_refuse(saving->outfile->terms.path, error, "%s", g_strerror(errno));
}

gboolean save_begin(struct study *study, struct outfile_terms terms, GError **error)
{
	struct saving *saving = study->saving ?: saving_new(study);

	study->saving = saving;
	close_file(saving);
	terms.inputs = saving->inputs;
	terms.force |= study->force;
	saving->outfile = outfile_open(&terms, error);
	if (!saving->outfile)
		return FALSE;
	saving->stream = fdopen(fcntl(saving->outfile->draft.fd, F_DUPFD_CLOEXEC, 0), "w");
	return saving->stream || fail(saving, error);
}

FILE *save_stream(const struct study *study)
{
	return study->saving->stream;
}

mode_t save_masked(mode_t mode)
{
	mode_t mask = umask(0);

	umask(mask);
	return mode & ~mask;
}

/* The new file's group need not be the trace's. */
mode_t save_mode(const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++)
		if ((study_input(study, i)->mode & EVERYONE) != EVERYONE)
			return save_masked(0600);
	return save_masked(0644);
}

static gboolean end_file(const struct study *study, mode_t mode, gboolean sync, GError **error)
{
	struct saving *saving = study->saving;
	FILE *stream = saving->stream;
	gboolean ok = (!fflush(stream) && !ferror(stream) && !(sync && fsync(fileno(stream)))) ||
		      fail(saving, error);

	/* A file system with no modes refuses, and then the owner's is the safe one. */
	(void)fchmod(fileno(stream), mode);
	ok = ok && outfile_commit(saving->outfile, error);
	close_file(saving);
	return ok;
}

gboolean save_end(const struct study *study, mode_t mode, GError **error)
{
	return end_file(study, mode, TRUE, error);
}

gboolean save_end_unsynced(const struct study *study, mode_t mode, GError **error)
{
	return end_file(study, mode, FALSE, error);
}

gboolean save_is_input(const struct study *study, const char *path)
{
	const struct outfile_terms terms = { .path = path, .inputs = study->saving->inputs };
	struct statx file;

	return !statx(AT_FDCWD, path, 0, STATX_BASIC_STATS, &file) &&
	       !outfile_check_not_input(&terms, &file, NULL);
}

gboolean save_output(const struct study *study, const char *text, size_t size, GError **error)
{
	(void)fwrite(text, 1, size, save_stream(study));
	return save_end(study, save_mode(study), error);
}

void save_clear(struct study *study)
{
	g_autofree struct saving *saving = g_steal_pointer(&study->saving);

	if (!saving)
		return;
	close_file(saving);
	g_ptr_array_unref(saving->inputs);
}
