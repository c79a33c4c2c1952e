/* SPDX-License-Identifier: GPL-2.0-only */
/* Describes fingerprints. */
#ifndef APPFP_READ_FINGERPRINTS_H
#define APPFP_READ_FINGERPRINTS_H

#include "analysis/fingerprint/fingerprint.h"
#include "read/study/view.h"

/* `prints` is an array of struct fingerprint. */
void fingerprints_describe(const struct study *study, const GPtrArray *prints);

/* A view's callbacks for inputs that are fingerprints, which it keeps as the study's `data`. */
gboolean fingerprints_take(struct study *study, struct input *input, const char *text, size_t size,
			   GError **error);
gboolean fingerprints_show(struct study *study, GError **error);
void fingerprints_clear(struct study *study);

/* An event's ratio for people, and its unit: "per 1000 instructions" or "per CPU second". */
double fingerprints_rate(const struct run *run, double ratio);
char *fingerprints_unit(const struct run *run);

#endif
