/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A tally is the running sums of one program on one type of core: its times, each event's count
 * and, if it correlates, how each event moves with the reference. See sums.h for all the types.
 */
#ifndef APPFP_MODEL_TALLY_H
#define APPFP_MODEL_TALLY_H

#include "input/catalog.h"
#include "stats/correlation.h"
#include "stats/cpi.h"
#include "stats/estimate.h"
#include "model/history.h"
#include "model/quota.h"
#include "stats/spread.h"
#include "util/id_table.h"

/* Why a slice adds to the totals but not to r. */
enum tally_omission {
	TALLY_STALLED,
	TALLY_PARTIAL,	   /* an interval of perf stat that is the first, the last or idle */
	TALLY_BRIEF,	   /* shorter than CATALOG_LEAST_NS */
	TALLY_UNMEASURED,  /* no tick fell in it, or the reference or cycles were not counted */
	TALLY_NOT_SERVING, /* see catalog_awaits_reply() */
	TALLY_OMISSIONS
};

struct tally_detail {
	struct cpi cpi;
	struct history history; /* empty until the tally has earned it */
	struct correlation correlation;
};

/* One event's sums. It exists only once the event has been counted. */
struct tally_event {
	double count;
	/* These three are unused for a system call. */
	double counted_ns;
	/* Over the slices that have cycles too, each as often as it stands for. */
	struct {
		double count;
		double cycles;
	} beside_cycles;
	struct estimate estimate;
	/*
	 * The first is NULL and the second is not there for the reference, for a clock, and in a
	 * tally that does not correlate.
	 */
	struct correlation *correlation;
	struct tally_detail detail[];
};

struct tally_stretch {
	double start_ns; /* the exposure before it */
	double usual_step;
	guint64 turns;	 /* its counts of events that have missed a slice */
	gboolean is_new; /* it began with the latest slice */
};

struct tally {
	const struct catalog *catalog;
	const char *core;
	const struct catalog_event *per; /* as in its observations */
	struct times times;
	double slices;
	double used_slices;    /* those that were fit to correlate */
	double stalled_slices; /* and left out for that */
	double cycles;	       /* in the slices that were fit, where rates are per cycle */
	double omitted_ns[TALLY_OMISSIONS];
	gboolean correlates;
	gboolean coarse;     /* some of its slices are intervals of perf stat */
	gboolean only_times; /* the owner may set this, to have nothing kept of the events */
	gboolean ended;
	struct exposure exposure;
	double latest_rate;	     /* the latest catalog_reference_rate() that was known */
	struct postponed *postponed; /* or NULL: see postponed.h */
	/* The latest stretch of a steady rate, for the estimates. */
	struct tally_stretch stretch;
	struct spread spread;
	/* The owner sets its quota, which its tallies share, to have a track and histories kept. */
	struct quota_share share;
	struct track track;	/* it is fine while there are histories */
	struct id_table events; /* struct tally_event */
	struct correlation_shares calls;
};

/* `core` is interned, and the catalog outlasts the tally. The caller frees it. */
struct tally *tally_new(const struct catalog *catalog, const char *core);
void tally_free(struct tally *tally);

/* Frees its events, its spread and its track, but leaves the pointers to them. */
void tally_clear_details(struct tally *tally);

/* Adds to the totals and, if `correlate`, which never changes, to the correlations. */
void tally_add(struct tally *tally, const struct observation *seen, gboolean correlate);

/* Ends its run, which settles the spread. It may not be added to afterwards. */
void tally_end(struct tally *tally);

/* The length of its slices, which the counts cover. It includes stolen time. */
static inline double tally_cpu_ns(const struct tally *tally)
{
	return tally->times.ns[TIME_CPU];
}

/* Whether pooling the two would keep the rates on each type of core in one unit. */
gboolean tally_can_pool(const struct tally *tally, const struct tally *other);

/* Pools another run with the same catalog. Neither may be added to afterwards. */
void tally_merge(struct tally *tally, struct tally *other);

/*
 * Takes the totals of `whole`, which has all of this tally's slices, and those from before the
 * first reply too. Its catalog has the same events. The tally may not be added to afterwards.
 */
void tally_take_totals(struct tally *tally, const struct tally *whole);

/* Makes a counter one that was never counted. The tally may not be added to afterwards. */
void tally_forget(struct tally *tally, guint id);

/* NULL if the event was never counted or, for a system call, never made. */
const struct tally_event *tally_event(const struct tally *tally, guint id);

/* An event's count, or its estimate for the whole run. NaN if it was never counted. */
double tally_total(const struct tally *tally, guint id);

/*
 * The sum of the reference, scaled by time if it was not counted throughout, or the overall user
 * share. NaN if it was not measured.
 */
double tally_reference_total(const struct tally *tally);

/* The total of the cycles that rates are per. NaN if they are per second. */
double tally_cycles_total(const struct tally *tally);

/* The share of the CPU time, from 0 to 1, that is in slices which do not count in r. */
double tally_left_out(const struct tally *tally);

#endif
