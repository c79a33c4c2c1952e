// SPDX-License-Identifier: GPL-2.0-only
#include "model/cells.h"

#include <string.h>

struct cells_row {
	guint length;
	struct cells_sum *sums;
};

void cells_clear(struct cells *cells)
{
	for (guint bin = 0; cells->rows && bin < CELLS_ROWS; bin++)
		g_free(cells->rows[bin].sums);
	g_free(cells->rows);
	*cells = (struct cells){ 0 };
}

void cells_add(struct cells *cells, guint bin, guint column, struct cells_sum sum)
{
	struct cells_row *row;

	if (!sum.ns)
		return;
	if (!cells->rows)
		cells->rows = g_new0(struct cells_row, CELLS_ROWS);
	row = &cells->rows[bin];
	if (column >= row->length) {
		guint length = MAX(cells->columns, column + 1);

		row->sums = g_renew(struct cells_sum, row->sums, length);
		memset(row->sums + row->length, 0, (length - row->length) * sizeof(*row->sums));
		row->length = length;
	}
	row->sums[column].count += sum.count;
	row->sums[column].ns += sum.ns;
}

/* Frees one of the two rows, and returns the other, which has the sums of both. */
static struct cells_row join(struct cells_row left, struct cells_row right)
{
	struct cells_row longer = left.length >= right.length ? left : right;
	struct cells_row shorter = left.length >= right.length ? right : left;

	for (guint column = 0; column < shorter.length; column++) {
		longer.sums[column].count += shorter.sums[column].count;
		longer.sums[column].ns += shorter.sums[column].ns;
	}
	g_free(shorter.sums);
	return longer;
}

void cells_halve(struct cells *cells)
{
	for (size_t bin = 0; cells->rows && bin < CELLS_ROWS; bin++)
		cells->rows[bin] = bin < CELLS_ROWS / 2 ?
					   join(cells->rows[2 * bin], cells->rows[2 * bin + 1]) :
					   (struct cells_row){ 0 };
}

struct cells_sum cells_get(const struct cells *cells, guint bin, guint column)
{
	if (!cells->rows || column >= cells->rows[bin].length)
		return (struct cells_sum){ 0 };
	return cells->rows[bin].sums[column];
}
