// SPDX-License-Identifier: GPL-2.0-only
#include "save.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define EVERYONE 0044

/* The new file's group need not be the trace's. */
static int output_mode(const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++)
		if ((((struct input *)study->inputs->pdata[i])->mode & EVERYONE) != EVERYONE)
			return 0600;
	return 0644;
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

static gboolean fill_and_close(int fd, const char *text, size_t size)
{
	FILE *file = fdopen(fd, "w");
	gboolean ok;

	if (!file) {
		close(fd);
		return FALSE;
	}
	ok = fwrite(text, 1, size, file) == size && !fflush(file) && !fsync(fd);
	return !fclose(file) && ok;
}

/* Always a new file: an older one may be more readable, or be open to someone already. */
static const char *replace(const char *path, int mode, const char *text, size_t size)
{
	g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
	int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, mode);
	const char *cause;

	if (fd >= 0 && fill_and_close(fd, text, size) && !rename(draft, path))
		return NULL;
	cause = g_strerror(errno);
	if (fd >= 0)
		unlink(draft);
	return cause;
}

gboolean save_output(const struct study *study, const char *text, size_t size, GError **error)
{
	const char *cause = find_obstacle(study) ?:
				    replace(study->output, output_mode(study), text, size);

	if (cause)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot write %s: %s",
			    study->output, cause);
	return !cause;
}
