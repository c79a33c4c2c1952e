// SPDX-License-Identifier: GPL-2.0-only
#include "model/bins.h"

#include <string.h>

void bins_clear(struct bins *bins)
{
	id_table_clear(&bins->rows, g_free);
}

/* The row may move. */
static struct bins_row *make_room(struct bins *bins, guint id, struct bins_row *row)
{
	guint count = row ? row->count : 0, room = count + count / 2 + 1;

	if (row)
		id_table_remove(&bins->rows, id);
	row = g_realloc(row, sizeof(*row) + room * sizeof(*row->bins));
	row->count = count;
	row->room = room;
	return id_table_add(&bins->rows, id, row);
}

/* Slices come nearly in order, so the search is from the end. */
void bins_insert(struct bins *bins, guint row, const struct bin *bin)
{
	struct bins_row *own = id_table_get(&bins->rows, row);
	guint place = own ? own->count : 0;

	while (place && own->bins[place - 1].column > bin->column)
		place--;
	if (place && own->bins[place - 1].column == bin->column) {
		bin_join(&own->bins[place - 1], bin);
		return;
	}
	if (!own || own->count == own->room)
		own = make_room(bins, row, own);
	memmove(own->bins + place + 1, own->bins + place, (own->count++ - place) * sizeof(*bin));
	own->bins[place] = *bin;
}

static void merge_row(void *id, void *value, void *bins)
{
	const struct bins_row *row = value;

	for (guint i = 0; i < row->count; i++)
		bins_add(bins, GPOINTER_TO_UINT(id), &row->bins[i]);
}

void bins_merge(struct bins *bins, const struct bins *other)
{
	id_table_foreach(&other->rows, merge_row, bins);
}

static void widen_row(void *id, void *value, void *data)
{
	struct bins_row *row = value;
	guint kept = 0;

	for (guint i = 0; i < row->count; i++) {
		struct bin bin = row->bins[i];

		bin.column /= 2;
		if (kept && row->bins[kept - 1].column == bin.column)
			bin_join(&row->bins[kept - 1], &bin);
		else
			row->bins[kept++] = bin;
	}
	row->count = kept;
}

void bins_widen(struct bins *bins)
{
	id_table_foreach(&bins->rows, widen_row, NULL);
}

static void drop_before(void *id, void *value, void *data)
{
	guint64 first = *(guint64 *)data;
	struct bins_row *row = value;
	guint kept = 0;

	for (guint i = 0; i < row->count; i++) {
		struct bin bin = row->bins[i];

		if (bin.column < first)
			continue;
		bin.column -= first;
		row->bins[kept++] = bin;
	}
	row->count = kept;
}

void bins_drop_before(struct bins *bins, guint64 first)
{
	id_table_foreach(&bins->rows, drop_before, &first);
}

/* A row never shrinks, and a copy is little larger than it need be. */
void bins_trim(struct bins *bins)
{
	struct bins copy = { 0 };

	bins_merge(&copy, bins);
	bins_clear(bins);
	*bins = copy;
}

const struct bin *bins_row(const struct bins *bins, guint row, guint *count)
{
	const struct bins_row *own = id_table_get(&bins->rows, row);

	*count = own ? own->count : 0;
	return own ? own->bins : NULL;
}

struct bin bins_sum(const struct bins *bins, guint row, guint64 first)
{
	struct bin sum = { .column = first };
	guint count;
	const struct bin *own = bins_row(bins, row, &count);

	for (; count && own[count - 1].column >= first; count--) {
		sum.count += own[count - 1].count;
		sum.ns += own[count - 1].ns;
	}
	return sum;
}
