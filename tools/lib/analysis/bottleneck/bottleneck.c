// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/bottleneck.h"

#include "analysis/bottleneck/rates.h"
#include "analysis/rank/phases.h"

#include <stdlib.h>

/* With this share of useful work, there is little to gain whatever takes the rest. */
#define MOSTLY_WORK 0.8

#define SMALLER_DATA \
	"Make the hot data smaller or work on it in blocks, so that it stays in a nearer cache."
#define HUGE_PAGES "Use huge pages, or keep the hot data in fewer pages."

static const struct bottleneck_term kinds[] = {
	[BOTTLENECK_MEMORY] = { "memory",
				"memory",
				"memory",
				SMALLER_DATA,
				{ "rate.LLC", "rate.L2", "rate.L1" } },
	[BOTTLENECK_TLB] = { "tlb", "tlb", "the TLB", HUGE_PAGES, { "rate.dTLB", "rate.iTLB" } },
	[BOTTLENECK_BRANCH] = { "branch",
				"branch",
				"branch misprediction",
				"Sort or group the data that the hot branches test, or replace them with branchless code.",
				{ "rate.branch" } },
	[BOTTLENECK_FRONTEND] = { "frontend",
				  "frontend",
				  "the front end",
				  "Make the hot code smaller and contiguous, with profile-guided or link-time optimisation.",
				  { "rate.L1i" } },
	[BOTTLENECK_CORE] = { "core", "core", "the core",
			      .remedy =
				      "Shorten chains of dependent instructions, avoid divisions, and vectorise the hot loops." },
	[BOTTLENECK_BACKEND] = { "backend", "backend", "the back end (memory or the core)",
				 .remedy =
					 "Count cache misses too, to tell which of the two it is." },
};

/* The formula of a part is named after its kind. */
static const struct bottleneck_term parts[] = {
	{ "memory.L1", "L1", "L1",
	  .remedy =
		  "Look for locked instructions, unaligned loads, and loads that wait for a recent store." },
	{ "memory.L2", "L2", "L2", SMALLER_DATA, { "rate.L1" } },
	{ "memory.near", "L2-L3", "L2 or L3", SMALLER_DATA, { "rate.L1" } },
	{ "memory.L3",
	  "L3",
	  "L3",
	  "Work on the data in blocks that fit L2, and look for cache lines that threads share.",
	  { "rate.L2" } },
	{ "memory.far", "L3-DRAM", "L3 or DRAM", SMALLER_DATA, { "rate.L2" } },
	{ "memory.DRAM",
	  "DRAM",
	  "DRAM",
	  "Make the data smaller, read it in order or prefetch it, and keep it on the local NUMA node.",
	  { "rate.LLC", "rate.L2" } },
	{ "memory.stores", "stores", "stores",
	  .remedy =
		  "Write less or in order, and look for cache lines that several threads write." },
	{ "memory.TLB", "TLB", "TLB misses", HUGE_PAGES, { "rate.dTLB" } },
	{ "tlb.data", "data", "for data", HUGE_PAGES, { "rate.dTLB" } },
	{ "tlb.code",
	  "code",
	  "for code",
	  "Put the code in huge pages, or keep the hot functions together.",
	  { "rate.iTLB" } },
	{ "branch.mispredictions", "mispredictions", .words = NULL },
	{ "branch.clears", "clears", "machine clears",
	  .remedy = "Look for memory that threads share, and for code that modifies itself." },
	{ "frontend.latency", "latency", "fetch latency", NULL, { "rate.L1i" } },
	{ "frontend.bandwidth", "bandwidth", "fetch bandwidth",
	  .remedy =
		  "Make the hot loops small enough for the cache of decoded instructions, with fewer taken branches." },
};

static const struct bottleneck_term work = { "work", "work", .words = "useful work" };
static const struct bottleneck_term sibling = { "sibling", "sibling",
						.words = "the core's other thread" };

static const char *const misses[][2] = {
	{ "rate.LLC", "LLC misses" },
	{ "rate.L2", "L2 misses" },
	{ "rate.L1", "L1 misses" },
	{ "rate.dTLB", "dTLB misses" },
	{ "rate.iTLB", "iTLB misses" },
	{ "rate.branch", "mispredictions" },
	{ "rate.L1i", "instruction cache misses" },
};

const struct bottleneck_term *bottleneck_term(enum bottleneck_kind kind)
{
	return &kinds[kind];
}

const char *bottleneck_method_name(enum bottleneck_method method)
{
	if (method == METHOD_TOP_DOWN)
		return "top-down";
	return method == METHOD_STALLS ? "stalls" : "penalty";
}

/* Misses that read zero are no evidence for lost cycles, and may not have been counted at all. */
static void find_evidence(struct evaluation *evaluation, struct bottleneck_share *share)
{
	const char *const *name = share->term->evidence;

	for (guint i = 0; i < G_N_ELEMENTS(share->term->evidence) && name[i] && !share->misses;
	     i++) {
		share->rate = evaluation_value(evaluation, name[i]);
		for (guint k = 0; share->rate > 0 && k < G_N_ELEMENTS(misses); k++)
			if (g_str_equal(misses[k][0], name[i]))
				share->misses = misses[k][1];
	}
}

/* Gives the marks of its rules. Events that took turns can put a formula a little out of range. */
static guint measure(struct evaluation *evaluation, const struct bottleneck_term *term,
		     struct bottleneck_share *share, GPtrArray *events)
{
	struct evaluated result = evaluation_explain(evaluation, term->formula, events);

	*share = (struct bottleneck_share){ term, CLAMP(result.value, 0, 1), result.error,
					    .estimate = !!(result.marks & METHOD_PENALTY) };
	if (!isnan(result.value))
		find_evidence(evaluation, share);
	return result.marks;
}

static int larger_share(const void *a, const void *b)
{
	const struct bottleneck_share *left = a, *right = b;

	return (left->share < right->share) - (left->share > right->share);
}

static int larger_kind(const void *a, const void *b)
{
	const struct bottleneck *left = a, *right = b;

	return larger_share(&left->whole, &right->whole) ?: (int)left->kind - (int)right->kind;
}

static void add_parts(struct evaluation *evaluation, struct bottleneck *bottleneck)
{
	for (guint i = 0; i < G_N_ELEMENTS(parts) && bottleneck->nr_parts < BOTTLENECK_PARTS; i++) {
		struct bottleneck_share *part = &bottleneck->parts[bottleneck->nr_parts];

		if (!g_str_has_prefix(parts[i].formula, bottleneck->whole.term->formula))
			continue;
		measure(evaluation, &parts[i], part, NULL);
		bottleneck->nr_parts += !isnan(part->share);
	}
	qsort(bottleneck->parts, bottleneck->nr_parts, sizeof(*bottleneck->parts), larger_share);
}

static void add_kind(struct evaluation *evaluation, struct bottlenecks *all,
		     enum bottleneck_kind kind)
{
	struct bottleneck *bottleneck = &all->at[all->count];
	guint marks;

	if (isnan(evaluation_value(evaluation, kinds[kind].formula)))
		return;
	all->count++;
	bottleneck->kind = kind;
	bottleneck->events = g_ptr_array_new();
	marks = measure(evaluation, &kinds[kind], &bottleneck->whole, bottleneck->events);
	bottleneck->method = marks & -marks;
	add_parts(evaluation, bottleneck);
}

static struct bottlenecks *none(void)
{
	struct bottlenecks *all = g_new0(struct bottlenecks, 1);

	all->work.share = all->sibling.share = all->ipc = NAN;
	return all;
}

struct bottlenecks *bottlenecks_new(struct evaluation *evaluation)
{
	struct bottlenecks *all = none();

	for (guint kind = 0; kind < BOTTLENECK_KINDS; kind++)
		add_kind(evaluation, all, kind);
	qsort(all->at, all->count, sizeof(*all->at), larger_kind);
	measure(evaluation, &work, &all->work, NULL);
	measure(evaluation, &sibling, &all->sibling, NULL);
	all->ipc = evaluation_value(evaluation, "ipc");
	evaluation_free(evaluation);
	return all;
}

struct bottlenecks *bottlenecks_of_tally(const struct tally *tally)
{
	if (!tally->catalog->has_cycles)
		return none();
	return bottlenecks_new(evaluation_of_tally(bottleneck_rules(), tally));
}

struct phase_counts {
	const struct tally *tally;
	const struct rates *rates;
	const struct phases *phases;
	guint phase;
};

/* Rates serve as well as totals, since every formula of the table is a ratio. */
static struct count rate_in_phase(guint id, void *data)
{
	const struct phase_counts *in = data;
	const struct tally_event *event = tally_event(in->tally, id);
	struct history_sum sums[KINDS_MOST] = { 0 }, *own = &sums[in->phase];
	double length = 0;

	if (id == in->tally->catalog->reference_id)
		return (struct count){ in->phases->at[in->phase].speed, 0 };
	if (!event->correlation)
		return (struct count){ NAN, NAN };
	history_sums(&event->detail->history, &in->tally->track, in->phases->kinds, sums);
	for (guint i = 0; i < in->phases->count; i++)
		length += sums[i].ns;
	return (struct count){ own->count * 1e9 / own->ns,
			       rates_error(in->rates, id, own->ns / length) };
}

struct bottlenecks *bottlenecks_of_phase(const struct tally *tally, const struct phases *phases,
					 guint phase)
{
	struct phase_counts in = { tally, NULL, phases, phase };
	g_autofree struct rates *rates = NULL;
	struct evaluation *evaluation;

	if (phases->count == 1 || !tally->catalog->has_cycles)
		return bottlenecks_of_tally(tally);
	evaluation = evaluation_of_tally(bottleneck_rules(), tally);
	in.rates = rates = rates_new(tally);
	evaluation_narrow(evaluation, rate_in_phase, &in);
	return bottlenecks_new(evaluation);
}

void bottlenecks_free(struct bottlenecks *bottlenecks)
{
	for (guint i = 0; i < bottlenecks->count; i++)
		g_ptr_array_unref(bottlenecks->at[i].events);
	g_free(bottlenecks);
}

const struct bottleneck *bottlenecks_find(const struct bottlenecks *bottlenecks,
					  enum bottleneck_kind kind)
{
	for (guint i = 0; i < bottlenecks->count; i++)
		if (bottlenecks->at[i].kind == kind)
			return &bottlenecks->at[i];
	return NULL;
}

const struct bottleneck *bottlenecks_lead(const struct bottlenecks *bottlenecks)
{
	if (!bottlenecks->count || bottlenecks->work.share >= MOSTLY_WORK)
		return NULL;
	return bottlenecks->at[0].whole.share >= BOTTLENECK_LEAST ? &bottlenecks->at[0] : NULL;
}

const struct bottleneck_share *bottleneck_main_part(const struct bottleneck *bottleneck)
{
	const struct bottleneck_share *part = &bottleneck->parts[0];

	return bottleneck->nr_parts && 2 * part->share > bottleneck->whole.share ? part : NULL;
}
