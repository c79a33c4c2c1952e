/* SPDX-License-Identifier: GPL-2.0-only */
/* One of perf's named metrics, and the record that carries it in a trace. */
#ifndef APPFP_INPUT_METRIC_H
#define APPFP_INPUT_METRIC_H

#include <appfp/recorder.h>
#include <glib.h>

/* The fields are those of struct appfp_metric. No string is NULL. */
struct metric {
	char *name;
	char *formula;
	char *scale;
	char *description;
	gboolean helper;
};

/* An empty list of struct metric, which frees them. */
GPtrArray *metric_list_new(void);
/* Appends a copy whose strings have been through text_clean(), and are "" for NULL. */
void metric_add(GPtrArray *list, const struct metric *metric);

/* Returns FALSE if the record lacks a string. Else `metric` points into the record. */
gboolean metric_from_record(const struct appfp_metric *record, struct metric *metric);
/* A struct appfp_metric with no header filled in. The caller frees it. */
GByteArray *metric_to_record(const struct metric *metric);

#endif
