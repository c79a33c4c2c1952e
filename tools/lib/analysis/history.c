// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/history.h"

#define MOST_CELLS (TRACK_BINS * 3 / 2)

/* It has a position and no bin, so that bins can be joined, and runs pooled, without it. */
struct cell {
	double position;
	float count;
	float ns;
};

struct history *history_new(void)
{
	struct history *history = g_new0(struct history, 1);

	history->cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
	history->marks = g_array_new(FALSE, FALSE, sizeof(struct history_mark));
	return history;
}

void history_free(struct history *history)
{
	g_array_unref(history->cells);
	g_array_unref(history->marks);
	g_free(history);
}

/* Leaves one cell for each bin. */
static void compact(GArray *cells, const struct track *track)
{
	struct cell by_bin[TRACK_BINS] = { 0 };

	for (guint i = 0; i < cells->len; i++) {
		const struct cell *cell = &g_array_index(cells, struct cell, i);
		struct cell *sum = &by_bin[track_find(track, cell->position)];

		*sum = (struct cell){ cell->position, sum->count + cell->count,
				      sum->ns + cell->ns };
	}
	g_array_set_size(cells, 0);
	for (guint bin = 0; bin < TRACK_BINS; bin++)
		if (by_bin[bin].ns)
			g_array_append_val(cells, by_bin[bin]);
}

static void close_cell(GArray *cells, const struct history *from, const struct track *track)
{
	struct cell cell = { from->position, (float)from->open.count, (float)from->open.ns };

	if (cell.ns)
		g_array_append_val(cells, cell);
	if (cells->len >= MOST_CELLS)
		compact(cells, track);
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

/* A bucket has its first slice with a count, or else its first. Returns the number of marks. */
static guint keep(const struct history *history, guint kept, struct history_mark mark)
{
	struct history_mark *marks = (void *)history->marks->data;

	if (!is_drawn(history, mark.serial))
		return kept;
	if (!kept || (marks[kept - 1].serial ^ mark.serial) >> bucket_bits(history))
		marks[kept++] = mark;
	else if (!marks[kept - 1].rate && mark.rate)
		marks[kept - 1] = mark;
	return kept;
}

static void sift(struct history *history, guint from)
{
	GArray *marks = history->marks;

	for (;; from = 0, history->thinning++) {
		guint kept = from;

		for (guint i = from; i < marks->len; i++)
			kept = keep(history, kept, g_array_index(marks, struct history_mark, i));
		g_array_set_size(marks, kept);
		if (kept < HISTORY_MARKS)
			return;
	}
}

static void add_mark(struct history *history, const struct track_place *place, double rate)
{
	struct history_mark mark = { place->serial, place->stretch, place->thread, place->reference,
				     (float)rate };

	g_array_append_val(history->marks, mark);
	sift(history, history->marks->len - 1);
	history->has_zero = !rate;
	history->next_serial = ((mark.serial >> bucket_bits(history)) + 1) << bucket_bits(history);
}

static gssize size_of(const struct history *history)
{
	return (gssize)(history->cells->len * sizeof(struct cell) +
			history->marks->len * sizeof(struct history_mark));
}

gssize history_add(struct history *history, const struct track *track, struct history_sum sum,
		   double rate)
{
	const struct track_place *place = &track->place;
	gboolean marks = place->serial >= history->next_serial || (history->has_zero && rate);
	gssize before;

	if (place->visit == history->visit && !marks) {
		history->open.count += sum.count;
		history->open.ns += sum.ns;
		return 0;
	}
	before = size_of(history);
	if (place->visit != history->visit) {
		close_cell(history->cells, history, track);
		history->visit = place->visit;
		history->position = place->position;
		history->open = (struct history_sum){ 0 };
	}
	history->open.count += sum.count;
	history->open.ns += sum.ns;
	if (marks)
		add_mark(history, place, rate);
	return size_of(history) - before;
}

void history_merge(struct history *history, const struct history *other, const struct track *track,
		   guint32 stretches)
{
	g_array_append_vals(history->cells, other->cells->data, other->cells->len);
	close_cell(history->cells, other, track);
	for (guint i = 0; i < other->marks->len; i++) {
		struct history_mark mark = g_array_index(other->marks, struct history_mark, i);

		mark.stretch += stretches;
		g_array_append_val(history->marks, mark);
	}
	sift(history, 0);
}

static void add_sum(struct history_sum *sum, double count, double ns)
{
	sum->count += count;
	sum->ns += ns;
}

void history_sums(const struct history *history, const struct track *track, const guint *labels,
		  struct history_sum *sums)
{
	for (guint i = 0; i < history->cells->len; i++) {
		const struct cell *cell = &g_array_index(history->cells, struct cell, i);

		add_sum(&sums[labels[track_find(track, cell->position)]], cell->count, cell->ns);
	}
	add_sum(&sums[labels[track_find(track, history->position)]], history->open.count,
		history->open.ns);
}
