// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/symbols.h"

#include <appfp/recorder.h>

#include "symbols/binary.h"
#include "symbols/spaces.h"
#include "util/text.h"

#define DELETED " (deleted)"
#define NO_BUILD_ID \
	"the trace has no build ID for it; link it with --build-id, and leave it in place while it is recorded"

/* A binary that has been looked for. */
struct sought {
	struct binary *binary;
	const char *obstacle;
};

/* One version of a file, under one name. */
struct file {
	struct appfp_file_id id;
	const char *path; /* as recorded, and interned */
	const char *name;
	struct sought *sought; /* NULL until a sample falls in it */
};

struct symbols {
	const char *directory;
	gboolean with_lines;
	GStringChunk *strings;
	GHashTable *cleaned; /* by the address of a binary's string */
	GPtrArray *sought;
	GHashTable *found; /* by build ID */
	/* Of the current trace. */
	struct spaces *spaces;
	GHashTable *files;
	GHashTable *build_ids; /* by struct appfp_file_id */
};

static void sought_free(void *data)
{
	struct sought *sought = data;

	g_clear_pointer(&sought->binary, binary_free);
	g_free(sought);
}

static gboolean file_equal(const void *a, const void *b)
{
	const struct file *left = a, *right = b;

	return left->path == right->path && spaces_file_equal(&left->id, &right->id);
}

struct symbols *symbols_new(const char *directory, gboolean with_lines)
{
	GDestroyNotify unref = (GDestroyNotify)g_bytes_unref;
	struct symbols *symbols = g_new(struct symbols, 1);

	*symbols = (struct symbols){
		.directory = directory,
		.with_lines = with_lines,
		.strings = g_string_chunk_new(4096),
		.cleaned = g_hash_table_new(NULL, NULL),
		.sought = g_ptr_array_new_with_free_func(sought_free),
		.found = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, unref, NULL),
		.spaces = spaces_new(),
		.files = g_hash_table_new_full(spaces_file_hash, file_equal, g_free, NULL),
		.build_ids = g_hash_table_new_full(spaces_file_hash, spaces_file_equal, g_free,
						   unref),
	};
	return symbols;
}

void symbols_free(struct symbols *symbols)
{
	g_hash_table_unref(symbols->build_ids);
	g_hash_table_unref(symbols->files);
	spaces_free(symbols->spaces);
	g_hash_table_unref(symbols->found);
	g_ptr_array_unref(symbols->sought);
	g_hash_table_unref(symbols->cleaned);
	g_string_chunk_free(symbols->strings);
	g_free(symbols);
}

static const char *keep_clean(struct symbols *symbols, const char *bytes)
{
	g_autofree char *clean = text_clean(bytes);

	return g_string_chunk_insert_const(symbols->strings, clean);
}

/* For a string that stays where it is, or NULL. */
static const char *clean_once(struct symbols *symbols, const char *bytes)
{
	const char *clean = g_hash_table_lookup(symbols->cleaned, bytes);

	if (clean || !bytes)
		return clean;
	clean = keep_clean(symbols, bytes);
	g_hash_table_insert(symbols->cleaned, (char *)bytes, (char *)clean);
	return clean;
}

static void take_map(struct symbols *symbols, const struct appfp_map *map)
{
	struct file key = { .id = map->file,
			    .path = g_string_chunk_insert_const(symbols->strings, map->path) };
	struct file *file = g_hash_table_lookup(symbols->files, &key);

	if (!file) {
		key.name = clean_once(symbols, *key.path ? key.path : "[anonymous]");
		file = g_memdup2(&key, sizeof(key));
		g_hash_table_add(symbols->files, file);
	}
	spaces_map(symbols->spaces, map, file);
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	const struct appfp_build_id *id = (const void *)record;
	const struct appfp_lost *lost = (const void *)record;
	struct symbols *symbols = data;

	if (record->type == APPFP_RECORD_MAP || record->type == APPFP_RECORD_EARLIER_MAP)
		take_map(symbols, (const void *)record);
	else if (record->type == APPFP_RECORD_BUILD_ID)
		g_hash_table_insert(symbols->build_ids, g_memdup2(&id->file, sizeof(id->file)),
				    g_bytes_new(id->bytes, id->length));
	else if (record->type == APPFP_RECORD_LOST && lost->kind == APPFP_LOSS_RECORDS)
		spaces_forget(symbols->spaces);
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	struct symbols *symbols = data;

	spaces_task(symbols->spaces, thread, record);
}

void symbols_listen(struct symbols *symbols, struct decoder *decoder)
{
	static const struct decoder_ops ops = { .task = take_task, .other = take_other };

	spaces_forget(symbols->spaces);
	g_hash_table_remove_all(symbols->files);
	g_hash_table_remove_all(symbols->build_ids);
	decoder_listen(decoder, &ops, symbols);
}

static struct sought *seek(struct symbols *symbols, const struct file *file, GBytes *build_id)
{
	struct sought *sought = g_hash_table_lookup(symbols->found, build_id);
	g_autofree char *path = g_strdup(file->path);
	g_autoptr(GError) error = NULL;

	if (sought)
		return sought;
	if (g_str_has_suffix(path, DELETED))
		path[strlen(path) - strlen(DELETED)] = 0;
	sought = g_new0(struct sought, 1);
	g_ptr_array_add(symbols->sought, sought);
	sought->binary = binary_find(path, build_id, symbols->directory, &error);
	if (sought->binary)
		g_hash_table_insert(symbols->found, g_bytes_ref(build_id), sought);
	else
		sought->obstacle = keep_clean(symbols, error->message);
	return sought;
}

static void name_place(struct symbols *symbols, struct file *file, struct symbols_place *place)
{
	GBytes *build_id = file->sought ? NULL : g_hash_table_lookup(symbols->build_ids, &file->id);
	struct binary *binary;

	if (build_id)
		file->sought = seek(symbols, file, build_id);
	binary = file->sought ? file->sought->binary : NULL;
	if (!binary) {
		place->obstacle = file->sought ? file->sought->obstacle :
						 clean_once(symbols, NO_BUILD_ID);
		return;
	}
	place->function = clean_once(symbols, binary_function(binary, place->offset));
	if (symbols->with_lines)
		place->source = clean_once(symbols,
					   binary_source(binary, place->offset, &place->line));
}

struct symbols_place symbols_find(struct symbols *symbols, const struct appfp_sample *sample)
{
	gboolean kernel = sample->flags & APPFP_SAMPLE_KERNEL;
	const struct spaces_mapping *mapping = kernel ? NULL : spaces_find(symbols->spaces, sample);
	struct symbols_place place = { 0 };
	struct file *file;

	if (!mapping) {
		place.file = clean_once(symbols, kernel ? "[kernel]" : "[unknown]");
		return place;
	}
	file = mapping->file;
	place.file = file->name;
	if (*file->path != '/')
		return place;
	place.has_offset = TRUE;
	place.offset = sample->ip - mapping->start + mapping->offset;
	name_place(symbols, file, &place);
	return place;
}
