// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/symbols.h"

#include <appfp/recorder.h>

#include "symbols/binary.h"
#include "symbols/demangle.h"
#include "symbols/package.h"
#include "symbols/sites.h"
#include "util/text.h"

#define DELETED " (deleted)"
#define NO_BUILD_ID \
	"the trace has no build ID for it; link it with --build-id, and leave it in place while it is recorded"
#define NO_PERF_MAP \
	"no /tmp/perf-PID.map named this generated code; run node with --perf-basic-prof, or java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit"
#define GIVE_DEBUG_FILE "give --symbols a directory with its debug file"

/* A binary that has been looked for. */
struct sought {
	struct binary *binary;
	const char *path;
	const char *obstacle; /* to all its names, or to those that were stripped */
};

struct symbols {
	const char *directory;
	gboolean with_lines;
	struct sites *sites;
	GStringChunk *strings;
	/* These three go by the address of a string that stays where it is. */
	GHashTable *cleaned;
	GHashTable *demangled[2]; /* without parameters, and with them */
	GPtrArray *sought;
	GHashTable *found; /* by build ID */
};

static void sought_free(void *data)
{
	struct sought *sought = data;

	g_clear_pointer(&sought->binary, binary_free);
	g_free(sought);
}

struct symbols *symbols_new(const char *directory, gboolean with_lines)
{
	struct symbols *symbols = g_new(struct symbols, 1);

	*symbols = (struct symbols){
		.directory = directory,
		.with_lines = with_lines,
		.sites = sites_new(),
		.strings = g_string_chunk_new(4096),
		.cleaned = g_hash_table_new(NULL, NULL),
		.demangled = { g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL) },
		.sought = g_ptr_array_new_with_free_func(sought_free),
		.found = g_hash_table_new(g_bytes_hash, g_bytes_equal),
	};
	return symbols;
}

void symbols_free(struct symbols *symbols)
{
	g_hash_table_unref(symbols->found);
	g_ptr_array_unref(symbols->sought);
	g_hash_table_unref(symbols->demangled[0]);
	g_hash_table_unref(symbols->demangled[1]);
	g_hash_table_unref(symbols->cleaned);
	g_string_chunk_free(symbols->strings);
	sites_free(symbols->sites);
	g_free(symbols);
}

void symbols_listen(struct symbols *symbols, struct decoder *decoder)
{
	sites_listen(symbols->sites, decoder);
}

struct symbols_site *symbols_locate(struct symbols *symbols, guint32 pid, guint64 image,
				    guint64 address)
{
	return sites_locate(symbols->sites, pid, image, address);
}

struct symbols_site *symbols_locate_kernel(struct symbols *symbols, guint64 place)
{
	return sites_locate_kernel(symbols->sites, place);
}

struct symbols_site *symbols_locate_code(struct symbols *symbols, const struct appfp_code *code,
					 guint64 offset)
{
	return sites_locate_code(symbols->sites, code, offset);
}

struct symbols_site *symbols_locate_sample(struct symbols *symbols,
					   const struct appfp_sample *sample)
{
	if (sample->flags & APPFP_SAMPLE_PLACE)
		return symbols_locate_kernel(symbols, sample->ip);
	if (!(sample->flags & APPFP_SAMPLE_IP))
		return NULL;
	if (sample->flags & APPFP_SAMPLE_KERNEL)
		return symbols_locate_kernel(symbols, APPFP_NO_PLACE);
	return symbols_locate(symbols, sample->pid, sample->image, sample->ip);
}

/* Frees the text. */
static const char *keep(struct symbols *symbols, char *text)
{
	g_autofree char *clean = text_clean(text);

	g_free(text);
	return g_string_chunk_insert_const(symbols->strings, clean);
}

/* These two are for a string that stays where it is, or NULL. */
static const char *clean_once(struct symbols *symbols, const char *bytes)
{
	const char *clean = g_hash_table_lookup(symbols->cleaned, bytes);

	if (clean || !bytes)
		return clean;
	clean = keep(symbols, g_strdup(bytes));
	g_hash_table_insert(symbols->cleaned, (char *)bytes, (char *)clean);
	return clean;
}

static const char *demangle_once(struct symbols *symbols, const char *symbol, bool parameters)
{
	const char *name = g_hash_table_lookup(symbols->demangled[parameters], symbol);

	if (name || !symbol)
		return name;
	name = keep(symbols, demangle(symbol, parameters));
	g_hash_table_insert(symbols->demangled[parameters], (char *)symbol, (char *)name);
	return name;
}

static struct sought *seek(struct symbols *symbols, const struct site_file *file)
{
	struct sought *sought = g_hash_table_lookup(symbols->found, file->version->build_id);
	size_t length = strlen(file->path);
	g_autoptr(GError) error = NULL;

	if (sought)
		return sought;
	if (g_str_has_suffix(file->path, DELETED))
		length -= strlen(DELETED);
	sought = g_new0(struct sought, 1);
	g_ptr_array_add(symbols->sought, sought);
	sought->path = g_string_chunk_insert_len(symbols->strings, file->path, (gssize)length);
	sought->binary = binary_find(sought->path, file->version->build_id, symbols->directory,
				     &error);
	if (sought->binary)
		g_hash_table_insert(symbols->found, file->version->build_id, sought);
	else
		sought->obstacle = keep(symbols, g_strdup(error->message));
	return sought;
}

static char *advise_on_stripped(const char *directory, const char *path)
{
	g_autofree char *package = directory ? package_with_symbols(directory, path) : NULL;

	package = package ?: package_with_symbols("/", path);
	if (!package)
		return g_strdup("it is stripped; " GIVE_DEBUG_FILE " or an unstripped copy");
	return g_strdup_printf("it is stripped; install %s, or " GIVE_DEBUG_FILE, package);
}

static void set_symbol(struct symbols *symbols, const char *symbol, struct symbols_place *place)
{
	place->symbol = clean_once(symbols, symbol);
	place->function = demangle_once(symbols, symbol, true);
	place->label = demangle_once(symbols, symbol, false);
}

static const char *base_name(const char *path)
{
	return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static void name_in_binary(struct symbols *symbols, struct sought *sought,
			   struct symbols_place *place)
{
	struct binary_function function = binary_function(sought->binary, place->offset);

	set_symbol(symbols, function.symbol, place);
	if (function.symbol)
		return;
	if (!sought->obstacle && binary_is_stripped(sought->binary))
		sought->obstacle = keep(symbols,
					advise_on_stripped(symbols->directory, sought->path));
	place->obstacle = sought->obstacle;
	place->stripped = function.range.size > 0;
	if (place->stripped)
		place->label = keep(symbols,
				    g_strdup_printf("%s+%#" G_GINT64_MODIFIER "x",
						    base_name(sought->path), function.range.start));
}

/* Returns the binary, if it was found. */
static struct binary *name_in_file(struct symbols *symbols, struct site_file *file,
				   struct symbols_place *place)
{
	if (!file->version->build_id) {
		place->obstacle = clean_once(symbols, NO_BUILD_ID);
		return NULL;
	}
	file->sought = file->sought ?: seek(symbols, file);
	if (file->sought->binary)
		name_in_binary(symbols, file->sought, place);
	else
		place->obstacle = file->sought->obstacle;
	return file->sought->binary;
}

/* A module's function is stored as "name [module]". */
static void name_in_kernel(struct symbols *symbols, const char *stored, struct symbols_place *place)
{
	const char *module = strstr(stored, " [");

	place->has_offset = TRUE;
	if (module) {
		place->file = clean_once(symbols, module + 1);
		stored = keep(symbols, g_strndup(stored, module - stored));
	}
	set_symbol(symbols, stored, place);
}

static void name_from_trace(struct symbols *symbols, const struct symbols_site *site,
			    struct symbols_place *place)
{
	const char *stored = sites_stored_name(site);

	if (stored && site->kind == SITE_KERNEL)
		name_in_kernel(symbols, stored, place);
	else if (stored)
		set_symbol(symbols, stored, place);
	else if (site->kind == SITE_GENERATED)
		place->obstacle = clean_once(symbols, NO_PERF_MAP);
}

/* Returns a copy of the place, with its frames in the same block. */
static struct symbols_place *with_frames(struct symbols *symbols, struct symbols_place place,
					 struct binary *binary)
{
	struct lines_frame found[LINES_MOST_FRAMES] = { 0 };
	guint count = binary && symbols->with_lines ? binary_lines(binary, place.offset, found) : 0;
	struct symbols_place *copy;
	struct symbols_frame *frames;

	place.nr_frames = MAX(count, 1);
	copy = g_malloc(sizeof(place) + place.nr_frames * sizeof(*frames));
	frames = (void *)(copy + 1);
	for (guint i = 0; i < place.nr_frames; i++) {
		/* Line 0 is the compiler's own code, which comes from no line. */
		place.source = found[i].line ? clean_once(symbols, found[i].source) : NULL;
		place.line = found[i].line;
		frames[i] = (struct symbols_frame){
			i ? demangle_once(symbols, found[i].symbol ?: "[inlined]", false) :
			    place.label,
			place.source, place.line
		};
	}
	place.frames = frames;
	*copy = place;
	return copy;
}

static struct symbols_place *describe(struct symbols *symbols, const struct symbols_site *site)
{
	const char *path = site->file->path;
	struct symbols_place place = {
		.file = clean_once(symbols, *path ? path : "[anonymous]"),
		.has_offset = site->kind == SITE_FILE || site->kind == SITE_VDSO,
		.offset = site->offset,
	};
	struct binary *binary = NULL;

	if (site->kind == SITE_FILE)
		binary = name_in_file(symbols, site->file, &place);
	else
		name_from_trace(symbols, site, &place);
	if (!place.label && *path == '/')
		place.label = keep(symbols, g_strdup_printf("[%s]", base_name(path)));
	place.label = place.label ?: place.file;
	return with_frames(symbols, place, binary);
}

const struct symbols_place *symbols_name(struct symbols *symbols, struct symbols_site *site)
{
	if (!site->place) {
		site->place = describe(symbols, site);
	} else if (site->later && !site->place->symbol && sites_stored_name(site)) {
		/* The name has come since. The place has one frame, and keeps its address. */
		set_symbol(symbols, sites_stored_name(site), site->place);
		site->place->obstacle = NULL;
		((struct symbols_frame *)(site->place + 1))->label = site->place->label;
	}
	return site->place;
}

struct symbols_place symbols_find(struct symbols *symbols, const struct appfp_sample *sample)
{
	struct symbols_site *site = symbols_locate_sample(symbols, sample);

	return site ? *symbols_name(symbols, site) : (struct symbols_place){ 0 };
}
