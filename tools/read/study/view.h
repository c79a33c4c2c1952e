/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A study is one run of appfp-read: what the user asked for, and what has been read. A view turns
 * it into a document. Each view lies in views/, and is a row of the table in main.c.
 */
#ifndef APPFP_READ_VIEW_H
#define APPFP_READ_VIEW_H

#include "common/content.h"
#include "input/fitness.h"
#include "input/trace/decoder.h"
#include "model/selection.h"
#include "model/stacks/frames.h"
#include "read/output/document.h"

#include <sys/types.h>

enum status {
	STATUS_DONE,
	STATUS_FAILED,
	STATUS_USAGE,
	STATUS_UNMET,
	STATUS_UNSETTLED
};

enum input_kind {
	INPUT_TRACE,
	INPUT_PERF, /* its trace has the events, the interval and the length, and no machine */
	INPUT_FINGERPRINT, /* its trace is empty */
};

struct input {
	enum input_kind kind;
	char *name; /* clean text */
	struct trace *trace;
	gboolean live;	     /* it is not a regular file */
	GPtrArray *warnings; /* sentences, beyond those on the trace's loss and damage */
	enum fitness_flaw
		flaw; /* once it has been read: whether it is cut, damaged or has losses */
	/* These four are for perf's output: see struct perfstat_source. */
	char *program;
	guint runs;
	guint64 idle;
	gboolean elapsed;
	mode_t mode; /* its permissions; the owner's alone if it is not a regular file */
};

/* What the user asked for, and what has been read. */
struct study {
	const struct view *view;
	enum format format;
	gboolean all;	/* a table neither folds nor cuts rows */
	gboolean brief; /* the view is part of another, and lists no single samples */
	struct selection selection;
	char *reference;	 /* for perf's output, or NULL */
	char *symbols_directory; /* of --symbols, or NULL */
	char **paths;
	char **arguments;     /* of the view's option, each time that it was given */
	const char *argument; /* the first */
	char *output;	      /* of -o, or NULL */
	gboolean force;

	struct series *series;
	struct symbols *symbols; /* NULL unless the view names code */
	GPtrArray *inputs;
	struct document *document; /* that the view fills */
	struct saving *saving;
	void *data;	    /* the view's */
	gboolean printing;  /* the view is printing, so a progress bar would be in its way */
	gboolean unmet;	    /* the view has found that an expectation is not met */
	gboolean unsettled; /* it takes more runs to tell whether it is */
};

/* The exit status, unless there was an error. */
static inline enum status study_status(const struct study *study)
{
	if (study->unmet)
		return STATUS_UNMET;
	return study->unsettled ? STATUS_UNSETTLED : STATUS_DONE;
}

static inline struct input *study_input(const struct study *study, guint index)
{
	return study->inputs->pdata[index];
}

/* While an input is being read, it is this one. */
static inline struct input *study_last_input(const struct study *study)
{
	return study_input(study, study->inputs->len - 1);
}

/* Sets `error` to wrong usage, and gives FALSE. */
#define view_misuse(error, ...) \
	(g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__), FALSE)

/* Sets `error` to a failure, and gives FALSE. */
#define view_fail(error, ...) \
	(g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, __VA_ARGS__), FALSE)

/* How much a view says about places in the code. */
enum naming {
	NAMING_NONE,
	NAMING_PLACES, /* it needs to know where samples fell, and opens no binary */
	NAMING_FUNCTIONS,
	NAMING_LINES, /* and inlined functions, which takes far longer */
};

struct view {
	const char *option;
	const char *help;
	const char *argument; /* what its option takes, or NULL */
	/* Flags and strings, which start as zero, that only this view takes. May be NULL. */
	const GOptionEntry *options;
	/*
	 * The views that it runs as parts of itself, and whose options it takes. They come before it
	 * in the table, and only one takes an argument. May be NULL, or else ends with NULL.
	 */
	const struct view *const *includes;
	gboolean
		optional; /* its argument, a library, may be left out. Only one view may have this. */
	gboolean repeats; /* its option may be given several times */
	/* What it writes to -o, if it takes that. */
	enum content_kind saves;
	enum naming naming;
	gboolean correlates;
	gboolean warns;	  /* its text omits the inputs' losses, so they go to standard error */
	gboolean streams; /* it prints while it reads */
	gboolean counts_suffice; /* it has `listen`, and yet takes perf's output */
	/* Before the first input is read. A G_OPTION_ERROR is wrong usage. May be NULL. */
	gboolean (*prepare)(struct study *study, GError **error);
	/* Before each trace is read, to add listeners to its decoder. May be NULL. */
	void (*listen)(struct study *study, struct input *input, struct decoder *decoder);
	/* Before each output of perf stat is read. May be NULL. */
	void (*begin_perf)(struct study *study, struct input *input);
	/* Takes the text of an input that is a JSON document. NULL refuses such an input. */
	gboolean (*fingerprint)(struct study *study, struct input *input, const char *text,
				size_t size, GError **error);
	/* After the last, with the busiest group first, to fill the study's document. */
	gboolean (*show)(struct study *study, GError **error);
	/* At the very end, whatever failed, to free the study's `data`. May be NULL. */
	void (*clear)(struct study *study);
};

extern const struct view summary_view;
extern const struct view rank_view;
extern const struct view series_view;
extern const struct view samples_view;
extern const struct view stacks_view;
extern const struct view actions_view;
extern const struct view profile_view;
extern const struct view graph_view;
extern const struct view changes_view;
extern const struct view enrol_view;
extern const struct view match_view;
extern const struct view diff_view;
extern const struct view watch_view;
extern const struct view timeline_view;
extern const struct view report_view;

#endif
