/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parts of --rank. Each adds one ranking, whose families have been found, to the current record
 * of a document.
 */
#ifndef APPFP_READ_RANK_H
#define APPFP_READ_RANK_H

#include "analysis/rank/rank.h"
#include "read/study/view.h"

/* Adds all that is known of a group on one type of core: an entry of "programs". */
void rank_add_ranking(struct document *doc, const struct study *study,
		      const struct series_group *group, const struct ranking *ranking);

/* Adds "events" and "unranked", with the advice that goes with them. A `footnote` has no table. */
void rank_add_events(struct document *doc, const struct study *study, const struct ranking *ranking,
		     gboolean footnote);

/* Adds "phases". People are shown them if there are several. */
void rank_add_phases(struct document *doc, const struct ranking *ranking);

/* Adds "metrics", if a trace carries any of perf's metrics or --perf-list was given. */
void rank_add_metrics(struct document *doc, const struct study *study,
		      const struct series_group *group, const struct tally *tally);

/* The options for those. The list is read before the inputs, and kept until it is cleared. */
extern const GOptionEntry rank_metrics_options[];
gboolean rank_metrics_prepare(GError **error);
void rank_metrics_clear(struct study *study);

#endif
