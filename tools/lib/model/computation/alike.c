// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/alike.h"

GPtrArray *alike_bins(const GPtrArray *items, guint least, alike_key_fn key, void *data)
{
	GDestroyNotify unref = (GDestroyNotify)g_ptr_array_unref;
	g_autoptr(GHashTable)
		by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unref);
	g_autofree GPtrArray **homes = g_new(GPtrArray *, items->len);
	g_autofree gboolean *leads = g_new(gboolean, items->len);
	GPtrArray *bins = g_ptr_array_new_with_free_func(unref);

	for (guint i = 0; i < items->len; i++) {
		g_autofree char *text = key(items->pdata[i], data);

		homes[i] = g_hash_table_lookup(by_key, text);
		leads[i] = !homes[i];
		if (leads[i]) {
			homes[i] = g_ptr_array_new();
			g_hash_table_insert(by_key, g_steal_pointer(&text), homes[i]);
		}
		g_ptr_array_add(homes[i], items->pdata[i]);
	}
	for (guint i = 0; i < items->len; i++) {
		if (homes[i]->len < least) {
			g_ptr_array_add(bins, g_ptr_array_new());
			g_ptr_array_add(bins->pdata[bins->len - 1], items->pdata[i]);
		} else if (leads[i]) {
			g_ptr_array_add(bins, g_ptr_array_ref(homes[i]));
		}
	}
	return bins;
}

char *alike_family(const void *item, void *unused)
{
	const struct comp_object *object = item;
	const char *base = strrchr(object->name, '/');

	if (object->service || !base)
		return g_strdup(object->service ?: "");
	return strchr(base, '.') ? g_strdup(strrchr(base, '.')) :
				   g_strndup(object->name, base - object->name);
}

static gboolean is_inside_character(char byte)
{
	return ((guchar)byte & 0xc0) == 0x80;
}

char *alike_name(const GPtrArray *objects)
{
	const char *first = ((const struct comp_object *)objects->pdata[0])->name;
	size_t length = strlen(first), start = length, end = length, shortest = length;
	gboolean differ = FALSE;

	for (guint i = 1; i < objects->len; i++) {
		const char *name = ((const struct comp_object *)objects->pdata[i])->name;
		size_t size = strlen(name), head = 0, tail = 0;

		while (head < start && name[head] == first[head])
			head++;
		while (tail < MIN(end, size) && name[size - 1 - tail] == first[length - 1 - tail])
			tail++;
		start = head;
		end = tail;
		shortest = MIN(shortest, size);
		differ |= !g_str_equal(name, first);
	}
	if (!differ)
		return g_strdup(first);
	/* The star stands for whole numbers and whole characters. */
	while (start && (g_ascii_isdigit(first[start - 1]) || is_inside_character(first[start])))
		start--;
	end = MIN(end, shortest - start);
	while (end &&
	       (g_ascii_isdigit(first[length - end]) || is_inside_character(first[length - end])))
		end--;
	return g_strdup_printf("%.*s*%s", (int)start, first, first + length - end);
}
