// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel asks its security modules before each change, with the paths resolved. Kprobes there
 * write what is about to happen, and the return of the system call writes whether it did. An
 * overlay does not ask again for its layers, so each change is seen once.
 */

#include <linux/binfmts.h>
#include <linux/mm.h>
#include <linux/xattr.h>
#include "base/callmap.h"
#include "base/compat.h"
#include "base/probes.h"
#include "base/user.h"
#include "discover/changes.h"
#include "discover/files.h"
#include "discover/roots.h"

/* A record that is being put together. */
struct draft {
	struct appfp_discovery *discovery;
	struct appfp_member *member;
	struct appfp_change *record;
	char *end; /* of its strings */
};

static __always_inline void begin_for(struct draft *draft, struct appfp_discovery *discovery,
				      const struct appfp_member *member, enum appfp_change_op op,
				      umode_t mode)
{
	struct appfp_change *record = appfp_discovery_room(discovery);

	*record = (struct appfp_change){ .thread = member->thread, .op = op, .mode = mode };
	*draft = (struct draft){ discovery, (struct appfp_member *)member, record, record->paths };
}

/* Returns false unless the trace may say what the current task does. */
static __always_inline bool begin(struct draft *draft, struct appfp_discovery *discovery,
				  enum appfp_change_op op, umode_t mode)
{
	const struct appfp_member *member = appfp_discovery_member(discovery);

	if (member)
		begin_for(draft, discovery, member, op, mode);
	return member;
}

static umode_t mode_of(const struct dentry *dentry)
{
	return d_really_is_positive(dentry) ? d_inode(dentry)->i_mode : 0;
}

/* Passes the string of @length bytes that has just been written. 0 means that it is too long. */
static __always_inline void end_path(struct draft *draft, size_t length)
{
	if (unlikely(!length))
		draft->record->flags |= APPFP_CHANGE_CUT;
	draft->end += length + 1;
}

static __always_inline void add_root(struct draft *draft, const struct path *path)
{
	if (appfp_root_precede(draft->discovery, path))
		draft->record->flags |= APPFP_CHANGE_ELSEWHERE;
}

static void add_path(struct draft *draft, const struct path *path)
{
	add_root(draft, path);
	end_path(draft, appfp_paths_name(draft->discovery, path, draft->end));
}

/* For a name that need not exist. */
static __always_inline void add_entry(struct draft *draft, const struct path *dir,
				      const struct dentry *dentry)
{
	end_path(draft, appfp_paths_name_entry(draft->discovery, dir, dentry, draft->end));
}

static void add_file(struct draft *draft, const struct path *path)
{
	struct appfp_object object;
	struct appfp_key key;

	if (!d_unlinked(path->dentry))
		return add_path(draft, path);
	key = appfp_inode_key(d_inode(path->dentry));
	appfp_objects_find(draft->discovery, &key, &object);
	draft->record->object = object.id;
	draft->record->flags |= APPFP_CHANGE_NAMELESS;
	/* It has another name, which nothing will tell. */
	if (!object.id && d_inode(path->dentry)->i_nlink)
		draft->record->flags |= APPFP_CHANGE_CUT;
	*draft->end++ = 0;
}

static __always_inline struct appfp_spot put(struct draft *draft)
{
	struct appfp_change *record = draft->record;

	/* The first of these ends the second string, if there is none. */
	memset(draft->end, 0, APPFP_RECORD_ALIGN);
	record->head = appfp_head(APPFP_RECORD_CHANGE, draft->end + 1 - (char *)record, 0);
	return appfp_stream_put(draft->discovery->stream, &record->head);
}

static void put_done(struct draft *draft)
{
	draft->record->flags |= APPFP_CHANGE_DONE;
	put(draft);
}

static noinline void put_outcome(struct appfp_discovery *discovery, struct appfp_member *member,
				 long result)
{
	struct appfp_outcome record = {
		.head = appfp_head(APPFP_RECORD_OUTCOME, sizeof(record), 0),
		.thread = member->thread,
		.error = result < 0 ? -result : 0,
	};

	appfp_stream_put(discovery->stream, &record.head);
}

/* Whether the return of such a call leads to appfp_changes_conclude(). */
static bool concludes(enum appfp_deed deed)
{
	return deed == APPFP_DEED_CHANGE || deed == APPFP_DEED_OPEN || deed == APPFP_DEED_BIND ||
	       deed == APPFP_DEED_SOCKETCALL || deed == APPFP_DEED_EXEC;
}

static __always_inline void put_attempt(struct draft *draft)
{
	struct appfp_member *member = draft->member;

	/* The call starts again, as it does after it has broken a delegation. */
	if (unlikely(member->changing))
		put_outcome(draft->discovery, member, -EAGAIN);
	/* A core is dumped after the last call has returned. */
	member->changing = concludes(appfp_deed_of_current()) && !(current->flags & PF_DUMPCORE);
	if (unlikely(!member->changing))
		draft->record->flags |= APPFP_CHANGE_UNSURE;
	member->change = put(draft);
	member->renaming = 0;
}

/* Most changes succeed before the reader has their record, and so need no second one. */
static __always_inline void conclude(struct appfp_discovery *discovery, struct appfp_member *member,
				     long result)
{
	member->changing = false;
	if (result < 0 ||
	    !appfp_stream_amend(discovery->stream, member->change,
				offsetof(struct appfp_change, flags), APPFP_CHANGE_DONE))
		put_outcome(discovery, member, result);
	if (member->renaming && !result)
		appfp_paths_end_rename(&this_cpu_ptr(discovery->workspaces)->prefixes,
				       member->renaming);
}

void appfp_changes_conclude(struct appfp_discovery *discovery, long result)
{
	struct appfp_member *member;

	preempt_disable();
	member = appfp_discovery_own_entry(discovery);
	if (member && member->changing)
		conclude(discovery, member, result);
	preempt_enable();
}

static void change_entry(void *data, enum appfp_change_op op, umode_t mode, const struct path *dir,
			 const struct dentry *dentry)
{
	struct draft draft;

	if (!begin(&draft, data, op, mode))
		return;
	add_root(&draft, dir);
	add_entry(&draft, dir, dentry);
	put_attempt(&draft);
}

/* An open comes here too if it may create its file. Its descriptor tells whether it did. */
void appfp_changes_on_mknod(void *data, struct pt_regs *regs)
{
	umode_t type = (unsigned long)appfp_probe_argument(regs, 2) & S_IFMT ?: S_IFREG;

	if (type != S_IFREG || appfp_deed_of_current() == APPFP_DEED_CHANGE)
		change_entry(data, APPFP_CHANGE_MAKE, type, appfp_probe_argument(regs, 0),
			     appfp_probe_argument(regs, 1));
}

void appfp_changes_on_mkdir(void *data, void *dir, void *dentry)
{
	change_entry(data, APPFP_CHANGE_MAKE, S_IFDIR, dir, dentry);
}

void appfp_changes_on_unlink(void *data, void *dir, void *dentry)
{
	change_entry(data, APPFP_CHANGE_DELETE, mode_of(dentry), dir, dentry);
}

void appfp_changes_on_symlink(void *data, struct pt_regs *regs)
{
	const char *text = appfp_probe_argument(regs, 2);
	struct draft draft;

	if (!begin(&draft, data, APPFP_CHANGE_SYMLINK, S_IFLNK))
		return;
	add_root(&draft, appfp_probe_argument(regs, 0));
	add_entry(&draft, appfp_probe_argument(regs, 0), appfp_probe_argument(regs, 1));
	end_path(&draft, scnprintf(draft.end, PATH_MAX, "%s", text));
	put_attempt(&draft);
}

/* Both names are on one mount. */
void appfp_changes_on_link(void *data, struct pt_regs *regs)
{
	const struct path *dir = appfp_probe_argument(regs, 1);
	struct path file = { .mnt = dir->mnt, .dentry = appfp_probe_argument(regs, 0) };
	struct draft draft;

	if (!begin(&draft, data, APPFP_CHANGE_LINK, mode_of(file.dentry)))
		return;
	add_file(&draft, &file);
	add_root(&draft, dir);
	add_entry(&draft, dir, appfp_probe_argument(regs, 2));
	put_attempt(&draft);
}

void appfp_changes_on_rename(void *data, struct pt_regs *regs)
{
	const struct path *old_dir = appfp_probe_argument(regs, 0);
	const struct dentry *old = appfp_probe_argument(regs, 1);
	const struct path *new_dir = appfp_probe_argument(regs, 2);
	const struct dentry *new = appfp_probe_argument(regs, 3);
	unsigned int flags = (unsigned long)appfp_probe_argument(regs, 4);
	struct draft draft;

	/* A rename between two names of one file succeeds, and does nothing. */
	if (d_inode(old) == d_inode(new) || !begin(&draft, data, APPFP_CHANGE_RENAME, mode_of(old)))
		return;
	draft.record->other_mode = mode_of(new);
	draft.record->flags = (flags & RENAME_EXCHANGE ? APPFP_CHANGE_EXCHANGE : 0) |
			      (flags & RENAME_WHITEOUT ? APPFP_CHANGE_WHITEOUT : 0);
	add_root(&draft, old_dir);
	add_entry(&draft, old_dir, old);
	if (new_dir->dentry == old_dir->dentry && !(draft.record->flags & APPFP_CHANGE_CUT)) {
		end_path(&draft,
			 appfp_paths_name_sibling(draft.record->paths,
						  draft.end - old->d_name.len - 1, new, draft.end));
	} else {
		add_root(&draft, new_dir);
		add_entry(&draft, new_dir, new);
	}
	put_attempt(&draft);
	draft.member->renaming = appfp_paths_begin_rename(old, new);
}

/* For a change to the file at @path. Memory that has never had a name is nobody's file. */
static bool begin_file(struct draft *draft, void *data, enum appfp_change_op op,
		       const struct path *path)
{
	if (appfp_file_is_internal(path->dentry) || !begin(draft, data, op, mode_of(path->dentry)))
		return false;
	add_file(draft, path);
	return true;
}

void appfp_changes_on_truncate(void *data, void *path, void *unused)
{
	struct draft draft;

	if (begin_file(&draft, data, APPFP_CHANGE_TRUNCATE, path))
		put_attempt(&draft);
}

void appfp_changes_on_file_truncate(void *data, void *file, void *unused)
{
	appfp_changes_on_truncate(data, (void *)&((struct file *)file)->f_path, NULL);
}

void appfp_changes_on_chmod(void *data, void *path, void *mode)
{
	struct draft draft;

	if (!begin_file(&draft, data, APPFP_CHANGE_MODE, path))
		return;
	draft.record->other_mode = (draft.record->mode & S_IFMT) |
				   ((unsigned long)mode & S_IALLUGO);
	put_attempt(&draft);
}

/* An id of -1 stays as it is. */
void appfp_changes_on_chown(void *data, struct pt_regs *regs)
{
	const struct path *path = appfp_probe_argument(regs, 0);
	const struct inode *inode = d_inode(path->dentry);
	struct appfp_file_owner old = { __kuid_val(inode->i_uid), __kgid_val(inode->i_gid) };
	struct appfp_file_owner new = { (unsigned long)appfp_probe_argument(regs, 1),
					(unsigned long)appfp_probe_argument(regs, 2) };
	struct draft draft;

	if (!begin_file(&draft, data, APPFP_CHANGE_OWNER, path))
		return;
	draft.record->owner = old;
	draft.record->new_owner.uid = new.uid == U32_MAX ? old.uid : new.uid;
	draft.record->new_owner.gid = new.gid == U32_MAX ? old.gid : new.gid;
	put_attempt(&draft);
}

/* A command is not recorded until this exec is over, and its memory is the recorder's until then. */
static const struct appfp_member *executor(struct appfp_members *members)
{
	const struct appfp_member *member = appfp_members_find(members, current);

	if (member && READ_ONCE(member->state) == APPFP_MEMBER_WAITING)
		return appfp_owner_has_ids(&members->owner, current) ? member : NULL;
	return appfp_current_in_detail(members);
}

/* The file is still the script, if it is one. It may have no name, which d_path() then says. */
void appfp_changes_on_exec(void *data, void *bprm, void *unused)
{
	const struct path *path = &((struct linux_binprm *)bprm)->file->f_path;
	struct appfp_discovery *discovery = data;
	const struct appfp_member *member = executor(discovery->members);
	struct draft draft;

	if (!member)
		return;
	begin_for(&draft, discovery, member, APPFP_CHANGE_EXECUTE, mode_of(path->dentry));
	add_path(&draft, path);
	put_attempt(&draft);
	/* The outcome comes after the EXEC record, and so tells who made the change. */
	draft.member->change.lane = NULL;
}

void appfp_changes_see_mapping(struct appfp_discovery *discovery, const struct appfp_member *member,
			       const struct vm_area_struct *vma)
{
	const struct path *path = file_user_path(vma->vm_file);
	struct draft draft;

	if (!member || appfp_file_is_internal(path->dentry) || !d_is_reg(path->dentry))
		return;
	begin_for(&draft, discovery, member, APPFP_CHANGE_MAP, mode_of(path->dentry));
	add_file(&draft, path);
	put_done(&draft);
}

static void change_descriptor(struct appfp_discovery *discovery, enum appfp_change_op op, int fd)
{
	struct file *file = fget(fd);
	struct draft draft;

	if (!file) {
		appfp_stream_lose(discovery->stream, APPFP_LOSS_FACTS,
				  !!appfp_discovery_member(discovery));
		return;
	}
	if (begin_file(&draft, discovery, op, &file->f_path)) {
		if (op == APPFP_CHANGE_ACL)
			draft.record->other_mode = draft.record->mode;
		put_done(&draft);
	}
	fput(file);
}

/* No hook is given both the ACL and the mount, so this path is the one that the program spelled. */
static void set_acl_by_path(struct appfp_discovery *discovery, unsigned long spelled)
{
	struct draft draft;
	struct path root;
	size_t length = 0;

	if (!begin(&draft, discovery, APPFP_CHANGE_ACL, 0))
		return;
	if (appfp_user_string(draft.end, spelled, PATH_MAX) > 0)
		length = appfp_root_complete(discovery, draft.end);
	draft.end[length] = 0;
	end_path(&draft, length);
	draft.record->flags |= APPFP_CHANGE_SPELLED;
	rcu_read_lock();
	root = appfp_root_peek(&current->fs->root);
	add_root(&draft, &root);
	rcu_read_unlock();
	put_done(&draft);
}

static bool names_acl(unsigned long name)
{
	char text[sizeof(XATTR_NAME_POSIX_ACL_ACCESS)];

	return appfp_user_string(text, name, sizeof(text)) > 0 &&
	       !strcmp(text, XATTR_NAME_POSIX_ACL_ACCESS);
}

void appfp_changes_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call)
{
	u32 command = call->args[1];

	if (call->deed == APPFP_DEED_FALLOCATE ||
	    (call->deed == APPFP_DEED_IOCTL && (command == FICLONE || command == FICLONERANGE)))
		change_descriptor(discovery, APPFP_CHANGE_WRITE, call->args[0]);
	else if (call->deed == APPFP_DEED_FSETXATTR && names_acl(call->args[1]))
		change_descriptor(discovery, APPFP_CHANGE_ACL, call->args[0]);
	else if (call->deed == APPFP_DEED_SETXATTR && names_acl(call->args[1]))
		set_acl_by_path(discovery, call->args[0]);
}
