/* SPDX-License-Identifier: GPL-2.0-only */
/* A view turns what was read into output. Each is a file, and a row of the table in main.c. */
#ifndef APPFP_READ_VIEW_H
#define APPFP_READ_VIEW_H

#include "analysis/grouping.h"

enum format {
	FORMAT_TABLE,
	FORMAT_JSON,
	FORMAT_CSV
};

struct input {
	char *name; /* clean text */
	struct trace *trace;
};

/* What the user asked for, and what has been read. */
struct study {
	const struct view *view;
	enum format format;
	gboolean all; /* a table neither folds nor cuts rows */
	struct selection selection;
	char **paths;

	struct series *series;
	GPtrArray *inputs;
};

struct view {
	const char *option;
	const char *help;
	gboolean correlates;
	/* Before the first input is read. May be NULL. */
	gboolean (*prepare)(struct study *study, GError **error);
	/* After the last, with the busiest group first. */
	gboolean (*show)(struct study *study, GError **error);
};

extern const struct view summary_view;
extern const struct view rank_view;
extern const struct view series_view;

#endif
