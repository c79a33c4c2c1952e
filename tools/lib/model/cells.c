// SPDX-License-Identifier: GPL-2.0-only
#include "model/cells.h"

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
		row->sums = g_renew(struct cells_sum, row->sums, cells->columns);
		while (row->length < cells->columns)
			row->sums[row->length++] = (struct cells_sum){ 0 };
	}
	row->sums[column].count += sum.count;
	row->sums[column].ns += sum.ns;
}

void cells_halve(struct cells *cells)
{
	for (guint bin = 1; cells->rows && bin < CELLS_ROWS; bin++) {
		struct cells_row row = cells->rows[bin];

		cells->rows[bin] = (struct cells_row){ 0 };
		for (guint column = 0; column < row.length; column++)
			cells_add(cells, bin / 2, column, row.sums[column]);
		g_free(row.sums);
	}
}

struct cells_sum cells_get(const struct cells *cells, guint bin, guint column)
{
	if (!cells->rows || column >= cells->rows[bin].length)
		return (struct cells_sum){ 0 };
	return cells->rows[bin].sums[column];
}
