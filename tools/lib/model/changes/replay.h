/* SPDX-License-Identifier: GPL-2.0-only */
/* Repeats on a tree of names what a recording did to the file system. */
#ifndef APPFP_MODEL_CHANGES_REPLAY_H
#define APPFP_MODEL_CHANGES_REPLAY_H

#include "model/changes/names.h"

/* Where a record's paths start. */
struct replay_root {
	const char *prefix; /* "" for the recorder's own root */
	const char *label;  /* the `root` of struct change */
};

struct replay {
	struct names *names;
	GHashTable *objects;
	GHashTable *sockets; /* the name of the last one that each thread made */
	guint64 unnamed;     /* changes to files whose paths are not known */
};

struct replay *replay_new(void);
void replay_free(struct replay *replay);

/* Takes an OBJECT, a DESCRIPTOR, a TRAFFIC, or a CHANGE that was made, in their order. */
void replay_record(struct replay *replay, const struct appfp_record *record,
		   const struct replay_root *root, const struct change_author *author);
/* After the last record. */
void replay_finish(struct replay *replay);

/* The path of the Unix socket that a thread has just bound, or NULL. Free it. */
char *replay_socket_path(const struct replay *replay, guint64 thread);

#endif
