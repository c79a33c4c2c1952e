// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/ends.h"

#include "model/computation/address.h"

#include <sys/socket.h>

static void end_free(void *data)
{
	struct end *end = data;

	g_array_unref(end->contacts);
	g_free(end);
}

GHashTable *ends_new(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, end_free, NULL);
}

static struct end *find_end(GHashTable *ends, struct computation *computation, guint64 id)
{
	struct end *end = g_hash_table_lookup(ends, &id);

	if (end)
		return end;
	end = g_new(struct end, 1);
	*end = (struct end){
		.id = id,
		.object = computation_object(computation, id),
		.protocol = "socket",
		.contacts = g_array_new(FALSE, FALSE, sizeof(struct contact)),
	};
	end->object->kind = APPFP_OBJECT_SOCKET;
	g_hash_table_add(ends, end);
	return end;
}

static const char *keep(struct computation *computation, char *bytes)
{
	const char *text = bytes ? computation_text(computation, bytes) : NULL;

	g_free(bytes);
	return text;
}

/* The service is the server's side, where that is known. */
static char *connection_name(const struct end *end, const char **service)
{
	const struct contact *contact = ends_contact(end, end->contacts->len - 1);
	const char *client = end->accepted ? contact->remote : contact->local;
	const char *server = end->accepted ? contact->local : contact->remote;

	*service = server ?: client;
	if (client && server)
		return g_strdup_printf("%s %s %s %s", end->protocol, client,
				       end->accepted || end->calling ? "->" : "<->", server);
	if (*service)
		return g_strdup_printf("%s %s", end->protocol, *service);
	return g_strdup_printf("%s pair %s", end->protocol, end->object->last_name ?: COMP_UNKNOWN);
}

static void name_end(struct end *end, struct computation *computation)
{
	struct comp_object *object = end->object;
	char *name;

	object->service = end->protocol;
	if (end->connected)
		name = connection_name(end, &object->service);
	else
		name = g_strdup_printf("%s %s%s", end->protocol,
				       end->local		 ?:
					       object->last_name ?:
								   COMP_UNKNOWN,
				       end->listening ? " (listening)" : "");
	object->service = object->service ?: "pair";
	object->name = keep(computation, name);
}

/* A stream is described again after a loss, and can connect again after a failure. */
static void add_contact(struct end *end, const struct contact *contact)
{
	struct contact *last = end->contacts->len ? ends_contact(end, end->contacts->len - 1) :
						    NULL;

	if (last && last->peer_cookie == contact->peer_cookie && last->local == contact->local &&
	    last->remote == contact->remote)
		last->is_local |= contact->is_local;
	else if (last && !end->datagrams)
		*last = *contact;
	else
		g_array_append_val(end->contacts, *contact);
}

void ends_describe(GHashTable *ends, struct computation *computation,
		   const struct appfp_socket *record)
{
	struct end *end = find_end(ends, computation, record->object);
	gboolean is_state = record->op < APPFP_SOCKET_SEND_TO;
	gboolean listening = record->flags & APPFP_SOCKET_LISTENING;
	struct contact contact = {
		.end = end,
		.time = record->head.time,
		.peer_cookie = record->peer_cookie,
		.local = keep(computation, address_local(record)),
		.remote = keep(computation, address_remote(record)),
		.is_local = !!(record->flags & APPFP_SOCKET_LOCAL_PEER),
	};

	end->cookie = record->cookie;
	end->netns = record->netns;
	end->family = record->family;
	end->protocol = address_protocol(record);
	end->datagrams = record->type != SOCK_STREAM && record->type != SOCK_SEQPACKET;
	if (!end->local || (listening && !end->listening))
		end->bound_at = record->head.time;
	/* A datagram's own address may be one of the many that its socket is bound to. */
	if (contact.local && (is_state || !end->local))
		end->local = contact.local;
	end->listening |= listening;
	if (record->flags & APPFP_SOCKET_HAS_PEER) {
		add_contact(end, &contact);
		end->connected |= is_state;
		end->calling |= record->op == APPFP_SOCKET_CONNECT;
	}
	name_end(end, computation);
}

void ends_accept(GHashTable *ends, struct computation *computation,
		 const struct appfp_descriptor *record)
{
	struct end *end = find_end(ends, computation, record->object);

	end->accepted = TRUE;
	name_end(end, computation);
}
