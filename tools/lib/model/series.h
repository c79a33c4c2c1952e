/* SPDX-License-Identifier: GPL-2.0-only */
/* Observations from any source, summed for each group and pooled across inputs. */
#ifndef APPFP_MODEL_SERIES_H
#define APPFP_MODEL_SERIES_H

#include "model/tally.h"

#define SERIES_RUNNING (-1)

enum series_kind {
	SERIES_COMMAND, /* a recorded command or process, with its descendants */
	SERIES_PROGRAM,
	SERIES_PROCESS,
	SERIES_THREAD,
	SERIES_CGROUP,
};

/* One of the programs that a command ran. */
struct series_member {
	char *name;
	guint32 pid; /* of one of its processes */
	double processes;
	double cpu_ns;
};

/* What is ranked as one. A source fills in the fields, and may rename it until its input ends. */
struct series_group {
	enum series_kind kind;
	const struct catalog *catalog;
	char *name;
	char *comm;	   /* of a thread */
	gboolean outsider; /* adopted by discovery, and so never pooled with a recorded command */
	/* These four are for a process or thread. A pid that is not known is 0. */
	guint32 pid;
	guint32 tid;
	guint32 parent_pid;
	gint64 status; /* as wait(2) gives it, or SERIES_RUNNING */
	double processes;
	double threads;
	double life_ns;		   /* summed over its threads; NaN if it is not known */
	double last_waits_ns;	   /* for a CPU, that were under way when recording ended */
	GHashTable *members;	   /* by name; NULL unless it is a command */
	GPtrArray *tallies;	   /* one for each type of core that it ran on */
	struct tally *latest;	   /* the one that was last added to, until the input ends */
	struct series_group *pool; /* the group that it was merged into, or NULL */
};

/* Where the time of a group's threads went. NaN stands for unknown. */
struct series_time {
	double cpu_ns;
	double user_ns;
	double kernel_ns;
	double wait_ns;
	double blocked_ns;
	double user_share;
};

typedef void series_fn(struct series_group *group, const struct observation *seen, void *data);

typedef void series_end_fn(struct series_group *group, void *data);

struct trace_slice;
typedef void series_divert_fn(const struct trace_slice *slice, const struct catalog *catalog,
			      const struct observation *seen, void *data);

struct series {
	gboolean correlate; /* else only totals are kept */
	gboolean explain;   /* with `correlate`: families and phases can be found */
	gboolean by_cycle;  /* rates are per cycle where they can be, even without `correlate` */
	series_fn *observe; /* if set, it sees each observation */
	series_end_fn *end; /* if set, it sees each group as its input ends, before it is pooled */
	series_divert_fn
		*divert; /* if set, it takes every slice of a trace, and no group is kept */
	void *data;
	GPtrArray *groups;		/* of the inputs that have ended, pooled */
	struct series_group unselected; /* only its members: the programs that were passed over */
	GPtrArray *catalogs;
	GPtrArray *all; /* owns every group */
	guint ended;	/* how many of `all` belong to inputs that have ended */
	GHashTable *pools;
	struct quota quota;
	struct basis *basis; /* of the current input, or NULL */
};

struct series *series_new(void);
void series_free(struct series *series);

/* The catalog of the inputs with this reference. */
struct catalog *series_catalog(struct series *series, const char *reference, gboolean user_share);

/* A new group of the current input, which lasts as long as the series. */
struct series_group *series_group_new(struct series *series, const struct catalog *catalog,
				      enum series_kind kind, const char *name);
void series_group_rename(struct series_group *group, const char *name);
struct series_member *series_group_member(struct series_group *group, const char *name);
/* Busiest first. Free the list alone. */
GList *series_group_members(const struct series_group *group);

/* Where cycles are counted, an input's first observations wait: see analysis/basis.h. */
void series_add(struct series *series, struct series_group *group, const struct observation *seen);

/* Adds the observations that wait, for an owner that cannot wait for the end of the input. */
void series_flush(struct series *series);

/*
 * Moves the current input's groups to `groups`, each with at least one tally. Those with the
 * name and reference of an earlier one are pooled with it, except for processes and threads,
 * and unless their rates are per different things.
 */
void series_end_input(struct series *series);

/* Puts the busiest of `groups` first. */
void series_sort(struct series *series);

struct series_time series_group_time(const struct series_group *group);

/* An event's estimated total over the types of core that counted it. NaN if none did. */
double series_group_total(const struct series_group *group, guint id);

/* tally_reference_total() over all the types of core. */
double series_reference_total(const struct series_group *group);

#endif
