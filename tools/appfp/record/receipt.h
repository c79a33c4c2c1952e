/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The receipt is what the recorder learns from the stream as it passes, for the line that it prints
 * at the end: the totals, the losses and the cost.
 */
#ifndef APPFP_RECEIPT_H
#define APPFP_RECEIPT_H

#include <appfp/trace.h>
#include <glib.h>
#include <stdbool.h>

struct receipt {
	GHashTable *processes;
	bool has_pmu;
	bool named_events;
	guint64 start_ns;
	guint64 end_ns;
	guint64 bytes;
	guint64 packed_bytes; /* what they took in the file, if it is compressed */
	guint64 slices;
	bool sampling;
	guint64 samples;
	guint64 lost[APPFP_LOSS_REQUESTS + 1]; /* by enum appfp_loss */
	guint32 survivors;
	guint64 counters_since; /* the last change of who has them that was said */
	guint64 module_ns;	/* the CPU time that it took, once the stream has ended */
	guint64 unwinder_ns;
	gint64 opened_ns; /* when the receipt was made, and the recorder's CPU time then */
	gint64 opened_cpu_ns;
	bool cut_short; /* the rest of the stream was never written */
};

/*
 * With `named_events`, each event that was asked for and did not open is said on stderr.
 * The caller frees the receipt.
 */
struct receipt *receipt_new(bool named_events);
void receipt_free(struct receipt *receipt);

/* Takes a record that the output has accepted. The caller counts the bytes. */
void receipt_see(struct receipt *receipt, const void *record);

/* "1.20 s, 3 processes, 240 slices, 31.2 kB, nothing lost". The caller frees it. */
char *receipt_describe(const struct receipt *receipt);

/*
 * "cost at least 9.60 ms of CPU time (0.80% of one CPU for 1.20 s)": the recorder's and the
 * module's. The kernel's own work of taking an interrupt or calling a hook is in neither. The
 * caller frees it.
 */
char *receipt_cost(const struct receipt *receipt);

#endif
