/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of the constants that system calls take, in the order in which strace gives them. */
#ifndef APPFP_MODEL_CALLS_CONSTANTS_H
#define APPFP_MODEL_CALLS_CONSTANTS_H

#include <appfp/call_table.h>
#include <glib.h>

/* Sets that occur only inside structures. */
enum {
	CONSTANTS_ACTION_FLAGS = A_KINDS,
	CONSTANTS_FILE_TYPE,
	CONSTANTS_INET_PROTOCOL,
	CONSTANTS_STATX_ATTRIBUTES,
	CONSTANTS_SETS
};

/*
 * Appends a value as "O_RDONLY|O_CLOEXEC", with what has no name as a number. `set` is one of the
 * above, or an enum appfp_argument from A_ACCESS on.
 */
void constants_append(GString *text, guint set, guint64 value, enum appfp_call_abi abi);

/* "SIGTERM", "SIGRT_2" or a number. */
void constants_append_signal(GString *text, guint number);

/* Whether the flags of an open ask it to create a file. */
gboolean constants_create(guint64 flags);

#endif
