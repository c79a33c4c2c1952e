/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Vendors backport, so a kernel's version does not say what it has. Kbuild compiles each block
 * here alone, and defines HAVE_NAME in have.h if that of TRY_NAME builds.
 */

/* For each of these that Module.symvers lacks, it defines UNEXPORTED_name. */
#define MAYBE_EXPORTED(name)
MAYBE_EXPORTED(cgroup_get_from_id)
MAYBE_EXPORTED(filter_irq_stacks)
MAYBE_EXPORTED(find_ge_pid)
MAYBE_EXPORTED(kthread_create_on_cpu)
MAYBE_EXPORTED(mmput_async)
MAYBE_EXPORTED(sched_setattr_nocheck)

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

#ifdef TRY_SECURITY_FILE_TRUNCATE
#include <linux/security.h>
static_assert(sizeof(typeof(security_file_truncate) *));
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

#ifdef TRY_SWITCH_PREV_STATE
#include <linux/sched.h>
#include <trace/events/sched.h>
static_assert(__same_type(check_trace_callback_type_sched_switch,
			  void(void (*)(void *, bool, struct task_struct *, struct task_struct *,
					unsigned int))));
#endif

#ifdef TRY_SAMPLE_FLAGS
#include <linux/perf_event.h>
static_assert(sizeof_field(struct perf_sample_data, sample_flags));
#endif

#ifdef TRY_SOCK_FROM_FILE_WITH_ERROR
#include <linux/net.h>
static_assert(sizeof(sock_from_file(NULL, NULL)));
#endif

#ifdef TRY_NLA_STRSCPY
#include <net/netlink.h>
static_assert(sizeof(typeof(nla_strscpy) *));
#endif

#ifdef TRY_IO_KIOCB
#include <linux/io_uring_types.h>
static_assert(sizeof_field(struct io_kiocb, cmd) && IORING_OP_SENDMSG_ZC);
#endif

#ifdef TRY_IO_URING_SUBMIT_REQ
#include <trace/events/io_uring.h>
static_assert(sizeof(typeof(check_trace_callback_type_io_uring_submit_req) *));
#endif

#ifdef TRY_IO_URING_COMPLETE_WITH_ENTRY
#include <trace/events/io_uring.h>
static_assert(__same_type(check_trace_callback_type_io_uring_complete,
			  void(void (*)(void *, struct io_ring_ctx *, void *,
					struct io_uring_cqe *))));
#endif
