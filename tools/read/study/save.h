/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the study's file: that of -o, or of --metrics. file/outfile.h has the rule. */
#ifndef APPFP_READ_SAVE_H
#define APPFP_READ_SAVE_H

#include "view.h"
#include "common/outfile.h"

#include <stdio.h>

/*
 * Begins the file, or says why it may not be written. It adds the study's inputs and --force to
 * the terms. The file of -o is begun after the view's `prepare`, unless that has done so.
 */
gboolean save_begin(struct study *study, struct outfile_terms terms, GError **error);

/* Where to write. save_end() reports a write that failed. */
FILE *save_stream(const struct study *study);

/* The mode of a file that is no more readable than any of the inputs. */
mode_t save_mode(const struct study *study);

/* `mode` less the bits of the umask. */
mode_t save_masked(mode_t mode);

/* Gives the file its mode and its name. */
gboolean save_end(const struct study *study, mode_t mode, GError **error);

/* The same for a view that reads live, and must not wait for a disk that may be slow. */
gboolean save_end_unsynced(const struct study *study, mode_t mode, GError **error);

/* Whether the file is one of the study's inputs. It is for after save_begin(). */
gboolean save_is_input(const struct study *study, const char *path);

/* Writes the whole file, and ends it with save_mode(). */
gboolean save_output(const struct study *study, const char *text, size_t size, GError **error);

/* Drops a file that was not ended. */
void save_clear(struct study *study);

#endif
