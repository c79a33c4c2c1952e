// SPDX-License-Identifier: GPL-2.0-only
#include "record/focus/subject.h"

#include "model/postponed.h"

#include <math.h>

/* Slices that are mostly too brief to use, as a daemon's are, stay so. */
#define BRIEF_SLICES 1000

struct subject *subject_new(const struct tally *tally)
{
	struct subject *subject = g_new(struct subject, 1);

	*subject = (struct subject){ .tally = tally, .novelty = novelty_new(tally->catalog) };
	return subject;
}

void subject_free(struct subject *subject)
{
	novelty_free(subject->novelty);
	g_free(subject);
}

void subject_add(struct subject *subject, const struct observation *seen)
{
	subject->recent_ns += (double)seen->cpu_ns;
	if (novelty_add(subject->novelty, seen)) {
		subject->novel_ns = tally_cpu_ns(subject->tally);
		subject->novel_slices = subject->tally->slices;
	}
}

static gboolean is_quiet(const struct subject *subject)
{
	double cpu_ns = tally_cpu_ns(subject->tally);

	return cpu_ns - subject->novel_ns >= fmax(SUBJECT_QUIET_NS, cpu_ns / SUBJECT_QUIET_PART);
}

static enum appfp_ending_reason ending_of(const struct subject_standing *standing, double slices)
{
	const struct contention *contention = &standing->contention;

	switch (standing->verdict) {
	case RANK_NO_REFERENCE:
	case RANK_ZERO_REFERENCE:
		return APPFP_ENDING_NO_REFERENCE;
	case RANK_TOO_BRIEF:
		return slices >= BRIEF_SLICES ? APPFP_ENDING_BRIEF : APPFP_ENDING_NONE;
	case RANK_STEADY:
	case RANK_IN_STEP:
		return contention->lacking ? APPFP_ENDING_NONE : APPFP_ENDING_STEADY;
	case RANK_RANKED:
		if (contention->lacking || contention->doubtful)
			return APPFP_ENDING_NONE;
		return contention->hopeless ? APPFP_ENDING_DRIFTING : APPFP_ENDING_SETTLED;
	default:
		return APPFP_ENDING_NONE;
	}
}

struct subject_standing subject_judge(const struct subject *subject, gboolean repeated,
				      double *claims)
{
	struct subject_standing standing = { 0 };
	struct ranking *ranking;
	struct tally so_far;

	/* Settling ends a run, so it is done to a copy, which shares the sums of the events. */
	tally_expand(subject->tally);
	so_far = *subject->tally;
	if (so_far.spread.ends)
		so_far.spread.ends = g_array_copy(so_far.spread.ends);
	spread_settle(&so_far.spread);
	ranking = rank_new(&so_far);
	standing.verdict = ranking->verdict;
	standing.contention = contention_judge(ranking, SUBJECT_LEAST_SLICES, claims);
	standing.ample = repeated &&
			 !contention_judge(ranking, SUBJECT_AMPLE_SLICES, claims).lacking;
	if (repeated || is_quiet(subject))
		standing.ending = ending_of(&standing, so_far.slices);
	rank_free(ranking);
	return standing;
}
