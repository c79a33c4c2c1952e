// SPDX-License-Identifier: GPL-2.0-only
#include "perfstat/interval.h"

#include <math.h>

/* Percentages that add up to more than this are not shares of one task's time. */
#define ONE_TASK_PERCENT 101

/* A CPU or a thread. */
struct place {
	double ns[PERFSTAT_CORES];
	double share[PERFSTAT_CORES]; /* what to multiply the counts of each type of core by */
	const struct perfstat_line *cells[][PERFSTAT_CORES + 1]; /* by event */
};

struct interval {
	const struct catalog *catalog;
	double length_ns;
	guint nr_cores;
	GPtrArray *places;
	gboolean multiplexed;
	gboolean threads;
};

static gboolean is_counted(const struct perfstat_line *line)
{
	return line && line->state == PERFSTAT_COUNTED;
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
		if (!is_counted(*cell) ||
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
	const struct perfstat_line *lead = place->cells[interval->catalog->reference_id][core];

	for (guint id = 0; !is_counted(lead) && id < interval->catalog->events->len; id++)
		lead = place->cells[id][core];
	return is_counted(lead) ? lead : NULL;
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

/* A clock's run time is the same time as its count, with more digits. */
static double clock_ns(const struct perfstat_line *clock)
{
	return fabs(clock->run_ns - clock->value) <= 1e4 ? clock->run_ns : clock->value;
}

/*
 * On a hybrid CPU, perf scales what a task did on each type of core up to its whole time, as
 * though the event had been multiplexed. The shares undo that.
 */
static void time_place(const struct interval *interval, struct place *place,
		       struct perfstat_sum *sums)
{
	const struct perfstat_line *clock = find_clock(interval, place), *leads[PERFSTAT_CORES];
	double percent = 0;

	for (guint core = 0; core < interval->nr_cores; core++) {
		leads[core] = find_lead(interval, place, core);
		percent += leads[core] ? leads[core]->percent : 0;
	}
	for (guint core = 0; core < interval->nr_cores; core++) {
		const struct perfstat_line *lead = leads[core];
		gboolean one_task = percent <= ONE_TASK_PERCENT;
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

/*
 * NaN unless the event was counted wherever something ran. A row that is left out is different:
 * perf prints an uncore event for one CPU only, and with -a no thread's count of zero.
 */
static double sum_event(const struct interval *interval, guint id, guint core)
{
	gboolean known = FALSE;
	double sum = 0;

	for (guint i = 0; i < interval->places->len; i++) {
		const struct place *place = interval->places->pdata[i];
		const struct perfstat_line *own = place->cells[id][core];
		const struct perfstat_line *line = own ?: place->cells[id][PERFSTAT_ANY_CORE];

		if (!place->ns[core] || !line)
			continue;
		if (!is_counted(line))
			return NAN;
		sum += line->value *
		       (own ? place->share[core] : share_of_time(interval, place, core));
		known = TRUE;
	}
	known |= interval->threads && !interval->multiplexed && interval->nr_cores == 1 &&
		 !catalog_event(interval->catalog, id)->failure;
	return known ? sum : NAN;
}

static GArray *sum_events(const struct interval *interval, guint core)
{
	GArray *counts = g_array_new(FALSE, FALSE, sizeof(struct observed_count));

	for (guint id = 0; id < interval->catalog->events->len; id++) {
		double sum = sum_event(interval, id, core);

		if (sum < 0x1p63) {
			struct observed_count count = { id, llround(sum) };

			g_array_append_val(counts, count);
		}
	}
	return counts;
}

void perfstat_interval_sum(const GArray *rows, const struct catalog *catalog, double length_ns,
			   struct perfstat_sum *sums, guint nr_cores)
{
	g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
	struct interval interval = { catalog, length_ns, nr_cores, places, FALSE, FALSE };

	sort_rows(&interval, rows);
	for (guint core = 0; core < nr_cores; core++)
		sums[core] = (struct perfstat_sum){ 0 };
	for (guint i = 0; i < places->len; i++)
		time_place(&interval, places->pdata[i], sums);
	for (guint core = 0; core < nr_cores; core++)
		sums[core].counts = sum_events(&interval, core);
}
