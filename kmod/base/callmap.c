// SPDX-License-Identifier: GPL-2.0-only
/* The numbers of the system calls that matter. No header has those of 32-bit Arm on every kernel. */

#include <linux/fcntl.h>
#include <linux/ipc.h>
#include <linux/net.h>
#include <linux/nospec.h>
#include <linux/sched/task_stack.h>
#include <asm/syscall.h>
#include <asm/unistd.h>
#include "base/callmap.h"
#include "base/user.h"

#define NONE (-1)
#define COMPAT_SETLK64 13
#define COMPAT_SETLKW64 14

struct numbers {
	u8 meaning;
	s16 native;
	s16 on_i386;
	s16 on_arm;
};

static const struct numbers deeds[] __initconst = {
	{ APPFP_DEED_READ, __NR_read, 3, 3 },
	{ APPFP_DEED_READ, __NR_pread64, 180, 180 },
	{ APPFP_DEED_READV, __NR_readv, 145, 145 },
	{ APPFP_DEED_READV, __NR_preadv, 333, 361 },
	{ APPFP_DEED_READV, __NR_preadv2, 378, 392 },
	{ APPFP_DEED_RECV, __NR_recvfrom, 371, 292 },
	{ APPFP_DEED_RECVMSG, __NR_recvmsg, 372, 297 },
	{ APPFP_DEED_RECVMMSG, __NR_recvmmsg, 337, 365 },
	{ APPFP_DEED_RECVMMSG, NONE, 417, 417 }, /* recvmmsg_time64 */
	{ APPFP_DEED_WRITE, __NR_write, 4, 4 },
	{ APPFP_DEED_WRITE, __NR_pwrite64, 181, 181 },
	{ APPFP_DEED_WRITE, __NR_sendto, 369, 290 },
	{ APPFP_DEED_WRITEV, __NR_writev, 146, 146 },
	{ APPFP_DEED_WRITEV, __NR_pwritev, 334, 362 },
	{ APPFP_DEED_WRITEV, __NR_pwritev2, 379, 393 },
	{ APPFP_DEED_SENDMSG, __NR_sendmsg, 370, 296 },
	{ APPFP_DEED_SENDMMSG, __NR_sendmmsg, 345, 374 },
	{ APPFP_DEED_VMSPLICE, __NR_vmsplice, 316, 343 },
	{ APPFP_DEED_SENDFILE, __NR_sendfile, 187, 187 },
	{ APPFP_DEED_SENDFILE, NONE, 239, 239 }, /* sendfile64 */
	{ APPFP_DEED_SPLICE, __NR_splice, 313, 340 },
	{ APPFP_DEED_SPLICE, __NR_copy_file_range, 377, 391 },
	{ APPFP_DEED_TEE, __NR_tee, 315, 342 },
	{ APPFP_DEED_OPEN, __NR_openat, 295, 322 },
	{ APPFP_DEED_OPEN, __NR_openat2, 437, 437 },
	{ APPFP_DEED_OPEN, __NR_open_by_handle_at, 342, 371 },
	{ APPFP_DEED_OPEN, __NR_memfd_create, 356, 385 },
	{ APPFP_DEED_PIPE, __NR_pipe2, 331, 359 },
	{ APPFP_DEED_SOCKET, __NR_socket, 359, 281 },
	{ APPFP_DEED_SOCKETPAIR, __NR_socketpair, 360, 288 },
	{ APPFP_DEED_ACCEPT, __NR_accept, NONE, 285 },
	{ APPFP_DEED_ACCEPT, __NR_accept4, 364, 366 },
	{ APPFP_DEED_BIND, __NR_bind, 361, 282 },
	{ APPFP_DEED_LISTEN, __NR_listen, 363, 284 },
	{ APPFP_DEED_CONNECT, __NR_connect, 362, 283 },
	{ APPFP_DEED_DUP, __NR_dup, 41, 41 },
	{ APPFP_DEED_DUP, __NR_dup3, 330, 358 },
	{ APPFP_DEED_CLOSE_RANGE, __NR_close_range, 436, 436 },
	{ APPFP_DEED_SHMGET, __NR_shmget, 395, 307 },
	{ APPFP_DEED_SHMDT, __NR_shmdt, 398, 306 },
	{ APPFP_DEED_MPROTECT, __NR_mprotect, 125, 125 },
	{ APPFP_DEED_MPROTECT, __NR_pkey_mprotect, 380, 394 },
	{ APPFP_DEED_FORK, __NR_clone, 120, 120 },
	{ APPFP_DEED_FORK, __NR_clone3, 435, 435 },
	{ APPFP_DEED_CHANGE, __NR_unlinkat, 301, 328 },
	{ APPFP_DEED_CHANGE, __NR_mkdirat, 296, 323 },
	{ APPFP_DEED_CHANGE, __NR_mknodat, 297, 324 },
	{ APPFP_DEED_CHANGE, __NR_renameat, 302, 329 },
	{ APPFP_DEED_CHANGE, __NR_renameat2, 353, 382 },
	{ APPFP_DEED_CHANGE, __NR_linkat, 303, 330 },
	{ APPFP_DEED_CHANGE, __NR_symlinkat, 304, 331 },
	{ APPFP_DEED_CHANGE, __NR_truncate, 92, 92 },
	{ APPFP_DEED_CHANGE, __NR_ftruncate, 93, 93 },
	{ APPFP_DEED_CHANGE, __NR_fchmod, 94, 94 },
	{ APPFP_DEED_CHANGE, __NR_fchmodat, 306, 333 },
	{ APPFP_DEED_CHANGE, __NR_fchown, 95, 95 },
	{ APPFP_DEED_CHANGE, __NR_fchownat, 298, 325 },
	{ APPFP_DEED_CHANGE, 452, 452, 452 },  /* fchmodat2 */
	{ APPFP_DEED_CHANGE, NONE, 193, 193 }, /* truncate64 */
	{ APPFP_DEED_CHANGE, NONE, 194, 194 }, /* ftruncate64 */
	{ APPFP_DEED_CHANGE, NONE, 212, 212 }, /* chown32 */
	{ APPFP_DEED_CHANGE, NONE, 207, 207 }, /* fchown32 */
	{ APPFP_DEED_CHANGE, NONE, 198, 198 }, /* lchown32 */
	{ APPFP_DEED_FALLOCATE, __NR_fallocate, 324, 352 },
	{ APPFP_DEED_IOCTL, __NR_ioctl, 54, 54 },
	{ APPFP_DEED_SETXATTR, __NR_setxattr, 226, 226 },
	{ APPFP_DEED_SETXATTR, __NR_lsetxattr, 227, 227 },
	{ APPFP_DEED_FSETXATTR, __NR_fsetxattr, 228, 228 },
	{ APPFP_DEED_MOUNT, __NR_mount, 21, 21 },
	{ APPFP_DEED_MOUNT, __NR_umount2, 52, 52 },
	{ APPFP_DEED_MOUNT, NONE, 22, NONE }, /* umount */
	{ APPFP_DEED_MOUNT, __NR_pivot_root, 217, 218 },
	{ APPFP_DEED_MOUNT, __NR_unshare, 310, 337 },
	{ APPFP_DEED_MOUNT, __NR_open_tree, 428, 428 },
	{ APPFP_DEED_MOUNT, 467, 467, 467 }, /* open_tree_attr */
	{ APPFP_DEED_MOUNT, __NR_move_mount, 429, 429 },
	{ APPFP_DEED_MOUNT, __NR_fsmount, 432, 432 },
	{ APPFP_DEED_CLOSE, __NR_close, 6, 6 },
	{ APPFP_DEED_FLOCK, __NR_flock, 143, 143 },
	{ APPFP_DEED_FCNTL, __NR_fcntl, 55, 55 },
	{ APPFP_DEED_FCNTL, NONE, 221, 221 }, /* fcntl64 */
	{ APPFP_DEED_PRCTL, __NR_prctl, 172, 172 },
	{ APPFP_DEED_EXEC, __NR_execve, 11, 11 },
	{ APPFP_DEED_EXEC, __NR_execveat, 358, 387 },
	{ APPFP_DEED_NO_RETURN, __NR_exit, 1, 1 },
	{ APPFP_DEED_NO_RETURN, __NR_exit_group, 252, 248 },
	{ APPFP_DEED_NO_RETURN, __NR_rt_sigreturn, 173, 173 },
	{ APPFP_DEED_NO_RETURN, NONE, 119, 119 }, /* sigreturn */
	{ APPFP_DEED_WRITE, NONE, NONE, 289 },	  /* send */
	{ APPFP_DEED_RECV, NONE, NONE, 291 },	  /* recv */
	{ APPFP_DEED_SOCKETCALL, NONE, 102, NONE },
	{ APPFP_DEED_IPC, NONE, 117, NONE },
	/* arm64 has these only for 32-bit programs. */
	{ APPFP_DEED_OPEN, NONE, 5, 5 },       /* open */
	{ APPFP_DEED_OPEN, NONE, 8, 8 },       /* creat */
	{ APPFP_DEED_PIPE, NONE, 42, 42 },     /* pipe */
	{ APPFP_DEED_DUP, NONE, 63, 63 },      /* dup2 */
	{ APPFP_DEED_FORK, NONE, 2, 2 },       /* fork */
	{ APPFP_DEED_FORK, NONE, 190, 190 },   /* vfork */
	{ APPFP_DEED_CHANGE, NONE, 10, 10 },   /* unlink */
	{ APPFP_DEED_CHANGE, NONE, 40, 40 },   /* rmdir */
	{ APPFP_DEED_CHANGE, NONE, 39, 39 },   /* mkdir */
	{ APPFP_DEED_CHANGE, NONE, 14, 14 },   /* mknod */
	{ APPFP_DEED_CHANGE, NONE, 38, 38 },   /* rename */
	{ APPFP_DEED_CHANGE, NONE, 9, 9 },     /* link */
	{ APPFP_DEED_CHANGE, NONE, 83, 83 },   /* symlink */
	{ APPFP_DEED_CHANGE, NONE, 15, 15 },   /* chmod */
	{ APPFP_DEED_CHANGE, NONE, 182, 182 }, /* chown */
	{ APPFP_DEED_CHANGE, NONE, 16, 16 },   /* lchown */
#ifdef CONFIG_X86_64
	{ APPFP_DEED_CHANGE, __NR_unlink, NONE, NONE },
	{ APPFP_DEED_CHANGE, __NR_rmdir, NONE, NONE },
	{ APPFP_DEED_CHANGE, __NR_mkdir, NONE, NONE },
	{ APPFP_DEED_CHANGE, __NR_mknod, NONE, NONE },
	{ APPFP_DEED_CHANGE, __NR_rename, NONE, NONE },
	{ APPFP_DEED_CHANGE, __NR_link, NONE, NONE },
	{ APPFP_DEED_CHANGE, __NR_symlink, NONE, NONE },
	{ APPFP_DEED_CHANGE, __NR_chmod, NONE, NONE },
	{ APPFP_DEED_CHANGE, __NR_chown, NONE, NONE },
	{ APPFP_DEED_CHANGE, __NR_lchown, NONE, NONE },
	{ APPFP_DEED_OPEN, __NR_open, NONE, NONE },
	{ APPFP_DEED_OPEN, __NR_creat, NONE, NONE },
	{ APPFP_DEED_PIPE, __NR_pipe, NONE, NONE },
	{ APPFP_DEED_DUP, __NR_dup2, NONE, NONE },
	{ APPFP_DEED_FORK, __NR_fork, NONE, NONE },
	{ APPFP_DEED_FORK, __NR_vfork, NONE, NONE },
#endif
};

static const struct numbers manners[] __initconst = {
	{ APPFP_MANNER_SIGNAL, __NR_kill, 37, 37 },
	{ APPFP_MANNER_SIGNAL, __NR_tkill, 238, 238 },
	{ APPFP_MANNER_SIGNAL, __NR_tgkill, 270, 268 },
	{ APPFP_MANNER_SIGNAL, __NR_rt_sigqueueinfo, 178, 178 },
	{ APPFP_MANNER_SIGNAL, __NR_pidfd_send_signal, 424, 424 },
	{ APPFP_MANNER_FUTEX, __NR_futex, 240, 240 },
	{ APPFP_MANNER_FUTEX, NONE, 422, 422 }, /* futex_time64 */
	{ APPFP_MANNER_SELECT, __NR_pselect6, 308, 335 },
	{ APPFP_MANNER_SELECT, __NR_ppoll, 309, 336 },
	{ APPFP_MANNER_SELECT, __NR_epoll_pwait2, 441, 441 },
	{ APPFP_MANNER_SELECT, NONE, 413, 413 }, /* pselect6_time64 */
	{ APPFP_MANNER_SELECT, NONE, 414, 414 }, /* ppoll_time64 */
	{ APPFP_MANNER_EPOLL, __NR_epoll_pwait, 319, 346 },
	{ APPFP_MANNER_URING, __NR_io_uring_enter, 426, 426 },
	{ APPFP_MANNER_SELECT, NONE, 142, 142 }, /* _newselect */
	{ APPFP_MANNER_POLL, NONE, 168, 168 },	 /* poll */
	{ APPFP_MANNER_EPOLL, NONE, 256, 252 },	 /* epoll_wait */
#ifdef CONFIG_X86_64
	{ APPFP_MANNER_SELECT, __NR_select, NONE, NONE },
	{ APPFP_MANNER_POLL, __NR_poll, NONE, NONE },
	{ APPFP_MANNER_EPOLL, __NR_epoll_wait, NONE, NONE },
#endif
};

u8 appfp_deeds[2 * APPFP_CALL_COMPAT] __ro_after_init;
u8 appfp_manners[2 * APPFP_CALL_COMPAT] __ro_after_init;

static void __init fill(u8 *by_key, const struct numbers *calls, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		s16 compat = IS_ENABLED(CONFIG_X86_64) ? calls[i].on_i386 : calls[i].on_arm;

		if (calls[i].native != NONE)
			by_key[calls[i].native] = calls[i].meaning;
		if (compat != NONE)
			by_key[APPFP_CALL_COMPAT | compat] = calls[i].meaning;
	}
}

void __init appfp_callmap_init(void)
{
	fill(appfp_deeds, deeds, ARRAY_SIZE(deeds));
	fill(appfp_manners, manners, ARRAY_SIZE(manners));
}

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

void appfp_call_refine(struct appfp_syscall *call)
{
	for (int i = 0; call->compat && i < ARRAY_SIZE(call->args); i++)
		call->args[i] = (u32)call->args[i];
	if (call->deed == APPFP_DEED_FCNTL)
		decode_fcntl(call);
	else if (call->deed == APPFP_DEED_SOCKETCALL)
		decode_socketcall(call);
	else if (call->deed == APPFP_DEED_IPC)
		decode_ipc(call);
}
