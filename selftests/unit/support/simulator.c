// SPDX-License-Identifier: GPL-2.0-only
#include "simulator.h"

#include "lap.h"

#include <math.h>
#include <stdlib.h>

#define ROUND_NS (50 * MS)

static u32 stride_of(u16 event, void *simulator)
{
	return ((struct simulator *)simulator)->strides[event];
}

static void rotate(struct simulator *simulator)
{
	int event;

	lap_rand = simulator->rand;
	appfp_lap_begin_group(simulator->lap);
	simulator->filled = 0;
	while (simulator->filled < SIMULATOR_ROOM &&
	       (event = appfp_lap_draw(simulator->lap, stride_of, simulator)) >= 0) {
		gboolean present = FALSE;

		for (guint i = 0; i < simulator->filled; i++)
			present |= simulator->group[i] == (guint)event;
		if (present)
			appfp_lap_pass_over(simulator->lap, event);
		else
			simulator->group[simulator->filled++] = event;
	}
	simulator->group_ns = 0;
}

static void describe(struct simulator *simulator)
{
	struct appfp_record head = { APPFP_RECORD_CPU, 0, 0, BUILD_START };
	struct appfp_cpu_info cpu = { .core_type = 4, .room = SIMULATOR_ROOM, .pmu = "cpu" };
	struct appfp_event_info info = { .role = APPFP_ROLE_REFERENCE,
					 .flags = APPFP_EVENT_HARDWARE };

	simulator->bytes = build_preamble(APPFP_SCOPE_COMMAND, simulator->interval_ns);
	build_event(simulator->bytes, info, "instructions");
	info.role = APPFP_ROLE_COUNTED;
	for (info.index = 1; info.index <= simulator->script->events; info.index++) {
		g_autofree char *name = g_strdup_printf("e%u", info.index - 1);

		build_event(simulator->bytes, info, name);
	}
	build_record(simulator->bytes, head, &cpu, sizeof(cpu), NULL);
}

struct simulator *simulator_new(const struct script *script, guint interval_ms, guint seed)
{
	struct simulator *simulator = g_new(struct simulator, 1);
	g_autofree u16 *indexes = g_new(u16, script->events);

	*simulator = (struct simulator){
		.script = script,
		.interval_ns = interval_ms * MS,
		.rand = g_rand_new_with_seed(~seed),
		.lap = g_malloc(sizeof(struct appfp_lap) + appfp_lap_size(script->events)),
		.strides = g_new(guint, script->events),
	};
	for (guint event = 0; event < script->events; event++) {
		indexes[event] = event;
		simulator->strides[event] = APPFP_FULL_STRIDE;
	}
	describe(simulator);
	lap_rand = simulator->rand;
	appfp_lap_init(simulator->lap, simulator->lap + 1, indexes, script->events);
	rotate(simulator);
	return simulator;
}

void simulator_free(struct simulator *simulator)
{
	g_clear_pointer(&simulator->advisor, advisor_free);
	g_byte_array_unref(simulator->bytes);
	g_rand_free(simulator->rand);
	g_free(simulator->lap);
	g_free(simulator->strides);
	g_free(simulator);
}

void simulator_weigh(struct simulator *simulator, const guint8 *weights)
{
	struct appfp_record head = { APPFP_RECORD_WEIGHTS, 0, APPFP_NO_CPU,
				     BUILD_START + simulator->now };
	guint events = simulator->script->events, heaviest = 1;
	g_autofree struct appfp_weights *record = g_malloc0(sizeof(*record) + events + 1);

	record->count = events + 1;
	memcpy(record->weights, weights, record->count);
	build_record(simulator->bytes, head, record, sizeof(*record) + record->count, NULL);
	for (guint event = 0; event < events; event++)
		heaviest = MAX(heaviest, weights[1 + event]);
	for (guint event = 0; event < events; event++)
		simulator->strides[event] = APPFP_FULL_STRIDE * weights[1 + event] / heaviest;
}

static void end_round(struct simulator *simulator)
{
	GByteArray *bytes = simulator->bytes;
	gboolean advised;

	if (simulator->now < simulator->next_round)
		return;
	simulator->next_round = simulator->now + ROUND_NS;
	build_round(bytes, simulator->now);
	if (!simulator->advisor)
		return;
	advised = advisor_feed(simulator->advisor, bytes->data + simulator->fed,
			       bytes->len - simulator->fed);
	simulator->fed = bytes->len;
	if (advised && simulator->focus && advisor_advice(simulator->advisor)->weights)
		simulator_weigh(simulator, advisor_advice(simulator->advisor)->weights->data);
}

static void count(struct simulator *simulator, guint64 ns, double *counts)
{
	const struct script *script = simulator->script;

	while (ns) {
		const double *row = script_row(script, simulator->phase);
		guint64 part = MIN(ns, script->ns[simulator->phase] - simulator->in_phase_ns);

		counts[0] += row[0] * part / 1e3;
		for (guint i = 0; i < simulator->filled; i++)
			counts[1 + i] += row[1 + simulator->group[i]] * part / 1e3;
		ns -= part;
		simulator->in_phase_ns += part;
		if (simulator->in_phase_ns == script->ns[simulator->phase]) {
			simulator->phase = (simulator->phase + 1) % script->phases;
			simulator->in_phase_ns = 0;
		}
	}
}

static void put_slice(struct simulator *simulator, guint64 ns)
{
	struct built_slice slice = { simulator->runs, simulator->runs, .end = simulator->now + ns,
				     .cpu_ns = ns, .nr_counts = 1 + simulator->filled };
	double counts[1 + SIMULATOR_ROOM] = { 0 };

	count(simulator, ns, counts);
	for (guint i = 0; i < slice.nr_counts; i++)
		slice.entries[i] = APPFP_ENTRY(i ? 1 + simulator->group[i - 1] : 0,
					       llround(counts[i]));
	build_slice(simulator->bytes, slice);
	simulator->now += ns;
	simulator->cpu_ns += ns;
	simulator->group_ns += ns;
}

void simulator_run(struct simulator *simulator, guint64 ns)
{
	guint64 interval_ns = simulator->interval_ns;

	while (ns) {
		guint64 part = MIN(ns, interval_ns - simulator->now % interval_ns);

		put_slice(simulator, part);
		ns -= part;
		if (simulator->group_ns >= interval_ns / 4 &&
		    (!ns || simulator->now % interval_ns == 0))
			rotate(simulator);
		end_round(simulator);
	}
}

void simulator_sleep(struct simulator *simulator, guint64 ns)
{
	for (guint64 end = simulator->now + ns; simulator->now < end; end_round(simulator))
		simulator->now = MIN(end, simulator->now + ROUND_NS);
}

void simulator_exec(struct simulator *simulator)
{
	build_program(simulator->bytes, simulator->now, ++simulator->runs, 0, "app");
	simulator->phase = 0;
	simulator->in_phase_ns = 0;
}

void simulator_run_once(struct simulator *simulator)
{
	simulator_exec(simulator);
	simulator_run(simulator, script_length_ns(simulator->script));
	build_exit(simulator->bytes, simulator->now, simulator->runs, 0);
	simulator_sleep(simulator, MS + g_rand_int_range(simulator->rand, 0, MS));
}

enum appfp_ending_reason simulator_run_until_stable(struct simulator *simulator, guint64 most_ns)
{
	const struct advisor_advice *advice = advisor_advice(simulator->advisor);

	while (!advice->standing.ending && simulator->cpu_ns < most_ns)
		simulator_run(simulator, ROUND_NS);
	return advice->standing.ending;
}

gboolean simulator_leaders_are_right(const struct simulator *simulator)
{
	const struct contention *contention =
		&advisor_advice(simulator->advisor)->standing.contention;
	guint right = 0;

	for (guint i = 0; i < contention->nr_leaders; i++)
		right += atoi(contention->leaders[i]->name + 1) < SCRIPT_PLANTED;
	return right == SCRIPT_PLANTED;
}
