/* SPDX-License-Identifier: GPL-2.0-only */
/* A ranking in a few sentences. */
#ifndef APPFP_READ_REPORT_ANSWER_H
#define APPFP_READ_REPORT_ANSWER_H

#include "analysis/rank/rank.h"
#include "common/data.h"
#include "read/study/view.h"

/*
 * A new object with "headline", "ran", "moves", "trust" and "missing". In these, an event's name
 * stands between two U+0001, which clean text never holds. "lead" is the event of the headline, or
 * null. "lost" says whether records were lost or damaged, "losses" which, and "warns" whether that
 * or anything else that is missing deserves a warning. The ranking's families have been found.
 */
json_t *answer_new(const struct study *study, const struct series_group *group,
		   const struct ranking *ranking);

#endif
