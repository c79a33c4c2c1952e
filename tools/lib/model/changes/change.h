/* SPDX-License-Identifier: GPL-2.0-only */
/* One line of the answer to "what did it change?". All text is clean. */
#ifndef APPFP_MODEL_CHANGES_CHANGE_H
#define APPFP_MODEL_CHANGES_CHANGE_H

#include <appfp/changes.h>
#include <glib.h>

/* The changes to one path stand in this order. */
enum change_action {
	CHANGE_DELETED,
	CHANGE_RENAMED,
	CHANGE_CREATED,
	CHANGE_LINKED,
	CHANGE_TRUNCATED,
	CHANGE_WRITTEN,
	CHANGE_MODE,
	CHANGE_OWNER,
	/* The rest are not changes to files. */
	CHANGE_EXECUTED,
	CHANGE_LISTENED,
	CHANGE_CONNECTED,
	CHANGE_REFUSED,
	CHANGE_ACTIONS
};

/* Who did something, and when. With no `program`, nobody who is selected did. */
struct change_author {
	const char *program;
	guint32 pid;
	guint64 time_ns;
};

#define CHANGE_NO_MODE (-1)

struct change {
	enum change_action action;
	struct change_author author; /* the first */
	char *path;		     /* or an address */
	char *to;		     /* a rename's new path, or what a link leads to; or NULL */
	const char *root;	     /* NULL, unless the paths start at a root that has no path */
	const char *kind;	     /* "file", "directory" and so on, or "tcp" and so on */
	const char *link_text;	     /* of a symbolic link, or NULL */
	gboolean replaced;	     /* another file had the name before */
	gboolean mapped;	     /* the only sign of a write is a writable mapping */
	gboolean is_new;	     /* the file is, so it has no mode or owner before */
	int mode_before;	     /* these two are permission bits, or CHANGE_NO_MODE */
	int mode;
	struct appfp_file_owner owner_before;
	struct appfp_file_owner owner;
	guint error;   /* of a refusal */
	guint64 count; /* of the execs or the connections that it stands for */
};

/* Keeps the first. */
static inline void change_sign(struct change_author *author, const struct change_author *by)
{
	if (!author->program)
		*author = *by;
}

#endif
