// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/plot/row.h"

struct row *row_new(void)
{
	struct row *row = g_new(struct row, 1);

	row->points = g_array_new(FALSE, FALSE, sizeof(struct plot_point));
	row->peaks = g_array_new(FALSE, FALSE, sizeof(struct plot_point));
	row->last_key = G_MAXUINT32;
	row->least_peak = 0;
	return row;
}

void row_free(struct row *row)
{
	g_array_unref(row->points);
	g_array_unref(row->peaks);
	g_free(row);
}

/* Among equal counts the key decides, so that the choice is spread evenly over the run. */
static gboolean is_higher(const struct plot_point *point, const struct plot_point *other)
{
	float count = point->rate * point->length, others = other->rate * other->length;

	return count > others || (count == others && point->key < other->key);
}

void row_add_peak(GArray *peaks, const struct plot_point *point, guint most)
{
	guint low = 0, high = peaks->len;

	if (high >= most && !is_higher(point, plot_point_at(peaks, high - 1)))
		return;
	while (low < high) {
		guint middle = (low + high) / 2;

		if (is_higher(point, plot_point_at(peaks, middle)))
			high = middle;
		else
			low = middle + 1;
	}
	g_array_set_size(peaks, MIN(peaks->len, most - 1));
	g_array_insert_vals(peaks, low, point, 1);
}

/*
 * Keeping the highest counts of a steady event takes much time, and none of them would be drawn.
 * If the event becomes rare later, its points that are still in the sample then become peaks.
 */
static float find_least_peak(const struct row *row)
{
	guint nonzero = 0;
	float sum = 0;

	for (guint i = 0; i < row->points->len; i++) {
		sum += row_point(row, i)->rate;
		nonzero += row_point(row, i)->rate > 0;
	}
	return 2 * nonzero > row->points->len ? ROW_PEAK_FACTOR * sum / (float)row->points->len : 0;
}

static void thin(struct row *row, guint32 last_key, guint most)
{
	guint kept = 0;

	row->last_key = last_key;
	row->least_peak = find_least_peak(row);
	for (guint i = 0; i < row->points->len; i++)
		if (row_point(row, i)->key <= last_key)
			*row_point(row, kept++) = *row_point(row, i);
		else if (row_point(row, i)->rate > row->least_peak)
			row_add_peak(row->peaks, row_point(row, i), ROW_PEAKS(most));
	g_array_set_size(row->points, kept);
}

void row_add_point(struct row *row, const struct plot_point *point, guint most)
{
	while (point->key <= row->last_key && row->points->len >= most)
		thin(row, row->last_key / 2, most);
	if (point->key <= row->last_key)
		g_array_append_vals(row->points, point, 1);
	else if (point->rate > row->least_peak)
		row_add_peak(row->peaks, point, ROW_PEAKS(most));
}

static GArray *trimmed(GArray *array)
{
	GArray *copy = g_array_new(FALSE, FALSE, g_array_get_element_size(array));

	g_array_append_vals(copy, array->data, array->len);
	g_array_unref(array);
	return copy;
}

void row_shrink(struct row *row, guint most)
{
	while (row->points->len > most)
		thin(row, row->last_key / 2, most);
	g_array_set_size(row->peaks, MIN(row->peaks->len, ROW_PEAKS(most)));
	row->peaks = trimmed(row->peaks);
	row->points = trimmed(row->points);
}

void row_merge(struct row *row, const struct row *other)
{
	thin(row, MIN(row->last_key, other->last_key), PLOT_COLUMNS);
	for (guint i = 0; i < other->peaks->len; i++)
		row_add_peak(row->peaks, plot_point_at(other->peaks, i), ROW_PEAKS(PLOT_COLUMNS));
	for (guint i = 0; i < other->points->len; i++)
		row_add_point(row, row_point(other, i), PLOT_COLUMNS);
}
