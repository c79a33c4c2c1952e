// SPDX-License-Identifier: GPL-2.0-only
/* Opens perf events. The kernel checks no attribute on this path, so only these are ever set. */

#include <linux/cpumask.h>
#include "base/arch.h"
#include "pmu/generic.h"
#include "pmu/pmu.h"

/* No stand-in is on for long enough to count this many. */
#define STAND_IN_PERIOD BIT_ULL(40)
#define TRIALS_AT_ONCE 8

static void set_sampling(struct perf_event_attr *attr, const struct appfp_event *event,
			 const struct appfp_place *place)
{
	attr->sample_period = place->stand_in ? STAND_IN_PERIOD : event->period;
	attr->precise_ip = event->precise;
	/* Not PERF_SAMPLE_PERIOD: with it, a software event is sampled every time. */
	attr->sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TIME;
	if ((event->precise || (event->flags & APPFP_EVENT_IBS)) &&
	    !(event->flags & APPFP_EVENT_IMPLIED))
		attr->sample_type |= PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC;
	if (event->flags & APPFP_EVENT_NO_SOURCE)
		attr->sample_type &= ~PERF_SAMPLE_DATA_SRC;
	/*
	 * With 0, Intel's driver collects PEBS records in batches, and hands the handler at most the
	 * last of each. use_clockid stays 0, or it withholds their times.
	 */
	attr->wakeup_events = !place->batched;
}

static void set_exclusions(struct perf_event_attr *attr, const struct appfp_event *event)
{
	attr->exclude_user = !!(event->flags & APPFP_EVENT_NO_USER);
	attr->exclude_kernel = !!(event->flags & APPFP_EVENT_NO_KERNEL);
	attr->exclude_hv = !!(event->flags & APPFP_EVENT_NO_HV);
	/*
	 * The time of a virtual CPU's thread includes its guest's, so its counts do too. But where a VM
	 * can be handed the whole PMU, an event that counts in guests would keep it from starting.
	 */
	attr->exclude_guest = event->role == APPFP_ROLE_SAMPLED ||
			      IS_ENABLED(CONFIG_PERF_GUEST_MEDIATED_PMU);
}

/* On a hybrid CPU, only a generic event on a CPU finds the right PMU by itself. */
static void set_core_type(struct perf_event_attr *attr, const struct appfp_place *place)
{
	if (attr->type == PERF_TYPE_RAW)
		attr->type = place->core_type;
	else if (place->task)
		attr->config |= (u64)place->core_type << PERF_PMU_TYPE_SHIFT;
}

static struct perf_event *create(struct perf_event_attr *attr, const struct appfp_place *place)
{
	return perf_event_create_kernel_counter(attr, place->cpu, place->task, place->handler,
						place->context);
}

struct perf_event *appfp_pmu_open(const struct appfp_event *event, const struct appfp_place *place)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->type,
		.config = event->config[0],
		.config1 = event->config[1],
		.config2 = event->config[2],
		.disabled = place->disabled,
		/* A task's pinned event would fail for good, unseen, in a child that we cannot reach. */
		.pinned = !place->task,
		.inherit = !!place->task,
		.enable_on_exec = place->task && place->disabled,
	};
	struct perf_event *opened;

	if (place->core_type && appfp_pmu_suits_every_core(event))
		set_core_type(&attr, place);
	/* IBS can exclude nothing, so the handler of its samples does. */
	if (!(event->flags & APPFP_EVENT_IBS))
		set_exclusions(&attr, event);
	if (event->role == APPFP_ROLE_SAMPLED)
		set_sampling(&attr, event, place);
	opened = create(&attr, place);
	if (opened == ERR_PTR(-EINVAL) || opened == ERR_PTR(-EOPNOTSUPP)) {
		/* Some PMUs cannot exclude guests, and Apple's cannot include them. */
		attr.exclude_guest = !attr.exclude_guest;
		opened = create(&attr, place);
	}
	if (!IS_ERR(opened) && appfp_pmu_is_hardware(opened) &&
	    appfp_arch_bypasses_handler(opened)) {
		perf_event_release_kernel(opened);
		return ERR_PTR(-EINVAL);
	}
	return opened;
}

static bool is_ibs(const struct perf_event *event)
{
	return !IS_ERR(event) && event->pmu->name && str_has_prefix(event->pmu->name, "ibs_");
}

/* AMD's driver passes precise events on to IBS, so only one that opens shows whose it is. */
static struct perf_event *try_as_ibs(const struct appfp_event *event,
				     const struct appfp_place *place)
{
	struct appfp_event adapted = *event;
	struct perf_event *trial;

	adapted.flags |= APPFP_EVENT_IBS;
	trial = appfp_pmu_open(&adapted, place);
	if (is_ibs(trial) || trial == ERR_PTR(-ENOMEM))
		return trial;
	appfp_pmu_close(trial);
	return ERR_PTR(-EINVAL);
}

struct perf_event *appfp_pmu_try_sampled(struct appfp_event *event, const struct appfp_place *place)
{
	struct perf_event *trial = appfp_pmu_open(event, place);

	/* From Golden Cove on, the source of a load needs a group, which a module cannot make. */
	if (trial == ERR_PTR(-ENODATA)) {
		event->flags |= APPFP_EVENT_NO_SOURCE;
		return appfp_pmu_open(event, place);
	}
	if (trial == ERR_PTR(-EINVAL))
		trial = try_as_ibs(event, place);
	if (is_ibs(trial)) {
		event->flags |= APPFP_EVENT_IBS;
		/* The driver has rounded it down to a multiple of 16. */
		event->period = trial->hw.sample_period;
	}
	return trial;
}

/*
 * perf_event_enable() marks an event as inactive, takes all of its PMU's events off the counters,
 * and puts back those that are marked. Marking the others beforehand makes that once for them all,
 * as for a perf group, which a module cannot make. Only their time_enabled comes out wrong.
 */
static void mark_enabled(struct perf_event *event)
{
	raw_spin_lock_irq(&event->ctx->lock);
	if (event->state == PERF_EVENT_STATE_OFF || event->state == PERF_EVENT_STATE_ERROR)
		WRITE_ONCE(event->state, PERF_EVENT_STATE_INACTIVE);
	raw_spin_unlock_irq(&event->ctx->lock);
}

void appfp_pmu_enable_all(struct perf_event **events, u32 count)
{
	for (u32 i = 0; i < count; i++) {
		if (i + 1 < count && events[i]->pmu == events[i + 1]->pmu)
			mark_enabled(events[i]);
		else
			perf_event_enable(events[i]);
	}
}

void appfp_pmu_close(struct perf_event *event)
{
	if (!IS_ERR_OR_NULL(event))
		perf_event_release_kernel(event);
}

/* A lack of memory must not pass for a lack of hardware. */
static struct perf_event *open_disabled(const struct appfp_event *event, int cpu)
{
	struct appfp_place place = { .cpu = cpu, .disabled = true };
	struct perf_event *opened = appfp_pmu_open(event, &place);

	return IS_ERR(opened) && PTR_ERR(opened) != -ENOMEM ? NULL : opened;
}

struct perf_event *appfp_pmu_anchor(int cpu)
{
	return open_disabled(&appfp_instructions, cpu) ?: open_disabled(&appfp_cycles, cpu);
}

int appfp_pmu_count_free(int cpu, u64 *made)
{
	struct perf_event *trials[APPFP_MAX_GROUP + 1];
	struct appfp_place place = { .cpu = cpu, .disabled = true };
	int opened = 0, fit = 0, err = 0;

	/* The oldest get the counters. */
	while (fit == opened && opened < ARRAY_SIZE(trials) && !err) {
		do {
			trials[opened] = appfp_pmu_open(&appfp_cycles, &place);
			err = PTR_ERR_OR_ZERO(trials[opened]);
		} while (!err && ++opened < ARRAY_SIZE(trials) && opened % TRIALS_AT_ONCE);
		appfp_pmu_enable_all(trials + fit, opened - fit);
		while (fit < opened && appfp_pmu_is_on(trials[fit]))
			fit++;
	}
	if (made)
		*made += opened;
	while (opened)
		appfp_pmu_close(trials[--opened]);
	return err == -ENOMEM ? err : fit;
}

void appfp_pmu_default_sampled(struct appfp_event *event)
{
	*event = appfp_cycles;
	strscpy(event->name, "cycles:p", sizeof(event->name));
	event->role = APPFP_ROLE_SAMPLED;
	event->precise = 1;
	event->period = appfp_arch_precise_period();
}

/* That depends on the fields of a sample, which are the same for all events that a user names. */
static bool would_batch(bool named)
{
	struct appfp_place place = {
		.cpu = cpumask_first(cpu_active_mask),
		.disabled = true,
		.batched = true,
	};
	struct appfp_event precise;
	struct perf_event *trial;
	bool batched;

	appfp_pmu_default_sampled(&precise);
	if (!named)
		precise.flags |= APPFP_EVENT_IMPLIED;
	trial = appfp_pmu_open(&precise, &place);
	batched = !IS_ERR(trial) && appfp_pmu_is_batched(trial);
	appfp_pmu_close(trial);
	return batched;
}

bool appfp_pmu_can_batch(void)
{
	return would_batch(true);
}

/* The driver batches samples of only an instruction and a time if, and only if, records hold both. */
bool appfp_pmu_records_have_times(void)
{
	return would_batch(false);
}

static int flags_of(int cpu)
{
	struct perf_event *counted = appfp_pmu_anchor(cpu), *sampled = NULL;
	int flags = appfp_arch_flags();
	struct appfp_event precise;

	if (IS_ERR(counted))
		return PTR_ERR(counted);
	if (counted)
		flags |= counted->attr.config == PERF_COUNT_HW_INSTRUCTIONS ?
				 APPFP_MACHINE_PMU :
				 APPFP_MACHINE_CYCLES_ONLY;
	appfp_pmu_default_sampled(&precise);
	if (counted && precise.period)
		sampled = open_disabled(&precise, cpu);
	appfp_pmu_close(sampled);
	appfp_pmu_close(counted);
	if (IS_ERR(sampled))
		return PTR_ERR(sampled);
	return flags | (sampled ? APPFP_MACHINE_PRECISE : 0);
}

/* A CPU that is on its way offline would seem to have no PMU. */
int appfp_pmu_machine_flags(void)
{
	int cpu, flags;

	do {
		cpu = cpumask_first(cpu_active_mask);
		flags = flags_of(cpu);
	} while (!cpu_active(cpu));
	return flags;
}
