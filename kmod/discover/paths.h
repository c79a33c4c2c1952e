/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_PATHS_H
#define APPFP_DISCOVER_PATHS_H

/*
 * Writes paths as d_path() would for the current task, at a fraction of its cost. All of it needs
 * preemption off, in a task's context, and no PREEMPT_RT.
 */

#include <linux/dcache.h>
#include <linux/path.h>

struct appfp_discovery;

#define APPFP_PREFIX_BITS 3

/* Where a mount is, as seen from one root. Its addresses are only compared. */
struct appfp_prefix {
	const struct vfsmount *mount; /* NULL while the place is free */
	struct path root;
	u32 length; /* with no slash at its end */
	bool is_under_root;
	unsigned long words[160 / sizeof(long)];
};

/* A CPU's latest prefixes. They hold until anything is renamed, or any mount changes. */
struct appfp_prefixes {
	u32 renames; /* rename_lock's sequence */
	u32 mounts;  /* the discovery's count */
	struct appfp_prefix at[1 << APPFP_PREFIX_BITS];
};

/* As appfp_name_path(). */
size_t appfp_paths_name(struct appfp_discovery *discovery, const struct path *path, char *text);
/* The same for an entry of the locked directory @dir. It need not exist, and is never "deleted". */
size_t appfp_paths_name_entry(struct appfp_discovery *discovery, const struct path *dir,
			      const struct dentry *entry, char *text);
/* The same for one whose directory has been written, with its slash, from the aligned @dir to @end. */
size_t appfp_paths_name_sibling(const char *dir, const char *end, const struct dentry *entry,
				char *text);
/* As path_is_under() for the current task's root, which it gives, but seldom takes a lock. */
bool appfp_paths_is_under_root(struct appfp_discovery *discovery, const struct path *path,
			       struct path *root);

/* After any task's call that can make, move or copy a mount. It works in any context. */
void appfp_paths_forget_mounts(struct appfp_discovery *discovery);

/*
 * Most renames cannot move a mount. This returns a token for such a one, which is about to begin, and
 * otherwise 0.
 */
static inline u32 appfp_paths_begin_rename(const struct dentry *old, const struct dentry *new)
{
	if (d_is_dir(old) || d_is_dir(new) || d_mountpoint(old) || d_mountpoint(new))
		return 0;
	return raw_read_seqcount(&rename_lock.seqcount) | 1;
}

/* That rename has succeeded. The prefixes still hold if there has been no other. */
static inline void appfp_paths_end_rename(struct appfp_prefixes *prefixes, u32 token)
{
	if (prefixes->renames == token - 1 && raw_read_seqcount(&rename_lock.seqcount) == token + 1)
		prefixes->renames = token + 1;
}

#endif
