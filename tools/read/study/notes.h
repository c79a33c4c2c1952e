/* SPDX-License-Identifier: GPL-2.0-only */
/* What a user should know about the inputs, whatever the view, and what to do about it. */
#ifndef APPFP_READ_NOTES_H
#define APPFP_READ_NOTES_H

#include "view.h"

/* Sentences on what was lost or damaged, and on the reference. */
GPtrArray *notes_new(const struct study *study);

/* Prints them, under a table. */
void notes_print(const struct study *study);

/* Only those on loss and damage. */
GPtrArray *notes_warnings(const struct study *study);

/* Prints those on loss and damage to standard error, each only once. */
void notes_warn(const struct study *study);

/* Whether some rates of a catalog's events are per cycle or, for FALSE, per second. */
gboolean notes_has_basis(const struct study *study, const struct catalog *catalog,
			 gboolean per_cycle);

/* "12 records, 3 samples", or NULL if nothing was lost. Free it with g_free(). */
char *notes_losses(const struct trace *trace);

/* Appends an item to a list with commas. */
void notes_list(GString *list, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
