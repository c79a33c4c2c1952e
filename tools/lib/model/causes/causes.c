// SPDX-License-Identifier: GPL-2.0-only
#include "model/causes/causes.h"

#include <math.h>
#include <string.h>

/* Beyond this many, the smallest cause of a kind loses its name to make room. */
#define MOST_SUMS 256
#define NEARLY_ALL 0.9
#define FIRST_COLUMN_NS 1e6

/* The leads are those of a weighted majority vote, which needs no table of the candidates. */
struct cause_sum {
	struct cause cause;
	double call_lead;
	double pid_lead;
};

void causes_clear(struct causes *causes)
{
	g_free(causes->sums);
	bins_clear(&causes->bins);
	service_clear(&causes->service);
	stacks_clear(&causes->stacks);
	*causes = (struct causes){ 0 };
}

/* Returns whether the challenger takes the lead. */
static gboolean vote(double *lead, gboolean same, double weight)
{
	gboolean wins = !same && weight > *lead;

	*lead = same ? *lead + weight : fabs(*lead - weight);
	return wins;
}

static void join(struct cause_sum *sum, const struct cause_sum *other)
{
	if (vote(&sum->call_lead, sum->cause.call == other->cause.call, other->call_lead))
		sum->cause.call = other->cause.call;
	if (vote(&sum->pid_lead, sum->cause.pid == other->cause.pid, other->pid_lead))
		sum->cause.pid = other->cause.pid;
	sum->cause.of_member |= other->cause.of_member;
	cause_join(&sum->cause, &other->cause);
}

/* Each that is found moves up a place, so the frequent ones come first. */
static struct cause_sum *find(const struct causes *causes, const struct cause *like)
{
	for (guint i = 0, count = causes->nr_sums; i < count; i++) {
		struct cause_sum *sum = &causes->sums[i], before;

		if (sum->cause.name != like->name || sum->cause.kind != like->kind)
			continue;
		if (i < 8)
			return sum;
		before = sum[-1];
		sum[-1] = *sum;
		*sum = before;
		return sum - 1;
	}
	return NULL;
}

/* New causes are rare, and most programs have few, so no room is kept spare. */
static void append(struct causes *causes, const struct cause_sum *sum)
{
	causes->sums = g_renew(struct cause_sum, causes->sums, causes->nr_sums + 1);
	causes->sums[causes->nr_sums++] = *sum;
}

static void remove_sum(struct causes *causes, struct cause_sum *sum)
{
	*sum = causes->sums[--causes->nr_sums];
}

static void unname_smallest(struct causes *causes, enum cause_kind kind)
{
	struct cause_sum *smallest = NULL, *unnamed, evicted;

	for (guint i = 0; i < causes->nr_sums; i++) {
		struct cause_sum *sum = &causes->sums[i];

		if (sum->cause.kind == kind && sum->cause.name &&
		    (!smallest || sum->cause.ns < smallest->cause.ns))
			smallest = sum;
	}
	if (!smallest)
		return;
	evicted = *smallest;
	evicted.cause.name = NULL;
	evicted.cause.pid = 0;
	remove_sum(causes, smallest);
	unnamed = find(causes, &evicted.cause);
	if (unnamed)
		join(unnamed, &evicted);
	else
		append(causes, &evicted);
}

void causes_name_the_rest(struct causes *causes, enum cause_kind kind)
{
	struct cause_sum *unnamed = find(causes, &(struct cause){ .kind = kind }), *most = NULL;
	double named_ns = 0;

	for (guint i = 0; unnamed && i < causes->nr_sums; i++) {
		struct cause_sum *sum = &causes->sums[i];

		if (sum->cause.kind != kind || sum == unnamed)
			continue;
		named_ns += sum->cause.ns;
		if (!most || sum->cause.ns > most->cause.ns)
			most = sum;
	}
	if (!most || most->cause.ns < NEARLY_ALL * named_ns)
		return;
	/* The waits that had no party have no say in which of its processes it was. */
	unnamed->cause.pid = most->cause.pid;
	unnamed->pid_lead = unnamed->cause.ns * most->pid_lead / most->cause.ns;
	join(most, unnamed);
	remove_sum(causes, unnamed);
}

static void add_sum(struct causes *causes, const struct cause_sum *other)
{
	struct cause_sum *sum = find(causes, &other->cause);

	if (sum) {
		join(sum, other);
		return;
	}
	if (causes->nr_sums >= MOST_SUMS && cause_names_party(other->cause.kind))
		unname_smallest(causes, other->cause.kind);
	append(causes, other);
}

double causes_column_ns(const struct causes *causes)
{
	return FIRST_COLUMN_NS * (double)(1ULL << causes->doublings);
}

static void widen(struct causes *causes)
{
	bins_widen(&causes->bins);
	causes->doublings++;
}

static void spread(struct causes *causes, enum cause_kind kind, double start, double ns)
{
	struct bin bin = { 0 };
	double width;

	while (start + ns >= CAUSES_COLUMNS * causes_column_ns(causes))
		widen(causes);
	width = causes_column_ns(causes);
	for (bin.column = (guint64)(start / width); ns > 0; bin.column++) {
		bin.ns = MIN(ns, width * (double)(bin.column + 1) - start);
		bins_add(&causes->bins, kind, &bin);
		start += bin.ns;
		ns -= bin.ns;
	}
}

void causes_add(struct causes *causes, const struct cause *cause, double start_ns)
{
	if (cause->kind == CAUSE_IDLE) {
		causes->idle_ns += cause->ns;
		return;
	}
	add_sum(causes, &(struct cause_sum){ *cause, cause->ns, cause->ns });
	if (start_ns != CAUSES_TIMELESS)
		spread(causes, cause->kind, MAX(start_ns, 0), cause->ns);
}

static void merge_row(struct causes *causes, const struct causes *other, enum cause_kind kind,
		      double factor)
{
	guint count;
	const struct bin *row = bins_row(&other->bins, kind, &count);

	for (guint i = 0; i < count; i++)
		bins_add(&causes->bins, kind,
			 &(struct bin){ row[i].column >> (causes->doublings - other->doublings),
					.ns = factor * row[i].ns });
}

void causes_merge(struct causes *causes, const struct causes *other, double factor)
{
	causes->known |= other->known;
	causes->idle_ns += factor * other->idle_ns;
	service_merge(&causes->service, &other->service);
	stacks_merge(&causes->stacks, &other->stacks, factor);
	if (!factor || !other->nr_sums)
		return;
	for (guint i = 0; i < other->nr_sums; i++) {
		struct cause_sum sum = other->sums[i];

		sum.cause.ns *= factor;
		sum.cause.count *= factor;
		sum.call_lead *= factor;
		sum.pid_lead *= factor;
		add_sum(causes, &sum);
	}
	while (causes->doublings < other->doublings)
		widen(causes);
	for (guint kind = 0; kind < CAUSE_IDLE; kind++)
		merge_row(causes, other, kind, factor);
}

GArray *causes_sorted(const struct causes *causes)
{
	GArray *sorted = g_array_new(FALSE, FALSE, sizeof(struct cause));

	for (guint i = 0; i < causes->nr_sums; i++) {
		struct cause cause = causes->sums[i].cause;

		/* A lead of half the votes is sure to be a majority's. */
		if (2 * causes->sums[i].pid_lead < cause.ns)
			cause.pid = 0;
		cause.ns = round(cause.ns);
		cause.count = ceil(cause.count);
		cause.longest_ns = MIN(cause.longest_ns, cause.ns);
		if (cause.ns)
			g_array_append_val(sorted, cause);
	}
	g_array_sort(sorted, cause_largest_first);
	return sorted;
}

double causes_kind_ns(const struct causes *causes, enum cause_kind kind)
{
	double ns = kind == CAUSE_IDLE ? causes->idle_ns : 0;

	for (guint i = 0; i < causes->nr_sums; i++)
		if (causes->sums[i].cause.kind == kind)
			ns += causes->sums[i].cause.ns;
	return round(ns);
}

double causes_working_ns(const struct causes *causes)
{
	double ns = 0;

	for (guint i = 0; i < causes->nr_sums; i++)
		ns += round(causes->sums[i].cause.ns);
	return ns;
}

void causes_over_time_like(const struct causes *causes, enum cause_kind kind, guint doublings,
			   double ns[CAUSES_COLUMNS])
{
	guint count;
	const struct bin *row = bins_row(&causes->bins, kind, &count);

	memset(ns, 0, CAUSES_COLUMNS * sizeof(*ns));
	for (guint i = 0; i < count; i++)
		ns[MIN(row[i].column >> (doublings - causes->doublings), CAUSES_COLUMNS - 1)] +=
			row[i].ns;
}
