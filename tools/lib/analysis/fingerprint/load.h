/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a fingerprint's JSON, however it has been reformatted. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_LOAD_H
#define APPFP_ANALYSIS_FINGERPRINT_LOAD_H

#include "analysis/fingerprint/fingerprint.h"

/*
 * The caller frees the result of either, and may call them from any thread. `text` has a NUL after
 * its `size` bytes. An error's message does not name the file.
 */
struct fingerprint *load_fingerprint(const char *text, size_t size, GError **error);
struct fingerprint *load_path(const char *path, GError **error);

#endif
