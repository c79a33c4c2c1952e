// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/peers.h"

#include "util/sort.h"

#include <sys/socket.h>

struct matching {
	GHashTable *cookies; /* the first end that had each */
	GHashTable *flows;   /* arrays of the contacts that had the same two addresses, by time */
	GHashTable *ports;   /* the same, for the ends that waited at one address */
	GPtrArray *waits;    /* owns the contacts that stand for those ends */
};

static char *key_of(const struct end *end, guint64 netns, const char *local, const char *remote)
{
	/* A path, unlike an abstract name, is the same in every network namespace. */
	if (end->family == AF_UNIX && *local != '@')
		netns = 0;
	return g_strdup_printf("%" G_GUINT64_FORMAT " %s %d %s %s", netns, end->protocol,
			       end->datagrams, local, remote);
}

static GPtrArray *look_up(GHashTable *table, const struct end *end, guint64 netns,
			  const char *local, const char *remote)
{
	g_autofree char *key = key_of(end, netns, local, remote);

	return g_hash_table_lookup(table, key);
}

static void file_under(GHashTable *table, struct contact *contact, const char *remote)
{
	const struct end *end = contact->end;
	GPtrArray *contacts = look_up(table, end, end->netns, contact->local, remote);

	if (!contacts) {
		contacts = g_ptr_array_new();
		g_hash_table_insert(table, key_of(end, end->netns, contact->local, remote),
				    contacts);
	}
	g_ptr_array_add(contacts, contact);
}

static void merge(struct comp_object *a, struct comp_object *b)
{
	struct comp_object *kept = computation_whole(a), *gone = computation_whole(b);

	if (kept == gone)
		return;
	gone->merged = kept;
	g_ptr_array_extend(kept->names, gone->names, NULL, NULL);
}

static void index_end(struct matching *matching, struct end *end)
{
	struct end *same = g_hash_table_lookup(matching->cookies, &end->cookie);

	/* The module gives a new id to a socket that it had to forget. */
	if (same) {
		merge(same->object, end->object);
		if (same->connected)
			g_array_set_size(end->contacts, 0);
	} else if (end->cookie) {
		g_hash_table_insert(matching->cookies, &end->cookie, end);
	}
	if (end->local && (end->listening || (end->datagrams && !end->connected))) {
		struct contact wait = { .end = end, .time = end->bound_at, .local = end->local };

		g_ptr_array_add(matching->waits, g_memdup2(&wait, sizeof(wait)));
		file_under(matching->ports, matching->waits->pdata[matching->waits->len - 1], "");
	}
}

/* Where the module has not said which end is the other, mirrored addresses will. */
static void index_contact(struct matching *matching, GHashTable *far_ends, struct contact *contact)
{
	if (contact->end->family == AF_UNIX) {
		contact->partner = g_hash_table_lookup(matching->cookies, &contact->peer_cookie);
		return;
	}
	if (!contact->local || !contact->remote)
		return;
	contact->far = pairings_far_end(far_ends, contact->end->cookie, contact->remote);
	if (contact->far)
		contact->partner = g_hash_table_lookup(matching->cookies, &contact->far->cookie);
	else
		file_under(matching->flows, contact, contact->remote);
}

static int by_time(const void *a, const void *b)
{
	const struct contact *left = *(struct contact *const *)a;
	const struct contact *right = *(struct contact *const *)b;

	return sort_ascending(left->time, right->time);
}

static void sort_contacts(void *key, void *contacts, void *unused)
{
	g_ptr_array_sort(contacts, by_time);
}

/* The number of contacts that are no later than `time`. */
static guint count_until(const GPtrArray *contacts, guint64 time)
{
	guint low = 0, high = contacts->len;

	while (low < high) {
		guint middle = low + (high - low) / 2;

		if (((struct contact *)contacts->pdata[middle])->time <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct contact *nearest(const GPtrArray *contacts, guint64 time)
{
	guint count = count_until(contacts, time);
	struct contact *before = contacts->pdata[count ? count - 1 : 0];
	struct contact *after = contacts->pdata[MIN(count, contacts->len - 1)];

	return time - before->time <= after->time - time ? before : after;
}

/*
 * A pair of addresses serves one connection at a time, so its ends match in order, however late
 * an accept is. Where some are missing, two match if each is the other's nearest.
 */
static struct end *stream_partner(const GPtrArray *own, guint index, const GPtrArray *mirrored)
{
	const struct contact *contact = own->pdata[index], *other;

	if (own->len == mirrored->len) {
		other = mirrored->pdata[index];
	} else {
		other = nearest(mirrored, contact->time);
		if (nearest(own, other->time) != contact)
			return NULL;
	}
	return contact->end->accepted && other->end->accepted ? NULL : other->end;
}

static void match_flow(void *key, void *value, void *flows)
{
	const GPtrArray *own = value;
	const struct contact *first = own->pdata[0];
	const GPtrArray *mirrored = look_up(flows, first->end, first->end->netns, first->remote,
					    first->local);

	for (guint i = 0; mirrored && i < own->len; i++) {
		struct contact *contact = own->pdata[i];

		contact->partner = contact->end->datagrams ? nearest(mirrored, contact->time)->end :
							     stream_partner(own, i, mirrored);
	}
}

/* The end that last began to wait at an address. A listen can return after a client's connect. */
static struct end *waiting_at(const struct matching *matching, const struct contact *contact,
			      guint64 netns, const char *address)
{
	const GPtrArray *waits =
		address ? look_up(matching->ports, contact->end, netns, address, "") : NULL;
	guint count;

	if (!waits && address && contact->end->family != AF_UNIX) {
		g_autofree char *any = g_strconcat("*", strrchr(address, ':'), NULL);

		waits = look_up(matching->ports, contact->end, netns, any, "");
	}
	if (!waits)
		return NULL;
	count = count_until(waits, contact->time);
	return ((struct contact *)waits->pdata[count ? count - 1 : 0])->end;
}

static gboolean has_only(const struct end *end, const struct end *partner)
{
	return end->connected && end->contacts->len == 1 &&
	       ends_contact(end, 0)->partner == partner;
}

/* A caller's name goes on to the address that NAT has led it to. */
static void name_translation(struct computation *computation, struct end *end)
{
	const struct contact *contact = end->calling && end->contacts->len ?
						ends_contact(end, end->contacts->len - 1) :
						NULL;
	g_autofree char *name = NULL;

	if (!contact || !contact->far || !contact->far->local ||
	    contact->far->local == contact->remote)
		return;
	name = g_strdup_printf("%s -> %s", end->object->name, contact->far->local);
	end->object->name = computation_text(computation, name);
	end->object->service = contact->far->local;
}

/* The end that knows which side it is has the better name, and a caller knows what it asked for. */
static int name_quality(const struct end *end)
{
	return end->calling && end->contacts->len && ends_contact(end, 0)->far ?
		       2 :
		       end->accepted || end->calling;
}

static void merge_connection(struct end *end)
{
	struct end *partner = end->contacts->len ? ends_contact(end, 0)->partner : NULL;

	if (!partner || (end->datagrams && !(has_only(end, partner) && has_only(partner, end))))
		return;
	if (end->paired || partner->paired)
		return;
	end->paired = TRUE;
	partner->paired = TRUE;
	if (name_quality(end) >= name_quality(partner))
		merge(end->object, partner->object);
	else
		merge(partner->object, end->object);
}

static void add_peer(struct comp_object *object, struct comp_object *peer)
{
	object->peers = object->peers ?: g_ptr_array_new();
	g_ptr_array_add(object->peers, peer);
}

static void link_ends(const struct end *a, const struct end *b)
{
	struct comp_object *left = computation_whole(a->object);
	struct comp_object *right = computation_whole(b->object);

	if (left == right)
		return;
	add_peer(left, right);
	add_peer(right, left);
}

static void link_contact(const struct matching *matching, const struct contact *contact)
{
	const struct end *end = contact->end, *peer = contact->partner, *server = NULL;
	const struct pairing *far = contact->far;
	gboolean is_local = contact->is_local || peer || far;

	if (is_local && !end->accepted && !(end->datagrams && (peer || end->family == AF_UNIX)))
		server = far ? waiting_at(matching, contact, far->netns, far->local) :
			       waiting_at(matching, contact, end->netns, contact->remote);
	if (peer)
		link_ends(end, peer);
	else if (!server)
		computation_whole(end->object)->unseen |=
			COMP_BIT(is_local ? COMP_UNSEEN_LOCAL_PEER : COMP_UNSEEN_REMOTE_PEER);
	/* Of two ends, the caller has made the link: an accept can be much later. */
	if (!server && !end->datagrams && !end->calling && !(peer && peer->calling))
		server = waiting_at(matching, contact, end->netns, contact->local);
	if (server)
		link_ends(end, server);
}

static void drop_repeated_peers(struct comp_object *object)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	guint count = 0;

	for (guint i = 0; i < object->peers->len; i++)
		if (g_hash_table_add(seen, object->peers->pdata[i]))
			object->peers->pdata[count++] = object->peers->pdata[i];
	g_ptr_array_set_size(object->peers, (int)count);
}

static void find_partners(struct matching *matching, const GPtrArray *ends, GHashTable *pairings)
{
	g_autoptr(GHashTable) far_ends = NULL;

	for (guint i = 0; i < ends->len; i++)
		index_end(matching, ends->pdata[i]);
	far_ends = pairings_index(pairings, matching->cookies);
	for (guint i = 0; i < ends->len; i++) {
		const struct end *end = ends->pdata[i];

		for (guint j = 0; j < end->contacts->len; j++)
			index_contact(matching, far_ends, ends_contact(end, j));
	}
	g_hash_table_foreach(matching->flows, sort_contacts, NULL);
	g_hash_table_foreach(matching->ports, sort_contacts, NULL);
	g_hash_table_foreach(matching->flows, match_flow, matching->flows);
}

void peers_match(struct computation *computation, GHashTable *table, GHashTable *pairings)
{
	GDestroyNotify unref = (GDestroyNotify)g_ptr_array_unref;
	g_autoptr(GHashTable) cookies = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GHashTable) flows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unref);
	g_autoptr(GHashTable) ports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unref);
	g_autoptr(GPtrArray) waits = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) ends = computation_sorted(table);
	struct matching matching = { cookies, flows, ports, waits };

	find_partners(&matching, ends, pairings);
	for (guint i = 0; i < ends->len; i++)
		name_translation(computation, ends->pdata[i]);
	for (guint i = 0; i < ends->len; i++)
		merge_connection(ends->pdata[i]);
	for (guint i = 0; i < ends->len; i++) {
		const struct end *end = ends->pdata[i];

		for (guint j = 0; j < end->contacts->len; j++)
			link_contact(&matching, ends_contact(end, j));
	}
	for (guint i = 0; i < ends->len; i++) {
		const struct end *end = ends->pdata[i];

		if (end->object->peers)
			drop_repeated_peers(end->object);
	}
}
