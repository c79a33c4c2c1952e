/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_COMPAT_H
#define APPFP_COMPAT_H

/*
 * Makes older kernels look like the newest. Each stand-in is a macro defined after the kernel's
 * own header, so it also holds where a vendor has backported the real thing.
 */

#include <linux/file.h>
#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/mm_types.h>
#include <linux/random.h>
#include <linux/version.h>
#include <net/netlink.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
#error "appfp needs Linux 6.1 or later"
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 2, 0)
#define get_random_u32_below(ceiling) reciprocal_scale(get_random_u32(), ceiling)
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

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 9, 0)
#define file_lock_core file_lock
#define flc_list fl_list
#define flc_owner fl_owner
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 7, 0)
#define file_user_path(file) (&(file)->f_path)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 6, 0)
#define inode_get_ctime(inode) ((inode)->i_ctime)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 8, 0)
#define file_user_inode(file) file_inode(file)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
static inline void appfp_compat_hrtimer_setup(struct hrtimer *timer,
					      enum hrtimer_restart (*function)(struct hrtimer *),
					      clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}

#define hrtimer_setup appfp_compat_hrtimer_setup

#define nla_get_u8_default(attr, value) ((attr) ? nla_get_u8(attr) : (value))
#define nla_get_u32_default(attr, value) ((attr) ? nla_get_u32(attr) : (value))
#define nla_get_u64_default(attr, value) ((attr) ? nla_get_u64(attr) : (value))
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 15, 0)
#define appfp_kernfs_name(node) ((node)->name)
#else
#define appfp_kernfs_name(node) rcu_dereference((node)->name)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 18, 0)
#define appfp_clone_flags_t unsigned long
#else
#define appfp_clone_flags_t u64
#endif

#endif
