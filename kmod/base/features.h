/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Vendors backport, so a kernel's version does not say what it has. Kbuild compiles each block
 * here alone, and defines HAVE_NAME in have.h if that of TRY_NAME builds.
 */

#ifdef TRY_GET_RANDOM_U32_BELOW
#include <linux/random.h>
static_assert(sizeof(typeof(get_random_u32_below) *));
#endif

#ifdef TRY_INODE_GET_CTIME
#include <linux/fs.h>
static_assert(sizeof(typeof(inode_get_ctime) *));
#endif

#ifdef TRY_FILE_USER_PATH
#include <linux/fs.h>
static_assert(sizeof(typeof(file_user_path) *));
#endif

#ifdef TRY_FILE_USER_INODE
#include <linux/fs.h>
static_assert(sizeof(typeof(file_user_inode) *));
#endif

#ifdef TRY_FILE_LOCK_CORE
#include <linux/filelock.h>
static_assert(sizeof(struct file_lock_core));
#endif

#ifdef TRY_GUP_WITH_VMAS
#include <linux/mm.h>
static_assert(sizeof(get_user_pages_remote(NULL, 0, 0, 0, NULL, NULL, NULL)));
#endif

#ifdef TRY_HRTIMER_SETUP
#include <linux/hrtimer.h>
static_assert(sizeof(typeof(hrtimer_setup) *));
#endif

#ifdef TRY_NLA_GET_DEFAULT
#include <net/netlink.h>
static_assert(sizeof(typeof(nla_get_u32_default) *));
#endif

#ifdef TRY_U64_CLONE_FLAGS
#include <linux/sched.h>
#include <trace/events/task.h>
static_assert(__same_type(check_trace_callback_type_task_newtask,
			  void(void (*)(void *, struct task_struct *, u64))));
#endif

#ifdef TRY_TASK_THROTTLED
#include <linux/sched.h>
static_assert(sizeof_field(struct task_struct, throttled));
#endif
