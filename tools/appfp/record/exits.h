/* SPDX-License-Identifier: GPL-2.0-only */
/* The processes whose exit the recorder waits for. */
#ifndef APPFP_EXITS_H
#define APPFP_EXITS_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct exits;

/* Fails with a message for -p if `pid` is not a process. The caller frees the result. */
struct exits *exits_new(pid_t pid, GError **error);
void exits_free(struct exits *exits);

/* Readable when one of them has exited: call exits_next() then. It is -1 once all have. */
int exits_fd(const struct exits *exits);
void exits_next(struct exits *exits);

/* Signals `pid`, which is our child, and its descendants, and waits for those as well. */
void exits_signal_tree(struct exits *exits, pid_t pid, int number);

#endif
