/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a fingerprint as JSON. */
#ifndef APPFP_FINGERPRINT_SAVE_H
#define APPFP_FINGERPRINT_SAVE_H

#include "fingerprint/fingerprint.h"

#include <jansson.h>

/* A new object. */
json_t *save_json(const struct fingerprint *print);

/*
 * `earlier` is the text from which the first runs of `print` were loaded. The result has the
 * further runs too, and keeps the keys that only a later release knows.
 */
json_t *save_json_after(const struct fingerprint *print, const char *earlier, GError **error);

/* Replaces the file whole, or leaves it as it was. It keeps its permissions, and links to it. */
gboolean save_file(const json_t *document, const char *path, GError **error);

#endif
