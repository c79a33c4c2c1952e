/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_COMPAT_H
#define APPFP_BASE_COMPAT_H

/*
 * Makes older kernels look like the newest. What the preprocessor cannot see, features.h tests.
 * Stand-ins are functions, so that a test which has wrongly failed stops the build.
 */

#include <linux/file.h>
#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/random.h>
#include <linux/version.h>
#include <net/netlink.h>
#include "have.h"

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
#error "appfp needs Linux 6.1 or later"
#endif

#ifndef HAVE_GET_RANDOM_U32_BELOW
static inline u32 get_random_u32_below(u32 ceiling)
{
	return reciprocal_scale(get_random_u32(), ceiling);
}
#endif

#ifndef NL_SET_ERR_MSG_FMT
/* The ack is built after the handler has returned, so its text cannot be on the stack. */
#define NL_SET_ERR_MSG_FMT(extack, format, ...)                                \
	do {                                                                   \
		static char texts[64][80];                                     \
		static atomic_t next;                                          \
		char *text = texts[(u32)atomic_inc_return(&next) % 64];        \
		snprintf(text, 80, KBUILD_MODNAME ": " format, ##__VA_ARGS__); \
		(extack)->_msg = text;                                         \
	} while (0)
#endif

#ifndef fd_file
#define fd_file(fd) ((fd).file)
#endif

#ifdef get_file_rcu
static inline struct file *appfp_compat_get_file_rcu(struct file __rcu **place)
{
	struct file *file = rcu_dereference(*place);

	return file && get_file_rcu(file) ? file : NULL;
}

#undef get_file_rcu
#define get_file_rcu appfp_compat_get_file_rcu
#endif

/* The locks were moved out of <linux/fs.h>. */
#ifdef FL_POSIX
#define locks_inode_context(inode) READ_ONCE((inode)->i_flctx)
#else
#include <linux/filelock.h>
#endif

#ifndef HAVE_FILE_LOCK_CORE
#define file_lock_core file_lock
#define flc_list fl_list
#define flc_owner fl_owner
#endif

#ifndef HAVE_FILE_USER_PATH
static inline const struct path *file_user_path(const struct file *file)
{
	return &file->f_path;
}
#endif

#ifndef HAVE_FILE_USER_INODE
static inline const struct inode *file_user_inode(const struct file *file)
{
	return file_inode(file);
}
#endif

#ifndef HAVE_INODE_GET_CTIME
static inline struct timespec64 inode_get_ctime(const struct inode *inode)
{
	return inode->i_ctime;
}
#endif

#ifdef HAVE_GUP_WITH_VMAS
#define get_user_pages_remote(mm, start, count, flags, pages, locked) \
	get_user_pages_remote(mm, start, count, flags, pages, NULL, locked)
#endif

#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifndef HAVE_NLA_GET_DEFAULT
#define nla_get_u8_default(attr, value) ((attr) ? nla_get_u8(attr) : (value))
#define nla_get_u32_default(attr, value) ((attr) ? nla_get_u32(attr) : (value))
#define nla_get_u64_default(attr, value) ((attr) ? nla_get_u64(attr) : (value))
#endif

#ifdef HAVE_U64_CLONE_FLAGS
#define appfp_clone_flags_t u64
#else
#define appfp_clone_flags_t unsigned long
#endif

/* Newer kernels throttle a group's tasks one by one, and leave the group on its queue. */
#ifdef HAVE_TASK_THROTTLED
#define appfp_task_is_throttled(task) ((task)->throttled)
#else
#define appfp_task_is_throttled(task) ((void)(task), false)
#endif

/* Under RCU. Only newer kernels mark the name __rcu. */
#define appfp_kernfs_name(node) ((const char __force *)READ_ONCE((node)->name))

#endif
