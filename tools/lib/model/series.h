/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The series is the model of all that was read: the selected observations, summed for each group
 * and pooled across inputs. A group is what a view shows as one: a command, a program, a process,
 * a thread or a cgroup. The series owns its groups, their runs and its catalogs.
 */
#ifndef APPFP_MODEL_SERIES_H
#define APPFP_MODEL_SERIES_H

#include "input/fitness.h"
#include "model/backlog.h"
#include "model/causes/causes.h"
#include "model/silent.h"
#include "model/sums.h"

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

/* What a group did in one repeat of a command, or in all of an input that repeats nothing. */
struct series_run {
	guint number; /* from 0 */
	struct sums sums;
	struct backlog backlog; /* what `sums` and the series' `observe` have yet to get */
	/* Set when the input ends. It leaves out loss and damage: see fitness_of_trace(). */
	struct fitness fitness;
	void *data; /* for the series' callbacks, which must free it in `end` */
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
	GHashTable *members; /* by name; NULL unless it is a command */
	struct sums sums;
	/*
	 * Where servers are ranked against replies: the same sums with that reference, from the
	 * first reply on. When the input ends they are cleared, and a server's `catalog` and `sums`
	 * take their reference. All zero otherwise.
	 */
	struct sums by_replies;
	struct causes causes; /* complete once its input has ended */
	/* These three are for a series that keeps runs, and last until the input has ended. */
	GPtrArray *runs;	       /* by ascending number; NULL if it has no observation */
	struct series_run *latest_run; /* the one that was last added to */
	gboolean began_earlier;	       /* one of its threads was there when the recording began */
	struct series_group *pool;     /* the group that it was merged into, or NULL */
};

/* The number of a group's runs that are kept apart, and each of them. */
static inline guint series_nr_runs(const struct series_group *group)
{
	return group->runs ? group->runs->len : 0;
}

static inline struct series_run *series_run_at(const struct series_group *group, guint index)
{
	return group->runs->pdata[index];
}

/* How long a run took by the clock. */
static inline double series_run_elapsed_ns(const struct series_group *group,
					   const struct series_run *run)
{
	/* The time that an interval of perf stat had on a CPU does not say when it ended. */
	return run->sums.latest->coarse ? sums_time(&group->sums, TIME_LIFE) :
					  sums_elapsed_ns(&run->sums);
}

typedef void series_fn(struct series_group *group, const struct observation *seen, void *data);

typedef void series_end_fn(struct series_group *group, void *data);

struct frames;
struct trace_slice;
typedef void series_divert_fn(const struct trace_slice *slice, const struct catalog *catalog,
			      const struct observation *seen, void *data);

struct series {
	gboolean correlate; /* else only totals are kept */
	gboolean explain;   /* with `correlate`: families and phases can be found */
	gboolean by_cycle;  /* rates are per cycle where they can be, even without `correlate` */
	/*
	 * A second thread may add a trace's slices to the groups' sums. Until the input has ended, no
	 * other part of those may be touched than their `times`.
	 */
	gboolean sums_apart;
	/*
	 * Each run gets the sums of its events, and a group only those of its times. A short run's
	 * observations reach `observe` and the run's sums just before its group ends.
	 */
	gboolean keep_runs;
	struct sums_options run_options; /* for those */
	/* Of the groups' causes, only the stacks that were sampled on a CPU are wanted, if any. */
	gboolean no_causes;
	/*
	 * If the caller makes this array, it holds each struct cause of the latest slice or, after a
	 * thread's last span, of the waits that it was still in.
	 */
	GArray *slice_causes;
	struct frames *frames; /* if the caller lends these, the groups' causes get stacks */
	series_fn *observe;    /* if set, it sees each observation */
	series_end_fn *end; /* if set, it sees each group as its input ends, before it is pooled */
	/* If set, it takes each slice in the selected time, and a trace gets no groups. */
	series_divert_fn *divert;
	void *data;
	/* These five are of the current input. */
	struct silence silence;
	const struct trace *trace;
	struct basis *basis;		   /* or NULL */
	struct relay *relay;		   /* or NULL */
	const struct catalog *for_servers; /* NULL unless servers are ranked against replies */
	GPtrArray *groups;		   /* of the inputs that have ended, pooled */
	struct series_group unselected; /* only its members: the programs that were passed over */
	GPtrArray *catalogs;
	GPtrArray *all; /* owns every group */
	guint ended;	/* how many of `all` belong to inputs that have ended */
	GHashTable *pools;
	GHashTable *program_causes; /* by interned name, of the programs that are no group */
	struct quota quota; /* the second thread writes it, so it is far from what the first uses */
};

/* The caller sets the fields up to `data` before the first input, and frees the series. */
struct series *series_new(void);
void series_free(struct series *series);

/* The catalog of the inputs with this reference. */
struct catalog *series_catalog(struct series *series, const char *reference, gboolean user_share);

/* Has the current input's servers ranked against replies, if the series is for a ranking. */
void series_rank_servers(struct series *series, struct catalog *catalog);

/* Comes once a trace's events are in their catalog, and after series_rank_servers(). */
void series_begin_trace(struct series *series);

/* The sums that a group would be ranked by if its input ended now. */
static inline const struct sums *series_group_ranked(const struct series_group *group)
{
	return group->by_replies.tallies && sums_is_server(&group->sums) ? &group->by_replies :
									   &group->sums;
}

/* A new group of the current input, which lasts as long as the series. */
struct series_group *series_group_new(struct series *series, const struct catalog *catalog,
				      enum series_kind kind, const char *name);
void series_group_rename(struct series_group *group, const char *name);

/* The member of that name, which is added if it is new. The group owns it. */
struct series_member *series_group_member(struct series_group *group, const char *name);
/* Busiest first. Free the list alone. */
GList *series_group_members(const struct series_group *group);

/* Notes a program that is not selected, to name it if nothing is. The series owns the result. */
struct series_member *series_pass_over(struct series *series, const char *name, guint32 pid);

/* The causes of a recorded program, be it selected or not, or NULL. `name` is interned. */
const struct causes *series_program_causes(const struct series *series, const char *name);
/* The same for a source, which has no group for the program. They are added if they are new. */
struct causes *series_need_program_causes(struct series *series, const char *name);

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

#endif
