/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_MARKS_H
#define APPFP_ACCOUNT_MARKS_H

#include <linux/types.h>

struct appfp_account;
struct appfp_syscall;

#define APPFP_MARK_SHARES 64

/* How many marks a CPU has taken lately. */
struct appfp_mark_budget {
	u64 until;
	u32 taken;
	u8 shares[APPFP_MARK_SHARES]; /* of those, by process, up to what each is sure of */
};

/* From the hook on prctl, with preemption off. */
void appfp_marks_hear(struct appfp_account *account, const struct appfp_syscall *call);
/* For root, through netlink. It works in any context, while the recording runs. */
void appfp_marks_put(struct appfp_account *account, u32 kind, const char *text);

/*
 * Hears marks with a kprobe, which unlike a hook on system calls slows nothing but prctl(). Returns
 * false if this kernel does not allow it.
 */
bool appfp_marks_attach(struct appfp_account *account);
void appfp_marks_detach(struct appfp_account *account);

#endif
