// SPDX-License-Identifier: GPL-2.0-only
#include "record/stacks/numbering.h"

#include <string.h>

#include "symbols/spaces.h"

/* They take about 200 MB. */
#define MOST_FRAMES (4 << 20)
#define FRAMES_IN_RECORD \
	((APPFP_RECORD_MAX - sizeof(struct appfp_frames)) / sizeof(struct appfp_frame))

struct numbering {
	struct inserter *inserter;
	/* The values of these three are ids. */
	GHashTable *files;
	GHashTable *other_codes;
	GHashTable *known;
	struct appfp_frames *fresh; /* not yet in the trace */
};

static guint hash_frame(const void *key)
{
	const struct appfp_frame *frame = key;

	return (guint)frame->offset + (guint)(frame->offset >> 32) * 8191 +
	       frame->caller * 2654435761U + frame->code * 40503;
}

static gboolean is_same_frame(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(struct appfp_frame));
}

struct numbering *numbering_new(struct inserter *inserter)
{
	struct numbering numbering = {
		.inserter = inserter,
		.files = g_hash_table_new_full(spaces_file_hash, spaces_file_equal, g_free, NULL),
		.other_codes = g_hash_table_new(NULL, NULL),
		.known = g_hash_table_new_full(hash_frame, is_same_frame, g_free, NULL),
		.fresh = g_malloc(APPFP_RECORD_MAX),
	};

	*numbering.fresh = (struct appfp_frames){ .first = 1 };
	return g_memdup2(&numbering, sizeof(numbering));
}

void numbering_free(struct numbering *numbering)
{
	g_hash_table_unref(numbering->files);
	g_hash_table_unref(numbering->other_codes);
	g_hash_table_unref(numbering->known);
	g_free(numbering->fresh);
	g_free(numbering);
}

static guint32 define(struct numbering *numbering, struct appfp_code *code, const char *name)
{
	code->id = g_hash_table_size(numbering->files) + g_hash_table_size(numbering->other_codes) +
		   1;
	inserter_add(numbering->inserter, APPFP_RECORD_CODE, code, sizeof(*code), name);
	return code->id;
}

guint32 numbering_file(struct numbering *numbering, const struct appfp_file_id *file,
		       const char *path)
{
	guint32 id = GPOINTER_TO_UINT(g_hash_table_lookup(numbering->files, file));

	if (id)
		return id;
	id = define(numbering, &(struct appfp_code){ .kind = APPFP_CODE_FILE, .file = *file },
		    path);
	g_hash_table_insert(numbering->files, g_memdup2(file, sizeof(*file)), GUINT_TO_POINTER(id));
	return id;
}

guint32 numbering_code(struct numbering *numbering, enum appfp_code_kind kind, guint32 pid)
{
	void *key = GSIZE_TO_POINTER((guint64)pid << 32 | kind);
	guint32 id = GPOINTER_TO_UINT(g_hash_table_lookup(numbering->other_codes, key));

	if (id)
		return id;
	id = define(numbering, &(struct appfp_code){ .kind = kind, .pid = pid }, "");
	g_hash_table_insert(numbering->other_codes, key, GUINT_TO_POINTER(id));
	return id;
}

void numbering_publish(struct numbering *numbering)
{
	struct appfp_frames *fresh = numbering->fresh;

	if (!fresh->count)
		return;
	inserter_add(numbering->inserter, APPFP_RECORD_FRAMES, fresh,
		     sizeof(*fresh) + fresh->count * sizeof(*fresh->frames), NULL);
	fresh->first += fresh->count;
	fresh->count = 0;
}

static guint32 find(const struct numbering *numbering, const struct appfp_frame *frame)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(numbering->known, frame));
}

static guint32 enter(struct numbering *numbering, const struct appfp_frame *frame)
{
	guint32 id = g_hash_table_size(numbering->known) + 1;

	if (numbering->fresh->count == FRAMES_IN_RECORD)
		numbering_publish(numbering);
	numbering->fresh->frames[numbering->fresh->count++] = *frame;
	g_hash_table_insert(numbering->known, g_memdup2(frame, sizeof(*frame)),
			    GUINT_TO_POINTER(id));
	return id;
}

guint32 numbering_cut(struct numbering *numbering)
{
	struct appfp_frame root = { .code = numbering_code(numbering, APPFP_CODE_CUT, 0) };

	return find(numbering, &root) ?: enter(numbering, &root);
}

guint32 numbering_add(struct numbering *numbering, struct appfp_frame frame)
{
	guint32 id = find(numbering, &frame);

	if (id)
		return id;
	return g_hash_table_size(numbering->known) < MOST_FRAMES ? enter(numbering, &frame) :
								   numbering_cut(numbering);
}
