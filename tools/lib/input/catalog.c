// SPDX-License-Identifier: GPL-2.0-only
#include "input/catalog.h"

#include <math.h>

static void event_free(void *data)
{
	struct catalog_event *event = data;

	g_free(event->name);
	g_free(event);
}

struct catalog *catalog_new(const char *reference, gboolean user_share)
{
	struct catalog *catalog = g_new(struct catalog, 1);

	*catalog = (struct catalog){
		.reference = g_strdup(reference),
		.user_share = user_share,
		.reference_id = CATALOG_NONE,
		.syscalls_id = CATALOG_NONE,
		.faults_id = CATALOG_NONE,
		.replies_id = CATALOG_NONE,
		.events = g_ptr_array_new_with_free_func(event_free),
		.by_name = g_hash_table_new(g_str_hash, g_str_equal),
	};
	return catalog;
}

void catalog_free(struct catalog *catalog)
{
	g_hash_table_unref(catalog->by_name);
	g_ptr_array_unref(catalog->events);
	g_slist_free(catalog->clock_ids);
	g_free(catalog->reference);
	g_free(catalog->remedy);
	g_free(catalog->for_servers);
	g_free(catalog);
}

struct catalog_event *catalog_add(struct catalog *catalog, const char *name, enum catalog_kind kind,
				  const char *failure)
{
	struct catalog_event *event = g_hash_table_lookup(catalog->by_name, name);

	if (event) {
		if (!failure)
			event->failure = NULL;
		return event;
	}
	event = g_new(struct catalog_event, 1);
	*event = (struct catalog_event){
		.id = catalog->events->len,
		.name = g_strdup(name),
		.kind = kind,
		.failure = failure,
		.implied = TRUE,
		.cycles = kind == CATALOG_COUNTER ? cycles_kind(name) : CYCLES_NONE,
	};
	catalog->has_cycles |= event->cycles != CYCLES_NONE;
	g_ptr_array_add(catalog->events, event);
	if (kind == CATALOG_CLOCK)
		catalog->clock_ids = g_slist_prepend(catalog->clock_ids,
						     GUINT_TO_POINTER(event->id));
	g_hash_table_insert(catalog->by_name, event->name, event);
	if (!catalog->user_share && g_str_equal(name, catalog->reference))
		catalog->reference_id = event->id;
	if (g_str_equal(name, "page-faults"))
		catalog->faults_id = event->id;
	if (g_str_equal(name, CATALOG_REPLIES))
		catalog->replies_id = event->id;
	if (kind == CATALOG_SYSCALLS && catalog->syscalls_id == CATALOG_NONE)
		catalog->syscalls_id = event->id;
	return event;
}

gboolean catalog_is_clock(const struct catalog *catalog, guint id)
{
	return g_slist_find(catalog->clock_ids, GUINT_TO_POINTER(id)) != NULL;
}

const struct catalog *catalog_for_servers(struct catalog *catalog)
{
	struct catalog *twin;

	if (catalog->replies_id == CATALOG_NONE)
		return NULL;
	twin = catalog->for_servers ?: g_new(struct catalog, 1);
	*twin = *catalog;
	twin->reference = catalog_event(catalog, catalog->replies_id)->name;
	twin->reference_id = catalog->replies_id;
	twin->user_share = FALSE;
	twin->for_servers = NULL;
	catalog->for_servers = twin;
	return twin;
}

gboolean catalog_is_unused(const struct catalog_event *event, double total)
{
	return total == 0 && event->implied &&
	       (g_str_equal(event->name, CATALOG_REPLIES) ||
		g_str_equal(event->name, CATALOG_PROGRESS));
}
