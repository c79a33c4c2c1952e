/* SPDX-License-Identifier: GPL-2.0-only */
/* A computation folded to a size that people can take in. */
#ifndef APPFP_MODEL_COMPUTATION_OUTLINE_H
#define APPFP_MODEL_COMPUTATION_OUTLINE_H

#include "model/computation/computation.h"

/* Fewer than this many alike processes, or objects, stay apart. */
#define OUTLINE_CROWD 3

/* One process, or the children of one node that have the same name and joined the same way. */
struct outline_node {
	guint index;
	GPtrArray *processes;
	struct outline_node *parent;
	guint depth;
	gboolean is_last; /* of its parent's children */
	gboolean has_children;
	gboolean is_outside; /* adopted, or descended from one that was */
	guint64 cpu_ns;
	guint failed;
	guint unseen;
	GPtrArray *links;
	GPtrArray *signals; /* that it sent, or got from outside the outline */
	/* The files that it only read, which have no links. */
	GPtrArray *read_files;
	guint64 read_bytes;
};

/* One object, or those of one sort that the same nodes used in the same way. */
struct outline_thing {
	guint index;
	GPtrArray *objects;
	char *name; /* with * where their names differ */
	guint unseen;
	GPtrArray *links;
	GPtrArray *peers;
};

struct outline_link {
	struct outline_node *node;
	struct outline_thing *thing;
	guint uses;
	struct comp_traffic traffic;
};

/* An end that is not in the outline has no node. */
struct outline_signal {
	struct outline_node *sender;
	struct outline_node *target;
	const struct comp_signal *first;
	guint64 count;
};

struct outline {
	GPtrArray *nodes; /* each is followed by its descendants */
	GPtrArray *things;
	GPtrArray *signals;
	gboolean folded; /* something was merged or left out */
};

/*
 * Unless `all`, it merges what is alike, and leaves out the files that were only read and the
 * descriptors that were only passed on. The computation is finished, and outlasts it.
 */
struct outline *outline_new(const struct computation *computation, gboolean all);
void outline_free(struct outline *outline);

#endif
