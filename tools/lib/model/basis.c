// SPDX-License-Identifier: GPL-2.0-only
#include "model/basis.h"

#include <math.h>

/* So many observations wait, and for so long, that cycles which take turns are seen to. */
#define LEAST_HELD 512
#define LEAST_HELD_NS 1000000000
#define MOST_HELD 16384
/*
 * The share of the time in which cycles must be above zero. The events of a trace that take
 * turns with cycles may never be counted beside them, but perf scales each to the whole interval.
 */
#define THROUGHOUT 0.9
#define THROUGHOUT_COARSE 0.4

struct held {
	void *owner;
	struct observation seen; /* owns its arrays */
};

struct choice {
	const char *core;
	const struct catalog_event *per;
};

struct basis {
	const struct catalog *catalog;
	observation_fn *take;
	void *data;
	GArray *held;
	GArray *choices;
};

struct basis *basis_new(const struct catalog *catalog, observation_fn *take, void *data)
{
	struct basis *basis = g_new(struct basis, 1);

	*basis = (struct basis){ catalog, take, data,
				 g_array_new(FALSE, FALSE, sizeof(struct held)),
				 g_array_new(FALSE, FALSE, sizeof(struct choice)) };
	return basis;
}

void basis_finish(struct basis *basis)
{
	basis_flush(basis);
	g_array_unref(basis->held);
	g_array_unref(basis->choices);
	g_free(basis);
}

static struct held *held_at(const struct basis *basis, guint index)
{
	return &g_array_index(basis->held, struct held, index);
}

static const struct choice *find_choice(const struct basis *basis, const char *core)
{
	for (guint i = 0; i < basis->choices->len; i++)
		if (g_array_index(basis->choices, struct choice, i).core == core)
			return &g_array_index(basis->choices, struct choice, i);
	return NULL;
}

static gboolean is_counted_throughout(const struct basis *basis, const char *core, guint id)
{
	double wanted_ns = 0, counted_ns = 0;

	for (guint i = 0; i < basis->held->len; i++) {
		const struct observation *seen = &held_at(basis, i)->seen;

		if (seen->core != core)
			continue;
		wanted_ns += (seen->coarse ? THROUGHOUT_COARSE : THROUGHOUT) * (double)seen->cpu_ns;
		if (observation_count(seen, id) > 0)
			counted_ns += (double)seen->cpu_ns;
	}
	return counted_ns && counted_ns >= wanted_ns;
}

static void choose(struct basis *basis, const char *core)
{
	const struct catalog *catalog = basis->catalog;
	struct choice choice = { core, NULL };
	guint best = 0;

	for (guint id = 0; id < catalog->events->len; id++) {
		const struct catalog_event *event = catalog_event(catalog, id);
		guint fitness = event->cycles ? cycles_fitness(event->name, catalog->reference) : 0;

		if (fitness > best && is_counted_throughout(basis, core, id)) {
			choice.per = event;
			best = fitness;
		}
	}
	g_array_append_val(basis->choices, choice);
}

static void pass_on(const struct basis *basis, void *owner, struct observation seen)
{
	seen.per = find_choice(basis, seen.core)->per;
	if (seen.per)
		seen.cycles = fmax(0, observation_count(&seen, seen.per->id));
	basis->take(owner, &seen, basis->data);
}

void basis_flush(struct basis *basis)
{
	for (guint i = 0; i < basis->held->len; i++)
		if (!find_choice(basis, held_at(basis, i)->seen.core))
			choose(basis, held_at(basis, i)->seen.core);
	for (guint i = 0; i < basis->held->len; i++) {
		struct held *held = held_at(basis, i);

		pass_on(basis, held->owner, held->seen);
		g_free((void *)held->seen.counts);
		g_free((void *)held->seen.stands_for);
	}
	g_array_set_size(basis->held, 0);
}

static void hold(struct basis *basis, void *owner, const struct observation *seen)
{
	struct held held = { owner, *seen };

	held.seen.counts = g_memdup2(seen->counts, observation_counts_size(seen));
	held.seen.stands_for = g_memdup2(seen->stands_for, observation_stands_for_size(seen));
	g_array_append_val(basis->held, held);
}

void basis_add(struct basis *basis, void *owner, const struct observation *seen)
{
	if (!basis->held->len && find_choice(basis, seen->core)) {
		pass_on(basis, owner, *seen);
		return;
	}
	hold(basis, owner, seen);
	if (basis->held->len >= MOST_HELD ||
	    (basis->held->len >= LEAST_HELD &&
	     seen->time_ns >= held_at(basis, 0)->seen.time_ns + LEAST_HELD_NS))
		basis_flush(basis);
}
