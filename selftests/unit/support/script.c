// SPDX-License-Identifier: GPL-2.0-only
#include "script.h"

#include <math.h>
#include <stdio.h>

/* Of every rate, as a part of its mean. */
#define DEVIATION 0.25

guint64 script_length_ns(const struct script *script)
{
	guint64 ns = 0;

	for (guint phase = 0; phase < script->phases; phase++)
		ns += script->ns[phase];
	return ns;
}

double script_total(const struct script *script, guint event)
{
	double total = 0;

	for (guint phase = 0; phase < script->phases; phase++)
		total += script_row(script, phase)[1 + event] * script->ns[phase] / 1e3;
	return total;
}

void script_print(const struct script *script, char **codes)
{
	for (guint phase = 0; phase < script->phases; phase++) {
		const double *row = script_row(script, phase);

		printf("%.3f c0=%.3f", script->ns[phase] / 1e6, row[0]);
		for (guint event = 0; event < script->events; event++)
			printf(" %s=%.3f", codes[event], row[1 + event]);
		putchar('\n');
	}
}

static double mean_product(const struct script *script, const double *a, const double *b)
{
	double sum = 0;

	for (guint phase = 0; phase < script->phases; phase++)
		sum += script->ns[phase] * a[phase] * (b ? b[phase] : 1);
	return sum / script_length_ns(script);
}

/* A series of mean 0 and variance 1 that is uncorrelated with `other`, another such or NULL. */
static double *draw(const struct script *script, GRand *rand, const double *other)
{
	double *values = g_new(double, script->phases), mean, shared, deviation;

	for (guint phase = 0; phase < script->phases; phase++)
		values[phase] = g_rand_double(rand);
	mean = mean_product(script, values, NULL);
	shared = other ? mean_product(script, values, other) : 0;
	for (guint phase = 0; phase < script->phases; phase++)
		values[phase] -= mean + (other ? shared * other[phase] : 0);
	deviation = sqrt(mean_product(script, values, values));
	for (guint phase = 0; phase < script->phases; phase++)
		values[phase] /= deviation;
	return values;
}

static double choose_r(const struct script_recipe *recipe, guint event, GRand *rand)
{
	double step = (recipe->strongest - recipe->weakest) / (SCRIPT_PLANTED - 1);

	if (event >= SCRIPT_PLANTED)
		return recipe->decoys * g_rand_double_range(rand, -1, 1);
	return (recipe->strongest - event * step) * (event % 2 ? -1 : 1);
}

static void plant(struct script *script, guint event, const double *speed, GRand *rand)
{
	g_autofree double *own = draw(script, rand, speed);
	double r = script->r[event], mean = g_rand_double_range(rand, 5, 50);

	for (guint phase = 0; phase < script->phases; phase++) {
		double z = r * speed[phase] + sqrt(1 - r * r) * own[phase];

		script_row(script, phase)[1 + event] = mean * fmax(0, 1 + DEVIATION * z);
	}
}

struct script *script_new(const struct script_recipe *recipe, guint seed)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
	struct script *script = g_new(struct script, 1);
	size_t rates = (recipe->events + 1UL) * recipe->phases;
	g_autofree double *speed = NULL;

	*script = (struct script){
		.events = recipe->events,
		.phases = recipe->phases,
		.ns = g_new(guint64, recipe->phases),
		.rates = g_new(double, rates),
		.r = g_new(double, recipe->events),
	};
	for (guint phase = 0; phase < script->phases; phase++)
		script->ns[phase] = 1e6 * g_rand_double_range(rand, recipe->shortest_ms,
							      recipe->longest_ms);
	speed = draw(script, rand, NULL);
	for (guint phase = 0; phase < script->phases; phase++)
		script_row(script, phase)[0] = 1000 * (1 + DEVIATION * speed[phase]);
	for (guint event = 0; event < script->events; event++) {
		script->r[event] = choose_r(recipe, event, rand);
		plant(script, event, speed, rand);
	}
	return script;
}

void script_scale(struct script *script, double ns)
{
	double scale = ns / script_length_ns(script);

	for (guint phase = 0; phase < script->phases; phase++)
		script->ns[phase] *= scale;
}

static void rewrite(struct script *script, guint times, guint64 most_ns)
{
	GArray *rates = g_array_new(FALSE, FALSE, sizeof(double));
	GArray *lengths = g_array_new(FALSE, FALSE, sizeof(guint64));

	for (guint i = 0; i < times * script->phases; i++) {
		guint phase = i % script->phases;

		for (guint64 left = script->ns[phase], ns; left; left -= ns) {
			ns = MIN(left, most_ns);
			g_array_append_val(lengths, ns);
			g_array_append_vals(rates, script_row(script, phase), script->events + 1);
		}
	}
	g_free(script->ns);
	g_free(script->rates);
	script->phases = lengths->len;
	script->ns = (void *)g_array_free(lengths, FALSE);
	script->rates = (void *)g_array_free(rates, FALSE);
}

void script_repeat(struct script *script, guint times)
{
	rewrite(script, times, G_MAXUINT64);
}

void script_split(struct script *script, guint64 ns)
{
	rewrite(script, 1, ns);
}

void script_free(struct script *script)
{
	g_free(script->ns);
	g_free(script->rates);
	g_free(script->r);
	g_free(script);
}
