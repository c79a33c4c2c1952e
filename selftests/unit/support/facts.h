/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes discovery's records for tests, and reads them into a computation. */
#ifndef APPFP_SUPPORT_FACTS_H
#define APPFP_SUPPORT_FACTS_H

#include "builder.h"
#include "model/computation/computation.h"

#include <sys/socket.h>

/* Appends a struct appfp_`shape` with these fields, and then `text` unless that is NULL. */
#define FACT(trace, type, time, text, shape, ...)                                              \
	build_record(trace,                                                                    \
		     (struct appfp_record){ APPFP_RECORD_##type, 0, 0, BUILD_START + (time) }, \
		     &(struct appfp_##shape){ __VA_ARGS__ }, sizeof(struct appfp_##shape), text)

/* A discovering recording of "sh", whose ids are all 1. */
GByteArray *facts_trace(guint32 blind);

void facts_object(GByteArray *trace, guint64 time, guint64 id, guint16 kind, const char *name);
void facts_descriptor(GByteArray *trace, guint64 time, guint64 thread, guint64 object, guint32 op);
void facts_traffic(GByteArray *trace, guint64 time, guint64 process, guint64 object, guint64 read,
		   guint64 written);

/*
 * Addresses are an IPv6 address, a space and a port; or Unix names, if `unix_peer` is not 0. A
 * socket's cookie is its id unless it is given. With no `type` it is a stream.
 */
struct built_socket {
	guint64 id;
	guint16 op;
	const char *local;
	const char *remote;
	gint64 unix_peer; /* -1 for none */
	guint32 type;
	guint64 cookie;
	guint64 netns;
	gboolean accepted;
	gboolean far;
};

struct appfp_address facts_address(const char *text);

/* Thread 1 has it. */
void facts_socket(GByteArray *trace, guint64 time, struct built_socket socket);

/* The same, on `bytes`, with the fields in order. */
#define SOCKET(time, ...) facts_socket(bytes, time, (struct built_socket){ .id = __VA_ARGS__ })

/* Adds an END record to a copy of the trace if `ended`. A `to_ns` of 0 is the end. */
struct computation *facts_gather(const GByteArray *bytes, struct selection selection,
				 gboolean ended);
void facts_free(struct computation *computation);

/* Asserts the objects, as "id name", " ~id" for each peer and " !local" or " !far" if unseen. */
void facts_expect_objects(const GByteArray *bytes, const char *expected);

#endif
