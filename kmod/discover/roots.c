// SPDX-License-Identifier: GPL-2.0-only
/* Tells where a path starts, for a process that has changed its root or its directory. */

#include <linux/mount.h>
#include <appfp/changes.h>
#include "discover/roots.h"
#include "member/names.h"

/* d_path() stops at the task's root. From the root's parent, it goes on to the top. */
static size_t name_from_outside(const struct path *root, char *text)
{
	struct path parent = { .mnt = root->mnt, .dentry = READ_ONCE(root->dentry->d_parent) };
	size_t length;

	*text = 0;
	if (root->dentry == root->mnt->mnt_root)
		return 0;
	length = appfp_name_path(&parent, text);
	if (!length || length + NAME_MAX + 2 > PATH_MAX) {
		*text = 0;
		return 0;
	}
	length -= length == 1;
	return length + scnprintf(text + length, NAME_MAX + 2, "/%pd", root->dentry);
}

bool appfp_root_describe(struct appfp_discovery *discovery, const struct path *path)
{
	struct appfp_root *record = appfp_stream_scratch(discovery->stream);
	const struct inode *inode;
	struct path root;
	size_t length;
	bool is_under;

	rcu_read_lock();
	is_under = appfp_paths_is_under_root(discovery, path, &root);
	inode = d_inode_rcu(root.dentry);
	is_under = is_under && inode;
	if (is_under) {
		length = name_from_outside(&root, record->path);
		memset(record->path + length, 0, APPFP_RECORD_ALIGN);
		*record = (struct appfp_root){
			.head = appfp_head(APPFP_RECORD_ROOT, sizeof(*record) + length + 1, 0),
			.inode = inode->i_ino,
			.major = MAJOR(root.dentry->d_sb->s_dev),
			.minor = MINOR(root.dentry->d_sb->s_dev),
		};
		appfp_stream_put(discovery->stream, &record->head);
	}
	rcu_read_unlock();
	return is_under;
}

size_t appfp_root_complete(struct appfp_discovery *discovery, char *text)
{
	char *directory = appfp_stream_scratch(discovery->stream);
	size_t length = strlen(text), start = 0;
	struct path pwd;

	if (*text == '/')
		return length;
	rcu_read_lock();
	if (current->fs) {
		pwd = appfp_root_peek(&current->fs->pwd);
		start = appfp_name_path(&pwd, directory);
	}
	rcu_read_unlock();
	if (!start || start + 1 + length >= PATH_MAX) {
		*text = 0;
		return 0;
	}
	memmove(text + start + 1, text, length + 1);
	memcpy(text, directory, start);
	text[start] = '/';
	return start + 1 + length;
}
