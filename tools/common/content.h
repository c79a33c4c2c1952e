/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells from a file's bytes, whatever its name, which of appfp's outputs it is. */
#ifndef APPFP_COMMON_CONTENT_H
#define APPFP_COMMON_CONTENT_H

#include <glib.h>
#include <stdbool.h>

enum content_kind {
	CONTENT_NONE, /* the file is empty, or there is none */
	CONTENT_REPORT,
	CONTENT_TRACE, /* compressed or not */
	CONTENT_TIMELINE,
	CONTENT_GRAPH,
	CONTENT_FINGERPRINT,
	CONTENT_METRICS,
	CONTENT_PROFILE, /* for pprof */
	CONTENT_OTHER,
};

/* The comment in the gzip header of a profile. */
#define CONTENT_PROFILE_MARK "appfp profile"

struct content {
	enum content_kind kind;
	const char *program; /* a fingerprint's name, from text_intern() */
	bool false_start;    /* it is the trace of a command that failed within five seconds */
};

/* Reads a regular file, and follows no symbolic link. Sets errno if it fails. */
bool content_read(int directory, const char *name, struct content *content);

/* "a trace", "a report" and so on, for one of appfp's outputs. */
const char *content_noun(enum content_kind kind);

#endif
