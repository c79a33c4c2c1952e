// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/sites.h"

#include <appfp/recorder.h>

#include "symbols/spaces.h"

struct stored_function {
	struct range range;
	const char *name;
};

struct sites {
	GStringChunk *strings;
	GHashTable *sites;
	GPtrArray *all_files;
	GPtrArray *all_versions;
	GPtrArray *all_functions; /* each a struct ranges of struct stored_function */
	struct site_file kernel_file;
	struct site_file no_file;
	/* Of the current trace. */
	struct spaces *spaces;
	GHashTable *files;
	GHashTable *versions; /* by struct appfp_file_id */
	struct ranges *kernel;
	struct ranges *vdso;
	GHashTable *generated; /* the functions of each process, by its pid */
};

static guint file_hash(const void *key)
{
	const struct site_file *file = key;

	return g_direct_hash(file->version) * 31 + g_direct_hash(file->path);
}

static gboolean file_equal(const void *a, const void *b)
{
	const struct site_file *left = a, *right = b;

	return left->path == right->path && left->version == right->version;
}

static void version_free(void *data)
{
	struct site_version *version = data;

	g_bytes_unref(version->build_id);
	g_free(version);
}

static guint site_hash(const void *key)
{
	const struct symbols_site *site = key;

	return (guint)site->offset + 31 * (g_direct_hash(site->file) ^ g_direct_hash(site->stored) ^
					   g_direct_hash(site->later));
}

static gboolean site_equal(const void *a, const void *b)
{
	const struct symbols_site *left = a, *right = b;

	return left->file == right->file && left->offset == right->offset &&
	       left->stored == right->stored && left->later == right->later;
}

static void site_free(void *data)
{
	struct symbols_site *site = data;

	g_free(site->place);
	g_free(site);
}

struct sites *sites_new(void)
{
	struct sites *sites = g_new(struct sites, 1);

	*sites = (struct sites){
		.strings = g_string_chunk_new(4096),
		.sites = g_hash_table_new_full(site_hash, site_equal, site_free, NULL),
		.all_files = g_ptr_array_new_with_free_func(g_free),
		.all_versions = g_ptr_array_new_with_free_func(version_free),
		.all_functions = g_ptr_array_new_with_free_func((GDestroyNotify)ranges_free),
		.kernel_file = { .path = "[kernel]" },
		.no_file = { .path = "[unknown]" },
		.spaces = spaces_new(),
		.files = g_hash_table_new(file_hash, file_equal),
		.versions = g_hash_table_new(spaces_file_hash, spaces_file_equal),
		.generated = g_hash_table_new(NULL, NULL),
	};
	return sites;
}

void sites_free(struct sites *sites)
{
	g_hash_table_unref(sites->generated);
	g_hash_table_unref(sites->versions);
	g_hash_table_unref(sites->files);
	spaces_free(sites->spaces);
	g_ptr_array_unref(sites->all_functions);
	g_ptr_array_unref(sites->all_versions);
	g_ptr_array_unref(sites->all_files);
	g_hash_table_unref(sites->sites);
	g_string_chunk_free(sites->strings);
	g_free(sites);
}

static enum site_kind kind_of(const char *path)
{
	if (spaces_is_generated(path))
		return SITE_GENERATED;
	if (g_str_equal(path, "[vdso]"))
		return SITE_VDSO;
	return *path == '/' ? SITE_FILE : SITE_UNKNOWN;
}

static struct site_version *version_of(struct sites *sites, const struct appfp_file_id *id)
{
	struct site_version *version = g_hash_table_lookup(sites->versions, id);

	if (!version) {
		version = g_new0(struct site_version, 1);
		version->id = *id;
		g_hash_table_insert(sites->versions, &version->id, version);
		g_ptr_array_add(sites->all_versions, version);
	}
	return version;
}

static struct site_file *file_of(struct sites *sites, const struct appfp_file_id *id,
				 const char *path)
{
	struct site_file key = { .version = version_of(sites, id),
				 .path = g_string_chunk_insert_const(sites->strings, path) };
	struct site_file *file = g_hash_table_lookup(sites->files, &key);

	if (!file) {
		key.kind = kind_of(path);
		file = g_memdup2(&key, sizeof(key));
		g_hash_table_add(sites->files, file);
		g_ptr_array_add(sites->all_files, file);
	}
	return file;
}

static void take_build_id(struct sites *sites, const struct appfp_build_id *record)
{
	struct site_version *version = version_of(sites, &record->file);

	version->build_id = version->build_id ?: g_bytes_new(record->bytes, record->length);
}

static struct ranges *functions_new(struct sites *sites)
{
	struct ranges *functions = ranges_new();

	g_ptr_array_add(sites->all_functions, functions);
	return functions;
}

static struct ranges *generated_by(struct sites *sites, guint32 pid)
{
	struct ranges *functions = g_hash_table_lookup(sites->generated, GUINT_TO_POINTER(pid));

	if (!functions) {
		functions = functions_new(sites);
		g_hash_table_insert(sites->generated, GUINT_TO_POINTER(pid), functions);
	}
	return functions;
}

static void take_function(struct sites *sites, const struct appfp_function *record)
{
	struct stored_function function = { .range = { record->start, record->size } };
	struct ranges *functions;

	if (record->space == APPFP_SPACE_KERNEL)
		functions = sites->kernel;
	else if (record->space == APPFP_SPACE_VDSO)
		functions = sites->vdso;
	else if (record->space == APPFP_SPACE_PROCESS)
		functions = generated_by(sites, record->pid);
	else
		return;
	function.name = g_string_chunk_insert_const(sites->strings, record->name);
	ranges_vacate(functions, function.range);
	ranges_add(functions, &function.range, sizeof(function));
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	const struct appfp_map *map = (const void *)record;
	const struct appfp_lost *lost = (const void *)record;
	struct sites *sites = data;

	if (record->type == APPFP_RECORD_MAP || record->type == APPFP_RECORD_EARLIER_MAP)
		spaces_map(sites->spaces, map, file_of(sites, &map->file, map->path));
	else if (record->type == APPFP_RECORD_BUILD_ID)
		take_build_id(sites, (const void *)record);
	else if (record->type == APPFP_RECORD_FUNCTION)
		take_function(sites, (const void *)record);
	else if (record->type == APPFP_RECORD_LOST && lost->kind == APPFP_LOSS_RECORDS)
		spaces_forget(sites->spaces);
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	const struct appfp_task *task = (const void *)record;
	struct sites *sites = data;

	spaces_task(sites->spaces, thread, record);
	/* An exit does not end a process's functions, as their names may follow it. */
	if (record->type == APPFP_RECORD_EXEC ||
	    (record->type == APPFP_RECORD_FORK && task->thread == task->process))
		g_hash_table_remove(sites->generated, GUINT_TO_POINTER(task->pid));
}

void sites_listen(struct sites *sites, struct decoder *decoder)
{
	static const struct decoder_ops ops = { .task = take_task, .other = take_other };

	spaces_forget(sites->spaces);
	g_hash_table_remove_all(sites->files);
	g_hash_table_remove_all(sites->versions);
	g_hash_table_remove_all(sites->generated);
	sites->kernel = functions_new(sites);
	sites->vdso = functions_new(sites);
	decoder_listen(decoder, &ops, sites);
}

static struct symbols_site *intern(struct sites *sites, const struct symbols_site *key)
{
	struct symbols_site *site = g_hash_table_lookup(sites->sites, key);

	if (!site) {
		site = g_memdup2(key, sizeof(*key));
		g_hash_table_add(sites->sites, site);
	}
	return site;
}

static const char *name_at(struct ranges *functions, guint64 address)
{
	const struct stored_function *function = ranges_find(functions, address);

	return function ? function->name : NULL;
}

/* A JIT compiler reuses addresses, so a name that is known now is the one that holds. */
static void find_generated(struct sites *sites, guint32 pid, struct symbols_site *site)
{
	struct ranges *functions = generated_by(sites, pid);

	site->stored = name_at(functions, site->offset);
	site->later = site->stored ? NULL : functions;
}

static enum site_kind kind_now(const struct site_file *file)
{
	/* A memfd can hold a whole binary. */
	return *file->path == '/' && file->version->build_id ? SITE_FILE : file->kind;
}

static struct symbols_site *locate_in(struct sites *sites, struct site_file *file, guint32 pid,
				      guint64 offset)
{
	struct symbols_site site = { .file = file, .kind = kind_now(file) };

	if (site.kind != SITE_UNKNOWN)
		site.offset = offset;
	if (site.kind == SITE_GENERATED)
		find_generated(sites, pid, &site);
	else if (site.kind == SITE_VDSO)
		site.later = sites->vdso;
	return intern(sites, &site);
}

struct symbols_site *sites_locate(struct sites *sites, guint32 pid, guint64 image, guint64 address)
{
	const struct spaces_mapping *mapping = spaces_find(sites->spaces, pid, image, address);
	struct site_file *file = mapping ? mapping->file : &sites->no_file;
	enum site_kind kind = kind_now(file);

	/* A 32-bit process has another vDSO than the one whose functions are stored. */
	if (!mapping || (kind == SITE_VDSO && address <= G_MAXUINT32))
		return intern(sites, &(struct symbols_site){ .file = file });
	if (kind == SITE_GENERATED)
		return locate_in(sites, file, pid, address);
	return locate_in(sites, file, pid, address - mapping->start + mapping->offset);
}

struct symbols_site *sites_locate_code(struct sites *sites, const struct appfp_code *code,
				       guint64 offset)
{
	switch (code->kind) {
	case APPFP_CODE_KERNEL:
		return sites_locate_kernel(sites, offset);
	case APPFP_CODE_FILE:
		return locate_in(sites, file_of(sites, &code->file, code->name), 0, offset);
	case APPFP_CODE_VDSO:
		return locate_in(sites, file_of(sites, &code->file, "[vdso]"), 0, offset);
	case APPFP_CODE_ANONYMOUS:
		return locate_in(sites, file_of(sites, &code->file, ""), code->pid, offset);
	default:
		return locate_in(sites, &sites->no_file, 0, 0);
	}
}

struct symbols_site *sites_locate_kernel(struct sites *sites, guint64 place)
{
	const struct stored_function *function = ranges_find(sites->kernel, place);
	struct symbols_site site = { .file = &sites->kernel_file, .kind = SITE_KERNEL };

	if (function) {
		site.stored = function->name;
		site.offset = place - function->range.start;
	}
	return intern(sites, &site);
}

const char *sites_stored_name(const struct symbols_site *site)
{
	return site->later ? name_at(site->later, site->offset) : site->stored;
}
