/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The part of the file system that a recording has touched, as a tree of names. A rename moves a
 * name with all that lies below it. A name that first comes up in any other way than by being made
 * is taken to have been there from the start.
 */
#ifndef APPFP_MODEL_CHANGES_NAMES_H
#define APPFP_MODEL_CHANGES_NAMES_H

#include "model/changes/change.h"

/* What hard links have in common. */
struct named_file {
	guint type; /* S_IFREG and so on, or 0 if it is not known */
	gboolean is_new;
	const char *link_text; /* of a new symbolic link */
	struct change_author truncated;
	struct change_author written;
	struct change_author mapped;
	struct change_author chmodded;
	struct change_author chowned;
	int mode_before; /* these two may be CHANGE_NO_MODE */
	int mode;
	struct appfp_file_owner owner_before;
	struct appfp_file_owner owner;
	const struct name *listed_as; /* for difference_list() */
};

struct name_place {
	struct name *directory; /* NULL for a root, and for a file that never had a name */
	const char *text;
};

struct name {
	struct name_place place; /* once a name that existed is gone, this is its origin again */
	struct name_place origin;
	gboolean existed; /* at the start */
	gboolean gone;
	const char *root; /* as in struct change */
	GHashTable *children;
	struct named_file *file;
	const struct name *source; /* of a new hard link */
	struct change_author made;
	struct change_author moved;
	struct change_author deleted;
};

struct names {
	GPtrArray *all; /* oldest first */
	GPtrArray *files;
	GHashTable *roots;
	GStringChunk *texts;
};

struct names *names_new(void);
void names_free(struct names *names);

/* `path` is absolute, and `root` as in struct change. Paths are bytes here, and need not be clean. */
struct name *names_find(struct names *names, const char *root, const char *path);

/* A new file has the name. What was known there has been removed by somebody who was not seen. */
void names_renew(struct names *names, struct name *name, guint type);
/* A file that no directory holds. */
struct name *names_make_nameless(struct names *names);

void names_delete(struct name *name, const struct change_author *author);
/* Both do nothing if a directory would come to hold itself, which only damage asks for. */
void names_move(struct name *name, struct name *onto, const struct change_author *author);
void names_exchange(struct name *one, struct name *other, const struct change_author *author);

/* Whether a path leads to it now. */
gboolean names_is_present(const struct name *name);
/* Its path now, or the one that it would have if it were not gone. Free it. */
char *names_path(const struct name *name);
/* Its path at the start. Free it. */
char *names_first_path(const struct name *name);

#endif
