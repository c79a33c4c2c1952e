// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/rank.h"
#include "input/trace/turns.h"
#include "../support/simulator.h"

#define HEAVY (BROKEN + 1)
#define LIGHT (HEAVY + 1)
#define EVENTS (HEAVY + 8)

static struct trace *trace;

/* Eight events rotate through two counters, so that each has a quarter of the slices. */
static struct trace *rotating_trace(void)
{
	g_autoptr(GByteArray) bytes = build_trace(APPFP_SCOPE_MACHINE);
	struct appfp_record head = { APPFP_RECORD_CPU, 0, 0, BUILD_START };
	struct appfp_event_info event = { .flags = APPFP_EVENT_HARDWARE };
	struct appfp_cpu_info cpu = { .room = 2 };
	static const struct decoder_ops ops;

	for (event.index = HEAVY; event.index < EVENTS; event.index++)
		build_event(bytes, event, "rotates");
	build_record(bytes, head, &cpu, sizeof(cpu), NULL);
	return build_decode(bytes, bytes->len, &ops, NULL);
}

static void weigh(struct turns *turns, guint8 heavy)
{
	g_autofree struct appfp_weights *record = g_malloc0(sizeof(*record) + EVENTS);

	record->count = EVENTS;
	memset(record->weights, 1, EVENTS);
	record->weights[HEAVY] = heavy;
	turns_weigh(turns, record);
}

/* The shares are of the slices that each event gets under the weights. */
static void expect(struct turns *turns, guint64 interval, double heavy_share, double light_share)
{
	struct appfp_slice slice = { .head.time = (interval + 1) * MS, .start = interval * MS };

	turns_slice(turns, &slice);
	g_assert_cmpfloat_with_epsilon(turns_factor(turns, HEAVY), 0.25 / heavy_share, 1e-12);
	g_assert_cmpfloat_with_epsilon(turns_factor(turns, LIGHT), 0.25 / light_share, 1e-12);
	g_assert_cmpfloat(turns_factor(turns, TASK_CLOCK), ==, 1);
	g_assert_cmpfloat(turns_factor(turns, EVENTS), ==, 1);
}

static void test_factors_follow_the_weights(void)
{
	struct turns *turns = turns_new(trace);

	weigh(turns, 3);
	expect(turns, 0, 0.6, 0.25);
	expect(turns, 0, 0.6, 0.25);
	expect(turns, 1, 0.6, 0.2);
	weigh(turns, 20);
	expect(turns, 2, 1, 0.2);
	expect(turns, 3, 1, 0.05);
	weigh(turns, 2);
	weigh(turns, 1);
	expect(turns, 900, 1, 0.25);
	expect(turns, 901, 0.25, 0.25);
	turns_free(turns);
}

/* The first event is favoured while it is frequent, and the second while the program is fast. */
static struct series *record_unfairly(const struct script *script)
{
	struct simulator *simulator = simulator_new(script, 5, 1);
	struct series *series;
	guint8 weights[1 + 32];

	simulator_exec(simulator);
	memset(weights, 2, sizeof(weights));
	for (guint phase = 0; phase < script->phases; phase++) {
		const double *row = script_row(script, phase);

		weights[1] = row[1] > script_row(script, 0)[1] ? 12 : 1;
		weights[2] = row[0] > 1200 ? 12 : 1;
		simulator_weigh(simulator, weights);
		simulator_run(simulator, script->ns[phase]);
	}
	series = build_series(simulator->bytes, (struct selection){ 0 });
	simulator_free(simulator);
	return series;
}

static void test_unfair_weights_bias_nothing(void)
{
	struct script_recipe recipe = { 32, 600, 200, 600, 0.6, 0.6, 0.3 };
	struct script *script = script_new(&recipe, 1);
	struct series *series = record_unfairly(script);
	const struct series_group *group = series->groups->pdata[0];
	struct ranking *ranking = rank_new(group->sums.tallies->pdata[0]);

	g_assert_cmpuint(ranking->ranked->len, ==, recipe.events);
	for (guint i = 0; i < recipe.events; i++) {
		const struct rank_event *row = &g_array_index(ranking->ranked, struct rank_event,
							      i);
		double truth = script_total(script, row->event->id - 1);

		g_assert_cmpfloat_with_epsilon(row->total / truth, 1, 0.01);
		g_assert_cmpfloat_with_epsilon(row->result.r, script->r[row->event->id - 1], 0.025);
	}
	rank_free(ranking);
	series_free(series);
	script_free(script);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	trace = rotating_trace();
	g_test_add_func("/turns/factors-follow-the-weights", test_factors_follow_the_weights);
	g_test_add_func("/turns/unfair-weights-bias-nothing", test_unfair_weights_bias_nothing);
	return g_test_run();
}
