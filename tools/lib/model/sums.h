/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sums of some observations: a tally for each type of core, and the time outside the slices.
 * A group, a single run of one and a watched process each keep theirs in this one form.
 */
#ifndef APPFP_MODEL_SUMS_H
#define APPFP_MODEL_SUMS_H

#include "model/serving.h"
#include "model/tally.h"

/* What is kept beside the totals. All zero for the totals alone. */
struct sums_options {
	gboolean correlate;
	gboolean any_core;   /* one tally takes every type of core */
	gboolean postpone;   /* see tally_postpone() */
	gboolean only_times; /* nothing is kept of the events */
	struct quota *quota; /* if set, tracks and histories are kept within it */
};

struct sums {
	const struct catalog *catalog;
	struct sums_options options;
	GPtrArray *tallies;   /* which it owns */
	struct tally *latest; /* the one that was last added to */
	/* What no slice holds, such as the threads' lives. The source of the slices adds it. */
	struct times times;
	struct serving serving;
	guint64 first_ns; /* the start of the first observation */
	guint64 last_ns;  /* the end of the last */
};

/* The catalog outlasts the sums. sums_clear() also takes ones that are all zero. */
void sums_init(struct sums *sums, const struct catalog *catalog, struct sums_options options);
void sums_clear(struct sums *sums);

/* The tally of a type of core, which is added if it is new. */
struct tally *sums_tally(struct sums *sums, const char *core);

static inline void sums_add(struct sums *sums, const struct observation *seen)
{
	if (!sums->latest || (sums->latest->core != seen->core && !sums->options.any_core))
		sums->latest = sums_tally(sums, seen->core);
	tally_add(sums->latest, seen, sums->options.correlate);
	if (seen->replies)
		serving_add(&sums->serving, seen);
	sums->first_ns = MIN(sums->first_ns, seen->time_ns);
	sums->last_ns = MAX(sums->last_ns, seen->time_ns + seen->cpu_ns);
}

/* tally_shrink() for each tally. A view that goes through every group calls it after each. */
void sums_shrink(const struct sums *sums);

/* Whether pooling the two would keep the rates on each type of core in one unit. */
gboolean sums_can_pool(const struct sums *sums, const struct sums *other);

/* Pools those of another input, which lose their tallies. Neither may be added to afterwards. */
void sums_merge(struct sums *sums, struct sums *other);

/*
 * Replaces the reference and the correlations with those of `by_replies`, which has the slices
 * from the first reply on, and is left to be cleared. Neither may be added to afterwards.
 */
void sums_take_reference(struct sums *sums, struct sums *by_replies);

/* One of the times, over all the types of core. NaN if it is not known. */
double sums_time(const struct sums *sums, enum time_key key);

/* The same as for TIME_CPU, and quick enough to ask at each slice. */
double sums_cpu_ns(const struct sums *sums);

static inline gboolean sums_is_server(const struct sums *sums)
{
	return serving_is_work(&sums->serving, sums_cpu_ns(sums));
}

/* The share of the CPU time that was in user mode. NaN with no ticks. */
double sums_user_share(const struct sums *sums);

/* From the start of the first observation to the end of the last. There must be one. */
static inline double sums_elapsed_ns(const struct sums *sums)
{
	return (double)(sums->last_ns - sums->first_ns);
}

/* An event's estimated total over the types of core that counted it. NaN if none did. */
double sums_total(const struct sums *sums, guint id);

/* tally_reference_total() over all the types of core. */
double sums_reference_total(const struct sums *sums);

#endif
