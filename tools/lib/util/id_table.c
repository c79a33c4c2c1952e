// SPDX-License-Identifier: GPL-2.0-only
#include "util/id_table.h"

#define FIRST_IDS 128
/* The array takes over once one id in so many is in use. */
#define DENSE_PART 16

static void put_first(void *key, void *value, void *data)
{
	guint id = GPOINTER_TO_UINT(key);
	struct id_table *table = data;

	if (id >= table->nr_first)
		table->first = g_renew(void *, table->first, id + 1);
	while (table->nr_first <= id)
		table->first[table->nr_first++] = NULL;
	table->first[id] = value;
}

void *id_table_add(struct id_table *table, guint id, void *value)
{
	gboolean dense;

	table->highest = MAX(table->highest, id);
	dense = ++table->count * DENSE_PART > table->highest;
	if (dense && table->rest) {
		g_hash_table_foreach(table->rest, put_first, table);
		g_clear_pointer(&table->rest, g_hash_table_unref);
	}
	if (dense || id < MAX(FIRST_IDS, table->nr_first)) {
		put_first(GUINT_TO_POINTER(id), value, table);
		return value;
	}
	if (!table->rest)
		table->rest = g_hash_table_new(NULL, NULL);
	g_hash_table_insert(table->rest, GUINT_TO_POINTER(id), value);
	return value;
}

void id_table_remove(struct id_table *table, guint id)
{
	if (id < table->nr_first)
		table->first[id] = NULL;
	else
		g_hash_table_remove(table->rest, GUINT_TO_POINTER(id));
	table->count--;
}

void id_table_foreach(const struct id_table *table, GHFunc call, void *data)
{
	for (guint id = 0; id < table->nr_first; id++)
		if (table->first[id])
			call(GUINT_TO_POINTER(id), table->first[id], data);
	if (table->rest)
		g_hash_table_foreach(table->rest, call, data);
}

static void destroy_value(void *id, void *value, void *destroy)
{
	(*(GDestroyNotify *)destroy)(value);
}

void id_table_clear(struct id_table *table, GDestroyNotify destroy)
{
	id_table_foreach(table, destroy_value, &destroy);
	g_free(table->first);
	g_clear_pointer(&table->rest, g_hash_table_unref);
	*table = (struct id_table){ 0 };
}
