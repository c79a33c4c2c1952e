// SPDX-License-Identifier: GPL-2.0-only
#include "stats/digest.h"

#include "util/sort.h"

/* No merged point holds more than one part in this many, so at most twice as many are left. */
#define PARTS 48

struct point {
	double value;
	double weight;
};

static int lowest_first(const void *a, const void *b)
{
	const struct point *left = a, *right = b;

	return sort_ascending(left->value, right->value);
}

static struct point *sorted_points(struct digest *digest)
{
	g_array_sort(digest->points, lowest_first);
	return &g_array_index(digest->points, struct point, 0);
}

static void compress(struct digest *digest)
{
	struct point *points = sorted_points(digest), *last = points;

	for (guint i = 1; i < digest->points->len; i++) {
		if (last->weight + points[i].weight > digest->weight / PARTS) {
			*++last = points[i];
			continue;
		}
		last->weight += points[i].weight;
		last->value += (points[i].value - last->value) * points[i].weight / last->weight;
	}
	g_array_set_size(digest->points, last - points + 1);
}

void digest_add(struct digest *digest, double value, double weight)
{
	struct point point = { value, weight };

	if (!digest->points)
		digest->points = g_array_new(FALSE, FALSE, sizeof(point));
	if (digest->points->len == DIGEST_POINTS)
		compress(digest);
	g_array_append_val(digest->points, point);
	digest->weight += weight;
}

void digest_clear(struct digest *digest)
{
	g_clear_pointer(&digest->points, g_array_unref);
	digest->weight = 0;
}

/* The mean between two places in the order, which count from 0 to 10. */
static double mean_between(const struct digest *digest, double from, double to)
{
	double sum = 0, place = 0;

	for (guint i = 0; i < digest->points->len && place < to; i++) {
		const struct point *point = &g_array_index(digest->points, struct point, i);
		double end = place + 10 * point->weight / digest->weight;

		if (end > from)
			sum += point->value * (MIN(end, to) - MAX(place, from));
		place = end;
	}
	return sum / (to - from);
}

gboolean digest_deciles(struct digest *digest, double deciles[DIGEST_DECILES])
{
	if (!digest->points)
		return FALSE;
	sorted_points(digest);
	for (guint i = 0; i < DIGEST_DECILES; i++)
		deciles[i] = mean_between(digest, i + 0.5, i + 1.5);
	return TRUE;
}
