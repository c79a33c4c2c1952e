/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_RECENT_H
#define APPFP_DISCOVER_RECENT_H

/*
 * Most calls repeat a use of a file that was made a moment ago, and can teach discovery nothing.
 * Each CPU keeps its latest, to find their objects with no more ado. Only a task touches them,
 * with preemption off. An inode's address is only compared.
 */

#include <linux/fs.h>
#include <linux/hash.h>

#define APPFP_RECENT_BITS 6

struct appfp_recent {
	const struct inode *inode;
	const struct super_block *sb;
	u64 number;
	u64 object;
	u32 generation;
	u32 version; /* of the objects' table */
	u32 name;
	u8 hops;	   /* of the member, which could come no nearer */
	bool awaits_write; /* the member's first write will make it adopt readers */
	bool is_pipe;	   /* its inode is freed with no grace period */
};

/* It changes with the name, its directory or its mount. It is never 0. */
static inline u32 appfp_name_hash(const struct file *file)
{
	return (READ_ONCE(file->f_path.dentry->d_name.hash) ^ hash32_ptr(file->f_path.mnt)) | 1;
}

static inline struct appfp_recent *appfp_recent_of(struct appfp_recent *all,
						   const struct inode *inode)
{
	return &all[hash_ptr(inode, APPFP_RECENT_BITS)];
}

static inline bool appfp_recent_is(const struct appfp_recent *recent, const struct inode *inode,
				   u32 version)
{
	return recent->inode == inode && likely(inode) && recent->number == inode->i_ino &&
	       recent->generation == inode->i_generation && recent->sb == inode->i_sb &&
	       recent->version == version;
}

#endif
