// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/pairings.h"

#include "model/computation/address.h"

GHashTable *pairings_new(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static const char *keep(struct computation *computation, const struct appfp_address *address)
{
	g_autofree char *text = address_inet(address);

	return text ? computation_text(computation, text) : NULL;
}

void pairings_add(GHashTable *pairings, struct computation *computation,
		  const struct appfp_pairing *record)
{
	const struct pairing *known = g_hash_table_lookup(pairings, &record->id);
	struct pairing pairing = { .id = record->id,
				   .cookie = record->cookie,
				   .netns = record->netns };

	if (known && known->remote)
		return;
	pairing.local = keep(computation, &record->local);
	pairing.remote = keep(computation, &record->remote);
	g_hash_table_add(pairings, g_memdup2(&pairing, sizeof(pairing)));
}

static guint hash_contact(const void *key)
{
	const struct pairing *pairing = key;

	return g_int64_hash(&pairing->cookie) * 0x9e3779b1U + g_direct_hash(pairing->remote);
}

static gboolean is_same_contact(const void *a, const void *b)
{
	const struct pairing *left = a, *right = b;

	return left->cookie == right->cookie && left->remote == right->remote;
}

GHashTable *pairings_index(GHashTable *pairings, GHashTable *recorded)
{
	GHashTable *index = g_hash_table_new(hash_contact, is_same_contact);
	GHashTableIter iter;
	void *near;

	for (g_hash_table_iter_init(&iter, pairings); g_hash_table_iter_next(&iter, &near, NULL);) {
		guint64 id = ((const struct pairing *)near)->id ^ 1;
		struct pairing *far = g_hash_table_lookup(pairings, &id);

		if (far && (!g_hash_table_contains(index, near) ||
			    g_hash_table_contains(recorded, &far->cookie)))
			g_hash_table_insert(index, near, far);
	}
	return index;
}

const struct pairing *pairings_far_end(GHashTable *index, guint64 cookie, const char *remote)
{
	return g_hash_table_lookup(index, &(struct pairing){ .cookie = cookie, .remote = remote });
}
