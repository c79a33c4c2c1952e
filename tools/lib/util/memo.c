// SPDX-License-Identifier: GPL-2.0-only
#include "util/memo.h"

void *memo_get(struct memo *memo, const char *name, void *(*make)(const char *name))
{
	void *value;

	g_mutex_lock(&memo->lock);
	memo->known = memo->known ?: g_hash_table_new(g_str_hash, g_str_equal);
	if (!g_hash_table_lookup_extended(memo->known, name, NULL, &value)) {
		value = make(name);
		g_hash_table_insert(memo->known, g_strdup(name), value);
	}
	g_mutex_unlock(&memo->lock);
	return value;
}
