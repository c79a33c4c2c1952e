/* SPDX-License-Identifier: GPL-2.0-only */
/* Acts on the advice: sends the weights, counts the runs, and knows when and why to stop. */
#ifndef APPFP_STEERING_H
#define APPFP_STEERING_H

#include <appfp/recorder.h>

#include "record/control/control.h"
#include "length.h"
#include "copier.h"

struct steering;

/* Before the copier's first step. The arguments outlast it. */
struct steering *steering_new(const struct length *length, struct control *control,
			      struct copier *copier);
void steering_free(struct steering *steering);

/* Gives the reason to stop. The first holds. */
void steering_end(struct steering *steering, enum appfp_ending_reason reason);

/* Whether --until-stable should end the target now. A repeated command ends only between runs. */
bool steering_is_done(struct steering *steering);

/* After a run of a repeated command. If it returns true, standard input is ready for the next. */
bool steering_wants_run(struct steering *steering, int status);
/* Each run after the first, once it has started. */
void steering_count_run(struct steering *steering);

/* Just before the recording is stopped: puts the reason into the trace. */
void steering_record(struct steering *steering);
/* Says it on stderr. */
void steering_report(const struct steering *steering);

#endif
