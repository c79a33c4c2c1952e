/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies the device to the output, and blocks on neither. */
#ifndef APPFP_PUMP_H
#define APPFP_PUMP_H

#include <poll.h>

#include "compress/packer.h"
#include "output.h"
#include "ledger.h"
#include "trace/inserter.h"

struct pump {
	int device; /* -1 once the stream has ended, or the copy has failed */
	const struct output *output;
	struct ledger *ledger;
	struct inserter *inserter; /* for whoever adds records to the trace */
	struct packer *packer;	   /* NULL unless the trace is compressed */
	const GByteArray *batch;   /* the output of the one or the other */
	size_t written;		   /* of the batch */
	/* If set, it sees the module's bytes as they are read. */
	void (*tap)(const void *bytes, size_t size, void *data);
	void *tap_data;
	char buffer[256 * 1024];
};

/* It takes the device over. */
struct pump *pump_new(int device, const struct output *output, struct ledger *ledger);
void pump_free(struct pump *pump);

/* What the next step waits for. poll() ignores it once the pump has ended. */
struct pollfd pump_wanted(const struct pump *pump);

/* At most one read and one write. A failure closes the device, which ends the recording. */
bool pump_step(struct pump *pump, GError **error);

#endif
