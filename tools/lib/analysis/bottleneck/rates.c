// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/bottleneck/rates.h"

#include "stats/student.h"

/* The fewest slices from which a rate is corrected for the program's speed in them. */
#define LEAST_TO_REGRESS 8
/* From this many degrees of freedom on, Student's t is within 2% of the normal value. */
#define MANY 60
#define T_OF_MANY 2

static const struct moments *moments_of(const struct tally *tally, guint id)
{
	const struct tally_event *event = tally_event(tally, id);

	return event && event->correlation ? &event->correlation->moments : NULL;
}

/* The part of an event's variance that the program's speed explains, less what chance would. */
static double explained(const struct moments *m)
{
	double n = moments_effective_n(m), r = moments_r(m);

	return n >= LEAST_TO_REGRESS ? fmax(0, 1 - (1 - r * r) * (n - 1) / (n - 3)) : 0;
}

/*
 * What to add to an event's rate because the program was faster or slower in its turns than in the
 * whole run. The slope says nothing about speeds far from those that were seen.
 */
static double correction(const struct moments *m, const struct moments *all)
{
	double reach, r;

	if (!m || !all || !explained(m))
		return 0;
	reach = sqrt(m->yy / m->weight);
	r = moments_r(m);
	return m->xy / m->yy * explained(m) / (r * r) *
	       CLAMP(all->mean_y - m->mean_y, -reach, reach);
}

/* Student's t for 95%. It takes long to compute, and every event of every program needs one. */
static double critical(double freedom)
{
	static double known[MANY];
	guint whole = (guint)CLAMP(round(freedom), 1, MANY);

	if (whole == MANY)
		return T_OF_MANY;
	if (!known[whole])
		known[whole] = student_critical(0.05, whole);
	return known[whole];
}

static double error_of(const struct moments *m, double slices, double unexplained)
{
	double freedom = moments_effective_n(m) - 1;

	if (!(freedom >= 0.5))
		return NAN;
	return critical(freedom) *
	       sqrt(m->xx / m->weight * unexplained * (freedom + 1) / freedom / slices);
}

double rates_error(const struct tally *tally, guint id, double share)
{
	const struct moments *m = moments_of(tally, id);

	if (id == tally->catalog->reference_id)
		return 0;
	return m ? error_of(m, share * moments_effective_n(m), 1 - explained(m)) : NAN;
}

struct count rates_total(const struct tally *tally, guint id)
{
	const struct tally_event *event = tally_event(tally, id);
	double cycles = tally_cycles_total(tally), rate;
	double error = rates_error(tally, id, 1) / 1e9;

	if (!event || !event->beside_cycles.cycles)
		return (struct count){ tally_total(tally, id), error * tally_cpu_ns(tally) };
	rate = event->beside_cycles.count / event->beside_cycles.cycles;
	if (rate)
		rate += correction(moments_of(tally, id), moments_of(tally, tally->per->id)) / 1e9;
	return (struct count){ fmax(0, rate) * cycles, error * cycles };
}
