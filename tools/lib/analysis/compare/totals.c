// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/totals.h"

#include <math.h>

/* With this weight, even twice the doubtful part is no change between two single runs. */
#define DOUBT_WEIGHT 0.7
#define MOST_DOUBT 0.9
/* The deviation of an event's rate over its mean, where nothing shows it. */
#define UNKNOWN_VARIATION 1
/* In a normal distribution, the standard deviations between the first decile and the ninth. */
#define DECILE_RANGE 2.563
/* The deviation of what perf estimates for the time in which an event had no counter. */
#define SCALING_ERROR 0.03

static struct totals *totals_new(void)
{
	struct totals *totals = g_new0(struct totals, 1);

	totals->service = (struct total){ .value = NAN, .error = NAN };
	totals->names = g_ptr_array_new();
	totals->events = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return totals;
}

void totals_free(struct totals *totals)
{
	g_ptr_array_unref(totals->names);
	g_hash_table_unref(totals->events);
	g_clear_pointer(&totals->causes, g_array_unref);
	g_clear_pointer(&totals->functions, g_array_unref);
	g_free(totals);
}

static void add_event(struct totals *totals, const char *name, struct total total)
{
	char *key = (char *)g_intern_string(name);

	if (!isnan(total.value) &&
	    g_hash_table_insert(totals->events, key, g_memdup2(&total, sizeof(total))))
		g_ptr_array_add(totals->names, key);
}

struct total totals_event(const struct totals *totals, const char *name)
{
	const struct total *total = g_hash_table_lookup(totals->events, name);

	if (total)
		return *total;
	if (totals->counts_calls && g_str_has_prefix(name, CATALOG_CALL_PREFIX))
		return (struct total){ .value = 0 };
	return (struct total){ .value = NAN, .error = NAN };
}

/* Multiplexing errs in the same way in every interval, so a longer run does not average it out. */
void totals_doubt_reference(struct totals *totals, double unseen)
{
	struct total *total = g_hash_table_lookup(totals->events, totals->setting.reference);

	if (total)
		total->error = hypot(total->error, SCALING_ERROR * unseen);
}

/* A time of which a part may be the machine's doing, and not the program's. */
static struct total doubted(double ns, double doubtful_ns)
{
	double part = ns > 0 ? CLAMP(doubtful_ns / ns, 0, MOST_DOUBT) : 0;

	return (struct total){ .value = ns, .error = -DOUBT_WEIGHT * log1p(-part) };
}

/* Where waiting for a CPU was not measured, all the time off a CPU may have been that. */
static struct total elapsed_total(double ns, double cpu_ns, double wait_ns, double stalled_ns)
{
	struct total total = doubted(ns, stalled_ns + (isnan(wait_ns) ? ns - cpu_ns : wait_ns));

	total.guessed = isnan(wait_ns);
	return total;
}

/* A rotated event's total is that of a sample of the run, drawn without replacement. */
static double sampling_error(double variation, double counted, double windows)
{
	return variation * sqrt(fmax(0, 1 - counted) / fmax(windows, 1));
}

static double tally_error(const struct tally *tally, const struct catalog_event *event)
{
	const struct tally_event *sums = tally_event(tally, event->id);
	const struct moments *m;
	double counted, n;

	if (!sums || event->kind == CATALOG_CALL)
		return 0;
	counted = sums->counted_ns / tally_cpu_ns(tally);
	if (!sums->correlation || !sums->correlation->moments.mean_x)
		return sampling_error(UNKNOWN_VARIATION, counted, 1);
	m = &sums->correlation->moments;
	n = moments_effective_n(m);
	/* A few slices can miss a burst, so one more is taken to lie a whole mean away. */
	return sampling_error(sqrt(m->xx / m->weight / (m->mean_x * m->mean_x) + 1 / n), counted,
			      n);
}

struct totals *totals_from_tally(const struct tally *tally, double elapsed_ns)
{
	double stalled_ns = times_get(&tally->times, TIME_STALLED);
	double cpu_ns = times_cpu_ns(&tally->times);
	const struct catalog *catalog = tally->catalog;
	struct totals *totals = totals_new();

	totals->setting.reference = g_intern_string(catalog->reference);
	totals->stalled_ns = stalled_ns;
	totals->cpu = doubted(cpu_ns, MIN(stalled_ns, cpu_ns));
	totals->elapsed = elapsed_total(elapsed_ns, cpu_ns, times_get(&tally->times, TIME_WAITING),
					stalled_ns);
	totals->counts_calls = tally_event(tally, catalog->syscalls_id) != NULL;
	for (guint id = 0; id < catalog->events->len; id++) {
		const struct catalog_event *event = catalog_event(catalog, id);

		if (event->kind != CATALOG_CLOCK && tally_event(tally, id))
			add_event(totals, event->name,
				  (struct total){ .value = tally_total(tally, id),
						  .error = tally_error(tally, event) });
	}
	return totals;
}

static double run_error(const struct run_event *event)
{
	const guint16 *levels = event->whole.levels;
	double variation = UNKNOWN_VARIATION;

	if (event->whole.known)
		variation = sqrt(pow((levels[DIGEST_DECILES - 1] - levels[0]) / RUN_LEVEL_UNIT /
					     DECILE_RANGE,
				     2) +
				 1 / fmax(event->windows, 1));
	return sampling_error(variation, event->counted, event->windows);
}

struct totals *totals_from_run(const struct run *run, const char *name)
{
	struct totals *totals = totals_new();

	totals->program = run->program ?: name;
	totals->fitness = run->fitness;
	totals->whole = TRUE;
	totals->machine = run_counts_reference(run) ? TOTALS_BARE : TOTALS_NO_PMU;
	totals->setting = run->setting;
	totals->cpu = (struct total){ .value = run->cpu_ns, .error = NAN };
	totals->elapsed = elapsed_total(run->wall_ns, run->cpu_ns, NAN, 0);
	totals->service.value = run->service_ns;
	totals->counts_calls = run_counts_calls(run);
	add_event(totals, run->setting.reference, (struct total){ .value = run->reference_total });
	totals_doubt_reference(totals, run->reference_unseen);
	for (guint i = 0; i < run->events->len; i++) {
		const struct run_event *event = run_event_at(run, i);

		add_event(totals, event->name,
			  (struct total){ .value = event->total, .error = run_error(event) });
	}
	for (guint i = 0; i < run->calls->len; i++) {
		const struct run_call *call = run_call_at(run, i);
		g_autofree char *full = g_strconcat(CATALOG_CALL_PREFIX, call->name, NULL);

		add_event(totals, full, (struct total){ .value = call->total });
	}
	return totals;
}
