/* SPDX-License-Identifier: GPL-2.0-only */
/* What a user should know about the inputs, whatever the view, and what to do about it. */
#ifndef APPFP_READ_NOTES_H
#define APPFP_READ_NOTES_H

#include "view.h"

/* A new array of sentences on what was lost or damaged, and on the reference. */
GPtrArray *notes_new(const struct study *study);

/* A new array of only those on loss and damage. */
GPtrArray *notes_warnings(const struct study *study);

/* Prints those on loss and damage to standard error. */
void notes_warn(const struct study *study);

/* Adds a formatted sentence to an array, which owns it. */
#define notes_add(notes, ...) g_ptr_array_add(notes, g_strdup_printf(__VA_ARGS__))

/* Whether some rates of a catalog's events are per cycle or, for FALSE, per second. */
gboolean notes_has_basis(const struct study *study, const struct catalog *catalog,
			 gboolean per_cycle);

/* "12 records, 3 samples", or NULL if nothing was lost. Free it with g_free(). */
char *notes_losses(const struct trace *trace);
/* "took the hardware counters from ...", or NULL if no other recording shared them. To be freed. */
char *notes_counters(const struct trace *trace);

#endif
