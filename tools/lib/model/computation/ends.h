/* SPDX-License-Identifier: GPL-2.0-only */
/* The sockets of a computation, each one end, and the peers that each has had. */
#ifndef APPFP_MODEL_COMPUTATION_ENDS_H
#define APPFP_MODEL_COMPUTATION_ENDS_H

#include "model/computation/computation.h"

/* Addresses are NULL for none, and otherwise from computation_text(). */
struct contact {
	struct end *end;
	guint64 time;
	guint64 peer_cookie;
	const char *local;
	const char *remote;
	gboolean is_local;
	/* These two are for peers_match() to fill in. */
	struct end *partner;
	const struct pairing *far;
};

struct end {
	guint64 id; /* of its object */
	struct comp_object *object;
	guint64 cookie;
	guint64 netns;
	guint16 family;
	const char *protocol;
	const char *local;
	guint64 bound_at; /* when it began to listen or, for datagrams, to have its address */
	gboolean datagrams;
	gboolean listening;
	gboolean connected;
	gboolean calling; /* it was seen to connect */
	gboolean accepted;
	gboolean paired;  /* for peers_match() */
	GArray *contacts; /* one at most, unless it carries datagrams */
};

/* A table of struct end, by id. */
GHashTable *ends_new(void);

/* These take checked records: any SOCKET, and the DESCRIPTOR of an accept. */
void ends_describe(GHashTable *ends, struct computation *computation,
		   const struct appfp_socket *record);
void ends_accept(GHashTable *ends, struct computation *computation,
		 const struct appfp_descriptor *record);

static inline struct contact *ends_contact(const struct end *end, guint index)
{
	return &g_array_index(end->contacts, struct contact, index);
}

#endif
