// SPDX-License-Identifier: GPL-2.0-only
/*
 * A program's start-up makes nearly the same calls on any input, so runs that have one are
 * compared by their counts. A run without one has only the rates of its steady work to go by,
 * and the code in which it was sampled.
 */
#include "analysis/fingerprint/calls.h"

#include "analysis/fingerprint/code.h"

#include <math.h>

/* The share of the logarithms of their counts by which two runs of one program may differ. */
#define ALIKE_COUNTS 0.045
/* Other code adds this to that distance, so that another build can still match, but less easily. */
#define OTHER_CODE_DISTANCE 0.5
/* The typical gap that their rates may have: a factor of 1.2. */
#define ALIKE_RATES 0.18
/* The same for runs that were sampled in the same code: a factor of 1.7. */
#define ALIKE_RATES_IN_SAME_CODE 0.54
/* Other code counts as one more rate with this gap, which only many that agree can outweigh. */
#define OTHER_CODE_GAP 1

/* Added to both sides of a ratio, so that what is too scarce to measure agrees. */
#define SCARCE_CALLS 3
#define SCARCE_FAULTS_PER_NS 1e-6
#define SCARCE_KERNEL_SHARE 0.05
#define SCARCE_KERNEL_NS 1e6
/* A call's rate has half its weight at this count. */
#define TELLING_CALLS 10
/* The use of memory follows the input more than it does the program. */
#define MEMORY_WEIGHT 0.5
/* A shorter stretch than this many bins would offer a stranger too many chances. */
#define LEAST_BINS 3

struct stretch {
	guint from;
	guint to;
};

static const struct stretch whole = { 0, RUN_BINS }, middle = { 1, RUN_BINS - 1 };

struct life {
	gboolean begins;
	double starts;
	double exits;
};

struct pair {
	const char *name;
	const double *enrolled; /* by bin */
	double seen;
	double weight;
	gboolean grows; /* with the input */
};

struct comparison {
	const struct run *enrolled;
	struct pair *pairs;
	guint nr_pairs;
	enum code_likeness code;
	double factor; /* by which the counts that were seen are multiplied */
	/* Of the run that was seen. */
	double ns;
	double user_ns;
	double faults;
};

typedef double measure_fn(const struct comparison *comparison, struct stretch stretch,
			  GArray *terms);

struct fit {
	double distance;
	measure_fn *measure;
	struct stretch stretch;
	double factor;
};

enum sort {
	SORT_MEMORY = 1,
	SORT_DATA,
	SORT_EXEC,
	SORT_LIBC,
	SORT_TLS,
	SORT_EXIT,
	NR_SORTS
};

static void *make_sorts(void *data)
{
	static const char *const names[][8] = {
		[SORT_MEMORY] = { "brk", "mmap", "mmap2", "munmap", "mremap", "madvise", "futex" },
		[SORT_DATA] = { "read", "write" },
		[SORT_EXEC] = { "execve", "execveat" },
		[SORT_LIBC] = { "set_tid_address" },
		[SORT_TLS] = { "arch_prctl" },
		[SORT_EXIT] = { "exit_group" },
	};
	GHashTable *sorts = g_hash_table_new(NULL, NULL);

	for (guint sort = 0; sort < G_N_ELEMENTS(names); sort++)
		for (const char *const *name = names[sort]; *name; name++)
			g_hash_table_insert(sorts, (char *)g_intern_static_string(*name),
					    GUINT_TO_POINTER(sort));
	return sorts;
}

static enum sort sort_of(const char *name)
{
	static GOnce once = G_ONCE_INIT;

	return GPOINTER_TO_UINT(g_hash_table_lookup(g_once(&once, make_sorts, NULL), name));
}

static double sum(const double *bins, struct stretch stretch)
{
	double total = 0;

	for (guint bin = stretch.from; bin < stretch.to; bin++)
		total += bins[bin];
	return total;
}

/*
 * An execve is counted in the image that makes it, which is the parent's unless the two are one
 * command. So a start is known first by what a C library, or Go's runtime, does once in each.
 */
static struct life life_of(const struct run *run)
{
	double early[NR_SORTS] = { 0 }, all[NR_SORTS] = { 0 };

	for (guint i = 0; i < run->calls->len; i++) {
		const struct run_call *call = run_call_at(run, i);
		enum sort sort = sort_of(call->name);

		early[sort] += sum(call->bins, (struct stretch){ 0, RUN_BINS / 2 });
		all[sort] += call->total;
	}
	return (struct life){
		.begins = early[SORT_LIBC] || early[SORT_TLS] || early[SORT_EXEC],
		.starts = fmax(1, all[SORT_LIBC] ?: all[SORT_EXEC]),
		.exits = all[SORT_EXIT],
	};
}

static void add_pair(struct comparison *comparison, const char *name, const double *enrolled,
		     double seen)
{
	enum sort sort = sort_of(name);

	if (sort == SORT_EXEC)
		return;
	comparison->pairs[comparison->nr_pairs++] = (struct pair){
		name, enrolled, seen, sort == SORT_MEMORY ? MEMORY_WEIGHT : 1,
		sort == SORT_MEMORY || sort == SORT_DATA || sum(enrolled, middle) > 0
	};
}

static struct comparison compare(const struct run *enrolled, const struct run *seen,
				 struct stretch stretch)
{
	static const double none[RUN_BINS];
	struct comparison comparison = {
		.enrolled = enrolled,
		.code = code_compare(enrolled, seen),
		.factor = 1,
		.pairs = g_new(struct pair, enrolled->calls->len + seen->calls->len),
		.ns = sum(seen->bins_ns, stretch),
		.user_ns = sum(seen->bins_user_ns, stretch),
		.faults = sum(seen->bins_faults, stretch),
	};

	for (guint i = 0; i < enrolled->calls->len; i++) {
		const struct run_call *ours = run_call_at(enrolled, i);
		const struct run_call *theirs = run_call(seen, ours->name);

		add_pair(&comparison, ours->name, ours->bins,
			 theirs ? sum(theirs->bins, stretch) : 0);
	}
	for (guint i = 0; i < seen->calls->len; i++) {
		const struct run_call *theirs = run_call_at(seen, i);

		if (!run_call(enrolled, theirs->name))
			add_pair(&comparison, theirs->name, none, sum(theirs->bins, stretch));
	}
	return comparison;
}

static void note(GArray *terms, const struct pair *pair, double enrolled, double gap)
{
	struct distance_term term = { pair->name, TRUE, gap, pair->weight, enrolled, pair->seen };

	if (terms && (enrolled || pair->seen))
		g_array_append_val(terms, term);
}

/* A call that grows with the input may have kept its count, or followed the time, or between. */
static double measure_counts(const struct comparison *comparison, struct stretch stretch,
			     GArray *terms)
{
	double ns = comparison->ns * comparison->factor;
	double scale = ns / sum(comparison->enrolled->bins_ns, stretch), gaps = 0, total = 0;

	for (guint i = 0; i < comparison->nr_pairs; i++) {
		const struct pair *pair = &comparison->pairs[i];
		double count = sum(pair->enrolled, stretch), seen = pair->seen * comparison->factor;
		double grown = pair->grows ? count * scale : count;
		double nearest = CLAMP(seen, MIN(count, grown), MAX(count, grown));
		double gap = nearest == seen ? 0 : fabs(log((1 + seen) / (1 + nearest)));

		gaps += pair->weight * gap;
		total += log(1 + MAX(count, seen));
		note(terms, pair, count / comparison->factor, gap);
	}
	return gaps / total / ALIKE_COUNTS + (comparison->code == CODE_OTHER) * OTHER_CODE_DISTANCE;
}

static double gap_of(double expected, double seen, double scarce)
{
	return fabs(log((seen + scarce) / (expected + scarce)));
}

/* `pace` is how much more work the seen run is taken to do in a second. It counts as one gap. */
static double rates_at_pace(const struct comparison *comparison, struct stretch stretch,
			    double pace, GArray *terms)
{
	const struct run *enrolled = comparison->enrolled;
	double ns = comparison->ns, scale = ns / sum(enrolled->bins_ns, stretch);
	double kernel = gap_of(fmax(0, ns - scale * sum(enrolled->bins_user_ns, stretch)),
			       ns - comparison->user_ns,
			       SCARCE_KERNEL_SHARE * ns + SCARCE_KERNEL_NS);
	double faults = gap_of(pace * scale * sum(enrolled->bins_faults, stretch),
			       comparison->faults, SCARCE_FAULTS_PER_NS * ns + SCARCE_CALLS);
	gboolean other = comparison->code == CODE_OTHER;
	double gaps = kernel + MEMORY_WEIGHT * faults + fabs(log(pace)) + other * OTHER_CODE_GAP;
	double total = 1 + MEMORY_WEIGHT + other;

	for (guint i = 0; i < comparison->nr_pairs; i++) {
		const struct pair *pair = &comparison->pairs[i];
		double expected = pace * scale * sum(pair->enrolled, stretch);
		double most = MAX(expected, pair->seen), weight, gap;

		if (!most)
			continue;
		weight = pair->weight * most / (most + TELLING_CALLS);
		gap = gap_of(expected, pair->seen, SCARCE_CALLS);
		gaps += weight * gap;
		total += weight;
		note(terms, pair, expected, gap);
	}
	return gaps / total /
	       (comparison->code == CODE_SAME ? ALIKE_RATES_IN_SAME_CODE : ALIKE_RATES);
}

static double measure_rates(const struct comparison *comparison, struct stretch stretch,
			    GArray *terms)
{
	return rates_at_pace(comparison, stretch, 1, terms);
}

/* A faster or slower machine changes the rates of all calls alike, and leaves their mix. */
static double measure_mix(const struct comparison *comparison, struct stretch stretch,
			  GArray *terms)
{
	double scale = comparison->ns / sum(comparison->enrolled->bins_ns, stretch);
	double expected = TELLING_CALLS, seen = TELLING_CALLS;

	for (guint i = 0; i < comparison->nr_pairs; i++) {
		expected += scale * sum(comparison->pairs[i].enrolled, stretch);
		seen += comparison->pairs[i].seen;
	}
	return rates_at_pace(comparison, stretch, seen / expected, terms);
}

static void try_fit(struct fit *best, const struct comparison *comparison, measure_fn *measure,
		    struct stretch stretch)
{
	double distance = sum(comparison->enrolled->bins_ns, stretch) ?
				  measure(comparison, stretch, NULL) :
				  INFINITY;

	if (distance < best->distance)
		*best = (struct fit){ distance, measure, stretch, comparison->factor };
}

static void try_stretches(struct fit *best, const struct comparison *comparison,
			  measure_fn *measure, guint first)
{
	for (guint from = first; from + LEAST_BINS <= RUN_BINS; from++)
		for (guint to = from + LEAST_BINS; to <= RUN_BINS; to++)
			try_fit(best, comparison, measure, (struct stretch){ from, to });
}

static gboolean is_server(const struct run *run)
{
	return !isnan(run->service_ns);
}

/* Many programs only read and write, so another pace needs more evidence than the mix of calls. */
static void try_rates(struct fit *best, const struct comparison *comparison, const struct run *seen,
		      guint first)
{
	try_stretches(best, comparison, measure_rates, first);
	if (comparison->code == CODE_SAME || (is_server(comparison->enrolled) && is_server(seen)))
		try_stretches(best, comparison, measure_mix, first);
}

static void try_counts(struct fit *best, struct comparison *comparison, gboolean unfinished,
		       double factor)
{
	for (guint to = unfinished ? 1 : RUN_BINS; to <= RUN_BINS; to++)
		try_fit(best, comparison, measure_counts, (struct stretch){ 0, to });
	/* A recording of the whole machine sums all the runs of a program. */
	comparison->factor = factor;
	if (factor != 1)
		try_fit(best, comparison, measure_counts, whole);
}

double calls_distance(const struct run *enrolled, const struct run *seen, GArray *terms)
{
	struct life ours = life_of(enrolled), theirs = life_of(seen);
	struct comparison comparison = compare(enrolled, seen,
					       theirs.begins && !ours.begins ? middle : whole);
	struct fit best = { .distance = INFINITY };

	/* All programs that only compute have the same rates, so their code must vouch for them. */
	if (run_is_quiet(seen) && run_has_code(seen)) {
		comparison.code = comparison.code == CODE_SAME ? CODE_SAME : CODE_OTHER;
		theirs.begins = FALSE;
	}
	if (ours.begins && theirs.begins)
		try_counts(&best, &comparison, seen->partial && theirs.exits < theirs.starts,
			   ours.starts / theirs.starts);
	/* In a part of a command that runs others, a start may be a child's. */
	if (!ours.begins || !theirs.begins || (seen->partial && ours.starts > 1))
		try_rates(&best, &comparison, seen, ours.begins);
	if (!best.measure)
		try_fit(&best, &comparison, measure_rates, whole);
	comparison.factor = best.factor;
	if (terms && best.measure)
		best.measure(&comparison, best.stretch, terms);
	g_free(comparison.pairs);
	return best.distance;
}
