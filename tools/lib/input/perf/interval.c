// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/interval.h"

#include <math.h>

/* Percentages that add up to more than this are not shares of one task's time. */
#define ONE_TASK_PERCENT 101
/* An event must have been counted for more than this part of the work to have a sum. */
#define LEAST_COVERED 0.5
/* A clock's count has two decimals of a millisecond. */
#define CLOCK_ROUNDING_NS 1e4

/* A CPU or a thread. */
struct place {
	double whole_ns;
	double ns[PERFSTAT_CORES];
	double share[PERFSTAT_CORES]; /* what to multiply the counts of each type of core by */
	const struct perfstat_line *cells[][PERFSTAT_CORES + 1]; /* by event */
};

struct interval {
	const struct catalog *catalog;
	guint cycles_id;
	double length_ns;
	guint nr_cores;
	GPtrArray *places;
	gboolean multiplexed;
	gboolean threads;
};

struct event_sum {
	double counts[PERFSTAT_DIVISIONS];
	/* The work of the places where the event was counted, and of those where it was not. */
	double covered;
	double missed;
};

static gboolean is_counted(const struct perfstat_line *line)
{
	return line && line->state == PERFSTAT_COUNTED;
}

static gboolean has_run(const struct perfstat_line *line)
{
	return is_counted(line) || (line && line->state == PERFSTAT_STUCK);
}

/* An event that is in several groups is printed for each, and the best counted one is kept. */
static void sort_rows(struct interval *interval, const GArray *rows)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < rows->len; i++) {
		const struct perfstat_row *row = &g_array_index(rows, struct perfstat_row, i);
		struct place *place = g_hash_table_lookup(by_name, row->line->place);
		const struct perfstat_line **cell;

		if (!place) {
			place = g_malloc0(sizeof(*place) +
					  interval->catalog->events->len * sizeof(place->cells[0]));
			g_hash_table_insert(by_name, row->line->place, place);
			g_ptr_array_add(interval->places, place);
		}
		cell = &place->cells[row->event][row->core];
		if (!has_run(*cell) ||
		    (is_counted(row->line) && row->line->percent > (*cell)->percent))
			*cell = row->line;
		interval->multiplexed |= row->line->percent < 100;
		interval->threads |= row->line->tid != 0;
	}
}

static const struct perfstat_line *find_clock(const struct interval *interval,
					      const struct place *place)
{
	for (guint id = 0; id < interval->catalog->events->len; id++) {
		const struct perfstat_line *line = place->cells[id][PERFSTAT_ANY_CORE] ?:
							   place->cells[id][0];

		if (is_counted(line) && catalog_event(interval->catalog, id)->kind == CATALOG_CLOCK)
			return line;
	}
	return NULL;
}

/* The row that says whether, and for how long, the place ran on a type of core. */
static const struct perfstat_line *find_lead(const struct interval *interval,
					     const struct place *place, guint core)
{
	guint reference = interval->catalog->reference_id;
	const struct perfstat_line *lead = reference == CATALOG_NONE ?
						   NULL :
						   place->cells[reference][core];

	for (guint id = 0; !has_run(lead) && id < interval->catalog->events->len; id++)
		lead = place->cells[id][core];
	return has_run(lead) ? lead : NULL;
}

/*
 * The time for which an event was enabled, which for a task is its time on a CPU. perf -x cuts
 * the percentage to a whole number, so each row gives an upper bound, and the least is best.
 */
static double enabled_ns(const struct interval *interval, const struct place *place, guint core,
			 const struct perfstat_line *lead)
{
	double best = lead->run_ns * 100 / lead->percent;
	double least = lead->run_ns * 100 / fmin(lead->percent + 1, 100);

	for (guint id = 0; id < interval->catalog->events->len; id++) {
		const struct perfstat_line *line = place->cells[id][core];
		double ns = is_counted(line) ? line->run_ns * 100 / line->percent : NAN;

		if (ns >= least && ns < best)
			best = ns;
	}
	return isfinite(best) ? best : NAN;
}

static gboolean counts_run_time(const struct perfstat_line *clock)
{
	return fabs(clock->run_ns - clock->value) <= CLOCK_ROUNDING_NS;
}

/* A clock is multiplexed if it is in a group with hardware events. */
static gboolean is_unscaled_clock(const struct perfstat_line *clock)
{
	return clock && counts_run_time(clock) && clock->percent >= 1 &&
	       clock->run_ns * (99 / clock->percent - 1) > 10 * CLOCK_ROUNDING_NS;
}

/* A clock's run time is the same time as its count, with more digits. */
static double clock_ns(const struct perfstat_line *clock)
{
	if (is_unscaled_clock(clock))
		return clock->run_ns * 100 / clock->percent;
	return counts_run_time(clock) ? clock->run_ns : clock->value;
}

/*
 * On a hybrid CPU, perf scales what a task did on each type of core up to its whole time, as
 * though the event had been multiplexed. The shares undo that.
 */
static void time_place(const struct interval *interval, struct place *place,
		       struct perfstat_sum *sums)
{
	const struct perfstat_line *clock = find_clock(interval, place), *leads[PERFSTAT_CORES];
	gboolean placed = FALSE;
	double percent = 0;

	for (guint core = 0; core < interval->nr_cores; core++) {
		leads[core] = find_lead(interval, place, core);
		percent += leads[core] ? leads[core]->percent : 0;
		placed |= leads[core] != NULL;
	}
	/* If no hardware event had a turn, the software events must still reach the totals. */
	if (!placed)
		leads[0] = find_lead(interval, place, PERFSTAT_ANY_CORE);
	for (guint core = 0; core < interval->nr_cores; core++) {
		const struct perfstat_line *lead = leads[core];
		gboolean one_task = percent <= ONE_TASK_PERCENT || (clock && !is_counted(lead));
		double ns;

		if (!lead)
			continue;
		ns = clock && one_task ? clock_ns(clock) : enabled_ns(interval, place, core, lead);
		if (isnan(ns)) {
			ns = interval->length_ns * lead->cpus;
			sums[core].elapsed = TRUE;
		}
		place->share[core] = one_task && percent > 0 ? lead->percent / percent : 1;
		place->ns[core] = ns * place->share[core];
		place->whole_ns = ns;
		sums[core].clock_unscaled |= is_unscaled_clock(clock);
		/* The interval is no longer for each thread that wakes in it. */
		if (sums[core].elapsed && interval->threads)
			sums[core].cpu_ns = fmax(sums[core].cpu_ns, place->ns[core]);
		else
			sums[core].cpu_ns += place->ns[core];
	}
}

static double share_of_time(const struct interval *interval, const struct place *place, guint core)
{
	double ns = 0;

	for (guint other = 0; other < interval->nr_cores; other++)
		ns += place->ns[other];
	return place->ns[core] / ns;
}

/* perf -x cuts the percentage to a whole number, and the run time gives the rest. */
static double counted_part(const struct place *place, const struct perfstat_line *line)
{
	double percent = 100 * line->run_ns / place->whole_ns;

	if (line->percent >= 100)
		return 1;
	if (percent > line->percent && percent < line->percent + 1)
		return percent / 100;
	return (line->percent ?: 0.5) / 100;
}

static gboolean is_counted_everywhere(const struct interval *interval, guint id, guint core)
{
	for (guint i = 0; i < interval->places->len && id != CATALOG_NONE; i++) {
		const struct place *place = interval->places->pdata[i];

		if (place->ns[core] && !is_counted(place->cells[id][core]))
			return FALSE;
	}
	return id != CATALOG_NONE;
}

/* The event that best says how much of the work each place did. With CATALOG_NONE, time does. */
static guint find_measure(const struct interval *interval, guint core)
{
	if (is_counted_everywhere(interval, interval->catalog->reference_id, core))
		return interval->catalog->reference_id;
	return is_counted_everywhere(interval, interval->cycles_id, core) ? interval->cycles_id :
									    CATALOG_NONE;
}

/*
 * A row that is left out adds nothing: perf prints an uncore event for one CPU only, and with -a no
 * thread's count of zero. `measure` is from find_measure().
 */
static void add_places(const struct interval *interval, guint id, guint core, guint measure,
		       struct event_sum *sum)
{
	for (guint i = 0; i < interval->places->len; i++) {
		const struct place *place = interval->places->pdata[i];
		const struct perfstat_line *own = place->cells[id][core];
		const struct perfstat_line *line = own ?: place->cells[id][PERFSTAT_ANY_CORE];
		double work = place->ns[core], count, part;

		if (!work || !line)
			continue;
		if (measure != CATALOG_NONE)
			work = (place->cells[measure][core]->value + 1) * place->share[core];
		if (!is_counted(line)) {
			sum->missed += work;
			continue;
		}
		count = line->value *
			(own ? place->share[core] : share_of_time(interval, place, core));
		part = counted_part(place, line);
		for (int divisions = 0; divisions < PERFSTAT_DIVISIONS; divisions++, count /= part)
			sum->counts[divisions] += count;
		sum->covered += work;
	}
}

/*
 * A thread that wakes briefly is often gone before a multiplexed event has its turn. The sum is
 * then scaled up for that thread's work, as perf scales a count for the time that it missed.
 */
static double scale_of(const struct interval *interval, guint id, const struct event_sum *sum)
{
	gboolean zeros_left_out = interval->threads && !interval->multiplexed &&
				  interval->nr_cores == 1 &&
				  !catalog_event(interval->catalog, id)->failure;
	double all = sum->covered + sum->missed;

	if (!all)
		return zeros_left_out ? 1 : NAN;
	return sum->covered > LEAST_COVERED * all ? all / sum->covered : NAN;
}

/* Over `count` types of core, from `first`. */
static void sum_events(const struct interval *interval, guint first, guint count,
		       struct perfstat_sum *sum)
{
	guint measure = count == 1 ? find_measure(interval, first) : CATALOG_NONE;

	sum->nr_events = interval->catalog->events->len;
	sum->counts = g_malloc_n(sum->nr_events, sizeof(*sum->counts));
	for (guint id = 0; id < sum->nr_events; id++) {
		struct event_sum event = { 0 };

		for (guint core = first; core < first + count; core++)
			add_places(interval, id, core, measure, &event);
		for (int divisions = 0; divisions < PERFSTAT_DIVISIONS; divisions++)
			sum->counts[id][divisions] = event.counts[divisions] *
						     scale_of(interval, id, &event);
	}
}

static void merge_cores(const struct interval *interval, struct perfstat_sum *sums)
{
	for (guint core = 1; core < interval->nr_cores; core++) {
		sums->cpu_ns += sums[core].cpu_ns;
		sums->elapsed |= sums[core].elapsed;
		sums->clock_unscaled |= sums[core].clock_unscaled;
		sums[core].cpu_ns = 0;
	}
	sum_events(interval, 0, interval->nr_cores, sums);
}

void perfstat_interval_sum(const GArray *rows, const struct perfstat_events *events,
			   double length_ns, struct perfstat_sum *sums)
{
	g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
	struct interval interval = {
		.catalog = events->catalog,
		.cycles_id = events->cycles_id,
		.length_ns = length_ns,
		.nr_cores = events->nr_cores,
		.places = places,
	};

	sort_rows(&interval, rows);
	for (guint core = 0; core < events->nr_cores; core++)
		sums[core] = (struct perfstat_sum){ 0 };
	for (guint i = 0; i < places->len; i++)
		time_place(&interval, places->pdata[i], sums);
	if (events->merged)
		merge_cores(&interval, sums);
	else
		for (guint core = 0; core < events->nr_cores; core++)
			sum_events(&interval, core, 1, &sums[core]);
}
