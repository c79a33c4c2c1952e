// SPDX-License-Identifier: GPL-2.0-only
#include "save.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define EVERYONE 0044

/* There is one at a time. It is not on the heap, since a signal handler reads it. */
static char draft[PATH_MAX];

/* The new file's group need not be the trace's. */
static mode_t output_mode(const struct study *study)
{
	mode_t mask = umask(0);

	umask(mask);
	for (guint i = 0; i < study->inputs->len; i++)
		if ((study_input(study, i)->mode & EVERYONE) != EVERYONE)
			return 0600 & ~mask;
	return 0644 & ~mask;
}

static gboolean is_same_file(const struct stat *file, const char *path)
{
	struct stat other;

	return !(g_str_equal(path, "-") ? fstat(STDIN_FILENO, &other) : stat(path, &other)) &&
	       file->st_dev == other.st_dev && file->st_ino == other.st_ino;
}

static const char *find_obstacle(const struct study *study)
{
	struct stat file;

	if (lstat(study->output, &file))
		return NULL;
	if (!S_ISREG(file.st_mode))
		return "it exists, and is not a regular file";
	for (char **path = study->paths; *path; path++)
		if (is_same_file(&file, *path))
			return "it is an input";
	return NULL;
}

static gboolean fail(const struct study *study, const char *cause, GError **error)
{
	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot write %s: %s", study->output,
		    cause);
	return FALSE;
}

static void remove_draft(void)
{
	if (*draft)
		unlink(draft);
	*draft = '\0';
}

static void die(int number)
{
	remove_draft();
	(void)raise(number);
}

static void remove_draft_on(int number)
{
	struct sigaction once = { .sa_handler = die, .sa_flags = (int)SA_RESETHAND }, before;

	if (!sigaction(number, NULL, &before) && before.sa_handler == SIG_DFL)
		sigaction(number, &once, NULL);
}

/* Always a new file: an older one may be more readable, or be open to someone already. */
static FILE *open_draft(const char *output)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGTERM, SIGXFSZ };
	g_autofree char *path = g_strconcat(output, ".XXXXXX", NULL);
	int fd = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0600);

	if (fd < 0)
		return NULL;
	g_strlcpy(draft, path, sizeof(draft));
	for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
		remove_draft_on(fatal[i]);
	return fdopen(fd, "w");
}

FILE *save_begin(const struct study *study, GError **error)
{
	const char *obstacle = find_obstacle(study);
	FILE *file = obstacle ? NULL : open_draft(study->output);

	if (!file) {
		fail(study, obstacle ?: g_strerror(errno), error);
		remove_draft();
	}
	return file;
}

gboolean save_end(const struct study *study, FILE *file, GError **error)
{
	gboolean ok = !fflush(file) && !ferror(file) && !fsync(fileno(file));

	/* A file system with no modes refuses, and then the owner's is the safe one. */
	(void)fchmod(fileno(file), output_mode(study));
	ok = (!fclose(file) && ok && !rename(draft, study->output)) ||
	     fail(study, g_strerror(errno), error);
	if (!ok)
		remove_draft();
	*draft = '\0';
	return ok;
}

void save_cancel(FILE *file)
{
	(void)fclose(file);
	remove_draft();
}

gboolean save_output(const struct study *study, const char *text, size_t size, GError **error)
{
	FILE *file = save_begin(study, error);

	if (!file)
		return FALSE;
	(void)fwrite(text, 1, size, file);
	return save_end(study, file, error);
}
