/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_CALLMAP_H
#define APPFP_BASE_CALLMAP_H

/* What a system call does, whatever its number in whichever ABI. */

#include <linux/sched/task_stack.h>
#include <asm/syscall.h>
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

/* A call that the current task is in. */
struct appfp_syscall {
	unsigned long args[6];
	enum appfp_deed deed;
	bool compat;
};

/* By key. */
extern u8 appfp_deeds[2 * APPFP_CALL_COMPAT];

void appfp_callmap_init(void);

/* The key under which slices count a call of the current task. */
static inline u16 appfp_call_key(long number)
{
	return min_t(unsigned long, number, APPFP_CALL_OTHER) |
	       (appfp_arch_in_compat_call() ? APPFP_CALL_COMPAT : 0);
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

	/* An io_uring worker has a copy of the registers of the call that made it. */
	if (current->flags & (PF_KTHREAD | PF_IO_WORKER))
		*call = (struct appfp_syscall){};
	else
		appfp_call_decode(call, regs, appfp_call_key(syscall_get_nr(current, regs)));
}

#endif
