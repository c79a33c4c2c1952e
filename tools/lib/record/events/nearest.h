/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_RECORD_EVENTS_NEAREST_H
#define APPFP_RECORD_EVENTS_NEAREST_H

#include <glib.h>

/*
 * The three names that a mistyped one most likely meant, best first, as "a, b, c". A name with a
 * colon is also compared by what follows the colon. The caller frees the result.
 */
char *nearest_names(const char *typed, const GPtrArray *names);

#endif
