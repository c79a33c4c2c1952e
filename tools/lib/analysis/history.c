// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/history.h"

#define MOST_CELLS (TRACK_BINS * 3 / 2)
#define CHUNK 32

/* Makes room for one more element. */
static void *grow(void *array, guint count, size_t size)
{
	return count % CHUNK ? array : g_realloc_n(array, count + CHUNK, size);
}

void history_clear(struct history *history)
{
	g_free(history->cells);
	g_free(history->marks);
}

/* Leaves one cell for each bin. */
static void compact(struct history *history, const struct track *track)
{
	struct history_cell by_bin[TRACK_BINS] = { 0 };

	for (guint i = 0; i < history->nr_cells; i++) {
		const struct history_cell *cell = &history->cells[i];
		struct history_cell *sum = &by_bin[track_find(track, cell->position)];

		*sum = (struct history_cell){ cell->position, sum->count + cell->count,
					      sum->ns + cell->ns };
	}
	history->nr_cells = 0;
	for (guint bin = 0; bin < TRACK_BINS; bin++)
		if (by_bin[bin].ns)
			history->cells[history->nr_cells++] = by_bin[bin];
}

static void add_cell(struct history *history, struct history_cell cell, const struct track *track)
{
	if (!cell.ns)
		return;
	history->cells = grow(history->cells, history->nr_cells, sizeof(cell));
	history->cells[history->nr_cells++] = cell;
	if (history->nr_cells == MOST_CELLS)
		compact(history, track);
}

static struct history_cell open_cell(const struct history *history)
{
	return (struct history_cell){ history->position, (float)history->open.count,
				      (float)history->open.ns };
}

void history_open_cell(struct history *history, const struct track *track)
{
	add_cell(history, open_cell(history), track);
	history->visit = track->place.visit;
	history->position = track->place.position;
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
	history->marks = grow(history->marks, history->nr_marks, sizeof(mark));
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

void history_merge(struct history *history, const struct history *other, const struct track *track,
		   guint32 stretches)
{
	for (guint i = 0; i < other->nr_cells; i++)
		add_cell(history, other->cells[i], track);
	add_cell(history, open_cell(other), track);
	for (guint i = 0; i < other->nr_marks; i++) {
		struct history_mark mark = other->marks[i];

		mark.stretch += stretches;
		if (is_drawn(history, mark.serial))
			add_mark(history, mark);
	}
}

static void add_sum(struct history_sum *sum, double count, double ns)
{
	sum->count += count;
	sum->ns += ns;
}

void history_sums(const struct history *history, const struct track *track, const guint *labels,
		  struct history_sum *sums)
{
	for (guint i = 0; i < history->nr_cells; i++) {
		const struct history_cell *cell = &history->cells[i];

		add_sum(&sums[labels[track_find(track, cell->position)]], cell->count, cell->ns);
	}
	add_sum(&sums[labels[track_find(track, history->position)]], history->open.count,
		history->open.ns);
}
