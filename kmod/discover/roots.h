/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_ROOTS_H
#define APPFP_DISCOVER_ROOTS_H

/* Where the current task's paths start. It needs preemption off, in a task's context. */

#include <linux/fs_struct.h>
#include "discover/state.h"

/* The slow half of appfp_root_precede(). */
bool appfp_root_describe(struct appfp_discovery *discovery, const struct path *path);

/*
 * Writes a ROOT record if the name of @path will start at another root than the recorder's, and
 * returns whether it did. It overwrites the stream's scratch space.
 */
static inline bool appfp_root_precede(struct appfp_discovery *discovery, const struct path *path)
{
	return current->fs && unlikely(READ_ONCE(current->fs->root.dentry) != discovery->root) &&
	       appfp_root_describe(discovery, path);
}

/* These are the current task's. Another thread may change them, so they last only under RCU. */
static inline struct path appfp_root_peek(const struct path *root_or_pwd)
{
	return (struct path){ .mnt = READ_ONCE(root_or_pwd->mnt),
			      .dentry = READ_ONCE(root_or_pwd->dentry) };
}

/*
 * Makes the relative path in @text absolute, without resolving it. @text has room for PATH_MAX +
 * APPFP_RECORD_ALIGN bytes. Returns the new length, or 0 if it is too long. It overwrites the
 * stream's scratch space.
 */
size_t appfp_root_complete(struct appfp_discovery *discovery, char *text);

#endif
