// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/history.h"

/* The marks get room for this many more at a time. */
#define CHUNK 32

void history_clear(struct history *history)
{
	g_free(history->marks);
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
static void keep(struct history *history, struct history_mark mark)
{
	struct history_mark *end = history->marks + history->nr_marks;

	if (!is_drawn(history, mark.serial))
		return;
	if (!history->nr_marks || (end[-1].serial ^ mark.serial) >> bucket_bits(history))
		history->marks[history->nr_marks++] = mark;
	else if (!end[-1].rate && mark.rate)
		end[-1] = mark;
}

static void add_mark(struct history *history, struct history_mark mark)
{
	if (history->nr_marks % CHUNK == 0 && !history->thinning)
		history->marks = g_renew(struct history_mark, history->marks,
					 history->nr_marks + CHUNK);
	history->marks[history->nr_marks++] = mark;
	while (history->nr_marks == HISTORY_MARKS) {
		history->thinning++;
		history->nr_marks = 0;
		for (guint i = 0; i < HISTORY_MARKS; i++)
			keep(history, history->marks[i]);
	}
}

void history_offer_mark(struct history *history, const struct track_place *place, double rate)
{
	struct history_mark mark = { place->serial, place->stretch, place->thread, place->reference,
				     (float)rate };
	gboolean drawn = is_drawn(history, mark.serial);

	if (drawn && mark.serial < history->next_serial)
		history->marks[history->nr_marks - 1] = mark;
	else if (drawn)
		add_mark(history, mark);
	history->has_zero = drawn && !rate && history->nr_marks &&
			    history->marks[history->nr_marks - 1].serial == mark.serial;
	history->next_serial = ((mark.serial >> bucket_bits(history)) + 1) << bucket_bits(history);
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
	for (guint i = 0; i < other->nr_marks; i++) {
		struct history_mark mark = other->marks[i];

		mark.stretch += stretches;
		if (is_drawn(history, mark.serial))
			add_mark(history, mark);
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
