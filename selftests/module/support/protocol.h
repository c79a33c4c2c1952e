/* SPDX-License-Identifier: GPL-2.0-only */
/* The netlink protocol as <appfp/netlink.h> words it, and requests as plain bytes. */
#ifndef SUPPORT_PROTOCOL_H
#define SUPPORT_PROTOCOL_H

#include <glib.h>

#include "request.h"

enum {
	SIZE_STRING = -1, /* of 1 to 255 bytes */
	SIZE_NEST = -2,
	SIZE_ANY = -3,
};

struct field {
	int type;
	int size;      /* 0 for a flag */
	__u64 refused; /* the least value that is too high, or 0 */
};

/* These lists end with a type of 0. */
extern const struct field *const command_fields[__APPFP_CMD_COUNT];
extern const struct field event_fields[];

/* Appends an attribute and its padding. No `value` stands for zeros. */
GByteArray *with_bytes(GByteArray *attrs, int type, const void *value, size_t size);
GByteArray *with_number(GByteArray *attrs, int type, __u64 value, size_t size);
/* Frees `inner`. */
GByteArray *with_nest(GByteArray *attrs, int type, GByteArray *inner);

/* These append what a valid event holds, and a valid request for a recording of a process. */
GByteArray *with_valid_event(GByteArray *attrs);
GByteArray *with_valid(GByteArray *attrs, int command, int fd);

/* Sends the command, as a dump if it is one, and frees the attributes. */
struct answer ask_bytes(struct asker asker, int command, GByteArray *attrs);

#endif
