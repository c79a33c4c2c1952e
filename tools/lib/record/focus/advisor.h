/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The advisor ranks a recording from its own stream as it is made, and says how to weigh the events
 * and when to stop. Its only clock is the stream's, so equal bytes get equal advice.
 */
#ifndef APPFP_RECORD_FOCUS_ADVISOR_H
#define APPFP_RECORD_FOCUS_ADVISOR_H

#include "record/focus/subject.h"

#define ADVISOR_REVIEW_NS 250000000
/* A target is idle once it has had under a thousandth of a CPU for this long. */
#define ADVISOR_IDLE_SECONDS 10
/*
 * `--repeat auto` tries for ample slices up to the first of these, for a settled ranking up to the
 * second, and for every event's least slices up to the third.
 */
#define ADVISOR_AMPLE_RUNS 250
#define ADVISOR_USUAL_RUNS 300
#define ADVISOR_MOST_RUNS 3000

struct advisor_advice {
	/*
	 * Of the busy programs, the busiest that is not done, or else the busiest. Its `ending` is
	 * that of the recording.
	 */
	struct subject_standing standing;
	/* For APPFP_CMD_WEIGH, by event index. NULL unless they differ from the last advice's. */
	const GByteArray *weights;
};

struct advisor;

/* `repeated`: the stream holds run after run of one command. The caller frees the advisor. */
struct advisor *advisor_new(gboolean repeated);
void advisor_free(struct advisor *advisor);

/* Takes the next bytes. Returns whether there is new advice. */
gboolean advisor_feed(struct advisor *advisor, const void *bytes, size_t size);

/* The latest. The advisor owns it. */
const struct advisor_advice *advisor_advice(const struct advisor *advisor);

/* Why `--repeat auto` should stop after this many runs, or APPFP_ENDING_NONE. */
enum appfp_ending_reason advisor_after_run(const struct advisor *advisor, guint runs);

#endif
