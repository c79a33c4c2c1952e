// SPDX-License-Identifier: GPL-2.0-only
#include "util/id_table.h"

static void add_up(void *id, void *value, void *sum)
{
	g_assert_cmpuint(*(guint *)value, ==, GPOINTER_TO_UINT(id));
	*(guint *)sum += *(guint *)value;
}

/* The ids come from the top, so that they are sparse at first and dense later. */
static void test_sparse_then_dense(void)
{
	struct id_table table = { 0 };
	guint sum = 0;

	for (guint id = 3000; id; id -= 3) {
		id_table_add(&table, id, g_memdup2(&id, sizeof(id)));
		g_assert_cmpuint(*(guint *)id_table_get(&table, 3000), ==, 3000);
		g_assert_null(id_table_get(&table, id - 1));
		if (id == 2970)
			g_assert_cmpuint(table.nr_first, ==, 0);
	}
	g_assert_null(table.rest);
	id_table_foreach(&table, add_up, &sum);
	g_assert_cmpuint(sum, ==, 3 * 1000 * 1001 / 2);
	id_table_clear(&table, g_free);
	g_assert_null(id_table_get(&table, 3000));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/id-table/sparse-then-dense", test_sparse_then_dense);
	return g_test_run();
}
