/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies the device to the output, and blocks on neither. */
#ifndef APPFP_COPIER_H
#define APPFP_COPIER_H

#include <poll.h>

#include "util/packer.h"
#include "output.h"
#include "receipt.h"
#include "record/inserter.h"

struct copier {
	int device; /* -1 once the stream has ended, or the copy has failed */
	const struct output *output;
	struct receipt *receipt;
	struct inserter *inserter; /* for whoever adds records to the trace */
	struct packer *packer;	   /* NULL unless the trace is compressed */
	const GByteArray *batch;   /* the output of the one or the other */
	size_t written;		   /* of the batch */
	guint counted;		   /* of the inserter's records, for the receipt */
	/* If set, it sees the module's bytes as they are read. */
	void (*tap)(const void *bytes, size_t size, void *data);
	void *tap_data;
};

/* It takes the device over. The other two outlast the copier, which the caller frees. */
struct copier *copier_new(int device, const struct output *output, struct receipt *receipt);
void copier_free(struct copier *copier);

/* What the next step waits for. poll() ignores it once the copier has ended. */
struct pollfd copier_wanted(const struct copier *copier);

/* At most one read and one write. A failure closes the device, which ends the recording. */
bool copier_step(struct copier *copier, GError **error);

#endif
