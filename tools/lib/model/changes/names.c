// SPDX-License-Identifier: GPL-2.0-only
#include "model/changes/names.h"

/* No path is deeper. Damage can make the directories of names that are gone into a ring. */
#define MOST_DEPTH 2048

static void name_free(void *data)
{
	struct name *name = data;

	if (name->children)
		g_hash_table_unref(name->children);
	g_free(name);
}

struct names *names_new(void)
{
	struct names *names = g_new(struct names, 1);

	*names = (struct names){
		.all = g_ptr_array_new_with_free_func(name_free),
		.files = g_ptr_array_new_with_free_func(g_free),
		.roots = g_hash_table_new(g_str_hash, g_str_equal),
		.texts = g_string_chunk_new(4096),
	};
	return names;
}

void names_free(struct names *names)
{
	g_ptr_array_unref(names->all);
	g_ptr_array_unref(names->files);
	g_hash_table_unref(names->roots);
	g_string_chunk_free(names->texts);
	g_free(names);
}

static struct named_file *add_file(struct names *names)
{
	struct named_file *file = g_new(struct named_file, 1);

	*file = (struct named_file){ .mode_before = CHANGE_NO_MODE, .mode = CHANGE_NO_MODE };
	g_ptr_array_add(names->files, file);
	return file;
}

static struct name *add_name(struct names *names, const char *root)
{
	struct name *name = g_new(struct name, 1);

	*name = (struct name){ .existed = TRUE, .root = root, .file = add_file(names) };
	g_ptr_array_add(names->all, name);
	return name;
}

static void enter(struct name *name, struct name_place place)
{
	struct name *directory = place.directory;

	name->place = place;
	directory->children = directory->children ?: g_hash_table_new(g_str_hash, g_str_equal);
	g_hash_table_replace(directory->children, (char *)place.text, name);
}

static void leave(struct name *name)
{
	g_hash_table_remove(name->place.directory->children, name->place.text);
}

static struct name *find_root(struct names *names, const char *root)
{
	struct name *name = g_hash_table_lookup(names->roots, root ?: "");
	char *key;

	if (name)
		return name;
	key = g_string_chunk_insert_const(names->texts, root ?: "");
	name = add_name(names, root ? key : NULL);
	g_hash_table_insert(names->roots, key, name);
	return name;
}

static struct name *find_child(struct names *names, struct name *directory, const char *text)
{
	struct name *name = directory->children ? g_hash_table_lookup(directory->children, text) :
						  NULL;

	if (name)
		return name;
	name = add_name(names, directory->root);
	name->origin = (struct name_place){ directory,
					    g_string_chunk_insert_const(names->texts, text) };
	enter(name, name->origin);
	return name;
}

struct name *names_find(struct names *names, const char *root, const char *path)
{
	struct name *name = find_root(names, root);
	g_autofree char *copy = g_strdup(path);
	char *rest = copy;

	for (const char *text; (text = strsep(&rest, "/"));)
		if (*text)
			name = find_child(names, name, text);
	return name;
}

void names_renew(struct names *names, struct name *name, guint type)
{
	GHashTableIter iter;
	void *child;

	if (name->children)
		for (g_hash_table_iter_init(&iter, name->children);
		     g_hash_table_iter_next(&iter, NULL, &child); g_hash_table_iter_remove(&iter))
			((struct name *)child)->gone = TRUE;
	*name = (struct name){
		.place = name->place,
		.gone = name->gone,
		.root = name->root,
		.children = name->children,
		.file = add_file(names),
	};
	name->file->is_new = TRUE;
	name->file->type = type;
}

struct name *names_make_nameless(struct names *names)
{
	struct name *name = add_name(names, NULL);

	name->gone = TRUE;
	name->existed = FALSE;
	name->file->is_new = TRUE;
	return name;
}

void names_delete(struct name *name, const struct change_author *author)
{
	if (!name->place.directory || name->gone)
		return;
	leave(name);
	name->gone = TRUE;
	name->deleted = *author;
	if (name->existed)
		name->place = name->origin;
}

/* Both are present, so their directories lead to a root. */
static gboolean holds(const struct name *directory, const struct name *name)
{
	while (name && name != directory)
		name = name->place.directory;
	return name != NULL;
}

static gboolean are_apart(const struct name *one, const struct name *other)
{
	return one->place.directory && other->place.directory && !holds(one, other) &&
	       !holds(other, one);
}

void names_move(struct name *name, struct name *onto, const struct change_author *author)
{
	struct name_place place = onto->place;

	if (!are_apart(name, onto))
		return;
	names_delete(onto, author);
	leave(name);
	enter(name, place);
	change_sign(&name->moved, author);
}

void names_exchange(struct name *one, struct name *other, const struct change_author *author)
{
	struct name_place place = one->place;

	if (!are_apart(one, other))
		return;
	enter(one, other->place);
	enter(other, place);
	change_sign(&one->moved, author);
	change_sign(&other->moved, author);
}

gboolean names_is_present(const struct name *name)
{
	while (name && !name->gone)
		name = name->place.directory;
	return !name;
}

static char *path_of(const struct name *name, gboolean first)
{
	const char *parts[MOST_DEPTH];
	GString *path = g_string_new(NULL);
	guint depth = 0;

	while (name->place.directory && depth < MOST_DEPTH) {
		const struct name_place *place = first && name->existed ? &name->origin :
									  &name->place;

		parts[depth++] = place->text;
		name = place->directory;
	}
	while (depth)
		g_string_append(g_string_append_c(path, '/'), parts[--depth]);
	return g_string_free(path->len ? path : g_string_append_c(path, '/'), FALSE);
}

char *names_path(const struct name *name)
{
	return path_of(name, FALSE);
}

char *names_first_path(const struct name *name)
{
	return path_of(name, TRUE);
}
