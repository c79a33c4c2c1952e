/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Ranks a recording from its own stream as it is made, and advises on the weights and on when to
 * stop. Its only clock is the stream's, so equal bytes get equal advice.
 */
#ifndef APPFP_FOCUS_PILOT_H
#define APPFP_FOCUS_PILOT_H

#include "focus/subject.h"

#define PILOT_REVIEW_NS 250000000
/* A target is idle once it has had under a thousandth of a CPU for this long. */
#define PILOT_IDLE_SECONDS 10
/*
 * `--repeat auto` tries for ample slices up to the first of these, for a settled ranking up to the
 * second, and for every event's least slices up to the third.
 */
#define PILOT_AMPLE_RUNS 250
#define PILOT_USUAL_RUNS 300
#define PILOT_MOST_RUNS 3000

struct pilot_advice {
	/*
	 * Of the busy programs, the busiest that is not done, or else the busiest. Its `ending` is
	 * that of the recording.
	 */
	struct subject_standing standing;
	/* For APPFP_CMD_WEIGH, by event index. NULL unless they differ from the last advice's. */
	const GByteArray *weights;
};

struct pilot;

/* `repeated`: the stream holds run after run of one command. */
struct pilot *pilot_new(gboolean repeated);
void pilot_free(struct pilot *pilot);

/* Takes the next bytes. Returns whether there is new advice. */
gboolean pilot_feed(struct pilot *pilot, const void *bytes, size_t size);

/* The latest. The pilot owns it. */
const struct pilot_advice *pilot_advice(const struct pilot *pilot);

/* Why `--repeat auto` should stop after this many runs, or APPFP_ENDING_NONE. */
enum appfp_ending_reason pilot_after_run(const struct pilot *pilot, guint runs);

#endif
