/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a path leads, found in a way that another user's symbolic link cannot redirect. */
#ifndef APPFP_UTIL_PLACE_H
#define APPFP_UTIL_PLACE_H

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

struct place {
	int directory;
	char *name; /* in the directory */
	bool exists;
	bool is_descriptor; /* a link of /proc, such as /dev/fd/3: only the kernel can follow it */
	struct statx file;  /* if it exists */
	struct statx parent;
};

/* Clear the place afterwards, even if this fails. */
bool place_find(struct place *place, const char *path, GError **error);
void place_clear(struct place *place);

/* Whether `path` leads to this file. An empty path stands for the descriptor `directory`. */
bool place_is_same(const struct statx *file, int directory, const char *path);

/* Sets `error` to "cannot write 'PATH': " and the cause, and gives false. */
bool place_refuse(const char *path, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
