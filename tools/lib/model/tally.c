// SPDX-License-Identifier: GPL-2.0-only
#include "model/tally.h"

#include "model/postponed.h"
#include "stats/stretch.h"

#define CACHE_LINE 64
#define CACHED_EVENTS 2048
/* As a part of the mean speed. A slice with no instructions would have endless time for each. */
#define SLOWEST 0.01
/* The least step that ends a stretch, as a part of the reference. */
#define BREAK_PART 0.002

/* What the events of one observation share. */
struct slice {
	const struct observation *seen;
	double ns;
	struct exposure exposure;
	struct estimate_stretch stretch; /* up to its start */
	double rate;			 /* catalog_reference_rate() */
	double per_second;
	gboolean fit; /* to correlate; else the rest is zero, and the reference NaN */
	struct correlation_point point;
	double length; /* observation_length() */
	double scale;  /* what turns a count into a ranking's rate */
	double slowness;
};

static void clear_history(void *id, void *value, void *data)
{
	struct tally_event *event = value;

	if (event->correlation)
		history_clear(&event->detail->history);
}

static void free_event(void *event)
{
	clear_history(NULL, event, NULL);
	estimate_clear(&((struct tally_event *)event)->estimate);
	g_free(event);
}

struct tally *tally_new(const struct catalog *catalog, const char *core)
{
	struct tally *tally = g_new0(struct tally, 1);

	tally->catalog = catalog;
	tally->core = core;
	return tally;
}

void tally_clear_details(struct tally *tally)
{
	spread_settle(&tally->spread);
	track_clear(&tally->track);
	correlation_shares_clear(&tally->calls);
	id_table_clear(&tally->events, free_event);
}

void tally_free(struct tally *tally)
{
	quota_release(&tally->share);
	tally_clear_details(tally);
	postponed_drop(tally);
	g_free(tally);
}

static struct tally_event *find_event(const struct tally *tally, guint id)
{
	return id_table_get(&tally->events, id);
}

const struct tally_event *tally_event(const struct tally *tally, guint id)
{
	if (tally->postponed)
		tally_expand(tally);
	return find_event(tally, id);
}

void tally_forget(struct tally *tally, guint id)
{
	struct tally_event *event = find_event(tally, id);

	postponed_forget(tally, id);
	if (!event)
		return;
	id_table_remove(&tally->events, id);
	free_event(event);
}

G_NO_INLINE static struct tally_event *add_event(struct tally *tally, guint id)
{
	const struct catalog *catalog = tally->catalog;
	gboolean detailed = tally->correlates && id != catalog->reference_id &&
			    !catalog_is_clock(catalog, id);
	struct tally_event *event =
		g_malloc0(sizeof(*event) + (detailed ? sizeof(*event->detail) : 0));

	if (detailed)
		event->correlation = &event->detail->correlation;
	return id_table_add(&tally->events, id, event);
}

static inline struct tally_event *need_event(struct tally *tally, guint id)
{
	return find_event(tally, id) ?: add_event(tally, id);
}

static void correlate_calls(struct tally *tally, const struct slice *slice,
			    struct correlation *whole, double rate)
{
	const struct observation *seen = slice->seen;
	struct correlation_share *shares = g_newa(struct correlation_share, seen->nr_calls);
	const struct observed_count *calls = seen->counts + seen->nr_counts;

	for (guint i = 0; i < seen->nr_calls; i++) {
		struct tally_event *event = need_event(tally, calls[i].event);
		double count = (double)calls[i].count;

		shares[i].correlation = event->correlation;
		shares[i].x = count * slice->scale;
		cpi_add(&event->detail->cpi, shares[i].x, slice->slowness);
		if (tally->track.fine)
			history_add(&event->detail->history, &tally->track, count, slice->length);
	}
	correlation_add_shares(whole, rate, &slice->point, slice->length, &tally->calls, shares,
			       seen->nr_calls);
}

G_ALWAYS_INLINE static inline void add_count(struct tally *tally, const struct slice *slice,
					     const struct observed_count *observed,
					     double stands_for)
{
	struct tally_event *event = need_event(tally, observed->event);
	double count = (double)observed->count, weight = stands_for * slice->length;
	double rate = count * slice->scale;
	struct correlation_point weighed;
	const struct correlation_point *point = &slice->point;

	event->count += count;
	event->counted_ns += slice->ns;
	if (event->counted_ns != tally_cpu_ns(tally)) {
		estimate_turn(&event->estimate, slice->stretch, count * slice->per_second,
			      slice->rate, slice->per_second ? stands_for * slice->ns : 0);
		tally->stretch.turns++;
	}
	estimate_add(&event->estimate, slice->exposure, count, stands_for);
	if (slice->seen->cycles) {
		event->beside_cycles.count += stands_for * count;
		event->beside_cycles.cycles += stands_for * slice->seen->cycles;
	}
	if (!slice->fit || !event->correlation)
		return;
	if (stands_for != 1) {
		weighed = (struct correlation_point){ point->y, sqrt(weight), point->thread };
		point = &weighed;
	}
	cpi_add(&event->detail->cpi, rate, stands_for * slice->slowness);
	if (tally->track.fine) {
		history_add(&event->detail->history, &tally->track, stands_for * count, weight);
		history_point(&event->detail->history, &tally->track, rate);
	}
	if (observed->event == tally->catalog->syscalls_id)
		correlate_calls(tally, slice, event->correlation, rate);
	else
		correlation_add(event->correlation, rate, point, weight);
}

/* The compiler makes the most of the usual `stands_for`, which is 1. */
static void add_counts(struct tally *tally, const struct slice *slice)
{
	const struct observation *seen = slice->seen;

	for (guint i = 0; i < seen->nr_counts; i++)
		if (seen->stands_for)
			add_count(tally, slice, &seen->counts[i], seen->stands_for[i]);
		else
			add_count(tally, slice, &seen->counts[i], 1);
	for (guint i = seen->nr_counts; i < seen->nr_counts + seen->nr_calls; i++)
		need_event(tally, seen->counts[i].event)->count += (double)seen->counts[i].count;
}

/*
 * A slice with no reference is taken to have had the latest speed. So is one that was stalled,
 * and its count then says for how long it ran.
 */
static struct exposure expose(const struct tally *tally, const struct observation *seen,
			      double rate)
{
	double ns = (double)seen->cpu_ns, count;

	if (!isnan(rate))
		return (struct exposure){ ns, rate * ns };
	count = catalog_reference_count(tally->catalog, seen);
	if (isnan(count))
		return (struct exposure){ ns, tally->latest_rate * ns };
	if (seen->stalled && tally->latest_rate)
		ns = fmin(ns, fmax(CATALOG_LEAST_NS, count * 1e9 / tally->latest_rate));
	return (struct exposure){ ns, count * 1e9 };
}

static struct estimate_stretch open_stretch(const struct tally *tally)
{
	return (struct estimate_stretch){ tally->stretch.start_ns, tally->exposure.ns };
}

/* Such a stretch has had about a lap of turns, which also pay for a walk over the events. */
static gboolean stretch_is_long(const struct tally *tally)
{
	return tally->stretch.turns > tally->events.count;
}

static void end_event_stretch(void *id, void *event, void *tally)
{
	estimate_end_stretch(&((struct tally_event *)event)->estimate, open_stretch(tally));
}

static void end_stretch(struct tally *tally)
{
	if (stretch_is_long(tally))
		id_table_foreach(&tally->events, end_event_stretch, tally);
	tally->stretch.start_ns = tally->exposure.ns;
	tally->stretch.turns = 0;
}

/* The slice in which the speed changes has a part of both, and is kept with the stretch that follows. */
static void follow_stretch(struct tally *tally, double rate)
{
	struct tally_stretch *stretch = &tally->stretch;

	stretch->is_new = stretch_ends(&stretch->usual_step, tally->latest_rate, rate,
				       BREAK_PART) &&
			  !stretch->is_new;
	if (stretch->is_new)
		end_stretch(tally);
}

static struct slice begin_slice(struct tally *tally, const struct observation *seen)
{
	double ns = (double)seen->cpu_ns, rate = catalog_reference_rate(tally->catalog, seen);
	struct slice slice = { .seen = seen, .ns = ns, .rate = rate };
	struct exposure *all = &tally->exposure;

	slice.exposure = expose(tally, seen, rate);
	if (!isnan(rate)) {
		follow_stretch(tally, rate);
		tally->latest_rate = rate;
		slice.per_second = 1e9 / ns;
	}
	slice.stretch = open_stretch(tally);
	all->ns += slice.exposure.ns;
	all->reference += slice.exposure.reference;
	slice.point.y = seen->per ? catalog_speed(tally->catalog, seen) : rate;
	if (isnan(slice.point.y))
		return slice;
	slice.fit = TRUE;
	slice.length = observation_length(seen);
	slice.scale = seen->per ? 1e9 / slice.length : slice.per_second;
	slice.point.root = sqrt(slice.length);
	slice.point.thread = seen->thread;
	tally->cycles += seen->cycles;
	if (all->reference)
		slice.slowness = slice.length /
				 MAX(slice.point.y, SLOWEST * all->reference /
							    (seen->per ? tally->cycles : all->ns));
	return slice;
}

static void add_to_spread(struct tally *tally, const struct observation *seen, double reference)
{
	struct spread_slice slice = { (float)reference, (float)observation_length(seen), 0, 0 };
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

static void drop_histories(struct quota_share *share)
{
	struct tally *tally = G_STRUCT_MEMBER_P(share, -G_STRUCT_OFFSET(struct tally, share));

	quota_release(share);
	id_table_foreach(&tally->events, clear_history, NULL);
	cells_clear(&tally->track.cells);
	tally->track.fine = FALSE;
}

/* What a slice adds to the two sums of which tally_reference_total() is made. */
static struct track_total total_of(const struct tally *tally, const struct slice *slice)
{
	double count;

	if (tally->catalog->user_share) {
		double ns = observation_ticked_ns(slice->seen);

		return (struct track_total){ ns ? ns * observation_user_share(slice->seen) : 0,
					     ns };
	}
	if (slice->per_second)
		return (struct track_total){ slice->exposure.reference, slice->ns };
	count = catalog_reference_count(tally->catalog, slice->seen);
	return isnan(count) ? (struct track_total){ 0 } :
			      (struct track_total){ count * 1e9, slice->ns };
}

static double work_of(const struct tally *tally, const struct slice *slice)
{
	return tally->catalog->user_share ? slice->ns : slice->exposure.reference / 1e9;
}

static void add_to_track(struct tally *tally, const struct slice *slice)
{
	struct quota_share *excess;

	track_add(&tally->track, slice->seen, slice->point.y, work_of(tally, slice));
	track_add_total(&tally->track, total_of(tally, slice));
	tally->track.fine = quota_add_slice(&tally->share, tally->events.count);
	while ((excess = quota_excess(tally->share.quota)))
		drop_histories(excess);
}

/* With thousands of events or programs, few sums are in the cache: ask for all of them at once. */
static void prefetch(const struct tally *tally, const struct observation *seen)
{
	size_t size = sizeof(struct tally_event) + sizeof(struct tally_detail);

	for (guint i = 0; i < seen->nr_counts + seen->nr_calls; i++) {
		const char *event = (const char *)find_event(tally, seen->counts[i].event);

		for (size_t offset = 0; event && offset < size; offset += CACHE_LINE)
			__builtin_prefetch(event + offset, 1);
	}
}

static enum tally_omission omission_of(const struct tally *tally, const struct observation *seen)
{
	if (catalog_awaits_reply(tally->catalog, seen))
		return TALLY_NOT_SERVING;
	if (seen->stalled && !seen->per)
		return TALLY_STALLED;
	if (seen->partial)
		return TALLY_PARTIAL;
	return seen->cpu_ns < CATALOG_LEAST_NS ? TALLY_BRIEF : TALLY_UNMEASURED;
}

static void add_times(struct tally *tally, const struct slice *slice)
{
	const struct observation *seen = slice->seen;

	tally->per = seen->per;
	tally->coarse |= seen->coarse;
	observation_add_times(seen, &tally->times);
	tally->slices++;
	tally->used_slices += slice->fit && tally->correlates;
	if (!slice->fit) {
		enum tally_omission why = omission_of(tally, seen);

		tally->omitted_ns[why] += slice->ns;
		tally->stalled_slices += why == TALLY_STALLED;
	}
}

static void add_details(struct tally *tally, const struct slice *slice)
{
	if (tally->share.quota && tally->share.quota->histories > CACHED_EVENTS)
		prefetch(tally, slice->seen);
	if (slice->fit && tally->correlates)
		add_to_spread(tally, slice->seen, slice->point.y);
	if (tally->share.quota)
		add_to_track(tally, slice);
	add_counts(tally, slice);
}

/* The track keeps its position, and makes no bin for a slice that has no reference. */
static void add_to_backlog(struct tally *tally, const struct slice *slice)
{
	postponed_add(tally, slice->seen);
	if (!tally->share.quota)
		return;
	track_add(&tally->track, slice->seen, NAN, work_of(tally, slice));
	tally->share.slices++;
}

void tally_add(struct tally *tally, const struct observation *seen, gboolean correlate)
{
	struct slice slice;

	if (tally->postponed && postponed_is_due(tally))
		postponed_catch_up(tally);
	tally->correlates = correlate;
	slice = begin_slice(tally, seen);
	add_times(tally, &slice);
	if (tally->postponed)
		add_to_backlog(tally, &slice);
	else if (!tally->only_times)
		add_details(tally, &slice);
}

void tally_end(struct tally *tally)
{
	tally->ended = TRUE;
	spread_settle(&tally->spread);
}

struct merger {
	struct tally *tally;
	const struct track *other;
	guint32 stretches; /* that its track had before */
};

static void merge_event(void *key, void *value, void *data)
{
	const struct tally_event *other = value;
	const struct merger *merger = data;
	struct tally_event *event = need_event(merger->tally, GPOINTER_TO_UINT(key));

	event->count += other->count;
	event->counted_ns += other->counted_ns;
	event->beside_cycles.count += other->beside_cycles.count;
	event->beside_cycles.cycles += other->beside_cycles.cycles;
	estimate_merge(&event->estimate, &other->estimate);
	if (!other->correlation)
		return;
	cpi_merge(&event->detail->cpi, &other->detail->cpi);
	correlation_merge(event->correlation, other->correlation);
	history_merge(&event->detail->history, &merger->tally->track, merger->stretches,
		      &other->detail->history, merger->other);
}

static gboolean has_rates(const struct tally *tally)
{
	return tally_cpu_ns(tally) && tally_left_out(tally) < 1;
}

gboolean tally_can_pool(const struct tally *tally, const struct tally *other)
{
	if (tally->core != other->core || !has_rates(tally) || !has_rates(other))
		return TRUE;
	return tally->per && other->per ? tally->per->cycles == other->per->cycles :
					  tally->per == other->per;
}

void tally_merge(struct tally *tally, struct tally *other)
{
	struct merger merger = { .tally = tally, .other = &other->track };

	postponed_merge(tally, other);
	merger.stretches = tally->track.place.stretch;
	end_stretch(tally);
	end_stretch(other);
	if (!has_rates(tally))
		tally->per = other->per;
	tally->cycles += other->cycles;
	track_merge(&tally->track, &other->track);
	times_merge(&tally->times, &other->times);
	tally->correlates |= other->correlates;
	tally->coarse |= other->coarse;
	tally->exposure.ns += other->exposure.ns;
	tally->exposure.reference += other->exposure.reference;
	tally->slices += other->slices;
	tally->share.slices += other->share.slices;
	tally->stalled_slices += other->stalled_slices;
	tally->used_slices += other->used_slices;
	for (int why = 0; why < TALLY_OMISSIONS; why++)
		tally->omitted_ns[why] += other->omitted_ns[why];
	tally_end(tally);
	tally_end(other);
	spread_merge(&tally->spread, &other->spread);
	id_table_foreach(&other->events, merge_event, &merger);
}

static void take_total(void *id, void *value, void *tally)
{
	struct tally_event *event = need_event(tally, GPOINTER_TO_UINT(id));
	const struct tally_event *whole = value;

	event->count = whole->count;
	event->counted_ns = whole->counted_ns;
	estimate_copy(&event->estimate, &whole->estimate);
}

void tally_take_totals(struct tally *tally, const struct tally *whole)
{
	postponed_catch_up(tally);
	tally_expand(whole);
	tally->omitted_ns[TALLY_NOT_SERVING] += tally_cpu_ns(whole) - tally_cpu_ns(tally);
	tally->per = whole->per;
	tally->correlates = whole->correlates;
	tally->times = whole->times;
	tally->slices = whole->slices;
	tally->exposure = whole->exposure;
	tally->stretch = whole->stretch;
	id_table_foreach(&whole->events, take_total, tally);
}

double tally_total(const struct tally *tally, guint id)
{
	const struct tally_event *event = tally_event(tally, id), *timed = event;
	struct estimate_stretch open = open_stretch(tally);

	if (catalog_event(tally->catalog, id)->kind == CATALOG_CALL)
		timed = find_event(tally, tally->catalog->syscalls_id);
	if (!timed || (!timed->counted_ns && tally_cpu_ns(tally)))
		return NAN;
	if (!event)
		return 0;
	if (timed->counted_ns == tally_cpu_ns(tally))
		return event->count;
	if (event != timed)
		return round(event->count * tally_cpu_ns(tally) / timed->counted_ns);
	return fmax(event->count, round(estimate_total(&event->estimate, tally->exposure,
						       stretch_is_long(tally) ? &open : NULL)));
}

double tally_cycles_total(const struct tally *tally)
{
	return tally->per ? tally_total(tally, tally->per->id) : NAN;
}

double tally_left_out(const struct tally *tally)
{
	double ns = 0;

	for (int why = 0; why < TALLY_OMISSIONS; why++)
		ns += tally->omitted_ns[why];
	return ns ? ns / tally_cpu_ns(tally) : 0;
}

double tally_reference_total(const struct tally *tally)
{
	const struct tally_event *event;

	if (tally->catalog->user_share)
		return times_user_share(&tally->times);
	event = tally_event(tally, tally->catalog->reference_id);
	if (!event)
		return tally->slices ? NAN : 0;
	/* perf multiplexes its reference too, and a CPU that comes online is without it at first. */
	if (event->counted_ns && event->counted_ns != tally_cpu_ns(tally))
		return round(event->count * tally_cpu_ns(tally) / event->counted_ns);
	return event->count;
}
