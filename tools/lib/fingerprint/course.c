// SPDX-License-Identifier: GPL-2.0-only
#include "fingerprint/course.h"

#include <string.h>

/* At least half are in use, so a part's bounds are within an eighth of its length. */
#define BINS (8 * RUN_PARTS)
#define FIRST_BIN_NS 1e5

static void fold(void *key, void *value, void *data)
{
	double *bins = value;

	for (size_t i = 0; i < BINS; i++)
		bins[i] = i < BINS / 2 ? bins[2 * i] + bins[2 * i + 1] : 0;
}

void course_step(struct course *course, double ns)
{
	if (!course->rows) {
		course->rows = g_hash_table_new_full(NULL, NULL, NULL, g_free);
		course->bin_ns = FIRST_BIN_NS;
	}
	course->ns += ns;
	while (course->ns >= BINS * course->bin_ns) {
		g_hash_table_foreach(course->rows, fold, NULL);
		course->bin_ns *= 2;
	}
	course->bin = (guint)((course->ns - ns / 2) / course->bin_ns);
}

void course_add(struct course *course, guint row, double count)
{
	double *bins = g_hash_table_lookup(course->rows, GUINT_TO_POINTER(row));

	if (!bins) {
		bins = g_new0(double, BINS);
		g_hash_table_insert(course->rows, GUINT_TO_POINTER(row), bins);
	}
	bins[course->bin] += count;
}

void course_clear(struct course *course)
{
	g_clear_pointer(&course->rows, g_hash_table_unref);
	*course = (struct course){ 0 };
}

gboolean course_parts(const struct course *course, guint row, double parts[RUN_PARTS])
{
	const double *bins = course->rows ?
				     g_hash_table_lookup(course->rows, GUINT_TO_POINTER(row)) :
				     NULL;

	memset(parts, 0, RUN_PARTS * sizeof(*parts));
	for (guint i = 0; bins && i < BINS; i++) {
		double part = RUN_PARTS * (i + 0.5) * course->bin_ns / course->ns;

		parts[(guint)MIN(part, RUN_PARTS - 1)] += bins[i];
	}
	return bins != NULL;
}
