/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * The arguments of the common system calls. From this table the module knows what to copy, and a
 * reader how to show it. It can change in any release. A call with no row is shown as six numbers.
 */
#ifndef _UAPI_APPFP_CALL_TABLE_H
#define _UAPI_APPFP_CALL_TABLE_H

#include <linux/types.h>

/* What an argument or a result is. The names are short, so that a call fits on a line. */
enum appfp_argument {
	A_NONE,
	/* Descriptors, whose names the module adds. */
	A_FD,
	A_CLOSED_FD, /* the call closes it, so it is named on entry */
	A_DIRECTORY, /* or AT_FDCWD */
	/* What the module copies, whatever the result. */
	A_STRING,
	A_STRINGS,
	A_SOCKET_ADDRESS, /* the next argument is its length */
	A_TIME,
	A_SIGNALS,
	A_ACTION,
	A_LIMIT,
	/* What it copies if the call has succeeded. */
	A_NEW_STRING, /* the result is its length */
	A_PAIR,	      /* of new descriptors */
	A_NEW_TIME,
	A_OLD_SIGNALS,
	A_OLD_ACTION,
	A_OLD_LIMIT,
	A_STAT,
	A_STATX,
	A_WAIT_STATUS,
	/* From here on, the register is all that there is. */
	A_INT,
	A_UNSIGNED,
	A_LONG,
	A_SIZE,
	A_OFFSET, /* it takes two registers in a 32-bit call */
	A_HEX,
	A_ADDRESS,
	A_ID,
	A_MODE,
	A_OPEN_MODE, /* it counts only if the argument before asks to create a file */
	A_FILE_MODE,
	A_SIGNAL,
	A_PROTOCOL,
	/* Flags and other constants. */
	A_ACCESS,
	A_ACCESS_FLAGS,
	A_ARCH_REQUEST,
	A_AT_FLAGS,
	A_CLOCK,
	A_CLONE_FLAGS,
	A_EPOLL_CHANGE,
	A_EPOLL_FLAGS,
	A_FADVICE,
	A_FAMILY,
	A_FCNTL,
	A_FD_FLAGS,
	A_FILE_FLAGS,
	A_FLOCK,
	A_FUTEX,
	A_FUTEX_BITS,
	A_IOCTL,
	A_MADVICE,
	A_MAP_FLAGS,
	A_MASK_CHANGE,
	A_MESSAGE_FLAGS,
	A_OPEN_FLAGS,
	A_PROTECTION,
	A_RANDOM_FLAGS,
	A_REMAP_FLAGS,
	A_RENAME_FLAGS,
	A_RESOURCE,
	A_SHUTDOWN,
	A_SOCKET_FLAGS,
	A_SOCKET_TYPE,
	A_STATX_FLAGS,
	A_STATX_MASK,
	A_SYNC_FLAGS,
	A_TIMER_FLAGS,
	A_WAIT_FLAGS,
	A_WHENCE,
	A_KINDS
};

/* How much of a structure is copied, in a 64-bit call; 0 for what has no fixed size. */
static inline unsigned int appfp_argument_size(enum appfp_argument kind)
{
	switch (kind) {
	case A_WAIT_STATUS:
		return 4;
	case A_PAIR:
	case A_SIGNALS:
	case A_OLD_SIGNALS:
		return 8;
	case A_TIME:
	case A_NEW_TIME:
	case A_LIMIT:
	case A_OLD_LIMIT:
		return 16;
	case A_ACTION:
	case A_OLD_ACTION:
		return 32;
	case A_STAT:
	case A_STATX:
		return 56;
	default:
		return 0;
	}
}

enum appfp_call_abi {
	APPFP_ABI_X86_64,
	APPFP_ABI_ARM64,
	APPFP_ABI_I386,
	APPFP_ABI_ARM,
	APPFP_ABIS
};

struct appfp_call_row {
	const char *name;
	__s16 numbers[APPFP_ABIS]; /* or -1 */
	__u8 result;
	__u8 arguments[6];
};

/* clang-format off */
static const struct appfp_call_row appfp_call_rows[] = {
	/* Descriptors and their data */
	{ "read", { 0, 63, 3, 3 }, A_LONG, { A_FD, A_ADDRESS, A_SIZE } },
	{ "write", { 1, 64, 4, 4 }, A_LONG, { A_FD, A_ADDRESS, A_SIZE } },
	{ "pread64", { 17, 67, 180, 180 }, A_LONG, { A_FD, A_ADDRESS, A_SIZE, A_OFFSET } },
	{ "pwrite64", { 18, 68, 181, 181 }, A_LONG, { A_FD, A_ADDRESS, A_SIZE, A_OFFSET } },
	{ "readv", { 19, 65, 145, 145 }, A_LONG, { A_FD, A_ADDRESS, A_INT } },
	{ "writev", { 20, 66, 146, 146 }, A_LONG, { A_FD, A_ADDRESS, A_INT } },
	{ "preadv", { 295, 69, 333, 361 }, A_LONG, { A_FD, A_ADDRESS, A_INT, A_OFFSET } },
	{ "pwritev", { 296, 70, 334, 362 }, A_LONG, { A_FD, A_ADDRESS, A_INT, A_OFFSET } },
	{ "preadv2", { 327, 286, 378, 392 }, A_LONG, { A_FD, A_ADDRESS, A_INT, A_OFFSET } },
	{ "pwritev2", { 328, 287, 379, 393 }, A_LONG, { A_FD, A_ADDRESS, A_INT, A_OFFSET } },
	{ "sendfile", { 40, 71, 187, 187 }, A_LONG, { A_FD, A_FD, A_ADDRESS, A_SIZE } },
	{ "sendfile64", { -1, -1, 239, 239 }, A_LONG, { A_FD, A_FD, A_ADDRESS, A_SIZE } },
	{ "splice", { 275, 76, 313, 340 }, A_LONG,
	  { A_FD, A_ADDRESS, A_FD, A_ADDRESS, A_SIZE, A_HEX } },
	{ "copy_file_range", { 326, 285, 377, 391 }, A_LONG,
	  { A_FD, A_ADDRESS, A_FD, A_ADDRESS, A_SIZE, A_HEX } },
	{ "lseek", { 8, 62, 19, 19 }, A_LONG, { A_FD, A_LONG, A_WHENCE } },
	{ "_llseek", { -1, -1, 140, 140 }, A_LONG, { A_FD, A_HEX, A_HEX, A_ADDRESS, A_WHENCE } },
	{ "close", { 3, 57, 6, 6 }, A_LONG, { A_CLOSED_FD } },
	{ "close_range", { 436, 436, 436, 436 }, A_LONG, { A_UNSIGNED, A_UNSIGNED, A_HEX } },
	{ "dup", { 32, 23, 41, 41 }, A_FD, { A_FD } },
	{ "dup2", { 33, -1, 63, 63 }, A_FD, { A_FD, A_CLOSED_FD } },
	{ "dup3", { 292, 24, 330, 358 }, A_FD, { A_FD, A_CLOSED_FD, A_FILE_FLAGS } },
	{ "pipe", { 22, -1, 42, 42 }, A_LONG, { A_PAIR } },
	{ "pipe2", { 293, 59, 331, 359 }, A_LONG, { A_PAIR, A_FILE_FLAGS } },
	{ "fcntl", { 72, 25, 55, 55 }, A_LONG, { A_FD, A_FCNTL, A_ADDRESS } },
	{ "fcntl64", { -1, -1, 221, 221 }, A_LONG, { A_FD, A_FCNTL, A_ADDRESS } },
	{ "ioctl", { 16, 29, 54, 54 }, A_LONG, { A_FD, A_IOCTL, A_ADDRESS } },
	{ "flock", { 73, 32, 143, 143 }, A_LONG, { A_FD, A_FLOCK } },
	{ "fsync", { 74, 82, 118, 118 }, A_LONG, { A_FD } },
	{ "fdatasync", { 75, 83, 148, 148 }, A_LONG, { A_FD } },
	{ "syncfs", { 306, 267, 344, 373 }, A_LONG, { A_FD } },
	{ "sync", { 162, 81, 36, 36 }, A_LONG, { A_NONE } },
	{ "sync_file_range", { 277, 84, 314, -1 }, A_LONG,
	  { A_FD, A_OFFSET, A_OFFSET, A_SYNC_FLAGS } },
	{ "fadvise64", { 221, 223, 250, -1 }, A_LONG, { A_FD, A_OFFSET, A_SIZE, A_FADVICE } },
	{ "fallocate", { 285, 47, 324, 352 }, A_LONG, { A_FD, A_HEX, A_OFFSET, A_OFFSET } },
	{ "ftruncate", { 77, 46, 93, 93 }, A_LONG, { A_FD, A_LONG } },
	{ "ftruncate64", { -1, -1, 194, 194 }, A_LONG, { A_FD, A_OFFSET } },
	{ "getdents64", { 217, 61, 220, 217 }, A_LONG, { A_FD, A_ADDRESS, A_UNSIGNED } },
	{ "eventfd2", { 290, 19, 328, 356 }, A_FD, { A_UNSIGNED, A_HEX } },
	{ "memfd_create", { 319, 279, 356, 385 }, A_FD, { A_STRING, A_HEX } },
	{ "timerfd_create", { 283, 85, 322, 350 }, A_FD, { A_CLOCK, A_HEX } },
	{ "inotify_init1", { 294, 26, 332, 360 }, A_FD, { A_HEX } },
	{ "inotify_add_watch", { 254, 27, 292, 317 }, A_LONG, { A_FD, A_STRING, A_HEX } },
	{ "io_uring_setup", { 425, 425, 425, 425 }, A_FD, { A_UNSIGNED, A_ADDRESS } },
	{ "io_uring_enter", { 426, 426, 426, 426 }, A_LONG,
	  { A_FD, A_UNSIGNED, A_UNSIGNED, A_HEX, A_ADDRESS, A_SIZE } },
	/* Paths */
	{ "open", { 2, -1, 5, 5 }, A_FD, { A_STRING, A_OPEN_FLAGS, A_OPEN_MODE } },
	{ "openat", { 257, 56, 295, 322 }, A_FD,
	  { A_DIRECTORY, A_STRING, A_OPEN_FLAGS, A_OPEN_MODE } },
	{ "openat2", { 437, 437, 437, 437 }, A_FD, { A_DIRECTORY, A_STRING, A_ADDRESS, A_SIZE } },
	{ "creat", { 85, -1, 8, 8 }, A_FD, { A_STRING, A_MODE } },
	{ "access", { 21, -1, 33, 33 }, A_LONG, { A_STRING, A_ACCESS } },
	{ "faccessat", { 269, 48, 307, 334 }, A_LONG, { A_DIRECTORY, A_STRING, A_ACCESS } },
	{ "faccessat2", { 439, 439, 439, 439 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_ACCESS, A_ACCESS_FLAGS } },
	{ "stat", { 4, -1, 106, 106 }, A_LONG, { A_STRING, A_STAT } },
	{ "lstat", { 6, -1, 107, 107 }, A_LONG, { A_STRING, A_STAT } },
	{ "fstat", { 5, 80, 108, 108 }, A_LONG, { A_FD, A_STAT } },
	{ "newfstatat", { 262, 79, -1, -1 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_STAT, A_AT_FLAGS } },
	{ "stat64", { -1, -1, 195, 195 }, A_LONG, { A_STRING, A_ADDRESS } },
	{ "lstat64", { -1, -1, 196, 196 }, A_LONG, { A_STRING, A_ADDRESS } },
	{ "fstat64", { -1, -1, 197, 197 }, A_LONG, { A_FD, A_ADDRESS } },
	{ "fstatat64", { -1, -1, 300, 327 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_ADDRESS, A_AT_FLAGS } },
	{ "statx", { 332, 291, 383, 397 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_STATX_FLAGS, A_STATX_MASK, A_STATX } },
	{ "statfs", { 137, 43, 99, 99 }, A_LONG, { A_STRING, A_ADDRESS } },
	{ "fstatfs", { 138, 44, 100, 100 }, A_LONG, { A_FD, A_ADDRESS } },
	{ "readlink", { 89, -1, 85, 85 }, A_LONG, { A_STRING, A_NEW_STRING, A_SIZE } },
	{ "readlinkat", { 267, 78, 305, 332 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_NEW_STRING, A_SIZE } },
	{ "getcwd", { 79, 17, 183, 183 }, A_LONG, { A_NEW_STRING, A_SIZE } },
	{ "chdir", { 80, 49, 12, 12 }, A_LONG, { A_STRING } },
	{ "fchdir", { 81, 50, 133, 133 }, A_LONG, { A_FD } },
	{ "chroot", { 161, 51, 61, 61 }, A_LONG, { A_STRING } },
	{ "mkdir", { 83, -1, 39, 39 }, A_LONG, { A_STRING, A_MODE } },
	{ "mkdirat", { 258, 34, 296, 323 }, A_LONG, { A_DIRECTORY, A_STRING, A_MODE } },
	{ "mknod", { 133, -1, 14, 14 }, A_LONG, { A_STRING, A_FILE_MODE, A_HEX } },
	{ "mknodat", { 259, 33, 297, 324 }, A_LONG, { A_DIRECTORY, A_STRING, A_FILE_MODE, A_HEX } },
	{ "rmdir", { 84, -1, 40, 40 }, A_LONG, { A_STRING } },
	{ "unlink", { 87, -1, 10, 10 }, A_LONG, { A_STRING } },
	{ "unlinkat", { 263, 35, 301, 328 }, A_LONG, { A_DIRECTORY, A_STRING, A_AT_FLAGS } },
	{ "rename", { 82, -1, 38, 38 }, A_LONG, { A_STRING, A_STRING } },
	{ "renameat", { 264, 38, 302, 329 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_DIRECTORY, A_STRING } },
	{ "renameat2", { 316, 276, 353, 382 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_DIRECTORY, A_STRING, A_RENAME_FLAGS } },
	{ "link", { 86, -1, 9, 9 }, A_LONG, { A_STRING, A_STRING } },
	{ "linkat", { 265, 37, 303, 330 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_DIRECTORY, A_STRING, A_AT_FLAGS } },
	{ "symlink", { 88, -1, 83, 83 }, A_LONG, { A_STRING, A_STRING } },
	{ "symlinkat", { 266, 36, 304, 331 }, A_LONG, { A_STRING, A_DIRECTORY, A_STRING } },
	{ "truncate", { 76, 45, 92, 92 }, A_LONG, { A_STRING, A_LONG } },
	{ "truncate64", { -1, -1, 193, 193 }, A_LONG, { A_STRING, A_OFFSET } },
	{ "chmod", { 90, -1, 15, 15 }, A_LONG, { A_STRING, A_MODE } },
	{ "fchmod", { 91, 52, 94, 94 }, A_LONG, { A_FD, A_MODE } },
	{ "fchmodat", { 268, 53, 306, 333 }, A_LONG, { A_DIRECTORY, A_STRING, A_MODE } },
	{ "fchmodat2", { 452, 452, 452, 452 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_MODE, A_AT_FLAGS } },
	{ "chown", { 92, -1, 182, 182 }, A_LONG, { A_STRING, A_ID, A_ID } },
	{ "lchown", { 94, -1, 16, 16 }, A_LONG, { A_STRING, A_ID, A_ID } },
	{ "fchown", { 93, 55, 95, 95 }, A_LONG, { A_FD, A_ID, A_ID } },
	{ "chown32", { -1, -1, 212, 212 }, A_LONG, { A_STRING, A_ID, A_ID } },
	{ "lchown32", { -1, -1, 198, 198 }, A_LONG, { A_STRING, A_ID, A_ID } },
	{ "fchown32", { -1, -1, 207, 207 }, A_LONG, { A_FD, A_ID, A_ID } },
	{ "fchownat", { 260, 54, 298, 325 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_ID, A_ID, A_AT_FLAGS } },
	{ "utimes", { 235, -1, 271, 269 }, A_LONG, { A_STRING, A_ADDRESS } },
	{ "utimensat", { 280, 88, 320, 348 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_ADDRESS, A_AT_FLAGS } },
	{ "umask", { 95, 166, 60, 60 }, A_MODE, { A_MODE } },
	{ "getxattr", { 191, 8, 229, 229 }, A_LONG, { A_STRING, A_STRING, A_ADDRESS, A_SIZE } },
	{ "lgetxattr", { 192, 9, 230, 230 }, A_LONG, { A_STRING, A_STRING, A_ADDRESS, A_SIZE } },
	{ "fgetxattr", { 193, 10, 231, 231 }, A_LONG, { A_FD, A_STRING, A_ADDRESS, A_SIZE } },
	{ "setxattr", { 188, 5, 226, 226 }, A_LONG,
	  { A_STRING, A_STRING, A_ADDRESS, A_SIZE, A_HEX } },
	{ "lsetxattr", { 189, 6, 227, 227 }, A_LONG,
	  { A_STRING, A_STRING, A_ADDRESS, A_SIZE, A_HEX } },
	{ "fsetxattr", { 190, 7, 228, 228 }, A_LONG, { A_FD, A_STRING, A_ADDRESS, A_SIZE, A_HEX } },
	{ "listxattr", { 194, 11, 232, 232 }, A_LONG, { A_STRING, A_ADDRESS, A_SIZE } },
	{ "llistxattr", { 195, 12, 233, 233 }, A_LONG, { A_STRING, A_ADDRESS, A_SIZE } },
	{ "flistxattr", { 196, 13, 234, 234 }, A_LONG, { A_FD, A_ADDRESS, A_SIZE } },
	{ "removexattr", { 197, 14, 235, 235 }, A_LONG, { A_STRING, A_STRING } },
	{ "lremovexattr", { 198, 15, 236, 236 }, A_LONG, { A_STRING, A_STRING } },
	{ "fremovexattr", { 199, 16, 237, 237 }, A_LONG, { A_FD, A_STRING } },
	{ "mount", { 165, 40, 21, 21 }, A_LONG,
	  { A_STRING, A_STRING, A_ADDRESS, A_HEX, A_ADDRESS } },
	{ "umount2", { 166, 39, 52, 52 }, A_LONG, { A_STRING, A_HEX } },
	{ "pivot_root", { 155, 41, 217, 218 }, A_LONG, { A_STRING, A_STRING } },
	/* Memory */
	{ "brk", { 12, 214, 45, 45 }, A_HEX, { A_ADDRESS } },
	{ "mmap", { 9, 222, -1, -1 }, A_HEX,
	  { A_ADDRESS, A_SIZE, A_PROTECTION, A_MAP_FLAGS, A_FD, A_HEX } },
	{ "mmap2", { -1, -1, 192, 192 }, A_HEX,
	  { A_ADDRESS, A_SIZE, A_PROTECTION, A_MAP_FLAGS, A_FD, A_HEX } },
	{ "munmap", { 11, 215, 91, 91 }, A_LONG, { A_ADDRESS, A_SIZE } },
	{ "mprotect", { 10, 226, 125, 125 }, A_LONG, { A_ADDRESS, A_SIZE, A_PROTECTION } },
	{ "mremap", { 25, 216, 163, 163 }, A_HEX, { A_ADDRESS, A_SIZE, A_SIZE, A_REMAP_FLAGS } },
	{ "madvise", { 28, 233, 219, 220 }, A_LONG, { A_ADDRESS, A_SIZE, A_MADVICE } },
	{ "msync", { 26, 227, 144, 144 }, A_LONG, { A_ADDRESS, A_SIZE, A_HEX } },
	{ "shmget", { 29, 194, 395, 307 }, A_LONG, { A_HEX, A_SIZE, A_HEX } },
	{ "shmat", { 30, 196, 397, 305 }, A_HEX, { A_INT, A_ADDRESS, A_HEX } },
	{ "shmdt", { 67, 197, 398, 306 }, A_LONG, { A_ADDRESS } },
	/* Processes */
	{ "execve", { 59, 221, 11, 11 }, A_LONG, { A_STRING, A_STRINGS, A_ADDRESS } },
	{ "execveat", { 322, 281, 358, 387 }, A_LONG,
	  { A_DIRECTORY, A_STRING, A_STRINGS, A_ADDRESS, A_AT_FLAGS } },
	{ "clone", { 56, 220, 120, 120 }, A_LONG, { A_CLONE_FLAGS, A_ADDRESS } },
	{ "clone3", { 435, 435, 435, 435 }, A_LONG, { A_ADDRESS, A_SIZE } },
	{ "fork", { 57, -1, 2, 2 }, A_LONG, { A_NONE } },
	{ "vfork", { 58, -1, 190, 190 }, A_LONG, { A_NONE } },
	{ "unshare", { 272, 97, 310, 337 }, A_LONG, { A_CLONE_FLAGS } },
	{ "setns", { 308, 268, 346, 375 }, A_LONG, { A_FD, A_CLONE_FLAGS } },
	{ "exit", { 60, 93, 1, 1 }, A_LONG, { A_INT } },
	{ "exit_group", { 231, 94, 252, 248 }, A_LONG, { A_INT } },
	{ "wait4", { 61, 260, 114, 114 }, A_LONG,
	  { A_INT, A_WAIT_STATUS, A_WAIT_FLAGS, A_ADDRESS } },
	{ "waitid", { 247, 95, 284, 280 }, A_LONG,
	  { A_INT, A_INT, A_ADDRESS, A_WAIT_FLAGS, A_ADDRESS } },
	{ "getpid", { 39, 172, 20, 20 }, A_LONG, { A_NONE } },
	{ "getppid", { 110, 173, 64, 64 }, A_LONG, { A_NONE } },
	{ "gettid", { 186, 178, 224, 224 }, A_LONG, { A_NONE } },
	{ "getpgrp", { 111, -1, 65, 65 }, A_LONG, { A_NONE } },
	{ "setsid", { 112, 157, 66, 66 }, A_LONG, { A_NONE } },
	{ "setpgid", { 109, 154, 57, 57 }, A_LONG, { A_INT, A_INT } },
	{ "getuid", { 102, 174, 24, 24 }, A_LONG, { A_NONE } },
	{ "geteuid", { 107, 175, 49, 49 }, A_LONG, { A_NONE } },
	{ "getgid", { 104, 176, 47, 47 }, A_LONG, { A_NONE } },
	{ "getegid", { 108, 177, 50, 50 }, A_LONG, { A_NONE } },
	{ "getuid32", { -1, -1, 199, 199 }, A_LONG, { A_NONE } },
	{ "geteuid32", { -1, -1, 201, 201 }, A_LONG, { A_NONE } },
	{ "getgid32", { -1, -1, 200, 200 }, A_LONG, { A_NONE } },
	{ "getegid32", { -1, -1, 202, 202 }, A_LONG, { A_NONE } },
	{ "setuid", { 105, 146, 23, 23 }, A_LONG, { A_ID } },
	{ "setgid", { 106, 144, 46, 46 }, A_LONG, { A_ID } },
	{ "setresuid", { 117, 147, 164, 164 }, A_LONG, { A_ID, A_ID, A_ID } },
	{ "setresgid", { 119, 149, 170, 170 }, A_LONG, { A_ID, A_ID, A_ID } },
	{ "getgroups", { 115, 158, 80, 80 }, A_LONG, { A_INT, A_ADDRESS } },
	{ "prlimit64", { 302, 261, 340, 369 }, A_LONG,
	  { A_INT, A_RESOURCE, A_LIMIT, A_OLD_LIMIT } },
	{ "getrusage", { 98, 165, 77, 77 }, A_LONG, { A_INT, A_ADDRESS } },
	{ "arch_prctl", { 158, -1, 384, -1 }, A_LONG, { A_ARCH_REQUEST, A_ADDRESS } },
	{ "set_tid_address", { 218, 96, 258, 256 }, A_LONG, { A_ADDRESS } },
	{ "set_robust_list", { 273, 99, 311, 338 }, A_LONG, { A_ADDRESS, A_SIZE } },
	{ "rseq", { 334, 293, 386, 398 }, A_LONG, { A_ADDRESS, A_HEX, A_HEX, A_HEX } },
	{ "sched_yield", { 24, 124, 158, 158 }, A_LONG, { A_NONE } },
	{ "sched_getaffinity", { 204, 123, 242, 242 }, A_LONG, { A_INT, A_SIZE, A_ADDRESS } },
	{ "sched_setaffinity", { 203, 122, 241, 241 }, A_LONG, { A_INT, A_SIZE, A_ADDRESS } },
	{ "getrandom", { 318, 278, 355, 384 }, A_LONG, { A_ADDRESS, A_SIZE, A_RANDOM_FLAGS } },
	{ "uname", { 63, 160, 122, 122 }, A_LONG, { A_ADDRESS } },
	{ "sysinfo", { 99, 179, 116, 116 }, A_LONG, { A_ADDRESS } },
	/* Signals and waiting */
	{ "rt_sigaction", { 13, 134, 174, 174 }, A_LONG,
	  { A_SIGNAL, A_ACTION, A_OLD_ACTION, A_SIZE } },
	{ "rt_sigprocmask", { 14, 135, 175, 175 }, A_LONG,
	  { A_MASK_CHANGE, A_SIGNALS, A_OLD_SIGNALS, A_SIZE } },
	{ "rt_sigsuspend", { 130, 133, 179, 179 }, A_LONG, { A_SIGNALS, A_SIZE } },
	{ "rt_sigreturn", { 15, 139, 173, 173 }, A_LONG, { A_NONE } },
	{ "sigaltstack", { 131, 132, 186, 186 }, A_LONG, { A_ADDRESS, A_ADDRESS } },
	{ "kill", { 62, 129, 37, 37 }, A_LONG, { A_INT, A_SIGNAL } },
	{ "tgkill", { 234, 131, 270, 268 }, A_LONG, { A_INT, A_INT, A_SIGNAL } },
	{ "alarm", { 37, -1, 27, -1 }, A_LONG, { A_UNSIGNED } },
	{ "pause", { 34, -1, 29, 29 }, A_LONG, { A_NONE } },
	{ "restart_syscall", { 219, 128, 0, 0 }, A_LONG, { A_NONE } },
	{ "futex", { 202, 98, 240, 240 }, A_LONG,
	  { A_ADDRESS, A_FUTEX, A_INT, A_ADDRESS, A_ADDRESS, A_HEX } },
	{ "nanosleep", { 35, 101, 162, 162 }, A_LONG, { A_TIME, A_ADDRESS } },
	{ "clock_nanosleep", { 230, 115, 267, 265 }, A_LONG,
	  { A_CLOCK, A_TIMER_FLAGS, A_TIME, A_ADDRESS } },
	{ "clock_gettime", { 228, 113, 265, 263 }, A_LONG, { A_CLOCK, A_NEW_TIME } },
	{ "poll", { 7, -1, 168, 168 }, A_LONG, { A_ADDRESS, A_UNSIGNED, A_INT } },
	{ "ppoll", { 271, 73, 309, 336 }, A_LONG,
	  { A_ADDRESS, A_UNSIGNED, A_ADDRESS, A_ADDRESS, A_SIZE } },
	{ "select", { 23, -1, -1, -1 }, A_LONG,
	  { A_INT, A_ADDRESS, A_ADDRESS, A_ADDRESS, A_ADDRESS } },
	{ "pselect6", { 270, 72, 308, 335 }, A_LONG,
	  { A_INT, A_ADDRESS, A_ADDRESS, A_ADDRESS, A_ADDRESS, A_ADDRESS } },
	{ "epoll_create1", { 291, 20, 329, 357 }, A_FD, { A_EPOLL_FLAGS } },
	{ "epoll_ctl", { 233, 21, 255, 251 }, A_LONG, { A_FD, A_EPOLL_CHANGE, A_FD, A_ADDRESS } },
	{ "epoll_wait", { 232, -1, 256, 252 }, A_LONG, { A_FD, A_ADDRESS, A_INT, A_INT } },
	{ "epoll_pwait", { 281, 22, 319, 346 }, A_LONG,
	  { A_FD, A_ADDRESS, A_INT, A_INT, A_ADDRESS, A_SIZE } },
	/* Sockets */
	{ "socket", { 41, 198, 359, 281 }, A_FD, { A_FAMILY, A_SOCKET_TYPE, A_PROTOCOL } },
	{ "socketpair", { 53, 199, 360, 288 }, A_LONG,
	  { A_FAMILY, A_SOCKET_TYPE, A_PROTOCOL, A_PAIR } },
	{ "bind", { 49, 200, 361, 282 }, A_LONG, { A_FD, A_SOCKET_ADDRESS, A_INT } },
	{ "connect", { 42, 203, 362, 283 }, A_LONG, { A_FD, A_SOCKET_ADDRESS, A_INT } },
	{ "listen", { 50, 201, 363, 284 }, A_LONG, { A_FD, A_INT } },
	{ "accept", { 43, 202, -1, 285 }, A_FD, { A_FD, A_ADDRESS, A_ADDRESS } },
	{ "accept4", { 288, 242, 364, 366 }, A_FD, { A_FD, A_ADDRESS, A_ADDRESS, A_SOCKET_FLAGS } },
	{ "shutdown", { 48, 210, 373, 293 }, A_LONG, { A_FD, A_SHUTDOWN } },
	{ "getsockname", { 51, 204, 367, 286 }, A_LONG, { A_FD, A_ADDRESS, A_ADDRESS } },
	{ "getpeername", { 52, 205, 368, 287 }, A_LONG, { A_FD, A_ADDRESS, A_ADDRESS } },
	{ "setsockopt", { 54, 208, 366, 294 }, A_LONG, { A_FD, A_INT, A_INT, A_ADDRESS, A_INT } },
	{ "getsockopt", { 55, 209, 365, 295 }, A_LONG,
	  { A_FD, A_INT, A_INT, A_ADDRESS, A_ADDRESS } },
	{ "sendto", { 44, 206, 369, 290 }, A_LONG,
	  { A_FD, A_ADDRESS, A_SIZE, A_MESSAGE_FLAGS, A_SOCKET_ADDRESS, A_INT } },
	{ "recvfrom", { 45, 207, 371, 292 }, A_LONG,
	  { A_FD, A_ADDRESS, A_SIZE, A_MESSAGE_FLAGS, A_ADDRESS, A_ADDRESS } },
	{ "sendmsg", { 46, 211, 370, 296 }, A_LONG, { A_FD, A_ADDRESS, A_MESSAGE_FLAGS } },
	{ "recvmsg", { 47, 212, 372, 297 }, A_LONG, { A_FD, A_ADDRESS, A_MESSAGE_FLAGS } },
	{ "sendmmsg", { 307, 269, 345, 374 }, A_LONG,
	  { A_FD, A_ADDRESS, A_UNSIGNED, A_MESSAGE_FLAGS } },
	{ "recvmmsg", { 299, 243, 337, 365 }, A_LONG,
	  { A_FD, A_ADDRESS, A_UNSIGNED, A_MESSAGE_FLAGS, A_ADDRESS } },
};

/* clang-format on */

#endif
