/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Pointers by small numbers, such as the ids of events. It is an array as far as the ids are low
 * or dense, and a hash table beyond: a program may have a few of thousands of events, or them all.
 */
#ifndef APPFP_UTIL_ID_TABLE_H
#define APPFP_UTIL_ID_TABLE_H

#include <glib.h>

/* All zero when empty. It does not own its values. */
struct id_table {
	void **first; /* by id, with NULL in the gaps */
	guint nr_first;
	guint count;
	guint highest;
	GHashTable *rest;
};

/* NULL if the id has no value. */
static inline void *id_table_get(const struct id_table *table, guint id)
{
	if (id < table->nr_first)
		return table->first[id];
	return table->rest ? g_hash_table_lookup(table->rest, GUINT_TO_POINTER(id)) : NULL;
}

/* For an id that has no value yet. Returns `value`. */
void *id_table_add(struct id_table *table, guint id, void *value);

/* For an id that has a value, which the caller frees. */
void id_table_remove(struct id_table *table, guint id);

/* Calls a function with each id, as GUINT_TO_POINTER() gives it, and its value. */
void id_table_foreach(const struct id_table *table, GHFunc call, void *data);

/* Frees each value with `destroy`, and leaves the table empty. */
void id_table_clear(struct id_table *table, GDestroyNotify destroy);

#endif
