/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_URING_H
#define APPFP_BASE_URING_H

/* Watches the operations of every io_uring on the machine, whatever the kernel's version. */

#include <linux/types.h>

struct file;

enum appfp_uring_deed {
	APPFP_URING_UNKNOWN, /* it may move data, in a way that is not decoded */
	APPFP_URING_OTHER,   /* it moves none */
	APPFP_URING_OPEN,
	APPFP_URING_SOCKET,
	APPFP_URING_CLOSE,
	APPFP_URING_TIMEOUT,
	/* The rest work on an open file. */
	APPFP_URING_ACCEPT,
	APPFP_URING_POLL,
	APPFP_URING_STORE, /* such as fsync */
	/* Of these, only the completion tells the outcome. */
	APPFP_URING_READ,
	APPFP_URING_WRITE,
	APPFP_URING_CONNECT,
	APPFP_URING_BIND,
	APPFP_URING_LISTEN,
};

enum appfp_uring_stage {
	APPFP_URING_SUBMITTED,
	/*
	 * A multishot operation is about to read or accept. Its completions will come without its
	 * file, and so with the `handle` that the listener sets now.
	 */
	APPFP_URING_ISSUED,
	APPFP_URING_INSTALLED, /* `file` is new, and becomes a direct descriptor */
	APPFP_URING_COMPLETED, /* and has not failed */
	APPFP_URING_MISSED,    /* some operation's outcome cannot be seen */
};

struct appfp_uring_op {
	enum appfp_uring_stage stage;
	enum appfp_uring_deed deed;
	bool multishot;
	struct file *file; /* or NULL; the operation holds it */
	u64 handle;
	int result;
	u32 bytes; /* that a read or a write has moved */
	int fd;	   /* that a close is submitted for, or -1 */
};

/* A listener. `see` runs in a task of the ring's process, with preemption off. */
struct appfp_uring {
	void (*see)(struct appfp_uring *uring, struct appfp_uring_op *op);
	struct appfp_uring_notes *notes; /* NULL until the kprobes are attached */
};

/*
 * All of these sleep. The first attaches the tracepoints. The second adds the kprobes, without which
 * nothing is ISSUED or INSTALLED. Both return -EOPNOTSUPP if the kernel lacks what they need.
 */
int appfp_uring_attach(struct appfp_uring *uring);
int appfp_uring_attach_probes(struct appfp_uring *uring);
/* The listener may run on until appfp_hooks_wait(). */
void appfp_uring_detach(struct appfp_uring *uring);
/* Returns how many calls the kprobes have missed. */
u64 appfp_uring_detach_probes(struct appfp_uring *uring);
/* Once no hook can run. */
void appfp_uring_destroy(struct appfp_uring *uring);

#endif
