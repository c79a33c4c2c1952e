// SPDX-License-Identifier: GPL-2.0-only
#include "model/changes/difference.h"

#include "util/sort.h"
#include "util/text.h"

#include <sys/stat.h>

struct listing {
	struct names *names;
	GArray *changes;
	GHashTable *vacated; /* the names that existed and are gone, by key_of() */
};

static const char *kind_of(guint type)
{
	switch (type) {
	case S_IFREG:
		return "file";
	case S_IFDIR:
		return "directory";
	case S_IFLNK:
		return "symlink";
	case S_IFIFO:
		return "fifo";
	case S_IFSOCK:
		return "socket";
	case S_IFBLK:
	case S_IFCHR:
		return "device";
	default:
		return NULL;
	}
}

/* Takes over the bytes. */
static char *cleaned(char *bytes)
{
	char *text = text_clean(bytes);

	g_free(bytes);
	return text;
}

static char *key_of(const struct name *name)
{
	g_autofree char *path = names_path(name);

	return g_strconcat(name->root ?: "", path, NULL);
}

/* Takes over `change`'s text. It is left out if nobody who is selected made it. */
static void add(struct listing *listing, const struct name *name, enum change_action action,
		const struct change_author *author, struct change change)
{
	if (!author->program) {
		g_free(change.path);
		g_free(change.to);
		return;
	}
	change.action = action;
	change.author = *author;
	change.path = cleaned(change.path ?: names_path(name));
	change.to = change.to ? cleaned(change.to) : NULL;
	change.root = name->root;
	change.kind = kind_of(name->file->type);
	change.is_new = name->file->is_new;
	change.count = 1;
	g_array_append_val(listing->changes, change);
}

/* Returns whether the name has taken the place of one that is gone. A directory and a file do not. */
static gboolean replaces(struct listing *listing, const struct name *name)
{
	g_autofree char *key = key_of(name);
	const struct name *old = g_hash_table_lookup(listing->vacated, key);

	return old && S_ISDIR(old->file->type) == S_ISDIR(name->file->type) &&
	       g_hash_table_remove(listing->vacated, key);
}

/* The link's own directory has been resolved, so only the dots that lead the text can be. */
static char *link_target(const struct name *link)
{
	g_autofree char *path = names_path(link);
	const char *text = link->file->link_text;

	if (*text == '/')
		return g_strdup(text);
	*strrchr(path, '/') = 0;
	while (*text == '.' || *text == '/') {
		size_t length = strcspn(text, "/");

		if (length == 2 && text[1] == '.' && *path)
			*strrchr(path, '/') = 0;
		else if (length > 2 || (length == 2 && text[1] != '.'))
			break;
		text += length + !!text[length];
	}
	return g_strconcat(path, *text || !*path ? "/" : "", text, NULL);
}

/* Returns whether it has listed the file as written. */
static gboolean list_new_name(struct listing *listing, const struct name *name)
{
	struct change change = { .replaced = replaces(listing, name) };
	const struct change_author *author = name->made.program ? &name->made : &name->moved;
	const struct named_file *file = name->file;
	gboolean written = FALSE;

	if (name->source && (file->listed_as || !file->is_new)) {
		change.to = names_path(file->listed_as ?: name->source);
		add(listing, name, CHANGE_LINKED, author, change);
	} else if (file->link_text) {
		g_autofree char *text = text_clean(file->link_text);

		change.to = link_target(name);
		change.link_text = g_string_chunk_insert_const(listing->names->texts, text);
		add(listing, name, CHANGE_LINKED, author, change);
	} else if (change.replaced && S_ISREG(file->type)) {
		add(listing, name, CHANGE_WRITTEN, file->written.program ? &file->written : author,
		    change);
		written = TRUE;
	} else {
		add(listing, name, CHANGE_CREATED, author, change);
	}
	return written;
}

static void list_old_name(struct listing *listing, const struct name *name)
{
	g_autofree char *from = NULL, *to = NULL;

	if (name->place.directory == name->origin.directory &&
	    name->place.text == name->origin.text)
		return;
	from = names_first_path(name);
	to = names_path(name);
	if (!g_str_equal(from, to))
		add(listing, name, CHANGE_RENAMED, &name->moved,
		    (struct change){ .path = g_steal_pointer(&from),
				     .to = g_steal_pointer(&to),
				     .replaced = replaces(listing, name) });
}

/* The name of the directory under the root that holds it, or NULL. `*next` is the one in that. */
static const char *top_of(const struct name *name, const char **next)
{
	const char *top = NULL;

	for (*next = NULL; name->place.directory; name = name->place.directory) {
		*next = top;
		top = name->place.text;
	}
	return top;
}

static void list_contents(struct listing *listing, const struct name *name)
{
	const struct named_file *file = name->file;
	const char *next, *top = top_of(name, &next);
	gboolean in_proc = !g_strcmp0(top, "proc");

	/* What a process tells the kernel about itself ends with it. */
	if (in_proc && next && g_ascii_isdigit(*next))
		return;
	/* A setting of the kernel has no length. */
	if (!file->is_new && !in_proc && g_strcmp0(top, "sys"))
		add(listing, name, CHANGE_TRUNCATED, &file->truncated, (struct change){ 0 });
	if (file->written.program)
		add(listing, name, CHANGE_WRITTEN, &file->written, (struct change){ 0 });
	else
		add(listing, name, CHANGE_WRITTEN, &file->mapped,
		    (struct change){ .mapped = TRUE });
}

static void list_attributes(struct listing *listing, const struct name *name)
{
	const struct named_file *file = name->file;

	if (file->mode == CHANGE_NO_MODE ? !file->is_new : file->mode != file->mode_before)
		add(listing, name, CHANGE_MODE, &file->chmodded,
		    (struct change){ .mode_before = file->mode_before, .mode = file->mode });
	if (memcmp(&file->owner, &file->owner_before, sizeof(file->owner)))
		add(listing, name, CHANGE_OWNER, &file->chowned,
		    (struct change){ .owner_before = file->owner_before, .owner = file->owner });
}

/* What was done to a file stands under the first of its names. */
static void list_name(struct listing *listing, const struct name *name)
{
	gboolean written = FALSE;

	if (name->existed)
		list_old_name(listing, name);
	else
		written = list_new_name(listing, name);
	if (name->file->listed_as)
		return;
	name->file->listed_as = name;
	if (!written)
		list_contents(listing, name);
	list_attributes(listing, name);
}

static void list_deletion(void *key, void *value, void *listing)
{
	const struct name *name = value;

	add(listing, name, CHANGE_DELETED, &name->deleted,
	    (struct change){ .path = names_first_path(name) });
}

/* Two can have one key, if a directory has taken the place of another. */
static void vacate(struct listing *listing, struct name *name)
{
	char *key = key_of(name);
	struct name *earlier = g_hash_table_lookup(listing->vacated, key);
	g_autofree char *first = earlier ? names_first_path(earlier) : NULL;
	g_autofree char *second = earlier ? names_first_path(name) : NULL;

	if (earlier && g_strcmp0(first, second))
		list_deletion(NULL, earlier, listing);
	g_hash_table_insert(listing->vacated, key, name);
}

static int by_path(const void *a, const void *b)
{
	const struct change *left = a, *right = b;

	return g_strcmp0(left->root, right->root)      ?:
		       strcmp(left->path, right->path) ?:
							 sort_ascending(left->action, right->action);
}

void difference_list(struct names *names, GArray *changes)
{
	g_autoptr(GHashTable)
		vacated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct listing listing = { names, changes, vacated };

	for (guint i = 0; i < names->all->len; i++) {
		struct name *name = names->all->pdata[i];

		if (name->existed && name->gone)
			vacate(&listing, name);
	}
	for (guint i = 0; i < names->all->len; i++)
		if (names_is_present(names->all->pdata[i]))
			list_name(&listing, names->all->pdata[i]);
	g_hash_table_foreach(vacated, list_deletion, &listing);
	g_array_sort(changes, by_path);
}
