/* SPDX-License-Identifier: GPL-2.0-only */
/* Names the addresses of samples, from the mappings and build IDs in their traces. */
#ifndef APPFP_SYMBOLS_SYMBOLS_H
#define APPFP_SYMBOLS_SYMBOLS_H

#include "input/trace/decoder.h"

/* Every string here has been through text_clean(), and lasts as long as the `symbols`. */
struct symbols_place {
	/* A path, "[kernel]", "[vdso]", "[anonymous]" or, with no mapping, "[unknown]". */
	const char *file;
	gboolean has_offset;
	guint64 offset;	      /* in the file */
	const char *function; /* or NULL */
	const char *obstacle; /* why nothing in this file has a name, or NULL */
	const char *source;   /* or NULL */
	int line;
};

struct symbols;

/* `directory` is as for binary_find(). Lines take far longer to read than functions. */
struct symbols *symbols_new(const char *directory, gboolean with_lines);
void symbols_free(struct symbols *symbols);

/* Starts on the next trace. */
void symbols_listen(struct symbols *symbols, struct decoder *decoder);

/* For a sample with an ip, when the decoder hands it out. Equal strings are the same pointer. */
struct symbols_place symbols_find(struct symbols *symbols, const struct appfp_sample *sample);

#endif
