// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stacks/fitted.h"

/* Chance alone leaves the samples of some time short of it by up to this share, or this much. */
#define SHORTFALL 0.1
#define SHORTFALL_NS 2e6

/* All time on a CPU is fitted as one, since one timer samples it. Each kind of wait stands alone. */
struct part {
	double sampled_ns;
	double measured_ns;
};

static guint part_of(enum cause_kind kind, enum time_key state)
{
	return state == TIME_CPU ? CAUSE_CODE : kind;
}

static gboolean covers(double sampled_ns, double measured_ns)
{
	return sampled_ns > 0 &&
	       measured_ns - sampled_ns <= MAX(SHORTFALL * measured_ns, SHORTFALL_NS);
}

double fitted_factor(double sampled_ns, double measured_ns)
{
	return covers(sampled_ns, measured_ns) ? measured_ns / sampled_ns : 1;
}

static void add_unsampled(GArray *sums, const char *program, const struct cause *cause,
			  const struct part *part)
{
	struct stack_sum rest = { NULL, program, cause->name, cause->kind, .state = cause->state };

	rest.ns = cause->ns * (1 - part->sampled_ns / part->measured_ns);
	if (!covers(part->sampled_ns, part->measured_ns))
		g_array_append_val(sums, rest);
}

GArray *fitted_stacks(const struct series_group *group)
{
	g_autoptr(GArray) causes = causes_sorted(&group->causes);
	GArray *sums = stacks_list(&group->causes.stacks);
	struct stack_sum *sum = (void *)sums->data;
	const struct cause *cause = (void *)causes->data;
	struct part parts[CAUSE_KINDS] = { 0 };

	for (guint i = 0; i < causes->len; i++)
		parts[part_of(cause[i].kind, cause[i].state)].measured_ns += cause[i].ns;
	for (guint i = 0; i < sums->len; i++)
		parts[part_of(sum[i].kind, sum[i].state)].sampled_ns += sum[i].ns;
	for (guint i = 0; i < sums->len; i++) {
		const struct part *part = &parts[part_of(sum[i].kind, sum[i].state)];

		sum[i].ns *= fitted_factor(part->sampled_ns, part->measured_ns);
	}
	for (guint i = 0; i < causes->len; i++)
		add_unsampled(sums, g_intern_string(group->name), &cause[i],
			      &parts[part_of(cause[i].kind, cause[i].state)]);
	return sums;
}
