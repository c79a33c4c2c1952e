/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the trace goes. A file is written under a temporary name until the recording has
 * started, so that an earlier one outlives every failure to start.
 */
#ifndef APPFP_OUTPUT_H
#define APPFP_OUTPUT_H

#include "account.h"
#include "place.h"

struct output {
	const char *name; /* for messages */
	int fd;		  /* non-blocking */
	bool is_stdout;
	int original_flags;
	struct place place;
	char *temporary;
};

/* It waits for a FIFO's reader. `owner` may be NULL. */
struct output *output_open(const char *path, const struct account *owner, GError **error);

/* Gives the file its name. If that fails, it is kept under the name that the message says. */
bool output_commit(struct output *output, GError **error);

/* Frees it, and removes a file that was never committed. */
bool output_close(struct output *output, GError **error);

#endif
