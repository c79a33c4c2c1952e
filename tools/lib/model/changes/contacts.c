// SPDX-License-Identifier: GPL-2.0-only
#include "model/changes/contacts.h"

#include "model/computation/address.h"
#include "util/text.h"

#include <sys/socket.h>

struct contact {
	struct change change;
	gboolean is_idle; /* a datagram socket that is connected has sent nothing yet */
};

/* What may still turn a socket's connect into a refusal, or into a contact at all. */
struct caller {
	guint64 id;
	struct contact *last;
	guint early_error; /* the handshake failed before the connect had returned */
	gboolean failed_late;
};

struct contacts {
	const struct replay *replay;
	GPtrArray *all;
	GHashTable *callers;
	GHashTable
		*paths; /* of the Unix sockets that were bound, by the names that they were given */
};

static void contact_free(void *data)
{
	struct contact *contact = data;

	g_free(contact->change.path);
	g_free(contact);
}

struct contacts *contacts_new(const struct replay *replay)
{
	struct contacts *contacts = g_new(struct contacts, 1);

	*contacts = (struct contacts){
		.replay = replay,
		.all = g_ptr_array_new_with_free_func(contact_free),
		.callers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
		.paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
	};
	return contacts;
}

void contacts_free(struct contacts *contacts)
{
	g_ptr_array_unref(contacts->all);
	g_hash_table_unref(contacts->callers);
	g_hash_table_unref(contacts->paths);
	g_free(contacts);
}

static struct contact *add(struct contacts *contacts, enum change_action action, const char *kind,
			   const char *bytes, const struct change_author *author)
{
	struct contact *contact = g_new(struct contact, 1);

	*contact = (struct contact){ .change = { action, *author, text_clean(bytes), .kind = kind,
						 .count = 1 } };
	g_ptr_array_add(contacts->all, contact);
	return contact;
}

static struct caller *find_caller(struct contacts *contacts, guint64 id)
{
	struct caller *caller = g_hash_table_lookup(contacts->callers, &id);

	if (caller)
		return caller;
	caller = g_new(struct caller, 1);
	*caller = (struct caller){ .id = id };
	g_hash_table_add(contacts->callers, caller);
	return caller;
}

static void refuse(struct contact *contact, guint error)
{
	contact->change.action = CHANGE_REFUSED;
	contact->change.error = error;
}

static void take_connect(struct contacts *contacts, const struct appfp_socket *record,
			 struct contact *contact)
{
	struct caller *caller = find_caller(contacts, record->object);

	contact->is_idle = record->type == SOCK_DGRAM;
	if (caller->early_error)
		refuse(contact, caller->early_error);
	*caller = (struct caller){ caller->id, contact, .failed_late = caller->early_error != 0 };
}

static void take_socket(struct contacts *contacts, const struct appfp_socket *record,
			const struct change_author *author)
{
	gboolean calls = record->op == APPFP_SOCKET_CONNECT || record->op == APPFP_SOCKET_SEND_TO;
	g_autofree char *address = calls ? address_remote(record) : address_local(record);
	const char *kind = address_protocol(record), *path;
	char *bound = NULL;

	if (!address)
		return;
	if (record->family == AF_UNIX && record->op == APPFP_SOCKET_BIND && *address != '@')
		bound = replay_socket_path(contacts->replay, record->thread);
	if (bound)
		g_hash_table_insert(contacts->paths, g_strdup(address), bound);
	path = g_hash_table_lookup(contacts->paths, address) ?: address;
	if (record->op == APPFP_SOCKET_CONNECT)
		take_connect(contacts, record, add(contacts, CHANGE_CONNECTED, kind, path, author));
	else if (calls)
		add(contacts, CHANGE_CONNECTED, kind, path, author);
	else if (record->op ==
		 (record->type == SOCK_DGRAM ? APPFP_SOCKET_BIND : APPFP_SOCKET_LISTEN))
		add(contacts, CHANGE_LISTENED, kind, path, author);
}

/* A program that did not wait for the handshake may call connect again, to learn how it went. */
static void take_refusal(struct contacts *contacts, const struct appfp_refusal *record,
			 const struct change_author *author)
{
	struct caller *caller = find_caller(contacts, record->object);
	g_autofree char *address = NULL;

	if (record->thread) {
		address = address_refused(record);
		if (!caller->failed_late)
			refuse(add(contacts, CHANGE_REFUSED, address_refused_protocol(record),
				   address, author),
			       record->error);
		*caller = (struct caller){ .id = caller->id };
	} else if (caller->last && !caller->failed_late) {
		refuse(caller->last, record->error);
		caller->failed_late = TRUE;
	} else {
		*caller = (struct caller){ .id = caller->id, .early_error = record->error };
	}
}

static void take_traffic(struct contacts *contacts, const struct appfp_traffic *record)
{
	struct caller *caller = g_hash_table_lookup(contacts->callers, &record->object);

	if (caller && caller->last)
		caller->last->is_idle = FALSE;
}

static void take_exec(struct contacts *contacts, const struct appfp_change *record,
		      const struct replay_root *root, const struct change_author *author)
{
	g_autofree char *path = g_strconcat(root->prefix, record->paths, NULL);

	add(contacts, CHANGE_EXECUTED, "file", path, author)->change.root = root->label;
}

void contacts_record(struct contacts *contacts, const struct appfp_record *record,
		     const struct replay_root *root, const struct change_author *author)
{
	const struct appfp_change *change = (const void *)record;
	const void *body = record;

	if (record->type == APPFP_RECORD_SOCKET)
		take_socket(contacts, body, author);
	else if (record->type == APPFP_RECORD_REFUSAL)
		take_refusal(contacts, body, author);
	else if (record->type == APPFP_RECORD_TRAFFIC)
		take_traffic(contacts, body);
	else if (record->type == APPFP_RECORD_CHANGE && change->op == APPFP_CHANGE_EXECUTE &&
		 *change->paths)
		take_exec(contacts, change, root, author);
}

/* `places` has the index of each change that has been appended, plus one. */
static void list_contact(const struct change *change, GHashTable *places, GArray *changes)
{
	char *key = g_strdup_printf("%d %s %u %s %s/%s", change->action, change->kind,
				    change->error, change->root ?: "", change->author.program,
				    change->path);
	guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
	struct change copy = *change;

	if (place) {
		g_array_index(changes, struct change, place - 1).count++;
		g_free(key);
		return;
	}
	copy.path = g_strdup(change->path);
	g_array_append_val(changes, copy);
	g_hash_table_insert(places, key, GUINT_TO_POINTER(changes->len));
}

void contacts_list(const struct contacts *contacts, GArray *changes)
{
	g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (int execs = TRUE; execs >= FALSE; execs--)
		for (guint i = 0; i < contacts->all->len; i++) {
			const struct contact *contact = contacts->all->pdata[i];

			if (contact->change.author.program && !contact->is_idle &&
			    (contact->change.action == CHANGE_EXECUTED) == execs)
				list_contact(&contact->change, places, changes);
		}
}
