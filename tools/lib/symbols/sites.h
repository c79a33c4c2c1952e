/* SPDX-License-Identifier: GPL-2.0-only */
/* The first step of symbols.h: turns addresses into sites, from the records of a trace alone. */
#ifndef APPFP_SYMBOLS_SITES_H
#define APPFP_SYMBOLS_SITES_H

#include "symbols/ranges.h"
#include "symbols/symbols.h"

enum site_kind {
	SITE_UNKNOWN, /* no mapping holds it, or one with neither a file nor names */
	SITE_FILE,
	SITE_GENERATED,
	SITE_VDSO,
	SITE_KERNEL,
};

/* One version of a file, in one trace. */
struct site_version {
	struct appfp_file_id id;
	GBytes *build_id; /* NULL until the trace gives it */
};

/* That version, under one name. */
struct site_file {
	struct site_version *version;
	const char *path; /* as recorded; with no file, empty or such as "[vdso]" */
	enum site_kind kind;
	struct sought *sought; /* for the second step */
};

struct symbols_site {
	struct site_file *file;
	enum site_kind kind;
	guint64 offset;	      /* as in struct symbols_place; in generated code, the address */
	const char *stored;   /* the function's name, if the trace has given it */
	struct ranges *later; /* or else where the trace may yet give it, or NULL */
	struct symbols_place *place; /* the second step's, which is freed with g_free() */
};

struct sites;

struct sites *sites_new(void);
void sites_free(struct sites *sites);

/* These four are as in symbols.h. */
void sites_listen(struct sites *sites, struct decoder *decoder);
struct symbols_site *sites_locate(struct sites *sites, guint32 pid, guint64 image, guint64 address);
struct symbols_site *sites_locate_kernel(struct sites *sites, guint64 place);
struct symbols_site *sites_locate_code(struct sites *sites, const struct appfp_code *code,
				       guint64 offset);

/* The name that the trace has given to the site's function so far, or NULL. */
const char *sites_stored_name(const struct symbols_site *site);

#endif
