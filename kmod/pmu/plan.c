// SPDX-License-Identifier: GPL-2.0-only
/* Turns the events that were asked for into those that this machine will count. */

#include <linux/slab.h>
#include "base/compat.h"
#include "pmu/bottleneck.h"
#include "pmu/hooked.h"
#include "pmu/plan.h"
#include "pmu/pmu.h"
#include "pmu/rotation.h"
#include "pmu/shared.h"

/* One CPU of each type. An event is usable if it opens on any of them. */
struct cores {
	struct appfp_place place[APPFP_MAX_CORE_TYPES];
	struct perf_event *anchor[APPFP_MAX_CORE_TYPES];
	u32 count;
};

static bool has_core_type(const struct cores *cores, u32 type)
{
	for (u32 i = 0; i < cores->count; i++)
		if (cores->place[i].core_type == type)
			return true;
	return false;
}

static void forget_cores(struct cores *cores)
{
	while (cores->count)
		appfp_pmu_close(cores->anchor[--cores->count]);
}

static int find_cores(struct cores *cores)
{
	int cpu;

	forget_cores(cores);
	for_each_cpu(cpu, cpu_active_mask) {
		struct perf_event *anchor = appfp_pmu_anchor(cpu);
		u32 type;

		if (IS_ERR(anchor))
			return PTR_ERR(anchor);
		type = anchor ? anchor->pmu->type : 0;
		if (cores->count == APPFP_MAX_CORE_TYPES || has_core_type(cores, type) ||
		    !cpu_active(cpu)) {
			appfp_pmu_close(anchor);
			continue;
		}
		cores->anchor[cores->count] = anchor;
		cores->place[cores->count++] =
			(struct appfp_place){ .cpu = cpu, .core_type = type, .disabled = true };
	}
	return 0;
}

static enum appfp_source derived_source(const struct appfp_event *event)
{
	int hooked = appfp_hooked_find(event);

	if (hooked >= 0)
		return APPFP_SOURCE_HITS + hooked;
	if (event->type == APPFP_TYPE_OWN && event->config[0] == APPFP_OWN_SYSCALLS)
		return APPFP_SOURCE_CALLS;
	if (event->type == APPFP_TYPE_OWN && event->config[0] == APPFP_OWN_PROGRESS)
		return APPFP_SOURCE_PROGRESS;
	if (event->type == APPFP_TYPE_OWN && event->config[0] == APPFP_OWN_REPLIES)
		return APPFP_SOURCE_REPLIES;
	if (event->type != PERF_TYPE_SOFTWARE)
		return APPFP_SOURCE_NONE;
	if (event->config[0] == PERF_COUNT_SW_CPU_CLOCK ||
	    event->config[0] == PERF_COUNT_SW_TASK_CLOCK)
		return APPFP_SOURCE_TIME;
	/* perf raises these after the switch's tracepoint, so the incoming task would get them. */
	if (event->flags & APPFP_EVENT_NO_KERNEL)
		return APPFP_SOURCE_NONE;
	if (event->config[0] == PERF_COUNT_SW_CONTEXT_SWITCHES)
		return APPFP_SOURCE_SWITCHES;
	if (event->config[0] == PERF_COUNT_SW_CGROUP_SWITCHES)
		return APPFP_SOURCE_CGROUP_SWITCHES;
	return APPFP_SOURCE_NONE;
}

static bool is_usable(const struct appfp_event *event, const struct pmu *pmu)
{
	/* Their settings are addresses, some of them in the sender's memory. */
	if (pmu->name && (!strcmp(pmu->name, "kprobe") || !strcmp(pmu->name, "uprobe")))
		return false;
	/* A PMU with no tasks counts for a whole package, which no thread can be charged with. */
	return pmu->task_ctx_nr != perf_invalid_context || event->role == APPFP_ROLE_SAMPLED;
}

/*
 * The hotplug lock cannot be held, since to open an event takes it. But a CPU ceases to be active
 * before perf lets go of it, and what failed on such a CPU is tried again on another.
 */
static struct perf_event *open_on_a_core(struct appfp_event *event, struct cores *cores)
{
	struct perf_event *trial = ERR_PTR(-ENODEV);

	for (u32 i = 0; i < cores->count && IS_ERR(trial) && PTR_ERR(trial) != -ENOMEM;) {
		const struct appfp_place *place = &cores->place[i++];

		trial = event->role == APPFP_ROLE_SAMPLED ? appfp_pmu_try_sampled(event, place) :
							    appfp_pmu_open(event, place);
		if (!IS_ERR(trial) || cpu_active(place->cpu))
			continue;
		trial = ERR_PTR(find_cores(cores) ?: -ENODEV);
		i = 0;
	}
	return trial;
}

static struct perf_event *open_anywhere(struct appfp_event *event, struct cores *cores)
{
	struct perf_event *trial = open_on_a_core(event, cores);

	if (!IS_ERR(trial) && !is_usable(event, trial->pmu)) {
		appfp_pmu_close(trial);
		trial = ERR_PTR(-EOPNOTSUPP);
	}
	return trial;
}

static void try_event(struct appfp_plan *plan, struct appfp_event *event, struct cores *cores)
{
	struct perf_event *trial;

	if (event->role != APPFP_ROLE_SAMPLED)
		event->source = derived_source(event);
	if (event->source == APPFP_SOURCE_TIME)
		event->flags |= APPFP_EVENT_CLOCK;
	if (event->source || event->type == APPFP_TYPE_OWN)
		return;
	trial = open_anywhere(event, cores);
	if (IS_ERR(trial)) {
		event->error = -PTR_ERR(trial);
		/* They could be addresses, which the default stream never holds. */
		event->config[1] = 0;
		event->config[2] = 0;
		return;
	}
	if (appfp_pmu_is_hardware(trial))
		event->flags |= APPFP_EVENT_HARDWARE;
	event->cpus_only = trial->pmu->task_ctx_nr == perf_invalid_context;
	if (event->role == APPFP_ROLE_COUNTED && appfp_pmu_is_hardware(trial))
		event->source = APPFP_SOURCE_ROTATING;
	else if (event->role != APPFP_ROLE_SAMPLED)
		event->source = APPFP_SOURCE_STEADY;
	if (!appfp_pmu_is_hardware(trial) && plan->nr_trials < ARRAY_SIZE(plan->trials))
		plan->trials[plan->nr_trials++] = trial;
	else
		appfp_pmu_close(trial);
}

static bool is_same(const struct appfp_event *a, const struct appfp_event *b)
{
	return a->type == b->type && !((a->flags ^ b->flags) & ~APPFP_EVENT_OPTIONAL) &&
	       !memcmp(a->config, b->config, sizeof(a->config));
}

static void count_reference_once(struct appfp_config *config)
{
	struct appfp_event reference = { .role = APPFP_ROLE_COUNTED };
	u32 kept = 0;

	for (u32 i = 0; i < config->count; i++)
		if (config->events[i].role == APPFP_ROLE_REFERENCE)
			reference = config->events[i];
	if (reference.role != APPFP_ROLE_REFERENCE)
		return;
	for (u32 i = 0; i < config->count; i++)
		if (config->events[i].role != APPFP_ROLE_COUNTED ||
		    !is_same(&config->events[i], &reference))
			config->events[kept++] = config->events[i];
	config->count = kept;
}

static void add_implied(struct appfp_plan *plan)
{
	struct appfp_config *config = plan->config;
	bool pmu = plan->machine_flags & APPFP_MACHINE_PMU;
	struct appfp_event *named, sampled;

	if (!appfp_config_has_role(config, APPFP_ROLE_REFERENCE)) {
		named = appfp_generic_find(config, &appfp_instructions);
		if (!named)
			appfp_generic_imply(config, &appfp_instructions, APPFP_ROLE_REFERENCE);
		else if (pmu)
			named->role = APPFP_ROLE_REFERENCE;
		if (!pmu)
			appfp_generic_imply(config, &appfp_user_share, APPFP_ROLE_REFERENCE);
	}
	if (config->generic)
		appfp_generic_add(config);
	if ((config->generic || config->details) && !appfp_generic_find(config, &appfp_syscalls))
		appfp_generic_imply(config, &appfp_syscalls, APPFP_ROLE_COUNTED);
	if (config->add_samples && (plan->machine_flags & APPFP_MACHINE_PRECISE)) {
		appfp_pmu_default_sampled(&sampled);
		appfp_generic_imply(config, &sampled, APPFP_ROLE_SAMPLED);
	}
}

static int check_tried(const struct appfp_plan *plan, const struct appfp_event *event,
		       struct netlink_ext_ack *ack)
{
	bool has_stand_in = (event->flags & APPFP_EVENT_IMPLIED) &&
			    !(plan->machine_flags & APPFP_MACHINE_PMU);

	if (event->error == ENOMEM)
		return -ENOMEM;
	if (event->error && event->role == APPFP_ROLE_REFERENCE && !has_stand_in) {
		NL_SET_ERR_MSG_FMT(ack, "the reference %.32s cannot be counted", event->name);
		return -event->error;
	}
	if (event->error && event->role == APPFP_ROLE_SAMPLED &&
	    !(event->flags & APPFP_EVENT_IMPLIED)) {
		NL_SET_ERR_MSG_FMT(ack, "%.48s cannot be sampled", event->name);
		return -event->error;
	}
	return 0;
}

/* How many counters are free beside the reference, or -ENOMEM. Those of other recordings count as free. */
static int count_free(const struct appfp_event *reference, struct appfp_place place)
{
	struct perf_event *trial = NULL;
	int free;

	place.disabled = false;
	if (reference)
		trial = appfp_pmu_open(reference, &place);
	free = trial == ERR_PTR(-ENOMEM) ? -ENOMEM : appfp_pmu_count_free(place.cpu, NULL);
	appfp_pmu_close(trial);
	return free < 0 ?
		       free :
		       free + appfp_shared_count(NULL, place.cpu) + appfp_rotation_room(place.cpu);
}

/*
 * A reader takes rates per cycle, so cycles are counted in every slice. They take turns like the
 * rest only if they would leave no counter for the rest, or for the samples.
 */
static int keep_cycles_on(struct appfp_plan *plan, const struct cores *cores)
{
	struct appfp_event *cycles = NULL, *reference = NULL;
	bool others_rotate = false;
	int needed = 1, free;

	for (u32 i = 0; i < plan->config->count; i++) {
		struct appfp_event *event = &plan->config->events[i];

		if (!(event->flags & APPFP_EVENT_HARDWARE))
			continue;
		if (event->role == APPFP_ROLE_REFERENCE)
			reference = event;
		else if (event->role == APPFP_ROLE_SAMPLED)
			needed += appfp_plan_takes_counter(event);
		else if (!cycles && event->type == PERF_TYPE_HARDWARE &&
			 event->config[0] == PERF_COUNT_HW_CPU_CYCLES)
			cycles = event;
		else
			others_rotate = true;
	}
	if (!cycles || !cores->count)
		return 0;
	needed += others_rotate;
	/* If another recording keeps them on, they take no more counters. */
	free = appfp_shared_count(cycles, cores->place[0].cpu) ?
		       needed :
		       count_free(reference, cores->place[0]);
	if (free >= needed || (plan->machine_flags & APPFP_MACHINE_CYCLES_ONLY)) {
		cycles->source = APPFP_SOURCE_STEADY;
		cycles->flags |= APPFP_EVENT_STEADY;
	}
	return min(free, 0);
}

/* Drops the implied and optional events that do not open, but for the reference. */
static int try_events(struct appfp_plan *plan, struct netlink_ext_ack *ack)
{
	struct appfp_config *config = plan->config;
	struct cores cores = {};
	u32 kept = 0;
	int err = find_cores(&cores);

	appfp_bottleneck_add(config, cores.anchor, cores.count);
	for (u32 i = 0; i < config->count && !err; i++) {
		struct appfp_event *event = &config->events[i];

		try_event(plan, event, &cores);
		err = check_tried(plan, event, ack);
		if (!event->error ||
		    !(event->flags & (APPFP_EVENT_IMPLIED | APPFP_EVENT_OPTIONAL)) ||
		    event->role == APPFP_ROLE_REFERENCE)
			config->events[kept++] = *event;
		cond_resched();
	}
	config->count = kept;
	err = err ?: keep_cycles_on(plan, &cores);
	for (u32 i = 0; i < cores.count; i++)
		plan->core_types[plan->nr_core_types++] = cores.place[i].core_type;
	forget_cores(&cores);
	return err;
}

static void append(struct appfp_indexes *list, u16 index)
{
	list->at[list->count++] = index;
}

static void sort_event(struct appfp_plan *plan, u16 index)
{
	const struct appfp_event *event = appfp_plan_event(plan, index);

	if (event->error)
		return;
	if (event->role == APPFP_ROLE_SAMPLED) {
		append(&plan->sampled, index);
		plan->addresses |= !(event->flags & APPFP_EVENT_IMPLIED);
		plan->precise |= event->precise && !(event->flags & APPFP_EVENT_IBS);
	} else if (event->source == APPFP_SOURCE_NONE) {
		plan->tick_ns = APPFP_USER_SHARE_TICK_NS;
	} else if (event->source == APPFP_SOURCE_ROTATING) {
		append(&plan->rotating, index);
		plan->config->events[index].stride = APPFP_FULL_STRIDE;
	} else if (event->source == APPFP_SOURCE_STEADY) {
		append(&plan->steady, index);
		if (event->role == APPFP_ROLE_REFERENCE)
			swap(plan->steady.at[0], plan->steady.at[plan->steady.count - 1]);
	} else {
		append(&plan->derived, index);
		plan->calls |= event->source == APPFP_SOURCE_CALLS;
		plan->replies |= event->source == APPFP_SOURCE_REPLIES;
		if (event->source >= APPFP_SOURCE_HITS)
			plan->hooked |= BIT(event->source - APPFP_SOURCE_HITS);
	}
}

static int check_limits(const struct appfp_plan *plan, struct netlink_ext_ack *ack)
{
	u32 software = 0;

	for (u32 i = 0; i < plan->config->count; i++) {
		const struct appfp_event *event = appfp_plan_event(plan, i);

		software += event->role == APPFP_ROLE_COUNTED && event->source &&
			    !(event->flags & (APPFP_EVENT_HARDWARE | APPFP_EVENT_IMPLIED));
	}
	if (software <= APPFP_MAX_SOFTWARE_EVENTS)
		return 0;
	NL_SET_ERR_MSG_FMT(ack, "%u software events and tracepoints: the limit is %u", software,
			   APPFP_MAX_SOFTWARE_EVENTS);
	return -E2BIG;
}

static int sort_events(struct appfp_plan *plan)
{
	u32 count = plan->config->count;

	/* One block holds the four lists. */
	plan->steady.at = kvcalloc(4 * count, sizeof(u16), GFP_KERNEL);
	if (!plan->steady.at)
		return -ENOMEM;
	plan->rotating.at = plan->steady.at + count;
	plan->derived.at = plan->rotating.at + count;
	plan->sampled.at = plan->derived.at + count;
	for (u32 i = 0; i < count; i++)
		sort_event(plan, i);
	plan->stacks = plan->tick_ns ? plan->config->stacks : APPFP_STACKS_NONE;
	return 0;
}

static int fill(struct appfp_plan *plan, struct netlink_ext_ack *ack)
{
	int flags = appfp_pmu_machine_flags();

	if (flags < 0)
		return flags;
	plan->machine_flags = flags;
	if (plan->config->generic || plan->config->stacks == APPFP_STACKS_WHOLE)
		plan->tick_ns = APPFP_TICK_NS;
	count_reference_once(plan->config);
	add_implied(plan);
	return try_events(plan, ack) ?: check_limits(plan, ack) ?: sort_events(plan);
}

struct appfp_plan *appfp_plan_make(const struct appfp_config *config, struct netlink_ext_ack *ack)
{
	struct appfp_plan *plan = kzalloc(sizeof(*plan), GFP_KERNEL);
	int err = -ENOMEM;

	if (!plan)
		return ERR_PTR(err);
	plan->config = appfp_config_copy(config, APPFP_MAX_IMPLIED + APPFP_MAX_BOTTLENECK_EVENTS);
	if (plan->config)
		err = fill(plan, ack);
	if (!err)
		return plan;
	appfp_plan_free(plan);
	return ERR_PTR(err);
}

void appfp_plan_weigh(struct appfp_plan *plan, const u8 *weights)
{
	const struct appfp_indexes *rotating = &plan->rotating;
	u8 heaviest = 1;

	for (u32 i = 0; i < rotating->count; i++)
		heaviest = max(heaviest, weights[rotating->at[i]]);
	for (u32 i = 0; i < rotating->count; i++)
		WRITE_ONCE(plan->config->events[rotating->at[i]].stride,
			   APPFP_FULL_STRIDE * weights[rotating->at[i]] / heaviest);
}

void appfp_plan_end_trials(struct appfp_plan *plan)
{
	while (plan->nr_trials)
		appfp_pmu_close(plan->trials[--plan->nr_trials]);
}

void appfp_plan_free(struct appfp_plan *plan)
{
	appfp_plan_end_trials(plan);
	kvfree(plan->steady.at);
	kvfree(plan->config);
	kfree(plan);
}
