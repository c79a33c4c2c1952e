// SPDX-License-Identifier: GPL-2.0-only
#include "model/history.h"

/* The points get room for this many more at a time. */
#define CHUNK 32

void history_clear(struct history *history)
{
	g_free(history->points);
	*history = (struct history){ 0 };
}

/* The bin that the open sums belong to by now. */
static guint open_bin(const struct history *history, const struct track *track)
{
	return history->bin >> MIN(track->halvings - history->halvings, g_bit_storage(TRACK_BINS));
}

static void add_to_bin(struct history *history, struct track *track, guint bin,
		       struct history_sum sum)
{
	if (!history->column)
		history->column = ++track->cells.columns;
	cells_add(&track->cells, bin, history->column - 1,
		  (struct cells_sum){ (float)sum.count, (float)sum.ns });
}

static struct history_sum sum_in_bin(const struct history *history, const struct track *track,
				     guint bin)
{
	struct history_sum sum = bin == open_bin(history, track) ? history->open :
								   (struct history_sum){ 0 };
	struct cells_sum closed = { 0 };

	if (history->column)
		closed = cells_get(&track->cells, bin, history->column - 1);
	return (struct history_sum){ sum.count + closed.count, sum.ns + closed.ns };
}

void history_open_cell(struct history *history, struct track *track)
{
	add_to_bin(history, track, open_bin(history, track), history->open);
	history->visit = track->place.visit;
	history->bin = track->at;
	history->halvings = track->halvings;
	history->open = (struct history_sum){ 0 };
}

static guint bucket_bits(const struct history *history)
{
	return MIN(history->thinning, HISTORY_WINDOW_BITS);
}

/* Windows are drawn by lot, so that a periodic program cannot fall in step with them. */
static gboolean is_drawn(const struct history *history, guint32 serial)
{
	guint64 lot = (serial >> HISTORY_WINDOW_BITS) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
	guint halvings = history->thinning - bucket_bits(history);

	return !halvings || (halvings < 64 && !(lot >> (64 - halvings)));
}

/* A bucket has its first slice with a count, or else its first. */
static void keep(struct history *history, struct history_point point)
{
	struct history_point *end = history->points + history->nr_points;

	if (!is_drawn(history, point.serial))
		return;
	if (!history->nr_points || (end[-1].serial ^ point.serial) >> bucket_bits(history))
		history->points[history->nr_points++] = point;
	else if (!end[-1].rate && point.rate)
		end[-1] = point;
}

static void add_point(struct history *history, struct history_point point)
{
	if (history->nr_points % CHUNK == 0 && !history->thinning)
		history->points = g_renew(struct history_point, history->points,
					  history->nr_points + CHUNK);
	history->points[history->nr_points++] = point;
	while (history->nr_points == HISTORY_POINTS) {
		history->thinning++;
		history->nr_points = 0;
		for (guint i = 0; i < HISTORY_POINTS; i++)
			keep(history, history->points[i]);
	}
}

void history_offer_point(struct history *history, const struct track_place *place, double rate)
{
	struct history_point point = { place->serial, place->stretch, place->thread,
				       place->reference, (float)rate };
	gboolean drawn = is_drawn(history, point.serial);

	if (drawn && point.serial < history->next_serial)
		history->points[history->nr_points - 1] = point;
	else if (drawn)
		add_point(history, point);
	history->has_zero = drawn && !rate && history->nr_points &&
			    history->points[history->nr_points - 1].serial == point.serial;
	history->next_serial = ((point.serial >> bucket_bits(history)) + 1) << bucket_bits(history);
}

static guint pooled_bin(const struct track *track, const struct track *other, guint bin)
{
	double start = bin ? track_bin(other, bin - 1)->end : 0;

	return track_find(track, (start + track_bin(other, bin)->end) / 2);
}

void history_merge(struct history *history, struct track *track, guint32 stretches,
		   const struct history *other, const struct track *other_track)
{
	for (guint bin = 0; other->column && bin < other_track->bins->len; bin++) {
		struct history_sum sum = sum_in_bin(other, other_track, bin);

		if (sum.ns)
			add_to_bin(history, track, pooled_bin(track, other_track, bin), sum);
	}
	for (guint i = 0; i < other->nr_points; i++) {
		struct history_point point = other->points[i];

		point.stretch += stretches;
		if (is_drawn(history, point.serial))
			add_point(history, point);
	}
}

void history_sums(const struct history *history, const struct track *track, const guint *labels,
		  struct history_sum *sums)
{
	for (guint bin = 0; bin < track->bins->len; bin++) {
		struct history_sum sum = sum_in_bin(history, track, bin);

		sums[labels[bin]].count += sum.count;
		sums[labels[bin]].ns += sum.ns;
	}
}
