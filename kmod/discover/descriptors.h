/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_DISCOVER_DESCRIPTORS_H
#define APPFP_DISCOVER_DESCRIPTORS_H

#include <appfp/discovery.h>

struct appfp_discovery;
struct appfp_member;
struct appfp_syscall;
struct file;
struct task_struct;

/* Keeps what the current task, the recorder, has open from ever adopting anyone. It sleeps. */
void appfp_descriptors_bar_recorders(struct appfp_discovery *discovery);
/* Returns false if they are withheld from the trace's owner. */
bool appfp_descriptors_inherit(struct appfp_discovery *discovery, const struct appfp_member *root);

void appfp_descriptors_on_install(void *data, void *fd, void *file);
/* The current task has made @file for a ring's own table, where it has no number. */
void appfp_descriptors_direct(struct appfp_discovery *discovery, enum appfp_descriptor_op op,
			      struct file *file);
void appfp_descriptors_on_fifo(void *data, void *inode, void *file);
/* On entry, with preemption off: the file is gone by the exit. */
void appfp_descriptors_close(struct appfp_discovery *discovery, int fd);
/* After a dup or a close_range that succeeded. */
void appfp_descriptors_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			    long result);

#endif
