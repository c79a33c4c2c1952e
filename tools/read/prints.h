/* SPDX-License-Identifier: GPL-2.0-only */
/* Describes fingerprints. */
#ifndef APPFP_READ_PRINTS_H
#define APPFP_READ_PRINTS_H

#include "fingerprint/fingerprint.h"
#include "view.h"

/* `prints` is an array of struct fingerprint. */
void prints_describe(const struct study *study, const GPtrArray *prints);

/* A view's callbacks for inputs that are fingerprints, which it keeps as the study's `data`. */
gboolean prints_take(struct study *study, struct input *input, const char *text, size_t size,
		     GError **error);
gboolean prints_show(struct study *study, GError **error);
void prints_clear(struct study *study);

/* An event's ratio for people, and its unit: "per 1000 instructions" or "per CPU second". */
double prints_rate(const struct run *run, double ratio);
char *prints_unit(const struct run *run);

#endif
