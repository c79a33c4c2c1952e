/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers as perf prints them, in a locale that the file does not name. */
#ifndef APPFP_INPUT_PERF_NUMBER_H
#define APPFP_INPUT_PERF_NUMBER_H

#include <glib.h>

struct perfstat_number {
	double value;
	gboolean grouped;
	gboolean fraction; /* it has a decimal mark */
};

/*
 * perf prints no decimals, two or six, and a locale's last group has three digits or four, so the
 * digits after the last mark say which it is. Returns FALSE for text that fits no locale.
 */
gboolean perfstat_number(const char *text, struct perfstat_number *number);

#endif
