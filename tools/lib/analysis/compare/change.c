// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/compare/change.h"

#include "analysis/compare/nature.h"
#include "stats/student.h"

#include <math.h>

/* The expected spread counts as this many degrees of freedom, while the runs bear it out. */
#define EXPECTED_FREEDOM 10
/* However well runs agree, this part of the expected spread remains. */
#define LEAST_PART (1.0 / 16)
/* The normal deviate that is exceeded one time in five. */
#define POWER_DEVIATE 0.84
/* The most that `appfp record --repeat` takes. */
#define MOST_RUNS 1000000

/* What the runs show of their spread. */
struct sample {
	double freedom;
	double variance; /* of the logarithms, pooled over both sides */
	double scale;	 /* turns a deviation into the standard error of the difference */
};

/* One t test of the difference between the logarithms of the means. */
struct test {
	double spread;
	double freedom;
	double share; /* of the chance of a false alarm that it may use */
	double reach; /* half the width of its interval */
};

void change_add_run(struct moments *side, double value)
{
	moments_add(side, value, log(value + NATURE_FEW), 1);
}

static double step_of(const struct change_sides *sides)
{
	return log((sides->after.mean_x + NATURE_FEW) / (sides->before.mean_x + NATURE_FEW));
}

static struct sample sample_of(const struct change_sides *sides)
{
	const struct moments *before = &sides->before, *after = &sides->after;
	double freedom = before->n + after->n - 2;

	return (struct sample){ freedom, (before->yy + after->yy) / fmax(freedom, 1),
				sqrt(1 / before->n + 1 / after->n) };
}

/*
 * The runs' variance is pooled with the expected one, which is all that there is for one run a
 * side. Runs that differ by more than was expected are believed at once.
 */
static struct test moderated_test(const struct change_sides *sides, const struct sample *sample)
{
	double expected = sides->expected * sides->expected, seen = sample->variance;
	double trust = seen > expected ? fmax(1, EXPECTED_FREEDOM * expected / seen) :
					 EXPECTED_FREEDOM;
	double freedom = trust + sample->freedom;
	double pooled = (trust * expected + sample->freedom * seen) / freedom;

	return (struct test){ sqrt(fmax(seen, pooled)), freedom, .share = 1 };
}

/* Student's own test. Whole counts can agree by chance, so each is in doubt by half a count. */
static struct test measured_test(const struct change_sides *sides, const struct sample *sample)
{
	double rounding = 0.5 / ((sides->before.mean_x + sides->after.mean_x) / 2 + NATURE_FEW);
	double least = hypot(hypot(LEAST_PART * sides->expected, rounding), sides->lasting);

	return (struct test){ fmax(sqrt(sample->variance), least), sample->freedom, .share = 0.5 };
}

static struct test with_reach(struct test test, const struct sample *sample, double chance)
{
	test.reach = student_critical(chance * test.share, test.freedom) * test.spread *
		     sample->scale;
	return test;
}

/* The measured spread takes over as soon as there are runs enough for it to give less reach. */
static struct test choose_test(const struct change_sides *sides, const struct sample *sample,
			       double chance)
{
	struct test moderated = with_reach(moderated_test(sides, sample), sample, chance);
	struct test measured = measured_test(sides, sample);

	if (!sample->freedom || measured.spread >= moderated.spread)
		return moderated;
	measured = with_reach(measured, sample, chance);
	return measured.reach < moderated.reach ? measured : moderated;
}

/* The ratio of the means at which their logarithms would lie this far apart. */
static double ratio_at(const struct change_sides *sides, double step)
{
	double after = exp(step) * (sides->before.mean_x + NATURE_FEW) - NATURE_FEW;

	return after > 0 ? after / sides->before.mean_x : 0;
}

struct change change_judge(const struct change_sides *sides, double chance)
{
	struct sample sample = sample_of(sides);
	struct test test = choose_test(sides, &sample, chance);
	double step = step_of(sides), t = step / (test.spread * sample.scale);

	return (struct change){
		.ratio = sides->after.mean_x / sides->before.mean_x,
		.low = ratio_at(sides, step - test.reach),
		.high = ratio_at(sides, step + test.reach),
		.spread = test.spread,
		.p = fmin(student_tails(t, test.freedom) / test.share, 1),
		.real = fabs(step) > test.reach,
	};
}

static gboolean would_settle(const struct change_sides *sides, double chance, guint runs)
{
	struct sample now = sample_of(sides);
	struct sample then = { 2.0 * runs - 2,
			       now.freedom ? now.variance : sides->expected * sides->expected,
			       sqrt(2.0 / runs) };
	double luck = POWER_DEVIATE * sqrt(then.variance) * then.scale;

	return choose_test(sides, &then, chance).reach + luck < fabs(step_of(sides));
}

guint change_runs_needed(const struct change_sides *sides, double chance)
{
	guint too_few = (guint)fmin(sides->before.n, sides->after.n);
	guint enough = MAX(MOST_RUNS, too_few + 1);

	while (too_few + 1 < enough) {
		guint middle = (too_few + enough) / 2;

		if (would_settle(sides, chance, middle))
			enough = middle;
		else
			too_few = middle;
	}
	return enough;
}

double change_spread(const struct moments *side)
{
	return side->n > 1 ? sqrt(side->xx / (side->n - 1)) / side->mean_x : NAN;
}
