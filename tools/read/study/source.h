/* SPDX-License-Identifier: GPL-2.0-only */
/* The bytes of one input: decompressed if need be, with a progress bar if they take long. */
#ifndef APPFP_READ_SOURCE_H
#define APPFP_READ_SOURCE_H

#include "view.h"

struct source;

/* Opens a file, or standard input for "-", and notes its mode and whether it is live. */
struct source *source_open(const char *path, struct input *input, GError **error);
void source_close(struct source *source);

/*
 * Gives the next bytes, which last until the next call, and their number. That is 0 at the end
 * and on failure. Damage that follows good bytes is an end, and sets the trace's `unreadable`.
 */
size_t source_next(struct source *source, const void **bytes, GError **error);

/* Draws or moves the bar, if that is due. */
void source_show_progress(struct source *source);

#endif
