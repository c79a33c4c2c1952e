/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes a regular file, whole or not at all, under the rule for all of appfp's outputs: a file
 * that is not empty is replaced only by the same kind of output, and an input is never replaced.
 * A trace that is replaced is kept as NAME.old.
 */
#ifndef APPFP_COMMON_OUTFILE_H
#define APPFP_COMMON_OUTFILE_H

#include "content.h"
#include "util/draft.h"
#include "util/place.h"

/* What the pointers lead to must outlive the outfile. */
struct outfile_terms {
	const char *path;
	enum content_kind kind;
	const char *program;	 /* a fingerprint's name, from text_intern(); else NULL */
	const GPtrArray *inputs; /* their paths, with "-" for standard input */
	bool force;		 /* it may replace a file of another kind */
};

struct outfile {
	struct outfile_terms terms;
	struct place place;
	struct draft draft; /* write to its descriptor */
	char *kept;	    /* once committed, the name in the directory of an earlier trace */
};

/* Fails if the rule forbids the file, or if it cannot be created. Nothing is replaced yet. */
struct outfile *outfile_open(const struct outfile_terms *terms, GError **error);

/* Gives the file its name, if the rule still allows that. Its descriptor stays open. */
bool outfile_commit(struct outfile *outfile, GError **error);

/* Frees it, and drops a file that was never committed. */
bool outfile_close(struct outfile *outfile, GError **error);

/* For a file that is open already: fails if it is one of the inputs. */
bool outfile_check_not_input(const struct outfile_terms *terms, const struct statx *file,
			     GError **error);

#endif
