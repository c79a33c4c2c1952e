/* SPDX-License-Identifier: GPL-2.0-only */
/* Describes fingerprints, for --summary of their files and after --fingerprint. */
#ifndef APPFP_READ_FINGERPRINTS_H
#define APPFP_READ_FINGERPRINTS_H

#include "analysis/fingerprint/fingerprint.h"
#include "read/study/view.h"

/* Adds an array of struct fingerprint to the study's document. */
void fingerprints_describe(const struct study *study, const GPtrArray *fingerprints);

/* A view's callbacks for inputs that are fingerprints, which it keeps as the study's `data`. */
gboolean fingerprints_take(struct study *study, struct input *input, const char *text, size_t size,
			   GError **error);
gboolean fingerprints_show(struct study *study, GError **error);
void fingerprints_clear(struct study *study);

/* An event's ratio in the unit that people are shown. */
double fingerprints_rate(const struct run *run, double ratio);
/* That unit: "per 1000 instructions" or "per CPU second". Free it with g_free(). */
char *fingerprints_unit(const struct run *run);

#endif
