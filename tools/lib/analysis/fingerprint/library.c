// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/library.h"

#include "util/folder.h"
#include "analysis/fingerprint/load.h"
#include "util/text.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#define SUFFIX ".fp"

struct walk {
	struct library *library;
	GHashTable *visited; /* "device:inode": links may lead to a file twice, or in a circle */
	GPtrArray *paths;    /* all that it has to look at */
	GPtrArray *files;    /* if not NULL, the fingerprints are listed here and not read */
};

static struct library *library_new(void)
{
	struct library *library = g_new(struct library, 1);

	library->programs = g_ptr_array_new_with_free_func((GDestroyNotify)fingerprint_free);
	library->by_name = g_hash_table_new(g_str_hash, g_str_equal);
	library->skipped = g_ptr_array_new_with_free_func(g_free);
	return library;
}

void library_free(struct library *library)
{
	g_hash_table_unref(library->by_name);
	g_ptr_array_unref(library->programs);
	g_ptr_array_unref(library->skipped);
	g_free(library);
}

const struct fingerprint *library_find(const struct library *library, const char *name)
{
	return g_hash_table_lookup(library->by_name, name);
}

/* Takes over the fingerprint. */
static void library_add(struct library *library, struct fingerprint *print)
{
	const struct fingerprint *namesake = library_find(library, print->name);

	if (namesake) {
		g_ptr_array_extend_and_steal(namesake->runs, print->runs);
		g_free(print);
		return;
	}
	g_hash_table_insert(library->by_name, (char *)print->name, print);
	g_ptr_array_add(library->programs, print);
}

static void skip(struct library *library, const char *path, const char *reason)
{
	g_autofree char *sentence = g_strdup_printf("%s: %s", path, reason);

	g_ptr_array_add(library->skipped, text_clean(sentence));
}

static void read_file(struct library *library, const char *path)
{
	g_autoptr(GError) error = NULL;
	struct fingerprint *print = load_path(path, &error);

	if (print)
		library_add(library, print);
	else
		skip(library, path, error->message);
}

static void list_folder(struct walk *walk, const char *path)
{
	g_autoptr(GPtrArray) names = folder_names(path);

	if (!names) {
		skip(walk->library, path, g_strerror(errno));
		return;
	}
	for (guint i = 0; i < names->len; i++)
		g_ptr_array_add(walk->paths, g_build_filename(path, names->pdata[i], NULL));
}

static gboolean has_suffix(const char *path)
{
	size_t length = strlen(path);

	return length > strlen(SUFFIX) &&
	       !g_ascii_strcasecmp(path + length - strlen(SUFFIX), SUFFIX);
}

static gboolean is_new(struct walk *walk, const struct stat *status)
{
	return g_hash_table_add(walk->visited, g_strdup_printf("%ju:%ju", (uintmax_t)status->st_dev,
							       (uintmax_t)status->st_ino));
}

/* `named` says that the user gave the path, so that it is a fingerprint whatever its name. */
static void visit(struct walk *walk, const char *path, gboolean named)
{
	gboolean wanted = named || has_suffix(path);
	struct stat status;

	if (stat(path, &status)) {
		if (wanted)
			skip(walk->library, path, g_strerror(errno));
	} else if (S_ISDIR(status.st_mode)) {
		if (is_new(walk, &status))
			list_folder(walk, path);
	} else if (wanted && !named && !S_ISREG(status.st_mode)) {
		skip(walk->library, path, "not a regular file");
	} else if (wanted && is_new(walk, &status)) {
		if (walk->files)
			g_ptr_array_add(walk->files, g_strdup(path));
		else
			read_file(walk->library, path);
	}
}

static void explain_emptiness(const struct library *library, const char *path, GError **error)
{
	const GPtrArray *skipped = library->skipped;

	if (!skipped->len)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
			    "%s holds no *" SUFFIX " file: make one with --fingerprint", path);
	else if (skipped->len == 1)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s",
			    (char *)skipped->pdata[0]);
	else
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
			    "none of the %u fingerprints can be read; the first is %s",
			    skipped->len, (char *)skipped->pdata[0]);
}

static struct library *walk_from(const char *path, GPtrArray *files)
{
	g_autoptr(GHashTable)
		visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	struct walk walk = { library_new(), visited, paths, files };

	g_ptr_array_add(paths, g_strdup(path));
	for (guint i = 0; i < paths->len; i++)
		visit(&walk, paths->pdata[i], !i);
	return walk.library;
}

GPtrArray *library_files(const char *path)
{
	GPtrArray *files = g_ptr_array_new_with_free_func(g_free);

	library_free(walk_from(path, files));
	return files;
}

struct library *library_open(const char *path, GError **error)
{
	struct library *library = walk_from(path, NULL);

	if (library->programs->len)
		return library;
	explain_emptiness(library, path, error);
	library_free(library);
	return NULL;
}
