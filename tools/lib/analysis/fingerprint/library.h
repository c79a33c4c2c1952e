/* SPDX-License-Identifier: GPL-2.0-only */
/* A folder of fingerprints. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_LIBRARY_H
#define APPFP_ANALYSIS_FINGERPRINT_LIBRARY_H

#include "analysis/fingerprint/fingerprint.h"

struct library {
	/* One struct fingerprint for each name, with the runs of all its files, whatever CPU. */
	GPtrArray *programs;
	GHashTable *by_name;
	GPtrArray *skipped; /* clean sentences, each of which names a file and the reason */
};

/*
 * Reads each *.fp in a folder and below it, but for hidden ones, or else the one file that
 * `path` names. Fails if it finds no usable fingerprint. The caller frees the library.
 */
struct library *library_open(const char *path, GError **error);

/* The paths of the files that library_open() reads, in a new array that owns them. */
GPtrArray *library_files(const char *path);

void library_free(struct library *library);

/* NULL if no program has that name. */
const struct fingerprint *library_find(const struct library *library, const char *name);

#endif
