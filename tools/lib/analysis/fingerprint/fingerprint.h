/* SPDX-License-Identifier: GPL-2.0-only */
/* The enrolled runs of one program, and their file. See Documentation/fingerprints.rst. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_FINGERPRINT_H
#define APPFP_ANALYSIS_FINGERPRINT_FINGERPRINT_H

#include "analysis/fingerprint/run.h"

#define FINGERPRINT_FORMAT "appfp-fingerprint"
/* It rises only if an older reader would misread the file: readers skip unknown keys. */
#define FINGERPRINT_VERSION 1
#define FINGERPRINT_EVENTS 16

#define FINGERPRINT_ERROR (fingerprint_error_quark())
GQuark fingerprint_error_quark(void);

enum fingerprint_error {
	FINGERPRINT_ERROR_FOREIGN, /* it is no fingerprint at all */
	FINGERPRINT_ERROR_DAMAGED,
	FINGERPRINT_ERROR_NEWER,
	FINGERPRINT_ERROR_UNFIT, /* a run cannot be enrolled */
};

struct fingerprint {
	const char *name; /* clean and interned */
	GPtrArray *runs;  /* comparable with each other; at least one in a file */
};

struct fingerprint *fingerprint_new(const char *name);
void fingerprint_free(struct fingerprint *print);

static inline struct run *fingerprint_run(const struct fingerprint *print, guint index)
{
	return print->runs->pdata[index];
}

/* Takes over the run, even when it fails because that is too short or is not comparable. */
gboolean fingerprint_add(struct fingerprint *print, struct run *run, GError **error);

/*
 * Puts the `count` best-ranked events first in each run, skipping those that only repeat
 * another, and leaves the rest only their totals.
 */
void fingerprint_choose(struct fingerprint *print, guint count);

/* Gives the runs from `first` on the same events as the very first run has. */
void fingerprint_choose_as_before(struct fingerprint *print, guint first);

#endif
