/* SPDX-License-Identifier: GPL-2.0-only */
/* The share of cycles that each hardware bottleneck takes. See Documentation/bottlenecks.rst. */
#ifndef APPFP_ANALYSIS_BOTTLENECK_BOTTLENECK_H
#define APPFP_ANALYSIS_BOTTLENECK_BOTTLENECK_H

#include "analysis/bottleneck/evaluation.h"
#include "analysis/bottleneck/table.h"

/* No kind is called the bottleneck with less than this share of the cycles. */
#define BOTTLENECK_LEAST 0.1
#define BOTTLENECK_PARTS 6

enum bottleneck_kind {
	BOTTLENECK_MEMORY,
	BOTTLENECK_TLB,
	BOTTLENECK_BRANCH,
	BOTTLENECK_FRONTEND,
	BOTTLENECK_CORE,
	BOTTLENECK_BACKEND, /* memory and core, where no event tells them apart */
	BOTTLENECK_KINDS
};

/* A row of the tree: a kind, or a part of one such as a level of the cache. */
struct bottleneck_term {
	const char *formula; /* its name in the table */
	const char *name;    /* in JSON */
	const char *words;
	const char *remedy;
	/* The formulas for the misses that go with it, best first. */
	const char *evidence[3];
};

struct bottleneck_share {
	const struct bottleneck_term *term;
	double share;	   /* of the cycles, from 0 to 1; NaN if it is not known */
	double error;	   /* half of its 95% interval, or NaN */
	gboolean estimate; /* it rests on the usual cost of misses */
	/* What was missed, in words, and how often in 1,000 instructions. NULL if not counted. */
	const char *misses;
	double rate;
};

struct bottleneck {
	enum bottleneck_kind kind;
	enum bottleneck_method method;
	struct bottleneck_share whole;
	guint nr_parts;
	struct bottleneck_share
		parts[BOTTLENECK_PARTS]; /* largest first; they add up to the whole */
	GPtrArray *events;		 /* the names of those that gave the whole */
};

struct bottlenecks {
	guint count;
	struct bottleneck at[BOTTLENECK_KINDS]; /* those that are known, largest first */
	struct bottleneck_share work;		/* the slots that retired */
	struct bottleneck_share sibling;	/* those that went to the core's other thread */
	double ipc;
};

const struct bottleneck_term *bottleneck_term(enum bottleneck_kind kind);
/* "top-down", "stalls" or "penalty". */
const char *bottleneck_method_name(enum bottleneck_method method);

/* It frees the evaluation, which is of bottleneck_rules(). The events' names outlast the result. */
struct bottlenecks *bottlenecks_new(struct evaluation *evaluation);
/* The same for a whole tally, or for one of the phases of its ranking. */
struct bottlenecks *bottlenecks_of_tally(const struct tally *tally);
struct phases;
struct bottlenecks *bottlenecks_of_phase(const struct tally *tally, const struct phases *phases,
					 guint phase);
void bottlenecks_free(struct bottlenecks *bottlenecks);

/* NULL if that kind is not known. */
const struct bottleneck *bottlenecks_find(const struct bottlenecks *bottlenecks,
					  enum bottleneck_kind kind);

/* The largest, or NULL if too little is lost to name one. */
const struct bottleneck *bottlenecks_lead(const struct bottlenecks *bottlenecks);

/* The part that makes up most of a kind, or NULL. */
const struct bottleneck_share *bottleneck_main_part(const struct bottleneck *bottleneck);

#endif
