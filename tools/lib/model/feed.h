/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Feeds a series from a trace. This is where a slice is found to be selected or not, and is given
 * its group and its run.
 */
#ifndef APPFP_MODEL_FEED_H
#define APPFP_MODEL_FEED_H

#include "model/selection.h"
#include "input/trace/decoder.h"

/* A decoder's callbacks. Their data is the feed. */
extern const struct decoder_ops feed_ops;

struct feed;

/* The arguments outlast it. `trace` is the one that the decoder fills in. */
struct feed *feed_new(struct series *series, const struct trace *trace,
		      const struct selection *selection);

/* After decoder_finish(): ends the series' input, and frees the feed. */
void feed_finish(struct feed *feed);

#endif
