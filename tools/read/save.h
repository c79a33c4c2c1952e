/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the file that -o names. */
#ifndef APPFP_READ_SAVE_H
#define APPFP_READ_SAVE_H

#include "view.h"

#include <stdio.h>

/* The file is replaced whole or not at all, and is no more readable than any of the inputs. */
gboolean save_output(const struct study *study, const char *text, size_t size, GError **error);

/*
 * The same in steps, for what is too large for memory. The second reports a write that failed.
 * It and the third close the file.
 */
FILE *save_begin(const struct study *study, GError **error);
gboolean save_end(const struct study *study, FILE *file, GError **error);
void save_cancel(FILE *file);

#endif
