// SPDX-License-Identifier: GPL-2.0-only
#include "facts.h"

#include "model/computation/gather.h"

#include <arpa/inet.h>
#include <stdlib.h>

GByteArray *facts_trace(guint32 blind)
{
	GByteArray *trace = build_trace(APPFP_SCOPE_COMMAND);

	FACT(trace, DISCOVERY, 0, NULL, discovery_info, .watch = APPFP_WATCH_OBJECTS, .hops = 1,
	     .blind = blind);
	build_program(trace, 0, 1, 0, "sh");
	return trace;
}

void facts_object(GByteArray *trace, guint64 time, guint64 id, guint16 kind, const char *name)
{
	FACT(trace, OBJECT, time, name, object_info, .id = id, .kind = kind);
}

void facts_descriptor(GByteArray *trace, guint64 time, guint64 thread, guint64 object, guint32 op)
{
	FACT(trace, DESCRIPTOR, time, NULL, descriptor, .thread = thread, .object = object, .fd = 3,
	     .other = -1, .op = op, .flags = APPFP_OPEN_READ);
}

void facts_traffic(GByteArray *trace, guint64 time, guint64 process, guint64 object, guint64 read,
		   guint64 written)
{
	FACT(trace, TRAFFIC, time, NULL, traffic, .process = process, .object = object,
	     .read_bytes = read, .written_bytes = written, .reads = !!read, .writes = !!written);
}

struct appfp_address facts_address(const char *text)
{
	g_auto(GStrv) words = g_strsplit(text ?: ":: 0", " ", 2);
	struct appfp_address address = { .port = strtoul(words[1], NULL, 10) };

	g_assert_cmpint(inet_pton(AF_INET6, words[0], address.ip), ==, 1);
	return address;
}

void facts_socket(GByteArray *trace, guint64 time, struct built_socket socket)
{
	size_t size = sizeof(struct appfp_socket) +
		      (socket.unix_peer ? 2 * APPFP_UNIX_NAME_LEN : 0);
	struct appfp_record head = { APPFP_RECORD_SOCKET, 0, 0, BUILD_START + time };
	g_autofree struct appfp_socket *record = g_malloc0(size);

	*record = (struct appfp_socket){
		.thread = 1,
		.object = socket.id,
		.cookie = socket.cookie ?: socket.id,
		.peer_cookie = MAX(socket.unix_peer, 0),
		.netns = socket.netns,
		.op = socket.op,
		.flags = socket.op == APPFP_SOCKET_LISTEN ? APPFP_SOCKET_LISTENING : 0,
		.family = socket.unix_peer ? AF_UNIX : AF_INET6,
		.type = socket.type ?: SOCK_STREAM,
	};
	if (socket.remote || socket.unix_peer > 0)
		record->flags |= APPFP_SOCKET_HAS_PEER | (socket.far ? 0 : APPFP_SOCKET_LOCAL_PEER);
	if (socket.unix_peer) {
		g_strlcpy(record->names[0], socket.local ?: "", APPFP_UNIX_NAME_LEN);
		g_strlcpy(record->names[1], socket.remote ?: "", APPFP_UNIX_NAME_LEN);
	} else {
		record->protocol = socket.type == SOCK_DGRAM ? IPPROTO_UDP : IPPROTO_TCP;
		record->local = facts_address(socket.local);
		record->remote = facts_address(socket.remote);
	}
	facts_object(trace, time, socket.id, APPFP_OBJECT_SOCKET, "s");
	build_record(trace, head, record, size, NULL);
	if (socket.accepted)
		facts_descriptor(trace, time, 1, socket.id, APPFP_FD_ACCEPT);
}

struct computation *facts_gather(const GByteArray *bytes, struct selection selection,
				 gboolean ended)
{
	g_autoptr(GByteArray)
		copy = g_byte_array_append(g_byte_array_new(), bytes->data, bytes->len);
	struct trace *trace = trace_new();
	struct computation *computation = computation_new(trace);
	struct gather *gather = gather_new(computation, &selection);
	struct decoder *decoder = decoder_new(trace, &gather_ops, gather);

	selection.to_ns = selection.to_ns ?: G_MAXUINT64;
	if (ended)
		FACT(copy, END, 1000 * MS, NULL, end, .survivors = 0);
	decoder_feed(decoder, copy->data, copy->len, NULL);
	g_assert_true(decoder_finish(decoder, NULL));
	gather_finish(gather);
	return computation;
}

void facts_free(struct computation *computation)
{
	trace_free((struct trace *)computation->trace);
	computation_free(computation);
}

void facts_expect_objects(const GByteArray *bytes, const char *expected)
{
	struct computation *computation = facts_gather(bytes, (struct selection){ 0 }, TRUE);
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0; i < computation->objects->len; i++) {
		const struct comp_object *object = computation->objects->pdata[i];

		g_string_append_printf(text, "%s%u %s", i ? "; " : "", (guint)object->id,
				       object->name);
		for (guint j = 0; object->peers && j < object->peers->len; j++)
			g_string_append_printf(
				text, " ~%u",
				(guint)((struct comp_object *)object->peers->pdata[j])->id);
		if (object->unseen)
			g_string_append_printf(text, " !%s",
					       object->unseen == COMP_BIT(COMP_UNSEEN_LOCAL_PEER) ?
						       "local" :
						       "far");
	}
	g_assert_cmpstr(text->str, ==, expected);
	facts_free(computation);
}
