/* SPDX-License-Identifier: GPL-2.0-only */
/* A program or a library, known by its build ID. Nothing here uses the network. */
#ifndef APPFP_SYMBOLS_BINARY_H
#define APPFP_SYMBOLS_BINARY_H

#include "symbols/lines.h"
#include "symbols/ranges.h"

#include <stdbool.h>

#define BINARY_ERROR (binary_error_quark())

GQuark binary_error_quark(void);

enum binary_error {
	BINARY_ERROR_UNREADABLE,
	BINARY_ERROR_CHANGED,
};

struct binary;

/*
 * Finds the file with this ID at `path` or, if `directory` is not NULL, there: by its whole path
 * or its base name. Its separate debug file may lie there too. An error's message is a phrase.
 */
struct binary *binary_find(const char *path, GBytes *build_id, const char *directory,
			   GError **error);
void binary_free(struct binary *binary);

struct binary_function {
	struct range range; /* of offsets in the file; empty if no function is known there */
	const char *symbol; /* as the binary spells it, or NULL; it lasts as long as the binary */
};

/* The function that holds this offset in the file. A stripped one has bounds and no symbol. */
struct binary_function binary_function(struct binary *binary, guint64 offset);

/* Whether neither it nor a debug file names more than the functions that it exports. */
bool binary_is_stripped(struct binary *binary);

/* As lines_find(), for an offset in the file. */
guint binary_lines(struct binary *binary, guint64 offset,
		   struct lines_frame frames[LINES_MOST_FRAMES]);

#endif
