/* SPDX-License-Identifier: GPL-2.0-only */
/* The processes whose exit the recorder waits for. */
#ifndef APPFP_WATCH_H
#define APPFP_WATCH_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct watch;

/* Fails with a message for -p if `pid` is not a process. */
struct watch *watch_new(pid_t pid, GError **error);
void watch_free(struct watch *watch);

/* Readable when one of them has exited: call watch_next() then. It is -1 once all have. */
int watch_fd(const struct watch *watch);
void watch_next(struct watch *watch);

/* Signals `pid`, which is our child, and its descendants, and waits for those as well. */
void watch_signal_tree(struct watch *watch, pid_t pid, int number);

#endif
