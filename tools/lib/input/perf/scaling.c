// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which events are on the counters has nothing to do with what the program does, so true rates do
 * not follow their percentages. Each event's rate is fitted as a straight line in the reference's,
 * for the counts as printed and for the counts divided by their percentages, and the likelihoods
 * are compared. Counts that are divided twice are the control: if they fit better still, then the
 * percentages only happen to change with the program's phases.
 *
 * Rates are taken against time and, since load and clock speed may vary, also per cycle. Each of
 * the two then has half of the say.
 */
#include "input/perf/scaling.h"

#include "stats/moments.h"

#include <math.h>

/* Logarithms of the ratio of likelihoods: about 1,000 to 1, and 50 to 1. */
#define SURE 7
#define LIKELY 4
/* A smaller count is mostly chance. */
#define LEAST_COUNT 100
#define LEAST_INTERVALS 4
/* No fit is closer than this part of the mean, since counts and percentages are rounded. */
#define CLOSEST 1e-3

/* Of one event in one series. Each member has an entry for each number of divisions. */
struct fit {
	gint64 key;
	struct moments rates[PERFSTAT_DIVISIONS]; /* x is the event's, and y the reference's */
	double stretch[PERFSTAT_DIVISIONS]; /* sums the logarithm of what division multiplied by */
};

struct perfstat_scaling {
	GHashTable *fits;
	gboolean proven;
	gboolean has_cycles;
};

struct perfstat_scaling *perfstat_scaling_new(void)
{
	struct perfstat_scaling *scaling = g_new0(struct perfstat_scaling, 1);

	scaling->fits = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
	return scaling;
}

void perfstat_scaling_free(struct perfstat_scaling *scaling)
{
	g_hash_table_unref(scaling->fits);
	g_free(scaling);
}

static struct fit *need_fit(struct perfstat_scaling *scaling, guint series, guint event,
			    gboolean per_cycle)
{
	gint64 key = (gint64)event << 33 | (gint64)per_cycle << 32 | series;
	struct fit *fit = g_hash_table_lookup(scaling->fits, &key);

	if (!fit) {
		fit = g_new0(struct fit, 1);
		fit->key = key;
		g_hash_table_insert(scaling->fits, &fit->key, fit);
	}
	return fit;
}

/* `reference` and `cycles` are NULL to fit no line, and to take rates against time. */
static void add_point(struct fit *fit, const double *counts, const double *reference,
		      const double *cycles, double ns)
{
	for (int i = 0; i < PERFSTAT_DIVISIONS; i++) {
		double length = cycles ? cycles[i] : ns;

		moments_add(&fit->rates[i], counts[i] / length,
			    reference ? reference[i] / length : 0, ns);
		fit->stretch[i] += log(counts[i] / counts[0] * (cycles ? cycles[0] / length : 1));
	}
}

void perfstat_scaling_add(struct perfstat_scaling *scaling, guint series,
			  const struct perfstat_sum *sum, const struct perfstat_events *events)
{
	guint reference_id = events->catalog->reference_id;
	const double *reference = reference_id < sum->nr_events ? sum->counts[reference_id] : NULL;
	const double *cycles = perfstat_sum_count(sum, events->cycles_id) > 0 ?
				       sum->counts[events->cycles_id] :
				       NULL;

	scaling->proven |= sum->clock_unscaled;
	if (!sum->counts || (reference && isnan(*reference)))
		return;
	scaling->has_cycles |= cycles != NULL;
	for (guint id = 0; id < sum->nr_events; id++) {
		const double *counts = sum->counts[id],
			     *work = counts == reference ? NULL : reference;

		if (!(*counts >= LEAST_COUNT))
			continue;
		add_point(need_fit(scaling, series, id, FALSE), counts, work, NULL, sum->cpu_ns);
		if (cycles)
			add_point(need_fit(scaling, series, id, TRUE), counts,
				  counts == cycles ? NULL : work, counts == cycles ? NULL : cycles,
				  sum->cpu_ns);
	}
}

/* Of the printed counts under normal errors, less a part that no division changes. */
static double log_likelihood(const struct fit *fit, int divisions)
{
	const struct moments *m = &fit->rates[divisions];
	double r = moments_r(m), stretch = fit->stretch[divisions] / m->n;
	double residual = m->xx / m->weight * (isnan(r) ? 1 : 1 - r * r);
	double least = CLOSEST * fit->rates[0].mean_x;

	return (m->n - 2) * -log(fmax(sqrt(residual) / exp(stretch), least));
}

enum perfstat_scaling_verdict perfstat_scaling_judge(const struct perfstat_scaling *scaling)
{
	double sums[PERFSTAT_DIVISIONS] = { 0 }, lead;
	GHashTableIter each;
	struct fit *fit;

	g_hash_table_iter_init(&each, scaling->fits);
	while (g_hash_table_iter_next(&each, NULL, (void **)&fit))
		for (int i = 0; i < PERFSTAT_DIVISIONS && fit->rates[0].n >= LEAST_INTERVALS; i++)
			sums[i] += log_likelihood(fit, i);
	lead = (sums[1] - fmax(sums[0], sums[2])) / (scaling->has_cycles ? 2 : 1);
	if (scaling->proven || lead >= SURE)
		return PERFSTAT_UNSCALED;
	return lead >= LIKELY ? PERFSTAT_MAYBE_UNSCALED : PERFSTAT_SCALED;
}
