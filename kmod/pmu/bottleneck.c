// SPDX-License-Identifier: GPL-2.0-only
/* Sees that this CPU's events of <appfp/cpu_events.h> are counted, and counted often enough. */

#include <appfp/cpu_events.h>
#include "base/arch.h"
#include "pmu/bottleneck.h"
#include "pmu/generic.h"

/*
 * A favoured event gets at least the turns that it would get beside this many others. A core has
 * about half as many favoured events, so in a long list they take about a third of the turns.
 */
#define MOST_RIVALS 48

static bool counts(const struct appfp_event *event, const struct appfp_cpu_event *row,
		   const struct pmu *pmu)
{
	bool on_every_pmu = event->type == row->type && !(event->flags & APPFP_EVENT_ONE_PMU);

	return event->config[0] == row->config && event->role != APPFP_ROLE_SAMPLED &&
	       (on_every_pmu || (row->type == PERF_TYPE_RAW && event->type == pmu->type));
}

/* Returns whether any event of the list counts @row. */
static bool favour(struct appfp_config *config, const struct appfp_cpu_event *row,
		   const struct pmu *pmu)
{
	bool found = false;

	for (u32 i = 0; i < config->count; i++) {
		if (counts(&config->events[i], row, pmu)) {
			config->events[i].favoured = true;
			found = true;
		}
	}
	return found;
}

static void append(struct appfp_config *config, const struct appfp_cpu_event *row,
		   const struct pmu *pmu)
{
	struct appfp_event event = { .type = row->type,
				     .config = { row->config },
				     .favoured = true };

	/* On a hybrid CPU, the same code means something else to the other type of core. */
	if (row->type == PERF_TYPE_RAW && str_has_prefix(pmu->name, "cpu_")) {
		event.type = pmu->type;
		event.flags = APPFP_EVENT_ONE_PMU;
	}
	strscpy(event.name, row->name, sizeof(event.name));
	appfp_generic_imply(config, &event, APPFP_ROLE_COUNTED);
}

void appfp_bottleneck_add(struct appfp_config *config, struct perf_event *const *anchors, u32 count)
{
	u32 limit = config->count + (config->generic ? APPFP_MAX_BOTTLENECK_EVENTS : 0);
	char model[sizeof_field(struct appfp_cpu_info, model)];

	appfp_arch_this_model(model, sizeof(model));
	for (u32 i = 0; i < count; i++) {
		const struct pmu *pmu = anchors[i] ? anchors[i]->pmu : NULL;
		const struct appfp_cpu_event *row = NULL;
		enum appfp_core core;

		if (!pmu || !pmu->name)
			continue;
		core = appfp_core_of(model, pmu->name);
		while ((row = appfp_core_next_event(core, row)))
			if (!favour(config, row, pmu) && config->count < limit)
				append(config, row, pmu);
	}
}

bool appfp_bottleneck_raise_weights(const struct appfp_config *config, u8 *weights)
{
	u32 rivals = 0, least;
	bool raised = false;

	for (u32 i = 0; i < config->count; i++)
		if (config->events[i].source == APPFP_SOURCE_ROTATING &&
		    !config->events[i].favoured)
			rivals += weights[i];
	least = min_t(u32, DIV_ROUND_UP(rivals, MOST_RIVALS), U8_MAX);
	for (u32 i = 0; i < config->count; i++) {
		if (config->events[i].source == APPFP_SOURCE_ROTATING &&
		    config->events[i].favoured && weights[i] < least) {
			weights[i] = least;
			raised = true;
		}
	}
	return raised;
}
