/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a path leads, found in a way that another user's symbolic link cannot redirect. */
#ifndef APPFP_PLACE_H
#define APPFP_PLACE_H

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

#endif
