/* SPDX-License-Identifier: GPL-2.0-only */
/* The summary of one run of one program: what is enrolled, and what is matched. */
#ifndef APPFP_ANALYSIS_FINGERPRINT_RUN_H
#define APPFP_ANALYSIS_FINGERPRINT_RUN_H

#include "analysis/fingerprint/meaning.h"
#include "input/fitness.h"
#include "stats/digest.h"
#include "util/squeeze.h"

/* A run's starts are its first 0.5, 2 and 8 s of CPU time. */
#define RUN_STARTS 3
#define RUN_START_NS(start) (5e8 * (1 << 2 * (start)))

/* Its CPU time is cut into this many bins, of about the same length. */
#define RUN_BINS 8

/* It keeps at most this many of the pages of code in which it was sampled. */
#define RUN_PAGES 32

/* A level is 1000 ln(1 + count per million of the reference). */
#define RUN_LEVEL_UNIT 1000.0

/* Every name in this file is clean text from g_intern_string(), so pointers can be compared. */
struct run_setting {
	const char *reference;
	const char *cpu;      /* its model, or NULL if that is not known */
	const char *cpu_name; /* for people, or NULL */
	const char *core;     /* the type of core, or NULL */
};

struct run_deciles {
	gboolean known;
	guint16 levels[DIGEST_DECILES];
};

struct run_event {
	const char *name;
	const struct meaning *meaning;
	double total;	/* estimated for the whole run */
	float r;	/* NaN if it is not ranked */
	float strength; /* rank_strength(), or the size of r in a run from a file */
	float counted;	/* the share of the CPU time for which it was counted */
	float windows;	/* how many values its deciles are drawn from */
	/* A fingerprint has these only for the events that it chose. */
	struct run_deciles whole;
	struct run_deciles starts[RUN_STARTS];
};

struct run_call {
	const char *name; /* "read" */
	double total;
	double bins[RUN_BINS];
};

struct run_page {
	guint32 file; /* a hash of its build ID */
	guint32 page; /* within that file */
	double samples;
};

struct run_count {
	const char *name;
	double count;
};

struct run {
	struct run_setting setting;
	struct fitness fitness;
	const char *program; /* the executed file's base name, or NULL. Matching ignores it. */
	gboolean partial;    /* the program ran before or after it. It is not saved. */
	double wall_ns;	     /* from its first observation to the end of its last */
	double cpu_ns;
	double slices;		 /* that were fit to use */
	double reference_total;	 /* NaN if the reference is the share of user mode */
	double reference_unseen; /* the share of it that perf's multiplexing estimated */
	double user_share;	 /* NaN if it is not known */
	double service_ns;	 /* the mean service time of a reply; NaN unless it is a server */
	/* Of the reference for each nanosecond on the CPU, weighted by time. See run_speed(). */
	struct run_deciles speed;
	GArray *events; /* struct run_event: all that were counted, but for the reference */
	GArray *calls;	/* struct run_call: those that were made */
	/* All zero unless system calls were counted. Time that a hypervisor stole is left out. */
	double bins_ns[RUN_BINS];
	double bins_user_ns[RUN_BINS];
	double bins_faults[RUN_BINS];
	GArray *pages;	     /* struct run_page, hottest first: see code.h */
	double code_samples; /* in all pages, be they kept or not */
	GArray *shape;	     /* struct run_count: "processes", "threads" and so on */
};

struct run *run_new(void);
void run_free(struct run *run);

/* Returns a copy in a third of the memory, and makes a new run of such a copy. */
struct squeezed run_squeeze(const struct run *run);
struct run *run_unsqueeze(const struct squeezed *squeezed);

static inline struct run_event *run_event_at(const struct run *run, guint index)
{
	return &g_array_index(run->events, struct run_event, index);
}

static inline struct run_call *run_call_at(const struct run *run, guint index)
{
	return &g_array_index(run->calls, struct run_call, index);
}

static inline struct run_page *run_page_at(const struct run *run, guint index)
{
	return &g_array_index(run->pages, struct run_page, index);
}

/* Each takes an interned name, and returns NULL if the run has none such. */
struct run_event *run_event(const struct run *run, const char *name);
const struct run_call *run_call(const struct run *run, const char *name);

/* Each returns a new, empty entry, which lasts until the next is added. */
struct run_event *run_add_event(struct run *run, const char *name);
struct run_call *run_add_call(struct run *run, const char *name);
void run_add_shape(struct run *run, const char *name, double count);

/* The same run with `factor` times the CPU time. It shares the arrays, and is not freed. */
struct run run_stretched(const struct run *run, double factor);

gboolean run_counts_calls(const struct run *run);
gboolean run_has_deciles(const struct run *run);
gboolean run_has_code(const struct run *run);

/* Whether it has no PMU, and too few system calls to be known by them. */
gboolean run_is_quiet(const struct run *run);

/* Whether its reference is a count, as with a PMU, and not the share of user mode. */
gboolean run_counts_reference(const struct run *run);

/* Between a count for each unit of the reference, or each nanosecond with no PMU, and a level. */
double run_level(double ratio);
double run_ratio(double level);

/* The reference for each second on the CPU at a decile from 1 to 9. NaN if it is not known. */
double run_speed(const struct run *run, guint decile);

/* Whether two settings are known to have different CPUs or types of core. */
gboolean run_setting_is_foreign(const struct run_setting *enrolled,
				const struct run_setting *other);

/*
 * How two settings differ, or NULL. Runs of different settings cannot share a file, and their
 * speeds cannot be compared. Free the words with g_free().
 */
char *run_setting_conflict(const struct run_setting *enrolled, const struct run_setting *other);

/* Why a run holds too little to enrol or to judge, in static words, or NULL. */
const char *run_shortfall(const struct run *run);

#endif
