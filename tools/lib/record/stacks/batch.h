/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the unwinder shares with its child. The parent sends a byte to have the batch run. The child
 * answers with BATCH_DONE, or with the index of a mapping of the current job: the parent then sends a
 * byte with the descriptor of that mapping's file, if it has one.
 */
#ifndef APPFP_RECORD_STACKS_BATCH_H
#define APPFP_RECORD_STACKS_BATCH_H

#include "record/stacks/walk.h"

#define BATCH_JOBS 256
#define BATCH_BYTES (4 << 20)
#define BATCH_DONE G_MAXUINT32

struct batch {
	guint32 count;
	guint32 current; /* the job that the child is at */
	guint32 reading; /* the index of the mapping whose file it has last turned to */
	struct batch_job {
		guint32 capture; /* these two are offsets in `bytes` */
		guint32 mappings;
		guint32 nr_mappings;
	} jobs[BATCH_JOBS];
	struct walk walks[BATCH_JOBS];
	guint8 bytes[BATCH_BYTES] __attribute__((aligned(APPFP_RECORD_ALIGN)));
};

/* The child's work. It returns once the parent has closed the socket. */
void batch_serve(struct batch *batch, int socket);

/* Sends a byte, and `fd` with it unless that is -1. */
bool batch_send(int socket, int fd);

#endif
