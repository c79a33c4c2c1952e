// SPDX-License-Identifier: GPL-2.0-only
/*
 * GLib leaks its table of interned names on purpose, each time that the table grows. It has no frame
 * pointers, so no suppression could tell that leak from others. These take the place of its own.
 */
#include <glib.h>

static const char *find(const char *name, gboolean add)
{
	static GHashTable *names;
	static GMutex lock;
	char *found;

	g_mutex_lock(&lock);
	names = names ?: g_hash_table_new(g_str_hash, g_str_equal);
	found = name ? g_hash_table_lookup(names, name) : NULL;
	if (name && !found && add) {
		found = g_strdup(name);
		g_hash_table_add(names, found);
	}
	g_mutex_unlock(&lock);
	return found;
}

const char *g_intern_string(const char *name)
{
	return find(name, TRUE);
}

const char *g_intern_static_string(const char *name)
{
	return find(name, TRUE);
}

/* The programs only test whether the result is 0. */
GQuark g_quark_try_string(const char *name)
{
	return !!find(name, FALSE);
}
