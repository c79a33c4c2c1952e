/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a fingerprint as JSON. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_SAVE_H
#define APPFP_ANALYSIS_FINGERPRINT_SAVE_H

#include "analysis/fingerprint/fingerprint.h"

#include <jansson.h>

/* A new object. */
json_t *save_json(const struct fingerprint *print);

/*
 * `earlier` is the text from which the first runs of `print` were loaded. The result has the
 * further runs too, and keeps the keys that only a later release knows.
 */
json_t *save_json_after(const struct fingerprint *print, const char *earlier, GError **error);

/* The contents of its file. Free them with g_free(). */
char *save_text(const json_t *document);

#endif
