// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/fingerprint/sketch.h"

#include "analysis/rank/rank.h"
#include "analysis/fingerprint/time_bins.h"
#include "analysis/fingerprint/ratio.h"

#include <math.h>
#include <string.h>

/* The period of the ticks with no PMU. Time in which none came was stolen by a hypervisor. */
#define TICK_NS 250e3

/* The rows of the bins. A system call's is ROW_CALLS plus its id. */
enum {
	ROW_NS,
	ROW_USER_NS,
	ROW_FAULTS,
	ROW_CALLS
};

struct core {
	struct tally *tally; /* the sums own it */
	GArray *ratios;	     /* by id; the reference's is over time */
	double used_slices;
};

struct sketch {
	const struct catalog *catalog;
	const struct sums *sums;
	GPtrArray *cores;
	struct time_bins time_bins;
	guint starts; /* how many it has passed */
};

static void core_free(void *data)
{
	struct core *core = data;

	g_array_unref(core->ratios);
	g_free(core);
}

struct sketch *sketch_new(const struct sums *sums)
{
	struct sketch *sketch = g_new0(struct sketch, 1);

	sketch->sums = sums;
	sketch->catalog = sums->catalog;
	sketch->cores = g_ptr_array_new_with_free_func(core_free);
	return sketch;
}

void sketch_free(struct sketch *sketch)
{
	g_ptr_array_unref(sketch->cores);
	bins_clear(&sketch->time_bins.bins);
	g_free(sketch);
}

static struct core *need_core(struct sketch *sketch, struct tally *tally)
{
	struct core *core;

	for (guint i = 0; i < sketch->cores->len; i++) {
		core = sketch->cores->pdata[i];
		if (core->tally == tally)
			return core;
	}
	core = g_new0(struct core, 1);
	core->tally = tally;
	core->ratios = g_array_new(FALSE, TRUE, sizeof(struct ratio));
	g_array_set_clear_func(core->ratios, ratio_clear);
	g_ptr_array_add(sketch->cores, core);
	return core;
}

static struct ratio *ratio_of(struct core *core, guint id)
{
	if (id >= core->ratios->len)
		g_array_set_size(core->ratios, id + 1);
	return &g_array_index(core->ratios, struct ratio, id);
}

static void add_ratios(const struct catalog *catalog, struct core *core,
		       const struct observation *seen)
{
	double ns = (double)seen->cpu_ns;
	double work = catalog->user_share || catalog->absence ?
			      ns :
			      catalog_reference_count(catalog, seen);

	core->used_slices++;
	for (guint i = 0; i < seen->nr_counts; i++) {
		guint id = seen->counts[i].event;
		gboolean is_reference = id == catalog->reference_id;

		if (is_reference || catalog_event(catalog, id)->kind != CATALOG_CLOCK)
			ratio_add(ratio_of(core, id), (double)seen->counts[i].count,
				  is_reference ? ns : work, ns,
				  seen->stands_for ? seen->stands_for[i] : 1);
	}
}

static void add_to_time_bins(struct sketch *sketch, const struct observation *seen)
{
	double faults = observation_count(seen, sketch->catalog->faults_id);
	const struct observed_count *calls = seen->counts + seen->nr_counts;
	double ticks = (double)seen->user_ticks + seen->kernel_ticks, ns = (double)seen->cpu_ns;
	struct time_bins *time_bins = &sketch->time_bins;

	if (sketch->catalog->user_share)
		ns = fmin(ns, (ticks + 2) * TICK_NS);
	time_bins_step(time_bins, ns);
	time_bins_add(time_bins, ROW_NS, ns);
	time_bins_add(time_bins, ROW_USER_NS, ticks ? ns * seen->user_ticks / ticks : 0);
	time_bins_add(time_bins, ROW_FAULTS, isnan(faults) ? 0 : faults);
	for (guint i = 0; i < seen->nr_calls; i++)
		time_bins_add(time_bins, ROW_CALLS + calls[i].event, (double)calls[i].count);
}

static void pass_start(struct sketch *sketch)
{
	for (guint i = 0; i < sketch->cores->len; i++) {
		struct core *core = sketch->cores->pdata[i];

		for (guint id = 0; id < core->ratios->len; id++)
			ratio_of(core, id)->starts[sketch->starts] =
				ratio_deciles(ratio_of(core, id));
	}
	sketch->starts++;
}

void sketch_add(struct sketch *sketch, const struct observation *seen)
{
	struct core *core = need_core(sketch, sketch->sums->latest);

	if (sketch->catalog->absence ? !seen->partial :
				       !isnan(catalog_reference_rate(sketch->catalog, seen)))
		add_ratios(sketch->catalog, core, seen);
	if (!isnan(observation_count(seen, sketch->catalog->syscalls_id)))
		add_to_time_bins(sketch, seen);
	while (sketch->starts < RUN_STARTS &&
	       sums_cpu_ns(sketch->sums) >= RUN_START_NS(sketch->starts))
		pass_start(sketch);
}

static struct core *busiest_core(struct sketch *sketch)
{
	struct core *busiest = sketch->cores->pdata[0];

	for (guint i = 1; i < sketch->cores->len; i++) {
		struct core *core = sketch->cores->pdata[i];

		if (tally_cpu_ns(core->tally) > tally_cpu_ns(busiest->tally))
			busiest = core;
	}
	return busiest;
}

static void describe_event(const struct sketch *sketch, struct core *core, guint id,
			   struct run *run)
{
	double total = sums_total(sketch->sums, id);
	struct run_event *event;
	struct ratio *ratio;

	if (isnan(total) || catalog_is_unused(catalog_event(sketch->catalog, id), total))
		return;
	event = run_add_event(run, g_intern_string(catalog_event(sketch->catalog, id)->name));
	event->total = total;
	ratio = ratio_of(core, id);
	event->whole = ratio_deciles(ratio);
	if (!event->whole.known)
		return;
	event->counted =
		(float)(tally_event(core->tally, id)->counted_ns / tally_cpu_ns(core->tally));
	event->windows = (float)ratio->windows;
	memcpy(event->starts, ratio->starts, sizeof(event->starts));
}

static void describe_call(const struct sketch *sketch, guint id, struct run *run)
{
	const char *name = catalog_event(sketch->catalog, id)->name;
	double bins[RUN_BINS];
	struct run_call *call;

	if (!time_bins_get(&sketch->time_bins, ROW_CALLS + id, bins))
		return;
	call = run_add_call(run, g_intern_string(name + strlen(CATALOG_CALL_PREFIX)));
	for (guint bin = 0; bin < RUN_BINS; bin++) {
		call->bins[bin] = bins[bin];
		call->total += bins[bin];
	}
}

static void describe_counts(struct sketch *sketch, struct core *core, struct run *run)
{
	const struct catalog *catalog = sketch->catalog;

	for (guint id = 0; id < catalog->events->len; id++) {
		if (id == catalog->reference_id) {
			run->reference_total = sums_reference_total(sketch->sums);
			run->speed = ratio_deciles(ratio_of(core, id));
		} else if (catalog_event(catalog, id)->kind == CATALOG_CALL) {
			describe_call(sketch, id, run);
		} else if (catalog_event(catalog, id)->kind != CATALOG_CLOCK) {
			describe_event(sketch, core, id, run);
		}
	}
	time_bins_get(&sketch->time_bins, ROW_NS, run->bins_ns);
	time_bins_get(&sketch->time_bins, ROW_USER_NS, run->bins_user_ns);
	time_bins_get(&sketch->time_bins, ROW_FAULTS, run->bins_faults);
}

static void describe_ranks(struct tally *tally, struct run *run)
{
	struct ranking *ranking;

	tally_end(tally);
	ranking = rank_new(tally);
	for (guint i = 0; i < ranking->ranked->len; i++) {
		const struct rank_event *row = rank_event_at(ranking->ranked, i);
		struct run_event *event = run_event(run, g_intern_string(row->event->name));

		if (event) {
			event->r = (float)row->result.r;
			event->strength = (float)rank_strength(row);
		}
	}
	rank_free(ranking);
}

static const char *known(const char *name)
{
	return name && *name ? g_intern_string(name) : NULL;
}

static const char *model_of(const struct trace *trace, const char *core)
{
	for (guint i = 0; i < trace->cpus->len; i++) {
		const struct trace_cpu *cpu = trace->cpus->pdata[i];

		if (cpu && cpu->pmu == core && *cpu->model)
			return cpu->model;
	}
	return NULL;
}

struct run *sketch_run(struct sketch *sketch, const struct trace *trace)
{
	struct run *run = run_new();
	struct core *core;

	run->setting.reference = g_intern_string(sketch->catalog->reference);
	run->setting.cpu_name = known(trace->cpu_name);
	if (!sketch->cores->len)
		return run;
	core = busiest_core(sketch);
	run->setting.core = known(core->tally->core);
	run->setting.cpu = model_of(trace, core->tally->core) ?: run->setting.cpu_name;
	run->wall_ns = sums_elapsed_ns(sketch->sums);
	run->cpu_ns = sums_cpu_ns(sketch->sums);
	run->slices = core->used_slices;
	run->reference_unseen = trace_reference_unseen(trace);
	run->user_share = sums_user_share(sketch->sums);
	if (sums_is_server(sketch->sums))
		run->service_ns = serving_mean_ns(&sketch->sums->serving);
	describe_counts(sketch, core, run);
	if (sketch->sums->options.correlate)
		describe_ranks(core->tally, run);
	return run;
}
