/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the trace goes: a new file, a pipe, a device, or a file that the caller has opened. A new
 * file gets its name once the recording has started, so a failure to start replaces nothing.
 */
#ifndef APPFP_OUTPUT_H
#define APPFP_OUTPUT_H

#include "account.h"
#include "../../common/outfile.h"

struct output {
	const char *name; /* for messages */
	int fd;		  /* non-blocking */
	bool is_stdout;
	int original_flags;
	struct outfile *file; /* NULL unless it is a new file */
};

/* It waits for a FIFO's reader. `owner` may be NULL. */
struct output *output_open(const struct outfile_terms *terms, const struct account *owner,
			   GError **error);

/* Gives the file its name. If that fails, it is kept under the name that the message says. */
bool output_commit(struct output *output, GError **error);

/* Frees it, and removes a file that was never committed. */
bool output_close(struct output *output, GError **error);

#endif
