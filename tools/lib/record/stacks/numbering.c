// SPDX-License-Identifier: GPL-2.0-only
#include "record/stacks/numbering.h"

#include <appfp/packed.h>
#include <string.h>

#include "symbols/spaces.h"

/* They take about 200 MB. */
#define MOST_FRAMES (4 << 20)
#define FRAMES_IN_RECORD \
	((APPFP_RECORD_MAX - sizeof(struct appfp_frames)) / sizeof(struct appfp_frame))
/* Six fields, of which none takes more than 10 bytes. */
#define LONGEST_RUN 60

struct numbering {
	struct inserter *inserter;
	/* The values of these three are ids. */
	GHashTable *files;
	GHashTable *other_codes;
	GHashTable *known;
	/* These two are not yet in the trace. */
	struct appfp_frames *fresh;
	struct appfp_packed_runs *runs;
	guint8 *runs_end;
	struct appfp_stack_run last_run; /* of those */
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
		.runs = g_malloc(APPFP_RECORD_MAX),
	};

	numbering.runs->head = (struct appfp_record){ 0 };
	numbering.runs_end = numbering.runs->fields;
	*numbering.fresh = (struct appfp_frames){ .first = 1 };
	return g_memdup2(&numbering, sizeof(numbering));
}

void numbering_free(struct numbering *numbering)
{
	g_hash_table_unref(numbering->files);
	g_hash_table_unref(numbering->other_codes);
	g_hash_table_unref(numbering->known);
	g_free(numbering->fresh);
	g_free(numbering->runs);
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

static void publish_frames(struct numbering *numbering)
{
	struct appfp_frames *fresh = numbering->fresh;

	if (!fresh->count)
		return;
	inserter_add(numbering->inserter, APPFP_RECORD_FRAMES, fresh,
		     sizeof(*fresh) + fresh->count * sizeof(*fresh->frames), NULL);
	fresh->first += fresh->count;
	fresh->count = 0;
}

void numbering_publish(struct numbering *numbering)
{
	publish_frames(numbering);
	if (numbering->runs_end == numbering->runs->fields)
		return;
	inserter_add(numbering->inserter, APPFP_RECORD_PACKED_RUNS, numbering->runs,
		     numbering->runs_end - (guint8 *)numbering->runs, NULL);
	numbering->runs_end = numbering->runs->fields;
	numbering->last_run = (struct appfp_stack_run){ 0 };
}

void numbering_add_run(struct numbering *numbering, const struct appfp_stack_run *run)
{
	const struct appfp_stack_run *last = &numbering->last_run;
	guint8 *at = appfp_pack_number(numbering->runs_end, run->frame);

	at = appfp_pack_time(at, run->head.time - last->head.time);
	at = appfp_pack_offset(at, run->thread, last->thread);
	at = appfp_pack_offset(at, run->image, run->thread);
	at = appfp_pack_offset(at, run->ns, last->ns);
	at = appfp_pack_number(at, (guint16)(run->key + APPFP_PACKED_KEY_BIAS));
	numbering->runs_end = at;
	numbering->last_run = *run;
	if (at - (guint8 *)numbering->runs > APPFP_RECORD_MAX - LONGEST_RUN)
		numbering_publish(numbering);
}

void numbering_add_wait(struct numbering *numbering, const struct appfp_stack_wait *wait)
{
	publish_frames(numbering);
	inserter_add(numbering->inserter, APPFP_RECORD_STACK_WAIT, wait, sizeof(*wait), NULL);
}

static guint32 find(const struct numbering *numbering, const struct appfp_frame *frame)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(numbering->known, frame));
}

static guint32 enter(struct numbering *numbering, const struct appfp_frame *frame)
{
	guint32 id = g_hash_table_size(numbering->known) + 1;

	if (numbering->fresh->count == FRAMES_IN_RECORD)
		publish_frames(numbering);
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
