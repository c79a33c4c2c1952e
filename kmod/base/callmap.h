/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_CALLMAP_H
#define APPFP_BASE_CALLMAP_H

/* What a system call does, whatever its number in whichever ABI. */

#include <linux/sched/task_stack.h>
#include <asm/syscall.h>
#include <asm/unistd.h>
#include <appfp/causes.h>
#include "base/arch.h"

enum appfp_deed {
	APPFP_DEED_NONE,
	/* These move data through the descriptor that is their first argument. */
	APPFP_DEED_READ,
	APPFP_DEED_READV,
	APPFP_DEED_RECV,
	APPFP_DEED_RECVMSG,
	APPFP_DEED_RECVMMSG,
	APPFP_DEED_WRITE,
	APPFP_DEED_WRITEV,
	APPFP_DEED_SENDMSG,
	APPFP_DEED_SENDMMSG,
	APPFP_DEED_VMSPLICE,
	/* These move it between two. */
	APPFP_DEED_SENDFILE,
	APPFP_DEED_SPLICE,
	APPFP_DEED_TEE,

	APPFP_DEED_OPEN,
	APPFP_DEED_PIPE,
	APPFP_DEED_SOCKET,
	APPFP_DEED_SOCKETPAIR,
	APPFP_DEED_ACCEPT,
	APPFP_DEED_BIND,
	APPFP_DEED_LISTEN,
	APPFP_DEED_CONNECT,
	APPFP_DEED_DUP,
	APPFP_DEED_CLOSE_RANGE,
	APPFP_DEED_SHMGET,
	APPFP_DEED_SHMDT,
	APPFP_DEED_MPROTECT,
	APPFP_DEED_FORK,
	/* These may change a file. The kprobes of discover/changes.c see inside only the first. */
	APPFP_DEED_CHANGE,
	APPFP_DEED_FALLOCATE,
	APPFP_DEED_IOCTL,
	APPFP_DEED_SETXATTR,
	APPFP_DEED_FSETXATTR,
	APPFP_DEED_MOUNT, /* it may make, move or copy one */
	/* These two stand for others, which appfp_call_decode() finds. */
	APPFP_DEED_SOCKETCALL,
	APPFP_DEED_IPC,
	/* From here on, a call matters on entry. */
	APPFP_DEED_CLOSE,
	APPFP_DEED_FLOCK,
	APPFP_DEED_FCNTL, /* once decoded, one that sets a lock */
	APPFP_DEED_PRCTL,
	APPFP_DEED_EXEC,
	APPFP_DEED_NO_RETURN,
};

/* How a call waits or wakes, where that matters to the cause of a wait. */
enum appfp_manner {
	APPFP_MANNER_NONE,
	APPFP_MANNER_SIGNAL,
	APPFP_MANNER_FUTEX,
	/* These wait for any of several descriptors. They differ in where the time-out is. */
	APPFP_MANNER_SELECT,
	APPFP_MANNER_POLL,
	APPFP_MANNER_EPOLL,
	APPFP_MANNER_URING,
};

/* A call that the current task is in. */
struct appfp_syscall {
	unsigned long args[6];
	enum appfp_deed deed;
	bool compat;
};

/* By key. */
extern u8 appfp_deeds[2 * APPFP_CALL_COMPAT];
extern u8 appfp_manners[2 * APPFP_CALL_COMPAT];

void appfp_callmap_init(void);

/* The key under which slices count a call of the current task. */
static __always_inline u16 appfp_call_key(long number)
{
	if (likely((unsigned long)number < APPFP_CALL_OTHER && !appfp_arch_in_compat_call()))
		return number;
	return min_t(unsigned long, number, APPFP_CALL_OTHER) |
	       (appfp_arch_in_compat_call() ? APPFP_CALL_COMPAT : 0);
}

/* An io_uring worker has a copy of the registers of the call that made it. */
static __always_inline bool appfp_makes_calls(const struct task_struct *task)
{
	return !(task->flags & (PF_KTHREAD | PF_IO_WORKER));
}

static inline bool appfp_call_is_uring(u16 key)
{
	return (key & ~APPFP_CALL_COMPAT) == __NR_io_uring_enter;
}

/* For a task that makes no calls. io_uring's threads do the work of its call. */
static inline u16 appfp_call_of_helper(const struct task_struct *task)
{
	return task->flags & PF_KTHREAD ? APPFP_NO_CALL : __NR_io_uring_enter;
}

/* The key of the call that the current task is in, or APPFP_NO_CALL. It works in an interrupt. */
static __always_inline u16 appfp_call_of_current(void)
{
	int number;

	if (unlikely(!appfp_makes_calls(current)))
		return appfp_call_of_helper(current);
	number = syscall_get_nr(current, task_pt_regs(current));
	return number < 0 ? APPFP_NO_CALL : appfp_call_key(number);
}

static __always_inline enum appfp_deed appfp_deed_of_current(void)
{
	u16 key = appfp_call_of_current();

	return key == APPFP_NO_CALL ? APPFP_DEED_NONE : appfp_deeds[key];
}

static __always_inline bool appfp_deed_is_read(enum appfp_deed deed)
{
	return deed >= APPFP_DEED_READ && deed < APPFP_DEED_WRITE;
}

static inline bool appfp_deed_may_change_file(enum appfp_deed deed)
{
	return deed >= APPFP_DEED_CHANGE && deed <= APPFP_DEED_MOUNT;
}

/* Packets between two ends on one machine are delivered in a softirq, within the sender's call. */
static inline bool appfp_call_may_send(u16 key)
{
	return key != APPFP_NO_CALL && !appfp_deed_may_change_file(appfp_deeds[key]) &&
	       (appfp_deeds[key] != APPFP_DEED_NONE || key == __NR_shutdown ||
		appfp_call_is_uring(key));
}

/* As appfp_call_of_current(), for a task that sleeps, and whose stack the caller keeps. */
static inline u16 appfp_call_of(struct task_struct *task)
{
	int number;

	if (!appfp_makes_calls(task))
		return appfp_call_of_helper(task);
	number = syscall_get_nr(task, task_pt_regs(task));
	if (number < 0)
		return APPFP_NO_CALL;
	return min_t(u32, number, APPFP_CALL_OTHER) |
	       (syscall_get_arch(task) == APPFP_NATIVE_ABI ? 0 : APPFP_CALL_COMPAT);
}

static __always_inline unsigned long appfp_call_argument(struct task_struct *task,
							 struct pt_regs *regs, const int index)
{
	unsigned long args[6];

	syscall_get_arguments(task, regs, args);
	return args[index];
}

/* For a call of the current task whose first argument is one. */
static __always_inline unsigned int appfp_call_descriptor(struct pt_regs *regs)
{
	return appfp_call_argument(current, regs, 0);
}

/* The rest of appfp_call_decode(), which few calls need. */
void appfp_call_refine(struct appfp_syscall *call);

/* On entry or on exit. After an exec or a sigreturn the arguments are gone. */
static __always_inline void appfp_call_decode(struct appfp_syscall *call, struct pt_regs *regs,
					      u16 key)
{
	syscall_get_arguments(current, regs, call->args);
	call->deed = appfp_deeds[key];
	call->compat = key & APPFP_CALL_COMPAT;
	if (unlikely(call->compat || call->deed == APPFP_DEED_FCNTL))
		appfp_call_refine(call);
}

/* For a hook inside a call. Its deed is NONE if the task is in none. */
static __always_inline void appfp_call_decode_current(struct appfp_syscall *call)
{
	struct pt_regs *regs = task_pt_regs(current);

	if (!appfp_makes_calls(current))
		*call = (struct appfp_syscall){};
	else
		appfp_call_decode(call, regs, appfp_call_key(syscall_get_nr(current, regs)));
}

#endif
