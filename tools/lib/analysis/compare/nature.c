// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/nature.h"

#include "input/catalog.h"
#include "input/perf/name.h"
#include "util/memo.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* The system calls whose number depends on timing. */
#define TIMED_CALLS                                                                             \
	"futex* *poll* *select* sched_yield *sleep wait* rt_sigreturn restart_syscall madvise " \
	"clock_gettime* gettimeofday getrusage io_uring_enter io_*getevents"

/* The first pattern that fits holds. */
static const struct {
	const char *patterns;
	enum nature nature;
} rules[] = {
	{ "syscalls raw_syscalls:* branches branch-instructions progress replies", NATURE_WORK },
	{ "page-faults faults minor-faults exceptions:page_fault_user", NATURE_WORK },
	{ "context-switches cs *migrations cgroup-switches *-faults", NATURE_CIRCUMSTANCE },
	{ "*exception* exc_* *interrupt* *cid_write* ttbr_write*", NATURE_CIRCUMSTANCE },
	{ "sched:* kmem:* tlb:* block:* filemap:* writeback:* irq*:*", NATURE_CIRCUMSTANCE },
	{ "timer:* vmscan:* net:* power/* uncore*", NATURE_CIRCUMSTANCE },
};

/*
 * The part that does not shrink as a run grows, and the count below which the ends of a run and
 * the kernel's interruptions outweigh it.
 */
static const struct {
	double spread;
	double stray;
} expected[] = {
	[NATURE_INSTRUCTIONS] = { 0.01, 1e5 }, [NATURE_WORK] = { 0.02, 1 },
	[NATURE_CYCLES] = { 0.03, 1e6 },       [NATURE_HARDWARE] = { 0.08, 100 },
	[NATURE_CIRCUMSTANCE] = { 0.35, 5 },
};

static gboolean fits(const char *patterns, const char *name)
{
	g_auto(GStrv) each = g_strsplit(patterns, " ", 0);

	return text_matches((const char *const *)each, name);
}

static enum nature nature_of_name(const struct perfstat_name *name)
{
	if (perfstat_name_fit(name, NULL))
		return NATURE_INSTRUCTIONS;
	if (cycles_kind(name->printed))
		return NATURE_CYCLES;
	if (g_str_has_prefix(name->event, CATALOG_CALL_PREFIX))
		return fits(TIMED_CALLS, name->event + strlen(CATALOG_CALL_PREFIX)) ?
			       NATURE_CIRCUMSTANCE :
			       NATURE_WORK;
	for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
		if (fits(rules[i].patterns, name->base))
			return rules[i].nature;
	return NATURE_HARDWARE;
}

static void *find_nature(const char *name)
{
	struct perfstat_name *parts = perfstat_name_new(name);
	enum nature nature = nature_of_name(parts);

	perfstat_name_free(parts);
	return GUINT_TO_POINTER(nature);
}

enum nature nature_of(const char *name)
{
	static struct memo known;

	return GPOINTER_TO_UINT(memo_get(&known, name, find_nature));
}

double nature_spread(enum nature nature, double count)
{
	double stray = fmin(expected[nature].stray / (count + NATURE_FEW), 1);

	return sqrt(pow(expected[nature].spread, 2) + stray * stray + 1 / (count + NATURE_FEW));
}
