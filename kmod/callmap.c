// SPDX-License-Identifier: GPL-2.0-only
/* The numbers of the system calls that matter. No header has those of 32-bit Arm on every kernel. */

#include <linux/fcntl.h>
#include <linux/ipc.h>
#include <linux/net.h>
#include <linux/nospec.h>
#include <linux/sched/task_stack.h>
#include <asm/syscall.h>
#include <asm/unistd.h>
#include "callmap.h"
#include "user.h"

#define NATIVE(deed, name) [__NR_##name] = APPFP_DEED_##deed
#define COMPAT(deed, number) [APPFP_CALL_COMPAT | (number)] = APPFP_DEED_##deed
#define BOTH(deed, native, compat) [native] = (deed), [APPFP_CALL_COMPAT | (compat)] = (deed)
/* A call of every ABI, and one that arm64 has only for 32-bit programs. */
#ifdef CONFIG_X86_64
#define CALL(deed, name, i386, arm) BOTH(APPFP_DEED_##deed, __NR_##name, i386)
#define OLD_CALL(deed, name, number) BOTH(APPFP_DEED_##deed, __NR_##name, number)
#else
#define CALL(deed, name, i386, arm) BOTH(APPFP_DEED_##deed, __NR_##name, arm)
#define OLD_CALL(deed, name, number) [APPFP_CALL_COMPAT | (number)] = APPFP_DEED_##deed
#endif

#define COMPAT_SETLK64 13
#define COMPAT_SETLKW64 14

const u8 appfp_deeds[2 * APPFP_CALL_COMPAT] = {
	CALL(READ, read, 3, 3),
	CALL(READ, pread64, 180, 180),
	CALL(READV, readv, 145, 145),
	CALL(READV, preadv, 333, 361),
	CALL(READV, preadv2, 378, 392),
	CALL(RECV, recvfrom, 371, 292),
	CALL(RECVMSG, recvmsg, 372, 297),
	CALL(RECVMMSG, recvmmsg, 337, 365),
	COMPAT(RECVMMSG, 417), /* recvmmsg_time64 */
	CALL(WRITE, write, 4, 4),
	CALL(WRITE, pwrite64, 181, 181),
	CALL(WRITE, sendto, 369, 290),
	CALL(WRITEV, writev, 146, 146),
	CALL(WRITEV, pwritev, 334, 362),
	CALL(WRITEV, pwritev2, 379, 393),
	CALL(SENDMSG, sendmsg, 370, 296),
	CALL(SENDMMSG, sendmmsg, 345, 374),
	CALL(VMSPLICE, vmsplice, 316, 343),
	CALL(SENDFILE, sendfile, 187, 187),
	COMPAT(SENDFILE, 239), /* sendfile64 */
	CALL(SPLICE, splice, 313, 340),
	CALL(SPLICE, copy_file_range, 377, 391),
	CALL(TEE, tee, 315, 342),
	OLD_CALL(OPEN, open, 5),
	OLD_CALL(OPEN, creat, 8),
	CALL(OPEN, openat, 295, 322),
	CALL(OPEN, openat2, 437, 437),
	CALL(OPEN, open_by_handle_at, 342, 371),
	CALL(OPEN, memfd_create, 356, 385),
	OLD_CALL(PIPE, pipe, 42),
	CALL(PIPE, pipe2, 331, 359),
	CALL(SOCKET, socket, 359, 281),
	CALL(SOCKETPAIR, socketpair, 360, 288),
	NATIVE(ACCEPT, accept),
	CALL(ACCEPT, accept4, 364, 366),
	CALL(BIND, bind, 361, 282),
	CALL(LISTEN, listen, 363, 284),
	CALL(CONNECT, connect, 362, 283),
	CALL(DUP, dup, 41, 41),
	OLD_CALL(DUP, dup2, 63),
	CALL(DUP, dup3, 330, 358),
	CALL(CLOSE_RANGE, close_range, 436, 436),
	CALL(SHMGET, shmget, 395, 307),
	CALL(SHMDT, shmdt, 398, 306),
	CALL(MPROTECT, mprotect, 125, 125),
	CALL(MPROTECT, pkey_mprotect, 380, 394),
	OLD_CALL(FORK, fork, 2),
	OLD_CALL(FORK, vfork, 190),
	CALL(FORK, clone, 120, 120),
	CALL(FORK, clone3, 435, 435),
	CALL(CLOSE, close, 6, 6),
	CALL(FLOCK, flock, 143, 143),
	CALL(FCNTL, fcntl, 55, 55),
	COMPAT(FCNTL, 221), /* fcntl64 */
	CALL(PRCTL, prctl, 172, 172),
	CALL(EXEC, execve, 11, 11),
	CALL(EXEC, execveat, 358, 387),
	CALL(NO_RETURN, exit, 1, 1),
	CALL(NO_RETURN, exit_group, 252, 248),
	CALL(NO_RETURN, rt_sigreturn, 173, 173),
	COMPAT(NO_RETURN, 119), /* sigreturn */
#ifdef CONFIG_X86_64
	COMPAT(SOCKETCALL, 102),
	COMPAT(IPC, 117),
#else
	COMPAT(ACCEPT, 285),
	COMPAT(WRITE, 289), /* send */
	COMPAT(RECV, 291),  /* recv */
#endif
};

static const u8 socket_deeds[] = {
	[SYS_SOCKET] = APPFP_DEED_SOCKET,     [SYS_SOCKETPAIR] = APPFP_DEED_SOCKETPAIR,
	[SYS_BIND] = APPFP_DEED_BIND,	      [SYS_LISTEN] = APPFP_DEED_LISTEN,
	[SYS_ACCEPT] = APPFP_DEED_ACCEPT,     [SYS_ACCEPT4] = APPFP_DEED_ACCEPT,
	[SYS_CONNECT] = APPFP_DEED_CONNECT,   [SYS_SEND] = APPFP_DEED_WRITE,
	[SYS_SENDTO] = APPFP_DEED_WRITE,      [SYS_SENDMSG] = APPFP_DEED_SENDMSG,
	[SYS_SENDMMSG] = APPFP_DEED_SENDMMSG, [SYS_RECV] = APPFP_DEED_RECV,
	[SYS_RECVFROM] = APPFP_DEED_RECV,     [SYS_RECVMSG] = APPFP_DEED_RECVMSG,
	[SYS_RECVMMSG] = APPFP_DEED_RECVMMSG,
};

/* The kernel has just read these arguments, so they are in memory. */
static void decode_socketcall(struct appfp_syscall *call)
{
	u32 which = call->args[0], args[4] = { U32_MAX };

	call->deed = APPFP_DEED_NONE;
	if (which < ARRAY_SIZE(socket_deeds))
		call->deed = socket_deeds[array_index_nospec(which, ARRAY_SIZE(socket_deeds))];
	appfp_user_copy(args, call->args[1], sizeof(args));
	for (int i = 0; i < ARRAY_SIZE(args); i++)
		call->args[i] = args[i];
}

static void decode_ipc(struct appfp_syscall *call)
{
	u16 which = call->args[0];

	call->deed = APPFP_DEED_NONE;
	if (which == SHMGET) {
		call->deed = APPFP_DEED_SHMGET;
		memmove(call->args, call->args + 1, 3 * sizeof(*call->args));
	} else if (which == SHMDT) {
		call->deed = APPFP_DEED_SHMDT;
		call->args[0] = call->args[4];
	}
}

static void decode_fcntl(struct appfp_syscall *call)
{
	u32 command = call->args[1];

	if (call->compat && (command == COMPAT_SETLK64 || command == COMPAT_SETLKW64))
		command = command == COMPAT_SETLK64 ? F_SETLK : F_SETLKW;
	call->args[1] = command;
	if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
		call->deed = APPFP_DEED_DUP;
	else if (command != F_SETLK && command != F_SETLKW && command != F_OFD_SETLK &&
		 command != F_OFD_SETLKW)
		call->deed = APPFP_DEED_NONE;
}

void appfp_call_decode(struct appfp_syscall *call, struct pt_regs *regs, u16 key)
{
	syscall_get_arguments(current, regs, call->args);
	call->deed = appfp_deeds[key];
	call->compat = key & APPFP_CALL_COMPAT;
	for (int i = 0; call->compat && i < ARRAY_SIZE(call->args); i++)
		call->args[i] = (u32)call->args[i];
	if (call->deed == APPFP_DEED_FCNTL)
		decode_fcntl(call);
	else if (call->deed == APPFP_DEED_SOCKETCALL)
		decode_socketcall(call);
	else if (call->deed == APPFP_DEED_IPC)
		decode_ipc(call);
}

void appfp_call_decode_current(struct appfp_syscall *call)
{
	struct pt_regs *regs = task_pt_regs(current);

	/* An io_uring worker has a copy of the registers of the call that made it. */
	if (current->flags & (PF_KTHREAD | PF_IO_WORKER))
		*call = (struct appfp_syscall){};
	else
		appfp_call_decode(call, regs, appfp_call_key(syscall_get_nr(current, regs)));
}
