// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/things.h"

#include "util/sort.h"
#include "model/computation/alike.h"

/* Objects with the same users and more families than this are one thing. */
#define MOST_FAMILIES 8

#define CHANGES (COMP_BIT(COMP_CREATED) | COMP_BIT(COMP_WRITABLE))
#define TIES                                                                       \
	(COMP_BIT(COMP_MAPPED) | COMP_BIT(COMP_LOCKED) | COMP_BIT(COMP_LISTENED) | \
	 COMP_BIT(COMP_JOINED))

struct folding {
	struct outline *outline;
	gboolean all;
	GHashTable *nodes;  /* by process */
	GHashTable *things; /* by object */
};

static void thing_free(void *data)
{
	struct outline_thing *thing = data;

	g_ptr_array_unref(thing->objects);
	g_ptr_array_unref(thing->links);
	g_ptr_array_unref(thing->peers);
	g_free(thing->name);
	g_free(thing);
}

static gboolean has_moved(const struct comp_traffic *traffic)
{
	return traffic->read_bytes || traffic->written_bytes;
}

static guint uses_of(const struct comp_object *object)
{
	guint uses = 0;

	for (guint i = 0; i < object->edges->len; i++)
		uses |= ((const struct comp_edge *)object->edges->pdata[i])->uses;
	return uses;
}

static gboolean is_only_read(const struct comp_object *object)
{
	return object->kind == APPFP_OBJECT_FILE && !object->traffic.written_bytes &&
	       !(uses_of(object) & (CHANGES | TIES));
}

/* Such as a descriptor that was only inherited, or a socket that failed to connect. */
static gboolean is_idle(const struct comp_object *object)
{
	if (!object->edges->len)
		return TRUE;
	if (has_moved(&object->traffic) || (uses_of(object) & TIES) || object->peers)
		return FALSE;
	if (object->kind == APPFP_OBJECT_FILE || object->kind == APPFP_OBJECT_FIFO ||
	    object->kind == APPFP_OBJECT_SHM)
		return uses_of(object) == COMP_BIT(COMP_INHERITED);
	return object->kind != APPFP_OBJECT_SOCKET ||
	       (object->edges->len == 1 && !(uses_of(object) & COMP_BIT(COMP_CONNECTED)));
}

/* A shell that makes a pipe for its children is not one of its ends. */
static gboolean is_shown(const struct folding *folding, const struct comp_edge *edge)
{
	return folding->all || has_moved(&edge->traffic) || (edge->uses & TIES) ||
	       !has_moved(&edge->object->traffic) || edge->object->kind == APPFP_OBJECT_SOCKET;
}

static void count_read_file(struct folding *folding, struct comp_object *object)
{
	g_autoptr(GHashTable) readers = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < object->edges->len; i++) {
		const struct comp_edge *edge = object->edges->pdata[i];
		struct outline_node *node = g_hash_table_lookup(folding->nodes, edge->process);

		if (g_hash_table_add(readers, node))
			g_ptr_array_add(node->read_files, object);
		node->read_bytes += edge->traffic.read_bytes;
	}
}

static int by_value(const void *a, const void *b)
{
	return sort_ascending(*(const guint *)a, *(const guint *)b);
}

/* Its kind, and which nodes read it and wrote it. */
static char *object_key(const void *item, void *data)
{
	g_autoptr(GArray) users = g_array_new(FALSE, FALSE, sizeof(guint));
	const struct comp_object *object = item;
	const struct folding *folding = data;
	GString *key = g_string_new(computation_kind(object->kind));

	for (guint i = 0; i < object->edges->len; i++) {
		const struct comp_edge *edge = object->edges->pdata[i];
		const struct outline_node *node = g_hash_table_lookup(folding->nodes,
								      edge->process);
		guint user = node->index << 2 | !edge->traffic.read_bytes << 1 |
			     !edge->traffic.written_bytes;

		if (is_shown(folding, edge))
			g_array_append_val(users, user);
	}
	g_array_sort(users, by_value);
	for (guint i = 0; i < users->len; i++)
		if (!i || g_array_index(users, guint, i) != g_array_index(users, guint, i - 1))
			g_string_append_printf(key, " %u", g_array_index(users, guint, i));
	g_string_append_printf(key, " /%u", object->unseen);
	return g_string_free(key, FALSE);
}

static void add_link(struct folding *folding, struct outline_thing *thing,
		     const struct comp_edge *edge)
{
	struct outline_node *node = g_hash_table_lookup(folding->nodes, edge->process);
	struct outline_link *link = node->links->len ? node->links->pdata[node->links->len - 1] :
						       NULL;

	if (!link || link->thing != thing) {
		link = g_new(struct outline_link, 1);
		*link = (struct outline_link){ .node = node, .thing = thing };
		g_ptr_array_add(node->links, link);
		g_ptr_array_add(thing->links, link);
	}
	link->uses |= edge->uses;
	computation_add_traffic(&link->traffic, &edge->traffic);
}

static void add_thing(struct folding *folding, GPtrArray *objects)
{
	struct outline_thing *thing = g_new(struct outline_thing, 1);

	*thing = (struct outline_thing){
		.index = folding->outline->things->len,
		.objects = g_ptr_array_ref(objects),
		.name = alike_name(objects),
		.links = g_ptr_array_new_with_free_func(g_free),
		.peers = g_ptr_array_new(),
	};
	g_ptr_array_add(folding->outline->things, thing);
	folding->outline->folded |= objects->len > 1;
	for (guint i = 0; i < objects->len; i++) {
		struct comp_object *object = objects->pdata[i];

		thing->unseen |= object->unseen;
		g_hash_table_insert(folding->things, object, thing);
		for (guint j = 0; j < object->edges->len; j++)
			if (is_shown(folding, object->edges->pdata[j]))
				add_link(folding, thing, object->edges->pdata[j]);
			else
				folding->outline->folded = TRUE;
	}
}

static void add_things(struct folding *folding, const GPtrArray *objects)
{
	g_autoptr(GPtrArray) shown = g_ptr_array_new();
	g_autoptr(GPtrArray) bins = NULL;

	for (guint i = 0; i < objects->len; i++) {
		if (folding->all ||
		    !(is_idle(objects->pdata[i]) || is_only_read(objects->pdata[i])))
			g_ptr_array_add(shown, objects->pdata[i]);
		else if (!is_idle(objects->pdata[i]))
			count_read_file(folding, objects->pdata[i]);
	}
	folding->outline->folded |= shown->len < objects->len;
	bins = alike_bins(shown, folding->all ? G_MAXUINT : OUTLINE_CROWD, object_key, folding);
	for (guint i = 0; i < bins->len; i++) {
		g_autoptr(GPtrArray)
			families = alike_bins(bins->pdata[i], OUTLINE_CROWD, alike_family, NULL);

		if (families->len > MOST_FAMILIES)
			add_thing(folding, bins->pdata[i]);
		else
			for (guint j = 0; j < families->len; j++)
				add_thing(folding, families->pdata[j]);
	}
}

static void add_peers(struct folding *folding, struct outline_thing *thing)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < thing->objects->len; i++) {
		const GPtrArray *peers = ((struct comp_object *)thing->objects->pdata[i])->peers;

		for (guint j = 0; peers && j < peers->len; j++) {
			struct outline_thing *peer = g_hash_table_lookup(folding->things,
									 peers->pdata[j]);

			if (peer && peer != thing && g_hash_table_add(seen, peer))
				g_ptr_array_add(thing->peers, peer);
		}
	}
}

void things_fold(struct outline *outline, const GPtrArray *objects, GHashTable *nodes, gboolean all)
{
	g_autoptr(GHashTable) things = g_hash_table_new(NULL, NULL);
	struct folding folding = { outline, all, nodes, things };

	outline->things = g_ptr_array_new_with_free_func(thing_free);
	add_things(&folding, objects);
	for (guint i = 0; i < outline->things->len; i++)
		add_peers(&folding, outline->things->pdata[i]);
}
