/* SPDX-License-Identifier: GPL-2.0-only */
/* The selected programs, and the recorded programs that they wait for, directly or through others. */
#ifndef APPFP_ANALYSIS_WAITERS_H
#define APPFP_ANALYSIS_WAITERS_H

#include "model/series.h"

struct waiter {
	const char *name;		  /* interned */
	const struct series_group *group; /* if it is a process, a thread or a cgroup; else NULL */
	GArray *causes;			  /* as causes_sorted() gives them */
	double working_ns;
	double waited_ns;  /* the sum of its causes that waiters_is_wait() accepts */
	double awaited_ns; /* for which the others were blocked on it */
};

/*
 * Returns each struct waiter, with those first that wait more than they are waited for. A command
 * counts as its programs. It is empty if the inputs have no causes. The caller frees it.
 */
GPtrArray *waiters_find(const struct series *series);

static inline const struct waiter *waiters_at(const GPtrArray *waiters, guint index)
{
	return waiters->pdata[index];
}

/* Whether a cause is a wait for somebody or something, as a sleep is not. */
gboolean waiters_is_wait(const struct cause *cause);

/* The program that a cause names, if it is one of them. Else NULL. */
const struct waiter *waiters_named(const GPtrArray *waiters, const struct cause *cause);

/* The same, unless it is a neighbour: that is in the way whatever it waits for. */
const struct waiter *waiters_party(const GPtrArray *waiters, const struct cause *cause);

#endif
