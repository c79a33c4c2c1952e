/* SPDX-License-Identifier: GPL-2.0-only */
/* A program or a library, known by its build ID. Nothing here uses the network. */
#ifndef APPFP_SYMBOLS_BINARY_H
#define APPFP_SYMBOLS_BINARY_H

#include <glib.h>
#include <stdbool.h>

#define BINARY_ERROR (binary_error_quark())

GQuark binary_error_quark(void);

enum binary_error {
	BINARY_ERROR_UNREADABLE,
	BINARY_ERROR_CHANGED,
};

/* Gives a descriptor for reading, or -1 with errno. It opens nothing but a regular file. */
int binary_open_file(const char *path);

/* NULL if the file is not ELF, or has none. */
GBytes *binary_build_id(int fd);

struct binary;

/*
 * Finds the file with this ID at `path` or, if `directory` is not NULL, there: by its whole path
 * or its base name. Its separate debug file may lie there too. An error's message is a phrase.
 */
struct binary *binary_find(const char *path, GBytes *build_id, const char *directory,
			   GError **error);
void binary_free(struct binary *binary);

/*
 * The function that holds this offset in the file, as the binary spells it, or NULL. The string
 * lasts as long as the binary, and one function always gives the same pointer.
 */
const char *binary_function(struct binary *binary, guint64 offset);

/* The source file of the code at this offset, and its line; or NULL. */
const char *binary_source(struct binary *binary, guint64 offset, int *line);

#endif
