/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the time of some threads went: the sum for each cause, and for each kind over time. Once
 * their input has ended, the causes and the idle time add up to the threads' recorded lives.
 */
#ifndef APPFP_MODEL_CAUSES_H
#define APPFP_MODEL_CAUSES_H

#include "input/cause.h"
#include "model/bins.h"
#include "model/causes/service.h"
#include "model/stacks/stacks.h"

#define CAUSES_COLUMNS 128
/* In place of the start of a cause that is to be in no column. */
#define CAUSES_TIMELESS (-G_MAXDOUBLE)

/* All zero when empty. */
struct causes {
	gboolean known; /* an input gave them. perf's output and the traces of 0.1.0 do not. */
	guint nr_sums;
	struct cause_sum *sums;
	double idle_ns;
	struct bins bins; /* a row for each kind, along the selected time of each input */
	guint doublings;  /* of the width of a column */
	struct service service;
	struct stacks stacks; /* where in the code the causes were sampled, if that is kept */
};

void causes_clear(struct causes *causes);

/* Adds a cause, idle time included, that began `start_ns` into the selected time. */
void causes_add(struct causes *causes, const struct cause *cause, double start_ns);

/*
 * A timer or a signal can end a wait in the other party's stead, and the last wait has no end. If
 * nearly all of a kind's other waits were for one party, this gives it those too.
 */
void causes_name_the_rest(struct causes *causes, enum cause_kind kind);

/* Adds `factor` times all of another's. */
void causes_merge(struct causes *causes, const struct causes *other, double factor);

/*
 * A struct cause for each kind and name, largest first, without the idle time. Where its waits
 * differ in call, pid or state, it has the commonest. The caller frees the array.
 */
GArray *causes_sorted(const struct causes *causes);

/* The sum of a kind's causes. CAUSE_IDLE gives the idle time. */
double causes_kind_ns(const struct causes *causes, enum cause_kind kind);

/* The sum of all causes, which is the threads' time less the idle time. Shares are of this. */
double causes_working_ns(const struct causes *causes);

/* The width of a column. There are at most CAUSES_COLUMNS. */
double causes_column_ns(const struct causes *causes);

/* Fills in a kind's time in the columns of causes that have `doublings`, no fewer than these have. */
void causes_over_time_like(const struct causes *causes, enum cause_kind kind, guint doublings,
			   double ns[CAUSES_COLUMNS]);

/* The same in their own columns. Idle time is not kept in columns. */
static inline void causes_over_time(const struct causes *causes, enum cause_kind kind,
				    double ns[CAUSES_COLUMNS])
{
	causes_over_time_like(causes, kind, causes->doublings, ns);
}

#endif
