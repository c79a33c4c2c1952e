// SPDX-License-Identifier: GPL-2.0-only
#include "listing.h"

#include <sys/stat.h>

#include "report.h"
#include "shell.h"

struct listed {
	struct stat status;
	char *contents; /* a digest, or a link's text */
};

static void list(GHashTable *listing, const char *path)
{
	struct listed *file = g_new0(struct listed, 1);
	g_autoptr(GDir) directory = NULL;
	g_autofree char *bytes = NULL;
	gsize size;

	CHECK(!lstat(path, &file->status));
	g_hash_table_insert(listing, g_strdup(path), file);
	if (S_ISLNK(file->status.st_mode))
		file->contents = g_file_read_link(path, NULL);
	if (S_ISREG(file->status.st_mode) && g_file_get_contents(path, &bytes, &size, NULL))
		file->contents = g_compute_checksum_for_data(G_CHECKSUM_MD5, (void *)bytes, size);
	if (S_ISDIR(file->status.st_mode))
		directory = g_dir_open(path, 0, NULL);
	for (const char *name; directory && (name = g_dir_read_name(directory));)
		list(listing, g_build_filename(path, name, NULL));
}

GHashTable *listing_take(const char *directory)
{
	GHashTable *listing = g_hash_table_new(g_str_hash, g_str_equal);

	list(listing, g_canonicalize_filename(directory, NULL));
	return listing;
}

static bool is_within(const char *path, const char *top)
{
	return g_str_has_prefix(path, top) && (!path[strlen(top)] || path[strlen(top)] == '/');
}

static bool is(const json_t *change, const char *action)
{
	return !strcmp(get_string(change, "action"), action);
}

static bool has_replaced(const json_t *change)
{
	return json_is_true(json_object_get(change, "replaced"));
}

/* Where a path of before is said to be now: by its innermost rename, or nowhere. */
static char *destination(const char *path, const json_t *changes)
{
	const json_t *rename = NULL, *change;
	size_t i;

	json_array_foreach(changes, i, change) {
		if (is(change, "deleted") && !strcmp(get_string(change, "path"), path))
			return NULL;
		if (is(change, "renamed") && is_within(path, get_string(change, "path")) &&
		    (!rename || is_within(get_string(change, "path"), get_string(rename, "path"))))
			rename = change;
	}
	return rename ? g_strconcat(get_string(rename, "to"),
				    path + strlen(get_string(rename, "path")), NULL) :
			g_strdup(path);
}

/* A file that has moved takes the place of one that has not. */
static GHashTable *move_and_delete(GHashTable *before, const json_t *changes)
{
	GHashTable *moved = g_hash_table_new(g_str_hash, g_str_equal);

	for (GList *at = g_hash_table_get_keys(before); at; at = at->next) {
		char *to = destination(at->data, changes);

		if (to && (strcmp(to, at->data) || !g_hash_table_contains(moved, to)))
			g_hash_table_insert(moved, to,
					    g_memdup2(g_hash_table_lookup(before, at->data),
						      sizeof(struct listed)));
	}
	return moved;
}

static bool have_same_contents(const struct listed *one, const struct listed *other)
{
	return S_ISDIR(one->status.st_mode) ||
	       (!g_strcmp0(one->contents, other->contents) &&
		one->status.st_ino == other->status.st_ino &&
		!memcmp(&one->status.st_mtim, &other->status.st_mtim, sizeof(struct timespec)));
}

static char *owner_of(const struct listed *file)
{
	return g_strdup_printf("%u:%u", file->status.st_uid, file->status.st_gid);
}

/* `old` is the file that had the path once the renames are made, or NULL. */
static bool is_true(const json_t *change, const struct listed *old, const struct listed *new)
{
	const char *after = json_string_value(json_object_get(change, "after"));

	if (!new || (!old && has_replaced(change)))
		return false;
	if (is(change, "created") || is(change, "linked"))
		return !old || has_replaced(change);
	if (is(change, "owner"))
		return !strcmp(after, owner_of(new));
	if (is(change, "mode"))
		return !after || strtoul(after, NULL, 8) == (ALLPERMS & new->status.st_mode);
	return !old || !have_same_contents(old, new);
}

static void apply(GHashTable *expected, const json_t *change, struct listed *new)
{
	const char *path = get_string(change, "path");
	struct listed *file = g_hash_table_lookup(expected, path);

	if (is(change, "created") || is(change, "linked") || has_replaced(change)) {
		g_hash_table_insert(expected, (char *)path, new);
	} else if (file && is(change, "mode")) {
		file->status.st_mode = new->status.st_mode;
	} else if (file && is(change, "owner")) {
		file->status.st_uid = new->status.st_uid;
		file->status.st_gid = new->status.st_gid;
	} else if (file) {
		file->contents = new->contents;
		file->status.st_mtim = new->status.st_mtim;
	}
}

static void find_missed(GString *faults, GHashTable *expected, GHashTable *after)
{
	for (GList *at = g_hash_table_get_keys(after); at; at = at->next) {
		const struct listed *one = g_hash_table_lookup(expected, at->data);
		const struct listed *other = g_hash_table_lookup(after, at->data);

		if (!one || one->status.st_mode != other->status.st_mode ||
		    strcmp(owner_of(one), owner_of(other)) || !have_same_contents(one, other))
			g_string_append_printf(faults, "missed: %s\n", (char *)at->data);
		g_hash_table_remove(expected, at->data);
	}
	for (GList *at = g_hash_table_get_keys(expected); at; at = at->next)
		g_string_append_printf(faults, "missed that it is gone: %s\n", (char *)at->data);
}

char *listing_check(GHashTable *before, const char *directory, const json_t *changes)
{
	GHashTable *moved = move_and_delete(before, changes), *after = listing_take(directory);
	GHashTable *expected = move_and_delete(before, changes);
	char *top = g_canonicalize_filename(directory, NULL);
	GString *faults = g_string_new(NULL);
	const json_t *change;
	size_t i;

	json_array_foreach(changes, i, change) {
		const char *path = get_string(change, "path");
		struct listed *new = g_hash_table_lookup(after, path);
		bool leaves = is(change, "deleted") || is(change, "renamed");

		if (!is_within(path, top) || is(change, "executed") ||
		    !g_strcmp0(json_string_value(json_object_get(change, "kind")), "unix"))
			continue;
		if (leaves ? !g_hash_table_contains(before, path) :
			     !is_true(change, g_hash_table_lookup(moved, path), new))
			g_string_append_printf(faults, "invented: %s %s\n",
					       get_string(change, "action"), path);
		else if (!leaves)
			apply(expected, change, new);
	}
	find_missed(faults, expected, after);
	return faults->str;
}
