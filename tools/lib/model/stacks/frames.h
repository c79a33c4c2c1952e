/* SPDX-License-Identifier: GPL-2.0-only */
/* The frames of all inputs. Each knows its caller, so the innermost stands for a whole stack. */
#ifndef APPFP_MODEL_FRAMES_H
#define APPFP_MODEL_FRAMES_H

#include "symbols/symbols.h"

/* A deeper stack is cut short. */
#define FRAMES_DEEPEST 1024

/* The labels of what is not a function. */
#define FRAMES_CUT "[cut short]"
#define FRAMES_NONE "[no stack]"

struct frame {
	const struct frame *caller; /* NULL for the outermost */
	struct symbols *symbols;
	struct symbols_site *site; /* NULL if the frame stands for callers that are not known */
	guint depth;		   /* the number of its callers */
	gboolean in_kernel;
};

struct frames;

/* The symbols outlast the result, and listen to each trace. */
struct frames *frames_new(struct symbols *symbols);
void frames_free(struct frames *frames);

/* Starts on the next trace. The frames of earlier ones stay valid. */
void frames_begin(struct frames *frames);

/* Takes the records that define code and frames, and ignores any other. */
void frames_take(struct frames *frames, const struct appfp_record *record);

/* The current trace's frame with this id. One that is not defined is a stack that is cut short. */
const struct frame *frames_find(struct frames *frames, guint32 id);

/* Where a frame lies in a file, as its trace says. */
struct frame_origin {
	const char *path;
	GBytes *build_id; /* NULL if the trace has none, or the frame is in no file */
	guint64 offset;
};

/* It opens nothing, and the symbols own what it points to. */
struct frame_origin frame_origin(const struct frame *frame);

/* Names a frame, which may open its binary. Call it once the frame's trace has been read. */
const struct symbols_place *frame_place(const struct frame *frame);

#endif
