// SPDX-License-Identifier: GPL-2.0-only
/*
 * The part of a path that lies within its mount is read from the dentries each time. A module cannot
 * see where a mount is attached, so that part comes from d_path(), and is kept. Anything unusual is
 * left to d_path() altogether.
 */

#include <linux/fs_struct.h>
#include <linux/hash.h>
#include <linux/mount.h>
#include "base/compat.h"
#include "discover/roots.h"
#include "member/names.h"

/* So many names of NAME_MAX bytes fit into a path, after any prefix. */
#define MAX_DEPTH 15

static_assert(sizeof_field(struct appfp_prefix, words) + MAX_DEPTH * (NAME_MAX + 1) < PATH_MAX);

/* The way up from a dentry to the task's root or to the top of its mount. */
struct climb {
	u32 renames;
	u32 depth;
	struct qstr names[MAX_DEPTH];
};

static const struct appfp_prefix no_prefix = { .is_under_root = true };

void appfp_paths_forget_mounts(struct appfp_discovery *discovery)
{
	atomic_inc_return_release(&discovery->mounts);
}

static bool is_root(const struct path *root)
{
	return READ_ONCE(current->fs->root.mnt) == root->mnt &&
	       READ_ONCE(current->fs->root.dentry) == root->dentry;
}

/* A mount that expires is freed with no call to tell of it. */
static noinline bool learn(struct appfp_discovery *discovery, struct appfp_prefix *prefix,
			   struct vfsmount *mount, struct path root)
{
	char *text = this_cpu_ptr(discovery->workspaces)->prefix;
	struct path top = { .mnt = mount, .dentry = mount->mnt_root };
	size_t length;

	prefix->mount = NULL;
	if ((READ_ONCE(mount->mnt_flags) & MNT_SHRINKABLE) || d_unlinked(top.dentry))
		return false;
	length = appfp_name_path(&top, text);
	if (!length || length > sizeof(prefix->words) || *text != '/' || !is_root(&root))
		return false;
	memcpy(prefix->words, text, ALIGN(length, sizeof(long)));
	prefix->length = length - (length == 1);
	prefix->is_under_root = path_is_under(&top, &root);
	prefix->root = root;
	prefix->mount = mount;
	return true;
}

static noinline void forget(struct appfp_prefixes *prefixes, u32 renames, u32 mounts)
{
	for (size_t i = 0; i < ARRAY_SIZE(prefixes->at); i++)
		prefixes->at[i].mount = NULL;
	prefixes->renames = renames;
	prefixes->mounts = mounts;
}

static __always_inline const struct appfp_prefix *prefix_of(struct appfp_discovery *discovery,
							    struct vfsmount *mount,
							    struct path root, u32 renames)
{
	struct appfp_prefixes *prefixes = &this_cpu_ptr(discovery->workspaces)->prefixes;
	struct appfp_prefix *prefix = &prefixes->at[hash_ptr(mount, APPFP_PREFIX_BITS)];
	/* Pairs with appfp_paths_forget_mounts(). */
	u32 mounts = atomic_read_acquire(&discovery->mounts);

	if (unlikely(prefixes->renames != renames || prefixes->mounts != mounts))
		forget(prefixes, renames, mounts);
	if (likely(prefix->mount == mount && path_equal(&prefix->root, &root)))
		return prefix;
	return learn(discovery, prefix, mount, root) ? prefix : NULL;
}

static __always_inline bool was_disturbed(const struct climb *climb)
{
	return unlikely(read_seqretry(&rename_lock, climb->renames));
}

/*
 * Returns what precedes the names, or NULL if it fails. Preemption is off, which keeps the dentries
 * and their names from being freed. A name and its length match only if nothing was renamed.
 */
static __always_inline const struct appfp_prefix *ascend(struct appfp_discovery *discovery,
							 struct climb *climb,
							 struct vfsmount *mount,
							 const struct dentry *dentry)
{
	const struct dentry *own_root, *parent;
	struct path root;

	if (unlikely(!current->fs))
		return NULL;
	root = appfp_root_peek(&current->fs->root);
	own_root = root.mnt == mount ? root.dentry : NULL;
	climb->renames = raw_seqcount_begin(&rename_lock.seqcount);
	for (climb->depth = 0; dentry != own_root; dentry = parent) {
		if (dentry == mount->mnt_root)
			return prefix_of(discovery, mount, root, climb->renames);
		parent = READ_ONCE(dentry->d_parent);
		if (unlikely(parent == dentry || climb->depth == MAX_DEPTH))
			return NULL;
		climb->names[climb->depth].name = READ_ONCE(dentry->d_name.name);
		climb->names[climb->depth].len = READ_ONCE(dentry->d_name.len);
		if (unlikely(climb->names[climb->depth++].len > NAME_MAX))
			return NULL;
	}
	return &no_prefix;
}

/* @from is aligned, so its last word lies in the same allocation. Returns the end of the copy. */
static __always_inline char *copy_words(char *to, const void *from, size_t length)
{
	for (size_t done = 0; done < length; done += sizeof(long)) {
		unsigned long word = read_word_at_a_time(from + done);

		__builtin_memcpy(to + done, &word, sizeof(word));
	}
	return to + length;
}

/*
 * Returns the length, or 0 if it fails. The path of an entry must end with the entry's name, and so
 * fails if the entry is itself the task's root or the top of the mount.
 */
static __always_inline size_t write(struct appfp_discovery *discovery, struct vfsmount *mount,
				    const struct dentry *dentry, const bool is_entry, char *text)
{
	struct climb climb __uninitialized;
	const struct appfp_prefix *prefix = ascend(discovery, &climb, mount, dentry);
	char *end;

	if (unlikely(!prefix || (is_entry && !climb.depth)) || was_disturbed(&climb))
		return 0;
	end = copy_words(text, prefix->words, prefix->length);
	while (climb.depth--) {
		*end++ = '/';
		end = copy_words(end, climb.names[climb.depth].name, climb.names[climb.depth].len);
	}
	if (unlikely(end == text))
		*end++ = '/';
	__builtin_memset(end, 0, APPFP_RECORD_ALIGN);
	return was_disturbed(&climb) ? 0 : end - text;
}

size_t appfp_paths_name(struct appfp_discovery *discovery, const struct path *path, char *text)
{
	const struct dentry *dentry = path->dentry;
	size_t length = 0;

	if (likely(!d_unlinked(dentry) && !(dentry->d_op && dentry->d_op->d_dname)))
		length = write(discovery, path->mnt, dentry, false, text);
	return length ?: appfp_name_path(path, text);
}

/* The directory's lock keeps the name from changing. */
static noinline size_t name_entry_slowly(const struct path *dir, const struct qstr *name,
					 char *text)
{
	size_t length = appfp_name_path(dir, text);

	if (!length || length + 1 + name->len >= PATH_MAX) {
		length = 0;
	} else {
		length -= length == 1;
		text[length++] = '/';
		memcpy(text + length, name->name, name->len);
		length += name->len;
	}
	memset(text + length, 0, APPFP_RECORD_ALIGN);
	return length;
}

size_t appfp_paths_name_entry(struct appfp_discovery *discovery, const struct path *dir,
			      const struct dentry *entry, char *text)
{
	size_t length = write(discovery, dir->mnt, entry, true, text);

	return length ?: name_entry_slowly(dir, &entry->d_name, text);
}

size_t appfp_paths_name_sibling(const char *dir, const char *end, const struct dentry *entry,
				char *text)
{
	char *at = text;

	if (likely(end - dir + entry->d_name.len < PATH_MAX))
		at = copy_words(copy_words(text, dir, end - dir), entry->d_name.name,
				entry->d_name.len);
	__builtin_memset(at, 0, APPFP_RECORD_ALIGN);
	return at - text;
}

bool appfp_paths_is_under_root(struct appfp_discovery *discovery, const struct path *path,
			       struct path *root)
{
	struct climb climb __uninitialized;
	const struct appfp_prefix *prefix;

	*root = appfp_root_peek(&current->fs->root);
	prefix = ascend(discovery, &climb, path->mnt, path->dentry);
	return prefix && !was_disturbed(&climb) ? prefix->is_under_root : path_is_under(path, root);
}
