// SPDX-License-Identifier: GPL-2.0-only
#include "model/changes/replay.h"

#include "input/trace/change.h"

#include <sys/stat.h>

/* An object whose contents a write changes, or one that is not described yet. */
struct object {
	guint64 id;
	struct name *name;     /* the last that it was given */
	struct name *writable; /* under which it was last opened to write */
	gboolean is_lost;      /* it has a name, which is not known */
	/* Writes are summed, and come late. They wait here until the file has a name. */
	struct change_author written;
};

struct bound_socket {
	guint64 thread;
	const struct name *name;
};

struct replay *replay_new(void)
{
	struct replay *replay = g_new(struct replay, 1);

	*replay = (struct replay){
		.names = names_new(),
		.objects = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
		.sockets = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
	};
	return replay;
}

void replay_free(struct replay *replay)
{
	names_free(replay->names);
	g_hash_table_unref(replay->objects);
	g_hash_table_unref(replay->sockets);
	g_free(replay);
}

static struct object *find_object(struct replay *replay, guint64 id)
{
	struct object *object = g_hash_table_lookup(replay->objects, &id);

	if (object)
		return object;
	object = g_new(struct object, 1);
	*object = (struct object){ .id = id };
	g_hash_table_add(replay->objects, object);
	return object;
}

static struct name *find(struct replay *replay, const struct replay_root *root, const char *path,
			 guint mode)
{
	g_autofree char *whole = g_strconcat(root->prefix, path, NULL);
	struct name *name = names_find(replay->names, root->label, whole);

	name->file->type = mode & S_IFMT ?: name->file->type;
	return name;
}

static struct name *make(struct replay *replay, const struct replay_root *root, const char *path,
			 guint mode, const struct change_author *author)
{
	struct name *name = find(replay, root, path, mode);

	names_renew(replay->names, name, mode & S_IFMT);
	name->made = *author;
	return name;
}

static void describe(struct replay *replay, const struct appfp_object_info *record,
		     const struct replay_root *root)
{
	struct object *object;

	if (!S_ISREG(record->mode) && !S_ISBLK(record->mode))
		return;
	object = find_object(replay, record->id);
	if (record->flags & APPFP_OBJECT_NAMELESS) {
		object->name = object->name ?: names_make_nameless(replay->names);
		object->name->file->type = record->mode & S_IFMT;
	} else if (!*record->name || (record->flags & APPFP_OBJECT_NAME_LOST)) {
		object->is_lost = TRUE;
	} else if (*record->name == '/') {
		object->name = find(replay, root, record->name, record->mode);
		/* This is the mode before, if an ACL changes it. */
		if (!object->name->file->chmodded.program)
			object->name->file->mode_before = (int)(record->mode & ALLPERMS);
	}
}

/* A descriptor that is passed on keeps the flag of the open that created its file. */
static void open_file(struct replay *replay, const struct appfp_descriptor *record,
		      const struct change_author *author)
{
	struct object *object = g_hash_table_lookup(replay->objects, &record->object);
	gboolean creates = record->flags & APPFP_OPEN_CREATED;

	if (!object || (record->op != APPFP_FD_OPEN && record->op != APPFP_FD_OTHER))
		return;
	if (!object->name) {
		replay->unnamed += creates && object->is_lost;
		return;
	}
	if (creates && (record->op == APPFP_FD_OPEN || !object->name->file->is_new)) {
		int mode = object->name->file->mode_before;

		names_renew(replay->names, object->name, S_IFREG);
		object->name->file->mode_before = mode;
		object->name->made = *author;
	}
	if (record->flags & APPFP_OPEN_WRITE)
		object->writable = object->name;
}

static void write_file(struct replay *replay, const struct appfp_traffic *record,
		       const struct change_author *author)
{
	struct object *object = record->written_bytes ? find_object(replay, record->object) : NULL;
	struct name *name = object ? object->writable ?: object->name : NULL;

	if (object)
		change_sign(name ? &name->file->written : &object->written, author);
}

static void settle_object(void *key, void *value, void *data)
{
	struct object *object = value;
	struct replay *replay = data;

	if (object->name)
		change_sign(&object->name->file->written, &object->written);
	else if (object->is_lost && object->written.program)
		replay->unnamed++;
}

void replay_finish(struct replay *replay)
{
	g_hash_table_foreach(replay->objects, settle_object, replay);
}

/* The file at the first path. It is NULL for one that was deleted before anybody saw it. */
static struct name *subject_of(struct replay *replay, const struct appfp_change *record,
			       const struct replay_root *root)
{
	g_autofree char *plain = NULL;

	if (record->flags & APPFP_CHANGE_NAMELESS)
		return find_object(replay, record->object)->name;
	if (record->flags & APPFP_CHANGE_SPELLED)
		plain = g_canonicalize_filename(record->paths, "/");
	return find(replay, root, plain ?: record->paths, record->mode);
}

static void make_node(struct replay *replay, const struct appfp_change *record,
		      const struct replay_root *root, const struct change_author *author)
{
	struct name *name = make(replay, root, record->paths, record->mode, author);
	struct bound_socket bound = { record->thread, name };

	if (record->op == APPFP_CHANGE_SYMLINK)
		name->file->link_text = g_string_chunk_insert(replay->names->texts,
							      change_second_path(record));
	else if (S_ISSOCK(record->mode))
		g_hash_table_add(replay->sockets, g_memdup2(&bound, sizeof(bound)));
}

static void link_file(struct replay *replay, const struct appfp_change *record,
		      const struct replay_root *root, const struct change_author *author)
{
	struct name *source = subject_of(replay, record, root);
	struct name *name = make(replay, root, change_second_path(record), record->mode, author);

	if (!source || source == name)
		return;
	name->file = source->file;
	name->source = source;
}

static void rename_file(struct replay *replay, const struct appfp_change *record,
			const struct replay_root *root, const struct change_author *author)
{
	struct name *name = find(replay, root, record->paths, record->mode);
	struct name *onto = find(replay, root, change_second_path(record), record->other_mode);

	if (record->flags & APPFP_CHANGE_EXCHANGE) {
		names_exchange(name, onto, author);
		return;
	}
	if (!record->other_mode)
		names_renew(replay->names, onto, 0);
	names_move(name, onto, author);
	if (record->flags & APPFP_CHANGE_WHITEOUT)
		make(replay, root, record->paths, S_IFCHR, author);
}

/* An ACL's record comes too late for the mode before, and may not have the new one. */
static void set_mode(struct named_file *file, const struct appfp_change *record,
		     const struct change_author *author)
{
	if (!file->chmodded.program && record->op == APPFP_CHANGE_MODE)
		file->mode_before = record->mode & ALLPERMS;
	file->mode = record->other_mode ? record->other_mode & ALLPERMS : CHANGE_NO_MODE;
	change_sign(&file->chmodded, author);
}

static void alter_file(struct named_file *file, const struct appfp_change *record,
		       const struct change_author *author)
{
	switch (record->op) {
	case APPFP_CHANGE_TRUNCATE:
		change_sign(&file->truncated, author);
		break;
	case APPFP_CHANGE_WRITE:
		change_sign(&file->written, author);
		break;
	case APPFP_CHANGE_MAP:
		change_sign(&file->mapped, author);
		break;
	case APPFP_CHANGE_MODE:
	case APPFP_CHANGE_ACL:
		set_mode(file, record, author);
		break;
	case APPFP_CHANGE_OWNER:
		if (!file->chowned.program)
			file->owner_before = record->owner;
		file->owner = record->new_owner;
		change_sign(&file->chowned, author);
		break;
	default:
		break;
	}
}

static void change(struct replay *replay, const struct appfp_change *record,
		   const struct replay_root *root, const struct change_author *author)
{
	struct name *name;

	if (record->flags & APPFP_CHANGE_CUT) {
		replay->unnamed++;
	} else if (record->op == APPFP_CHANGE_MAKE || record->op == APPFP_CHANGE_SYMLINK) {
		make_node(replay, record, root, author);
	} else if (record->op == APPFP_CHANGE_LINK) {
		link_file(replay, record, root, author);
	} else if (record->op == APPFP_CHANGE_RENAME) {
		rename_file(replay, record, root, author);
	} else {
		name = subject_of(replay, record, root);
		if (name && record->op == APPFP_CHANGE_DELETE)
			names_delete(name, author);
		else if (name)
			alter_file(name->file, record, author);
	}
}

void replay_record(struct replay *replay, const struct appfp_record *record,
		   const struct replay_root *root, const struct change_author *author)
{
	const void *body = record;

	if (record->type == APPFP_RECORD_OBJECT)
		describe(replay, body, root);
	else if (record->type == APPFP_RECORD_DESCRIPTOR)
		open_file(replay, body, author);
	else if (record->type == APPFP_RECORD_TRAFFIC)
		write_file(replay, body, author);
	else if (record->type == APPFP_RECORD_CHANGE)
		change(replay, body, root, author);
}

char *replay_socket_path(const struct replay *replay, guint64 thread)
{
	const struct bound_socket *bound = g_hash_table_lookup(replay->sockets, &thread);

	return bound ? names_path(bound->name) : NULL;
}
