// SPDX-License-Identifier: GPL-2.0-only
/* Tells files apart, and names them. */

#include <linux/exportfs.h>
#include <linux/jhash.h>
#include <linux/magic.h>
#include <linux/major.h>
#include <linux/net.h>
#include <linux/tty.h>
#include "base/compat.h"
#include "discover/files.h"
#include "discover/forwarders.h"
#include "discover/holders.h"
#include "discover/roots.h"
#include "discover/sockets.h"

#define PTMX MKDEV(TTYAUX_MAJOR, 2)

/* The slave's side of a pseudo-terminal, from either end. A tty outlives its open files. */
static __always_inline struct tty_struct *pty_of(const struct file *file)
{
	const struct tty_file_private *private = file->private_data;
	const struct inode *inode = file_inode(file);

	if (!S_ISCHR(inode->i_mode) || (file->f_mode & FMODE_PATH) || !private)
		return NULL;
	if (inode->i_rdev == PTMX)
		return private->tty->link;
	return MAJOR(inode->i_rdev) == UNIX98_PTY_SLAVE_MAJOR ? private->tty : NULL;
}

static struct sock *sock_of(struct file *file)
{
	struct socket *socket = S_ISSOCK(file_inode(file)->i_mode) ? sock_from_file(file) : NULL;

	return socket ? socket->sk : NULL;
}

/* An eventfd, an epoll descriptor or their like. Nearly all of them share one inode. */
static bool is_anonymous(const struct inode *inode)
{
	return inode->i_sb->s_magic == ANON_INODE_FS_MAGIC;
}

/* Such a file cannot be opened a second time, so the open file is the object. */
static struct appfp_key anonymous_key(const struct file *file)
{
	return (struct appfp_key){ (unsigned long)file, 0, APPFP_KEY_ANONYMOUS };
}

void appfp_file_installed(struct appfp_discovery *discovery, struct file *file)
{
	if (is_anonymous(file_inode(file)) && file_count(file) == 1) {
		struct appfp_key key = anonymous_key(file);

		appfp_objects_forget(discovery, &key);
	}
}

/* Several objects may stand behind such an inode. */
static bool is_shared(const struct inode *inode)
{
	return (S_ISCHR(inode->i_mode) && MAJOR(inode->i_rdev) != MEM_MAJOR) || is_anonymous(inode);
}

/* A snapshot keeps its inodes' numbers and generations. Only their handles for NFS differ. */
static noinline u64 subvolume_of(struct inode *inode)
{
	u32 handle[8] = {};
	int words = ARRAY_SIZE(handle);

	inode->i_sb->s_export_op->encode_fh(inode, handle, &words, NULL);
	return (u64)jhash2(handle, ARRAY_SIZE(handle), 0) << 32;
}

static __always_inline struct appfp_key inode_key(struct inode *inode)
{
	u64 subvolume = inode->i_sb->s_magic == BTRFS_SUPER_MAGIC ? subvolume_of(inode) : 0;

	return (struct appfp_key){ inode->i_ino ^ subvolume,
				   (u64)inode->i_sb->s_dev << 32 | inode->i_generation,
				   APPFP_KEY_INODE };
}

struct appfp_key appfp_inode_key(struct inode *inode)
{
	return inode_key(inode);
}

bool appfp_file_key(struct file *file, bool for_member, struct appfp_key *key)
{
	struct inode *inode = file_inode(file);
	struct tty_struct *pty = pty_of(file);
	struct sock *sk = sock_of(file);

	if (sk)
		*key = appfp_socket_key(APPFP_KEY_SOCKET, appfp_socket_cookie(sk, for_member));
	else if (pty)
		*key = (struct appfp_key){ (unsigned long)pty, pty->index, APPFP_KEY_PTY };
	else if (is_anonymous(inode))
		*key = anonymous_key(file);
	else
		*key = inode_key(inode);
	return !sk || key->high;
}

static bool is_pipe(const struct file *file)
{
	return file_inode(file)->i_sb->s_magic == PIPEFS_MAGIC;
}

enum appfp_joined appfp_pipe_reason(const struct file *file)
{
	return is_pipe(file) ? APPFP_JOINED_PIPE : APPFP_JOINED_FIFO;
}

/* @name has room for a path. */
static __always_inline bool is_memory(const struct file *file, const char *name)
{
	const struct super_block *sb = file_inode(file)->i_sb;

	if (sb->s_magic != TMPFS_MAGIC && sb->s_magic != HUGETLBFS_MAGIC)
		return false;
	return appfp_file_is_internal(file->f_path.dentry) ||
	       !__builtin_memcmp(name, "/dev/shm/", 9) || !__builtin_memcmp(name, "/run/shm/", 9);
}

static __always_inline enum appfp_object_kind kind_of(struct file *file, const char *name)
{
	switch (file_inode(file)->i_mode & S_IFMT) {
	case S_IFREG:
		if (is_anonymous(file_inode(file)))
			return APPFP_OBJECT_OTHER;
		return is_memory(file, name) ? APPFP_OBJECT_SHM : APPFP_OBJECT_FILE;
	case S_IFDIR:
	case S_IFLNK:
		return APPFP_OBJECT_FILE;
	case S_IFIFO:
		return is_pipe(file) ? APPFP_OBJECT_PIPE : APPFP_OBJECT_FIFO;
	default:
		if (sock_of(file))
			return APPFP_OBJECT_SOCKET;
		return pty_of(file) ? APPFP_OBJECT_PTY : APPFP_OBJECT_OTHER;
	}
}

/* Where an inode has no generation, only its creation shows that its number is being reused. */
static bool replaces_namesake(const struct file *file)
{
	const struct inode *inode = file_inode(file);

	return S_ISCHR(inode->i_mode) ? inode->i_rdev == PTMX :
					(file->f_mode & FMODE_CREATED) && !inode->i_generation;
}

/* No open makes a FIFO. But if nobody has it open, its opener shares nothing with a member. */
static bool may_be_new_fifo(const struct file *file)
{
	const struct inode *inode = file_inode(file);

	return S_ISFIFO(inode->i_mode) && !inode->i_generation && !READ_ONCE(inode->i_pipe);
}

/* Returns the flags that tell what a file's name is worth. It may write a ROOT record. */
static __always_inline u16 qualify_name(struct appfp_discovery *discovery, const struct file *file)
{
	const struct path *path = file_user_path(file);

	if (appfp_file_is_internal(path->dentry))
		return APPFP_OBJECT_NAMELESS;
	if (d_unlinked(path->dentry))
		return file_inode(file)->i_nlink ? APPFP_OBJECT_NAME_LOST : APPFP_OBJECT_NAMELESS;
	return appfp_root_precede(discovery, path) ? APPFP_OBJECT_ELSEWHERE : 0;
}

static __always_inline struct appfp_object_info *describe(struct appfp_discovery *discovery,
							  struct file *file)
{
	u16 flags = qualify_name(discovery, file);
	struct appfp_object_info *info = appfp_stream_scratch(discovery->stream);
	const struct inode *inode = file_inode(file);
	struct tty_struct *pty = pty_of(file);
	size_t length;

	*info = (struct appfp_object_info){
		.inode = inode->i_ino,
		.major = MAJOR(inode->i_sb->s_dev),
		.minor = MINOR(inode->i_sb->s_dev),
		.mode = inode->i_mode,
		.flags = flags,
	};
	if (pty) {
		length = sprintf(info->name, "/dev/pts/%d", pty->index);
		memset(info->name + length, 0, APPFP_RECORD_ALIGN);
	} else {
		length = appfp_paths_name(discovery, file_user_path(file), info->name);
	}
	info->head = appfp_head(APPFP_RECORD_OBJECT, sizeof(*info) + length + 1, 0);
	info->kind = kind_of(file, info->name);
	return info;
}

/* Of the uses that are asked for, those that can adopt anyone through an object of this kind. */
static __always_inline u8 adopting_uses(struct appfp_discovery *discovery,
					const struct appfp_member *member, struct file *file,
					enum appfp_object_kind kind, u32 use)
{
	u8 uses = use & APPFP_USE_LOCKED;

	if (!appfp_may_adopt(discovery, member) &&
	    !(kind == APPFP_OBJECT_SOCKET && appfp_forwarders_may_adopt(discovery, member, file)))
		return 0;
	if (kind == APPFP_OBJECT_PIPE || kind == APPFP_OBJECT_FIFO || kind == APPFP_OBJECT_SOCKET)
		return uses | APPFP_USE_HELD;
	if (kind != APPFP_OBJECT_FILE && kind != APPFP_OBJECT_SHM)
		return 0;
	/* A file in memory that nobody has mapped is as ordinary as any other. */
	if (kind == APPFP_OBJECT_SHM &&
	    ((use & APPFP_USE_MAPPED) || mapping_writably_mapped(file->f_mapping)))
		uses |= APPFP_USE_MAPPED;
	return uses | (discovery->hops == APPFP_HOPS_ALL ? use & APPFP_USE_WRITTEN : 0);
}

static __always_inline void update(struct appfp_discovery *discovery,
				   const struct appfp_member *member, struct file *file, u32 use,
				   bool unnamed, const struct appfp_key *key,
				   struct appfp_object *object)
{
	struct appfp_object_info *info = unnamed ? describe(discovery, file) : NULL;
	enum appfp_object_kind kind = info ? info->kind : object->kind;
	struct appfp_object old;

	*object = (struct appfp_object){
		.name = info ? appfp_name_hash(file) : 0,
		.epoch = READ_ONCE(discovery->epoch),
		.kind = kind,
		.uses = adopting_uses(discovery, member, file, kind, use),
		.hops = member->hops,
	};
	old = appfp_objects_merge(discovery, key, object);
	if (info) {
		info->id = object->id;
		info->flags |= object->uses & APPFP_USE_RECORDERS ? APPFP_OBJECT_RECORDERS : 0;
		appfp_stream_put(discovery->stream, &info->head);
	}
	if (kind != APPFP_OBJECT_SOCKET && !(use & APPFP_JUST_MADE) &&
	    appfp_object_adopts(object, ~old.uses & (APPFP_USE_HELD | APPFP_USE_MAPPED)))
		appfp_holders_search(discovery);
}

bool appfp_file_object(struct appfp_discovery *discovery, const struct appfp_member *member,
		       struct file *file, u32 use, struct appfp_object *object)
{
	struct appfp_key key;
	bool unnamed;
	u8 uses;

	appfp_file_key(file, true, &key);
	if ((use & APPFP_JUST_OPENED) && replaces_namesake(file))
		appfp_objects_forget(discovery, &key);
	appfp_objects_find(discovery, &key, object);
	unnamed = object->epoch != READ_ONCE(discovery->epoch) ||
		  ((use & APPFP_JUST_OPENED) && object->name != appfp_name_hash(file));
	uses = adopting_uses(discovery, member, file, object->kind, use);
	if (likely(!unnamed && !(uses & ~object->uses) && (!uses || object->hops <= member->hops)))
		return false;
	update(discovery, member, file, use, unnamed, &key, object);
	return true;
}

static __always_inline void remember(struct appfp_discovery *discovery,
				     const struct appfp_member *member, const struct file *file,
				     u32 use, const struct appfp_object *object, u32 version)
{
	const struct inode *inode = file_inode(file);
	struct appfp_recent *recent = appfp_recent_of(this_cpu_ptr(discovery->workspaces)->recents,
						      inode);
	bool awaits_write = discovery->hops == APPFP_HOPS_ALL && !(use & APPFP_USE_WRITTEN);

	/* Whether shared memory adopts depends on who has mapped it since. */
	if (is_shared(inode) || object->kind == APPFP_OBJECT_SHM || appfp_may_join(member))
		return;
	if (awaits_write && appfp_recent_is(recent, inode, version) && recent->hops == member->hops)
		awaits_write = recent->awaits_write;
	*recent = (struct appfp_recent){
		.inode = inode,
		.sb = inode->i_sb,
		.number = inode->i_ino,
		.object = object->id,
		.generation = inode->i_generation,
		.version = version,
		.name = object->name,
		.hops = member->hops,
		.awaits_write = awaits_write,
		.is_pipe = object->kind == APPFP_OBJECT_PIPE,
	};
}

void appfp_file_see(struct appfp_discovery *discovery, const struct appfp_member *member,
		    struct file *file, u32 use, struct appfp_object *object)
{
	/* Pairs with whoever changes it, once the table has changed. */
	u32 version = atomic_read_acquire(&discovery->objects.version);

	if (appfp_file_object(discovery, member, file, use, object) && sock_of(file))
		appfp_socket_describe(discovery, member, object, sock_of(file), APPFP_SOCKET_SEEN);
	remember(discovery, member, file, use, object, version);
}

u64 appfp_file_see_new(struct appfp_discovery *discovery, const struct appfp_member *member,
		       struct file *file)
{
	struct appfp_key key = inode_key(file_inode(file));
	struct appfp_object object;
	u32 version;

	if (!file_inode(file)->i_generation)
		appfp_objects_forget(discovery, &key);
	/* As in appfp_file_see(). */
	version = atomic_read_acquire(&discovery->objects.version);
	update(discovery, member, file, APPFP_JUST_OPENED, true, &key, &object);
	remember(discovery, member, file, APPFP_JUST_OPENED, &object, version);
	return object.id;
}

/* Returns the uses by a member that would adopt the current task for using a regular file. */
static u8 regular_uses(const struct appfp_discovery *discovery, const struct file *file, u32 use)
{
	unsigned long magic = file_inode(file)->i_sb->s_magic;
	bool follows_files = discovery->hops == APPFP_HOPS_ALL && (use & APPFP_JUST_OPENED);

	return (magic == TMPFS_MAGIC || magic == HUGETLBFS_MAGIC ? APPFP_USE_MAPPED : 0) |
	       (follows_files ? APPFP_USE_WRITTEN : 0);
}

static void meet(struct appfp_discovery *discovery, struct file *file, u32 use)
{
	umode_t mode = file_inode(file)->i_mode;
	u8 uses = S_ISREG(mode) ? regular_uses(discovery, file, use) : 0;
	struct sock *sk = sock_of(file);
	struct appfp_key key;

	if (sk)
		appfp_socket_meet(discovery, sk);
	if (sk || (file->f_mode & FMODE_PATH))
		return;
	appfp_file_key(file, false, &key);
	if ((use & APPFP_JUST_OPENED) && (replaces_namesake(file) || may_be_new_fifo(file)))
		appfp_objects_forget(discovery, &key);
	else if (S_ISFIFO(mode))
		appfp_adopt_by(discovery, &key, APPFP_USE_HELD, appfp_pipe_reason(file));
	else if (uses &&
		 !appfp_adopt_by(discovery, &key, uses & APPFP_USE_MAPPED, APPFP_JOINED_SHM))
		appfp_adopt_by(discovery, &key, uses & APPFP_USE_WRITTEN, APPFP_JOINED_FILE);
}

const struct appfp_member *appfp_file_use(struct appfp_discovery *discovery, struct file *file,
					  u32 use, struct appfp_object *object)
{
	struct appfp_member *member = appfp_members_find(discovery->members, current);

	if (unlikely(appfp_may_join(member))) {
		meet(discovery, file, use);
		member = appfp_members_find(discovery->members, current);
	}
	if (!appfp_member_is_recorded(member) || !appfp_may_detail(discovery->members, member))
		return NULL;
	appfp_file_see(discovery, member, file, use, object);
	return member;
}
