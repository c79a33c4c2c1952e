// SPDX-License-Identifier: GPL-2.0-only
#include "model/bins.h"

static struct bin *bin_at(const GArray *row, guint index)
{
	return &g_array_index(row, struct bin, index);
}

void bins_clear(struct bins *bins)
{
	id_table_clear(&bins->rows, (GDestroyNotify)g_array_unref);
}

/* Slices come nearly in order, so the search is from the end. */
void bins_add(struct bins *bins, guint row, const struct bin *bin)
{
	GArray *own = id_table_get(&bins->rows, row);
	guint place;

	if (!own)
		own = id_table_add(&bins->rows, row, g_array_new(FALSE, FALSE, sizeof(*bin)));
	for (place = own->len; place && bin_at(own, place - 1)->column > bin->column;)
		place--;
	if (place && bin_at(own, place - 1)->column == bin->column)
		bin_join(bin_at(own, place - 1), bin);
	else
		g_array_insert_vals(own, place, bin, 1);
}

static void merge_row(void *id, void *value, void *bins)
{
	const GArray *row = value;

	for (guint i = 0; i < row->len; i++)
		bins_add(bins, GPOINTER_TO_UINT(id), bin_at(row, i));
}

void bins_merge(struct bins *bins, const struct bins *other)
{
	id_table_foreach(&other->rows, merge_row, bins);
}

static void widen_row(void *id, void *value, void *data)
{
	GArray *row = value;
	guint kept = 0;

	for (guint i = 0; i < row->len; i++) {
		struct bin bin = *bin_at(row, i);

		bin.column /= 2;
		if (kept && bin_at(row, kept - 1)->column == bin.column)
			bin_join(bin_at(row, kept - 1), &bin);
		else
			*bin_at(row, kept++) = bin;
	}
	g_array_set_size(row, kept);
}

void bins_widen(struct bins *bins)
{
	id_table_foreach(&bins->rows, widen_row, NULL);
}

static void drop_before(void *id, void *value, void *data)
{
	guint64 first = *(guint64 *)data;
	GArray *row = value;
	guint kept = 0;

	for (guint i = 0; i < row->len; i++) {
		struct bin bin = *bin_at(row, i);

		if (bin.column < first)
			continue;
		bin.column -= first;
		*bin_at(row, kept++) = bin;
	}
	g_array_set_size(row, kept);
}

void bins_drop_before(struct bins *bins, guint64 first)
{
	id_table_foreach(&bins->rows, drop_before, &first);
}

/* A GArray never shrinks, and a copy is no larger than it need be. */
void bins_trim(struct bins *bins)
{
	struct bins copy = { 0 };

	bins_merge(&copy, bins);
	bins_clear(bins);
	*bins = copy;
}

const struct bin *bins_row(const struct bins *bins, guint row, guint *count)
{
	const GArray *own = id_table_get(&bins->rows, row);

	*count = own ? own->len : 0;
	return own ? (const struct bin *)own->data : NULL;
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
