// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/rank/rank.h"

#include "model/postponed.h"
#include "util/text.h"

#include <math.h>

/* Above this, the kernel's part is too small to explain the program's speed. */
#define ONLY_COMPUTES 0.97
/* A deviation below this part of the mean is the rounding of counts and times. */
#define CONSTANT_SPREAD 1e-3
/* How many events it takes to say that all are in step, and how closely each must be. */
#define IN_STEP_EVENTS 8
#define IN_STEP_R 0.8
#define IN_STEP_MEAN_R 0.95
#define IN_STEP_SLACK 0.5
#define SIGNIFICANCE 0.05

/* The least variation of a rate that counts with perf stat's intervals, which average it away. */
#define COARSE_SPREAD 0.002

static int needed(const struct tally *tally, int slices)
{
	return tally->coarse ? RANK_INTERVALS : slices;
}

static const struct correlation *correlation_of(const struct tally *tally, guint id)
{
	static const struct correlation empty;
	const struct tally_event *event = tally_event(tally, id);

	return event && event->correlation ? event->correlation : &empty;
}

static gboolean is_proportional(const struct moments *m)
{
	return moments_r(m) >= IN_STEP_R &&
	       fabs(m->xy / m->yy * m->mean_y / m->mean_x - 1) <= IN_STEP_SLACK;
}

/*
 * Time in which the counters stand still scales every rate alike, so that a program that does
 * one thing throughout would give every event an r of 1.
 */
static gboolean is_in_step(const struct tally *tally)
{
	double sum = 0;
	guint count = 0;

	for (guint id = 0; id < tally->catalog->events->len; id++) {
		const struct correlation *c = correlation_of(tally, id);

		if (catalog_event(tally->catalog, id)->kind != CATALOG_COUNTER ||
		    c->moments.n < RANK_EVENT_SLICES || c->nonzero < c->moments.n)
			continue;
		if (!is_proportional(&c->moments))
			return FALSE;
		sum += moments_r(&c->moments);
		count++;
	}
	return count >= IN_STEP_EVENTS && sum >= IN_STEP_MEAN_R * count;
}

static enum rank_verdict judge_spread(const struct tally *tally)
{
	gboolean share = tally->catalog->user_share;
	enum spread_verdict verdict = share ? spread_judge_share(&tally->spread) :
					      spread_judge_rate(&tally->spread);

	if (tally->coarse && spread_of_rate(&tally->spread) >= COARSE_SPREAD)
		verdict = SPREAD_VARIES;
	if (share && verdict == SPREAD_VARIES && tally->spread.middle.mean_y >= ONLY_COMPUTES)
		verdict = SPREAD_STEADY;
	if (share && times_user_share(&tally->times) >= ONLY_COMPUTES)
		return RANK_STEADY;
	if (verdict == SPREAD_VARIES)
		return !share && is_in_step(tally) ? RANK_IN_STEP : RANK_RANKED;
	if (tally->used_slices < needed(tally, RANK_STEADY_SLICES))
		return RANK_TOO_SHORT;
	return verdict == SPREAD_STEADY ? RANK_STEADY : RANK_TOO_BRIEF;
}

enum rank_verdict rank_judge(const struct tally *tally)
{
	double total;

	if (tally->catalog->absence)
		return RANK_NO_REFERENCE;
	if (catalog_reference_is_silent(tally->catalog) && isnan(tally_reference_total(tally)))
		return RANK_ZERO_REFERENCE;
	if (tally->slices < needed(tally, RANK_PROGRAM_SLICES))
		return RANK_TOO_SHORT;
	tally_expand(tally);
	total = tally_reference_total(tally);
	if (!tally->catalog->user_share && isnan(total))
		return RANK_NO_REFERENCE;
	if (total == 0 &&
	    (!tally->catalog->user_share || tally->used_slices >= RANK_PROGRAM_SLICES))
		return RANK_ZERO_REFERENCE;
	if (tally->used_slices < needed(tally, RANK_PROGRAM_SLICES))
		return !tally->coarse && 2 * tally->used_slices <
						 tally->slices - tally->stalled_slices ?
			       RANK_TOO_BRIEF :
			       RANK_TOO_SHORT;
	return judge_spread(tally);
}

static gboolean is_constant(double mean, double squares, double weight)
{
	return sqrt(squares / weight) <= CONSTANT_SPREAD * mean;
}

static enum rank_verdict judge_event(const struct rank_event *row, const struct ranking *ranking)
{
	const struct moments *m = &row->result.moments;

	if (row->event->failure)
		return RANK_NOT_OPENED;
	if (row->event->kind == CATALOG_CLOCK)
		return RANK_CLOCK;
	if (isnan(row->total))
		return row->event->silent ? RANK_SILENT : RANK_NOT_COUNTED;
	if (ranking->verdict != RANK_RANKED)
		return ranking->verdict;
	if (row->event->cycles)
		return RANK_CYCLES;
	if (m->n < needed(ranking->tally, RANK_EVENT_SLICES))
		return RANK_FEW_SLICES;
	if (!row->total)
		return RANK_ZERO;
	if (ranking->tally->coarse && !row->result.nonzero)
		return RANK_CONSTANT;
	if (row->result.nonzero < needed(ranking->tally, RANK_NONZERO_SLICES))
		return RANK_RARE;
	if (is_constant(m->mean_x, m->xx, m->weight))
		return RANK_CONSTANT;
	return is_constant(m->mean_y, m->yy, m->weight) ? RANK_STEADY_THERE : RANK_RANKED;
}

gboolean rank_has_cpi(const struct tally *tally)
{
	return !tally->catalog->user_share && !catalog_is_by_replies(tally->catalog);
}

static struct cpi_result cpi_of(const struct tally *tally, const struct rank_event *row)
{
	struct cpi cpi;

	if (row->verdict != RANK_RANKED || !rank_has_cpi(tally))
		return (struct cpi_result){ NAN, NAN, NAN };
	cpi = tally_event(tally, row->event->id)->detail->cpi;
	if (row->event->kind == CATALOG_CALL)
		cpi.one = tally_event(tally, tally->catalog->syscalls_id)->detail->cpi.one;
	return cpi_result(&cpi, &row->result.moments);
}

static void add_event(struct ranking *ranking, const struct catalog_event *event)
{
	const struct tally *tally = ranking->tally;
	const struct correlation *whole = NULL;
	struct rank_event row = { .event = event, .total = tally_total(tally, event->id) };

	if (event->kind == CATALOG_CALL) {
		if (!tally_event(tally, event->id))
			return;
		whole = correlation_of(tally, tally->catalog->syscalls_id);
	}
	row.result = correlation_result(correlation_of(tally, event->id), whole);
	row.verdict = judge_event(&row, ranking);
	row.cpi = cpi_of(tally, &row);
	g_array_append_val(row.verdict == RANK_RANKED ? ranking->ranked : ranking->unranked, row);
}

double rank_strength(const struct rank_event *event)
{
	return fmax(0, fmax(event->result.low, -event->result.high));
}

gboolean rank_is_beyond_chance(const struct ranking *ranking, const struct rank_event *event)
{
	return correlation_p_value(&event->result) * ranking->ranked->len < SIGNIFICANCE;
}

gboolean rank_is_traffic(const struct ranking *ranking, const struct rank_event *event)
{
	return catalog_is_by_replies(ranking->tally->catalog) && event->result.low > 0;
}

/* Rounding must not decide between events that count the same: they keep the catalog's order. */
static int compare(double left, double right)
{
	return (int)(lround(right * 1e9) - lround(left * 1e9));
}

static int best_first(const void *a, const void *b, void *ranking)
{
	const struct rank_event *left = a, *right = b;

	return rank_is_traffic(ranking, left) - rank_is_traffic(ranking, right) ?:
		       compare(rank_strength(left), rank_strength(right))	?:
		       compare(fabs(left->result.r), fabs(right->result.r));
}

struct ranking *rank_new(const struct tally *tally)
{
	const struct catalog *catalog = tally->catalog;
	struct ranking *ranking = g_new(struct ranking, 1);

	tally_expand(tally);
	*ranking = (struct ranking){
		.tally = tally,
		.verdict = rank_judge(tally),
		.ranked = g_array_new(FALSE, FALSE, sizeof(struct rank_event)),
		.unranked = g_array_new(FALSE, FALSE, sizeof(struct rank_event)),
	};
	for (guint id = 0; id < catalog->events->len; id++)
		if (id != catalog->reference_id)
			add_event(ranking, catalog_event(catalog, id));
	g_array_sort_with_data(ranking->ranked, best_first, ranking);
	return ranking;
}

void rank_free(struct ranking *ranking)
{
	g_array_unref(ranking->ranked);
	g_array_unref(ranking->unranked);
	g_free(ranking);
}

static char *too_few(const char *lead, double slices, int least)
{
	return g_strdup_printf("%s %.0f slice%s of the %d needed", lead, slices,
			       text_plural((guint64)slices), least);
}

static char *steady_reason(const struct tally *tally)
{
	if (tally->catalog->user_share)
		return g_strdup_printf("the reference barely varies: %s in user mode",
				       text_percent(times_user_share(&tally->times)).text);
	return g_strdup_printf("the reference barely varies: its rate%s deviates by %s of its mean",
			       tally->per ? " per cycle" : "",
			       text_percent(spread_of_rate(&tally->spread)).text);
}

char *rank_program_reason(const struct tally *tally, enum rank_verdict verdict)
{
	switch (verdict) {
	case RANK_TOO_SHORT:
		return too_few("too short:", tally->used_slices,
			       needed(tally, tally->used_slices < RANK_PROGRAM_SLICES ?
						     RANK_PROGRAM_SLICES :
						     RANK_STEADY_SLICES));
	case RANK_TOO_BRIEF:
		return g_strdup_printf("its slices are too short: %s on average",
				       text_duration(tally_cpu_ns(tally) / tally->slices).text);
	case RANK_NO_REFERENCE:
		return g_strdup(tally->catalog->absence ?: "the reference was never counted");
	case RANK_ZERO_REFERENCE:
		return g_strdup("the reference stayed at zero while it ran");
	case RANK_STEADY:
		return steady_reason(tally);
	case RANK_IN_STEP:
		return g_strdup("every event keeps a fixed ratio to the reference");
	default:
		return NULL;
	}
}

char *rank_event_reason(const struct ranking *ranking, const struct rank_event *event)
{
	switch (event->verdict) {
	case RANK_NOT_OPENED:
		return g_strdup_printf("did not open: %s", event->event->failure);
	case RANK_NOT_COUNTED:
		return g_strdup(ranking->verdict == RANK_TOO_SHORT ?
					"never counted: the run was too short" :
					"never counted while the program ran");
	case RANK_SILENT:
		return g_strdup("not counted: it read zero throughout, which it cannot be");
	case RANK_CLOCK:
		return g_strdup("a clock, which only measures the slice");
	case RANK_CYCLES:
		return g_strdup("cycles, which only say how fast and how long a clock ran");
	case RANK_FEW_SLICES:
		return too_few("too short: counted in", event->result.moments.n,
			       needed(ranking->tally, RANK_EVENT_SLICES));
	case RANK_ZERO:
		return g_strdup("constant: zero in every slice");
	case RANK_RARE:
		return too_few("too rare: above zero in", event->result.nonzero,
			       needed(ranking->tally, RANK_NONZERO_SLICES));
	case RANK_CONSTANT:
		return g_strdup("constant: its rate does not vary");
	case RANK_STEADY_THERE:
		return g_strdup("the reference barely varies in this event's slices");
	default:
		return rank_program_reason(ranking->tally, event->verdict);
	}
}
