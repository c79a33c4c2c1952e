// SPDX-License-Identifier: GPL-2.0-only
#include "input/metric.h"

#include "util/text.h"

static void metric_free(void *data)
{
	struct metric *metric = data;

	g_free(metric->name);
	g_free(metric->formula);
	g_free(metric->scale);
	g_free(metric->description);
	g_free(metric);
}

GPtrArray *metric_list_new(void)
{
	return g_ptr_array_new_with_free_func(metric_free);
}

void metric_add(GPtrArray *list, const struct metric *metric)
{
	struct metric copy = { text_clean(metric->name), text_clean(metric->formula),
			       text_clean(metric->scale ?: ""),
			       text_clean(metric->description ?: ""), metric->helper };

	g_ptr_array_add(list, g_memdup2(&copy, sizeof(copy)));
}

gboolean metric_from_record(const struct appfp_metric *record, struct metric *metric)
{
	char **strings[] = { &metric->name, &metric->formula, &metric->scale,
			     &metric->description };
	const char *at = record->text, *end = (const char *)record + record->head.size;

	metric->helper = !!(record->flags & APPFP_METRIC_HELPER);
	for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
		if (!memchr(at, 0, end - at))
			return FALSE;
		*strings[i] = (char *)at;
		at += strlen(at) + 1;
	}
	return TRUE;
}

GByteArray *metric_to_record(const struct metric *metric)
{
	const char *const strings[] = { metric->name, metric->formula, metric->scale,
					metric->description };
	struct appfp_metric record = { .flags = metric->helper ? APPFP_METRIC_HELPER : 0 };
	GByteArray *bytes = g_byte_array_new();

	g_byte_array_append(bytes, (const guint8 *)&record, sizeof(record));
	for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
		g_byte_array_append(bytes, (const guint8 *)strings[i], strlen(strings[i]) + 1);
	return bytes;
}
