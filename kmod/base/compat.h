/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_COMPAT_H
#define APPFP_BASE_COMPAT_H

/*
 * Makes older kernels look like the newest. What the preprocessor cannot see, features.h tests.
 * Stand-ins are functions, so that a test which has wrongly failed stops the build.
 */

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 10, 0)
#error "appfp needs Linux 5.10 or later"
#endif

#include <linux/cgroup.h>
#include <linux/close_range.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/kallsyms.h>
#include <linux/kthread.h>
#include <linux/mm.h>
#include <linux/net.h>
#include <linux/perf_event.h>
#include <linux/pid_namespace.h>
#include <linux/random.h>
#include <linux/sched/mm.h>
#include <linux/stacktrace.h>
#include <linux/unistd.h>
#include <net/netlink.h>
#include <uapi/linux/futex.h>
#include "have.h"

#ifndef __uninitialized
#define __uninitialized
#endif

/* Numbers of the user interface, which are the same wherever they exist. */
#ifndef __NR_epoll_pwait2
#define __NR_epoll_pwait2 441
#endif
#ifndef CLOSE_RANGE_CLOEXEC
#define CLOSE_RANGE_CLOEXEC (1U << 2)
#endif
#ifndef FUTEX_LOCK_PI2
#define FUTEX_LOCK_PI2 13
#endif
#ifndef PERF_PMU_TYPE_SHIFT
#define PERF_PMU_TYPE_SHIFT 32
#define PERF_HW_EVENT_MASK 0xffffffff
#endif
/* The preprocessor cannot see this one, which is in an enum. */
#define PERF_COUNT_SW_CGROUP_SWITCHES 11

#ifndef struct_group
#define struct_group(name, ...)     \
	union {                     \
		struct {            \
			__VA_ARGS__ \
		};                  \
		struct {            \
			__VA_ARGS__ \
		} name;             \
	}
#endif

#ifndef in_hardirq
#define in_hardirq() in_irq()
#endif

#ifndef IRQ_WORK_INIT_HARD
#define IRQ_WORK_INIT_HARD(function) \
	((struct irq_work){ .flags = ATOMIC_INIT(IRQ_WORK_HARD_IRQ), .func = (function) })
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

#ifndef HAVE_NLA_STRSCPY
static inline ssize_t nla_strscpy(char *to, const struct nlattr *attr, size_t size)
{
	size_t length = nla_strlcpy(to, attr, size);

	return length < size ? length : -E2BIG;
}
#endif

#ifdef HAVE_SOCK_FROM_FILE_WITH_ERROR
#define sock_from_file(file) sock_from_file(file, &(int){ 0 })
#endif

/* Where the cookie is an atomic, it is 0 until BPF asks for it, and no program can read it. */
#define appfp_net_cookie(net) \
	_Generic((net)->net_cookie, u64 : (net)->net_cookie, default : (net)->ns.inum)

/* The mappings are still a list. */
#ifndef VMA_ITERATOR
#define VMA_ITERATOR(name, mm, address) struct vm_area_struct *name = find_vma(mm, address)
#define for_each_vma(iterator, vma) for ((vma) = (iterator); (vma); (vma) = (vma)->vm_next)
#define vma_lookup(mm, address) find_vma_intersection(mm, address, (address) + 1)
#endif

#ifndef task_is_running
#define __state state
#define task_is_running(task) (READ_ONCE((task)->state) == TASK_RUNNING)
#endif

/* Whether a suspend, or the freezer of the first cgroup hierarchy, has stopped a task that sleeps. */
#ifdef TASK_FROZEN
#define appfp_task_is_frozen(task, state) ((state)&TASK_FROZEN)
#else
#define appfp_task_is_frozen(task, state) ((task)->flags & PF_FROZEN)
#endif

/*
 * A probe on sched_switch is declared with APPFP_SWITCH_PARAMS after its data. APPFP_SWITCH_ARGS
 * passes them on, and APPFP_SWITCH_STATE is the state in which @prev has left its run queue.
 */
#ifdef HAVE_SWITCH_PREV_STATE
#define APPFP_SWITCH_PARAMS \
	bool preempt, struct task_struct *prev, struct task_struct *next, unsigned int prev_state
#define APPFP_SWITCH_ARGS preempt, prev, next, prev_state
#define APPFP_SWITCH_STATE prev_state
#else
#define APPFP_SWITCH_PARAMS bool preempt, struct task_struct *prev, struct task_struct *next
#define APPFP_SWITCH_ARGS preempt, prev, next
#define APPFP_SWITCH_STATE appfp_compat_state_at_switch(prev)

/* Another CPU may have begun to wake the task, but cannot finish before the switch. */
static inline unsigned int appfp_compat_state_at_switch(const struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);

	if (likely(state != TASK_WAKING))
		return state;
	return task->sched_contributes_to_load ? TASK_UNINTERRUPTIBLE : TASK_INTERRUPTIBLE;
}
#endif

/*
 * Which fields of a sample's data are set. Kernels that have no such flags always set these three,
 * and do not tell whether they have set the time: see sample/stamps.h.
 */
#ifdef HAVE_SAMPLE_FLAGS
#define APPFP_HAS_SAMPLE_FLAGS true
#define appfp_sample_flags(data) ((data)->sample_flags)
#else
#define APPFP_HAS_SAMPLE_FLAGS false
#define appfp_sample_flags(data) (PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC)
#endif

#ifdef PERF_SAMPLE_WEIGHT_TYPE
#define appfp_sample_latency(data) ((data)->weight.var1_dw)
#else
#define PERF_SAMPLE_WEIGHT_TYPE PERF_SAMPLE_WEIGHT
#define appfp_sample_latency(data) ((u32)(data)->weight)
#endif

#ifdef HAVE_U64_CLONE_FLAGS
#define appfp_clone_flags_t u64
#else
#define appfp_clone_flags_t unsigned long
#endif

/* When a task that waits for a CPU was put on its run queue. It is 0 where that is not kept. */
#ifdef CONFIG_SCHED_INFO
#define appfp_task_last_queued(task) ((task)->sched_info.last_queued)
#else
#define appfp_task_last_queued(task) ((void)(task), 0ULL)
#endif

/* The flags for work in system calls were thread flags. */
#ifndef set_task_syscall_work
#define set_task_syscall_work(task, work) set_tsk_thread_flag(task, TIF_##work)
#define clear_syscall_work(work) clear_thread_flag(TIF_##work)
#endif

/* Newer kernels throttle a group's tasks one by one, and leave the group on its queue. */
#ifdef HAVE_TASK_THROTTLED
#define appfp_task_is_throttled(task) ((task)->throttled)
#else
#define appfp_task_is_throttled(task) ((void)(task), false)
#endif

/* Of io_uring's threads, only the one that polls a ring for its submissions has no private part. */
#ifdef HAVE_IO_KIOCB
#define APPFP_DECODES_URING true
#define appfp_uring_is_worker(task) ((task)->worker_private)
#else
#define APPFP_DECODES_URING false
#define appfp_uring_is_worker(task) true
#endif

/* The arguments of probes on io_uring's tracepoints, after their data. */
#ifdef HAVE_IO_URING_SUBMIT_REQ
#define APPFP_URING_SUBMIT_PARAMS struct io_kiocb *request
#else
#define APPFP_URING_SUBMIT_PARAMS struct io_kiocb *request, bool nonblocking
#endif

#ifdef HAVE_IO_URING_COMPLETE_WITH_ENTRY
#define APPFP_URING_COMPLETE_PARAMS \
	struct io_ring_ctx *ring, void *request, struct io_uring_cqe *cqe
#define APPFP_URING_COMPLETION (*cqe)
#else
#define APPFP_URING_COMPLETE_PARAMS                                                           \
	void *ring, void *request, u64 user_data, int result, unsigned int flags, u64 extra1, \
		u64 extra2
#define APPFP_URING_COMPLETION ((struct io_uring_cqe){ user_data, result, flags })
#endif

/* Whether a call through a pointer traps unless the function has the pointer's type. */
#define APPFP_CHECKS_CALL_TYPES (IS_ENABLED(CONFIG_CFI) || IS_ENABLED(CONFIG_CFI_CLANG))

/* Under RCU. Only newer kernels mark the name __rcu. */
#define appfp_kernfs_name(node) ((const char __force *)READ_ONCE((node)->name))

/* Older kernels declare it without const. */
#define cgroup_id(group) cgroup_id((struct cgroup *)(group))

/* Stand-ins for functions that older kernels do not export. */

#if defined(UNEXPORTED_cgroup_get_from_id) && defined(CONFIG_CGROUPS)
static inline struct cgroup *appfp_compat_cgroup_get_from_id(u64 id)
{
	struct cgroup_subsys_state *css;
	struct cgroup *found = NULL;

	rcu_read_lock();
	css_for_each_descendant_pre(css, &cgrp_dfl_root.cgrp.self) {
		if (cgroup_id(css->cgroup) == id && css_tryget_online(css)) {
			found = css->cgroup;
			break;
		}
	}
	rcu_read_unlock();
	return found;
}

#define cgroup_get_from_id appfp_compat_cgroup_get_from_id
#endif

#ifdef UNEXPORTED_filter_irq_stacks
/* It knows only x86's system vectors, whose entry code it finds once by name. */
static inline unsigned int appfp_compat_filter_irq_stacks(unsigned long *frames, unsigned int count)
{
	static unsigned long entry;
	char name[KSYM_SYMBOL_LEN];

	for (unsigned int i = 0; i < count; i++) {
		if (!READ_ONCE(entry)) {
			sprint_symbol_no_offset(name, frames[i]);
			if (str_has_prefix(name, "asm_sysvec_"))
				WRITE_ONCE(entry, frames[i]);
		}
		if (frames[i] == READ_ONCE(entry))
			return i + 1;
	}
	return count;
}

#define filter_irq_stacks appfp_compat_filter_irq_stacks
#else
/* Older kernels declare it here. */
#include <linux/stackdepot.h>
#endif

#ifdef UNEXPORTED_find_ge_pid
#define find_ge_pid(nr, ns) ((struct pid *)idr_get_next(&(ns)->idr, &(int){ nr }))
#endif

#ifdef UNEXPORTED_kthread_create_on_cpu
static inline struct task_struct *appfp_compat_kthread_create_on_cpu(int (*function)(void *),
								     void *data, unsigned int cpu,
								     const char *format)
{
	struct task_struct *thread = kthread_create_on_node(function, data, cpu_to_node(cpu),
							    format, cpu);

	if (!IS_ERR(thread))
		kthread_bind(thread, cpu);
	return thread;
}

#define kthread_create_on_cpu appfp_compat_kthread_create_on_cpu
#endif

/* If the process has just exited, this waits for its memory to be freed. So callers must be able to sleep. */
#ifdef UNEXPORTED_mmput_async
#define mmput_async mmput
#endif

/* sched_set_fifo_low() is no stand-in, because the task's children would inherit its priority. */
#ifdef UNEXPORTED_sched_setattr_nocheck
#define sched_setattr_nocheck(task, attr) ((void)(task), (void)(attr), -EOPNOTSUPP)
#endif

#endif
