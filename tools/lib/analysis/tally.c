// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/tally.h"

#include <math.h>

#define FIRST_EVENTS 128

static void event_free(void *data)
{
	struct tally_event *event = data;

	if (event)
		g_free(event->correlation);
	g_free(event);
}

struct tally *tally_new(const struct catalog *catalog, const char *core)
{
	struct tally *tally = g_new0(struct tally, 1);

	tally->catalog = catalog;
	tally->core = core;
	tally->first = g_ptr_array_new_with_free_func(event_free);
	return tally;
}

void tally_free(struct tally *tally)
{
	spread_settle(&tally->spread);
	correlation_shares_clear(&tally->calls);
	g_ptr_array_unref(tally->first);
	g_clear_pointer(&tally->rest, g_hash_table_unref);
	g_free(tally);
}

static struct tally_event *find_event(const struct tally *tally, guint id)
{
	if (id < tally->first->len)
		return tally->first->pdata[id];
	return tally->rest ? g_hash_table_lookup(tally->rest, GUINT_TO_POINTER(id)) : NULL;
}

const struct tally_event *tally_event(const struct tally *tally, guint id)
{
	return find_event(tally, id);
}

static struct tally_event *add_event(struct tally *tally, guint id)
{
	struct tally_event *event = g_new0(struct tally_event, 1);

	if (id < FIRST_EVENTS) {
		g_ptr_array_set_size(tally->first, (int)MAX(tally->first->len, id + 1));
		tally->first->pdata[id] = event;
		return event;
	}
	if (!tally->rest)
		tally->rest = g_hash_table_new_full(NULL, NULL, NULL, event_free);
	g_hash_table_insert(tally->rest, GUINT_TO_POINTER(id), event);
	return event;
}

static struct tally_event *need_event(struct tally *tally, guint id)
{
	return find_event(tally, id) ?: add_event(tally, id);
}

static struct correlation *need_correlation(struct tally_event *event)
{
	if (!event->correlation)
		event->correlation = g_new0(struct correlation, 1);
	return event->correlation;
}

static void correlate_calls(struct tally *tally, const struct observation *seen,
			    struct correlation *whole, const struct correlation_point *point)
{
	struct correlation_share *shares = g_newa(struct correlation_share, seen->nr_calls);
	const struct observed_count *calls = seen->counts + seen->nr_counts;
	double ns = (double)seen->cpu_ns, per_second = 1e9 / ns;

	for (guint i = 0; i < seen->nr_calls; i++) {
		shares[i].correlation = need_correlation(need_event(tally, calls[i].event));
		shares[i].x = (double)calls[i].count * per_second;
	}
	correlation_add_shares(whole, point, ns, &tally->calls, shares, seen->nr_calls);
}

static void add_counts(struct tally *tally, const struct observation *seen, double reference)
{
	const struct catalog *catalog = tally->catalog;
	double ns = (double)seen->cpu_ns, per_second = ns ? 1e9 / ns : 0;
	struct correlation_point point = { 0, reference, sqrt(ns), seen->thread };

	for (guint i = 0; i < seen->nr_counts + seen->nr_calls; i++) {
		guint id = seen->counts[i].event;
		struct tally_event *event = need_event(tally, id);
		double count = (double)seen->counts[i].count;

		event->count += count;
		event->counted_ns += ns;
		if (isnan(reference) || i >= seen->nr_counts || id == catalog->reference_id)
			continue;
		point.x = count * per_second;
		if (id == catalog->syscalls_id)
			correlate_calls(tally, seen, need_correlation(event), &point);
		else
			correlation_add(need_correlation(event), &point, ns);
	}
}

static void add_to_spread(struct tally *tally, const struct observation *seen, double reference)
{
	struct spread_slice slice = { (float)reference, (float)seen->cpu_ns, 0, 0 };
	const struct catalog *catalog = tally->catalog;

	/* A hypervisor's stall adds time to a slice, but no ticks and so no evidence. */
	if (catalog->user_share) {
		slice.weight = (float)seen->user_ticks + (float)seen->kernel_ticks;
		slice.coarseness = 1 / slice.weight;
	}
	for (guint i = 0; i < seen->nr_counts; i++)
		if (seen->counts[i].event == catalog->faults_id ||
		    seen->counts[i].event == catalog->syscalls_id)
			slice.work += (float)seen->counts[i].count;
	/* Start-up and exit lie in perf's first and last intervals, which never come here. */
	if (seen->coarse)
		moments_add(&tally->spread.middle, 0, reference, slice.weight);
	else
		spread_add(&tally->spread, slice);
}

void tally_add(struct tally *tally, const struct observation *seen, gboolean correlate)
{
	struct tally_time time = { (double)seen->cpu_ns, (double)seen->wait_ns, seen->user_ticks,
				   seen->kernel_ticks };
	double reference = correlate ? catalog_reference_rate(tally->catalog, seen) : NAN;

	if (seen->coarse)
		time.wait_ns = NAN;
	tally->coarse |= seen->coarse;
	tally_time_add(&tally->time, &time);
	tally->slices++;
	tally->stalled_slices += seen->stalled;
	if (!isnan(reference)) {
		tally->used_slices++;
		add_to_spread(tally, seen, reference);
	}
	add_counts(tally, seen, reference);
}

static void merge_event(void *key, void *value, void *tally)
{
	const struct tally_event *other = value;
	struct tally_event *event;

	if (!other)
		return;
	event = need_event(tally, GPOINTER_TO_UINT(key));
	event->count += other->count;
	event->counted_ns += other->counted_ns;
	if (other->correlation)
		correlation_merge(need_correlation(event), other->correlation);
}

void tally_merge(struct tally *tally, struct tally *other)
{
	tally_time_add(&tally->time, &other->time);
	tally->coarse |= other->coarse;
	tally->slices += other->slices;
	tally->stalled_slices += other->stalled_slices;
	tally->used_slices += other->used_slices;
	spread_settle(&tally->spread);
	spread_settle(&other->spread);
	spread_merge(&tally->spread, &other->spread);
	for (guint id = 0; id < other->first->len; id++)
		merge_event(GUINT_TO_POINTER(id), other->first->pdata[id], tally);
	if (other->rest)
		g_hash_table_foreach(other->rest, merge_event, tally);
}

double tally_total(const struct tally *tally, guint id)
{
	const struct tally_event *event = find_event(tally, id), *timed = event;

	if (catalog_event(tally->catalog, id)->kind == CATALOG_CALL)
		timed = find_event(tally, tally->catalog->syscalls_id);
	if (!timed || (!timed->counted_ns && tally->time.cpu_ns))
		return NAN;
	if (!event)
		return 0;
	if (timed->counted_ns == tally->time.cpu_ns)
		return event->count;
	return round(event->count * tally->time.cpu_ns / timed->counted_ns);
}

void tally_time_add(struct tally_time *time, const struct tally_time *other)
{
	time->cpu_ns += other->cpu_ns;
	time->wait_ns += other->wait_ns;
	time->user_ticks += other->user_ticks;
	time->kernel_ticks += other->kernel_ticks;
}

double tally_user_share(const struct tally_time *time)
{
	double ticks = time->user_ticks + time->kernel_ticks;

	return ticks ? time->user_ticks / ticks : NAN;
}

double tally_reference_total(const struct tally *tally)
{
	const struct tally_event *event = find_event(tally, tally->catalog->reference_id);

	if (tally->catalog->user_share)
		return tally_user_share(&tally->time);
	if (event)
		return event->count;
	return tally->slices ? NAN : 0;
}
