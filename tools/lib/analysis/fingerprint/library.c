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

/* Parsing is most of the time of a match against many files, so threads share it. */
#define FILES_PER_THREAD 64
#define MOST_THREADS 8

/* Once it has been read, it has a fingerprint or a fault. */
struct file {
	const char *path;
	char *fault;
	struct fingerprint *print;
};

struct walk {
	GHashTable *visited; /* "device:inode": links may lead to a file twice, or in a circle */
	GPtrArray *paths;    /* all that it has to look at */
	GArray *files;
	int next; /* the first file that no thread has taken */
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

static void add_file(struct walk *walk, const char *path, const char *fault)
{
	struct file file = { path, g_strdup(fault), NULL };

	g_array_append_val(walk->files, file);
}

static struct file *file_at(const struct walk *walk, guint index)
{
	return &g_array_index(walk->files, struct file, index);
}

static void *read_files(void *data)
{
	struct walk *walk = data;
	guint index;

	while ((index = g_atomic_int_add(&walk->next, 1)) < walk->files->len) {
		struct file *file = file_at(walk, index);
		g_autoptr(GError) error = NULL;

		if (!file->fault)
			file->print = load_path(file->path, &error);
		if (error)
			file->fault = g_strdup(error->message);
	}
	return NULL;
}

/* A thread that cannot be started leaves its share to the others. */
static void read_in_parallel(struct walk *walk)
{
	guint count = MIN(walk->files->len / FILES_PER_THREAD, g_get_num_processors());
	GThread *threads[MOST_THREADS] = { NULL };

	for (guint i = 1; i < count && i < MOST_THREADS; i++)
		threads[i] = g_thread_try_new("load", read_files, walk, NULL);
	read_files(walk);
	for (guint i = 1; i < MOST_THREADS; i++)
		if (threads[i])
			g_thread_join(threads[i]);
}

static void list_folder(struct walk *walk, const char *path)
{
	g_autoptr(GPtrArray) names = folder_names(path);

	if (!names) {
		add_file(walk, path, g_strerror(errno));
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
			add_file(walk, path, g_strerror(errno));
	} else if (S_ISDIR(status.st_mode)) {
		if (is_new(walk, &status))
			list_folder(walk, path);
	} else if (wanted && !named && !S_ISREG(status.st_mode)) {
		add_file(walk, path, "not a regular file");
	} else if (wanted && is_new(walk, &status)) {
		add_file(walk, path, NULL);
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

static struct walk walk_from(const char *path)
{
	struct walk walk = {
		.visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.paths = g_ptr_array_new_with_free_func(g_free),
		.files = g_array_new(FALSE, FALSE, sizeof(struct file)),
	};

	g_ptr_array_add(walk.paths, g_strdup(path));
	for (guint i = 0; i < walk.paths->len; i++)
		visit(&walk, walk.paths->pdata[i], !i);
	return walk;
}

static void walk_clear(struct walk *walk)
{
	for (guint i = 0; i < walk->files->len; i++)
		g_free(file_at(walk, i)->fault);
	g_array_unref(walk->files);
	g_ptr_array_unref(walk->paths);
	g_hash_table_unref(walk->visited);
}

GPtrArray *library_files(const char *path)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	struct walk walk = walk_from(path);

	for (guint i = 0; i < walk.files->len; i++)
		if (!file_at(&walk, i)->fault)
			g_ptr_array_add(paths, g_strdup(file_at(&walk, i)->path));
	walk_clear(&walk);
	return paths;
}

static void skip(struct library *library, const struct file *file)
{
	g_autofree char *sentence = g_strdup_printf("%s: %s", file->path, file->fault);

	g_ptr_array_add(library->skipped, text_clean(sentence));
}

struct library *library_open(const char *path, GError **error)
{
	struct library *library = library_new();
	struct walk walk = walk_from(path);

	read_in_parallel(&walk);
	for (guint i = 0; i < walk.files->len; i++)
		if (file_at(&walk, i)->print)
			library_add(library, file_at(&walk, i)->print);
		else
			skip(library, file_at(&walk, i));
	walk_clear(&walk);
	if (library->programs->len)
		return library;
	explain_emptiness(library, path, error);
	library_free(library);
	return NULL;
}
