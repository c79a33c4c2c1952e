// SPDX-License-Identifier: GPL-2.0-only
#include "model/stacks/frames.h"

#include "symbols/sites.h"
#include "util/id_table.h"

#include <appfp/stacks.h>

struct frames {
	struct symbols *symbols;
	GPtrArray *all; /* owns the frames, a block for each record */
	struct frame cut;
	/* Of the current trace, by id. */
	struct id_table codes;
	struct id_table by_id;
};

struct frames *frames_new(struct symbols *symbols)
{
	struct frames *frames = g_new0(struct frames, 1);

	frames->symbols = symbols;
	frames->all = g_ptr_array_new_with_free_func(g_free);
	return frames;
}

static void keep(void *frame)
{
}

void frames_begin(struct frames *frames)
{
	id_table_clear(&frames->codes, g_free);
	id_table_clear(&frames->by_id, keep);
}

void frames_free(struct frames *frames)
{
	frames_begin(frames);
	g_ptr_array_unref(frames->all);
	g_free(frames);
}

const struct frame *frames_find(struct frames *frames, guint32 id)
{
	return id_table_get(&frames->by_id, id) ?: &frames->cut;
}

static struct frame *define(struct frames *frames, const struct appfp_frame *given,
			    struct frame *frame)
{
	static const struct appfp_code unknown = { .kind = APPFP_CODE_UNKNOWN, .name = "" };
	const struct appfp_code *code = id_table_get(&frames->codes, given->code) ?: &unknown;
	const struct frame *caller = given->caller ? frames_find(frames, given->caller) : NULL;

	if (code->kind == APPFP_CODE_CUT && !caller)
		return &frames->cut;
	if (caller && caller->depth + 1 >= FRAMES_DEEPEST)
		caller = &frames->cut;
	*frame = (struct frame){
		.caller = caller,
		.symbols = frames->symbols,
		.depth = caller ? caller->depth + 1 : 0,
		.in_kernel = code->kind == APPFP_CODE_KERNEL,
	};
	if (frame->in_kernel)
		frame->site = symbols_locate_kernel(frames->symbols, given->offset);
	else if (code->kind != APPFP_CODE_CUT)
		frame->site = symbols_locate_code(frames->symbols, code, given->offset);
	return frame;
}

static void take_frames(struct frames *frames, const struct appfp_frames *record)
{
	struct frame *block = g_new(struct frame, record->count);

	g_ptr_array_add(frames->all, block);
	for (guint i = 0; i < record->count; i++)
		if (!id_table_get(&frames->by_id, record->first + i))
			id_table_add(&frames->by_id, record->first + i,
				     define(frames, &record->frames[i], &block[i]));
}

void frames_take(struct frames *frames, const struct appfp_record *record)
{
	const struct appfp_code *code = (const void *)record;

	if (record->type == APPFP_RECORD_FRAMES)
		take_frames(frames, (const void *)record);
	else if (record->type == APPFP_RECORD_CODE && !id_table_get(&frames->codes, code->id))
		id_table_add(&frames->codes, code->id, g_memdup2(code, record->size));
}

struct frame_origin frame_origin(const struct frame *frame)
{
	const struct symbols_site *site = frame->site;

	if (!site || site->kind != SITE_FILE)
		return (struct frame_origin){ NULL };
	return (struct frame_origin){ site->file->path, site->file->version->build_id,
				      site->offset };
}

const struct symbols_place *frame_place(const struct frame *frame)
{
	static const struct symbols_frame mark = { .label = FRAMES_CUT };
	static const struct symbols_place cut = {
		.file = "[unknown]", .label = FRAMES_CUT, .nr_frames = 1, .frames = &mark
	};

	return frame->site ? symbols_name(frame->symbols, frame->site) : &cut;
}
