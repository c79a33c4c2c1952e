// SPDX-License-Identifier: GPL-2.0-only
#include "record/focus/novelty.h"

#include <math.h>
#include <stdlib.h>

/* Levels are this far apart: as a ratio for a rate, and as a difference for a share. */
#define RATE_STEP 1.08
#define SHARE_STEP 0.1
#define LEVELS 384 /* up to 6e12 a second */
/* A count is a surprise if it is this many times beyond the range, and by more than noise. */
#define SURPRISE_RATIO 2
#define SURPRISE_COUNT 10
#define SURPRISE_PART 4
/* An event's range means little before this many slices. */
#define LEAST_SIGHTINGS 4

struct span {
	float low;
	float high;
	guint sightings;
};

/* A block's counts join the range only at its end, so that all of them can surprise. */
struct history {
	struct span before;
	struct span all;
};

struct novelty {
	const struct catalog *catalog;
	GArray *histories; /* by id */
	guint8 visited[LEVELS + 2];
	int block[NOVELTY_BLOCK];
	guint filled;
	guint compared;
	guint surprises;
};

struct novelty *novelty_new(const struct catalog *catalog)
{
	struct novelty *novelty = g_new0(struct novelty, 1);

	novelty->catalog = catalog;
	novelty->histories = g_array_new(FALSE, TRUE, sizeof(struct history));
	return novelty;
}

void novelty_free(struct novelty *novelty)
{
	g_array_unref(novelty->histories);
	g_free(novelty);
}

/* From 1 to LEVELS, so that each has two neighbours. */
static int level_of(const struct catalog *catalog, double reference)
{
	double level = catalog->user_share ? reference / SHARE_STEP :
					     log1p(reference) / log(RATE_STEP);

	return 1 + (int)fmin(level, LEVELS - 1);
}

static void compare_count(struct novelty *novelty, const struct observed_count *seen, double ns)
{
	double count = (double)seen->count;
	float rate = (float)(count / ns);
	struct history *history;

	if (seen->event >= novelty->histories->len)
		g_array_set_size(novelty->histories, seen->event + 1);
	history = &g_array_index(novelty->histories, struct history, seen->event);
	/* An event that never happens says nothing about whether the phase is the same. */
	if (history->before.sightings >= LEAST_SIGHTINGS && (count || history->before.high)) {
		novelty->compared++;
		novelty->surprises +=
			count > SURPRISE_RATIO * history->before.high * ns + SURPRISE_COUNT ||
			count < history->before.low * ns / SURPRISE_RATIO - SURPRISE_COUNT;
	}
	history->all.low = history->all.sightings++ ? fminf(history->all.low, rate) : rate;
	history->all.high = fmaxf(history->all.high, rate);
}

static int ascending(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static gboolean visit_level(struct novelty *novelty)
{
	guint8 *visited;

	qsort(novelty->block, NOVELTY_BLOCK, sizeof(novelty->block[0]), ascending);
	visited = &novelty->visited[novelty->block[NOVELTY_BLOCK / 2]];
	if (visited[-1] || visited[0] || visited[1])
		return FALSE;
	*visited = TRUE;
	return TRUE;
}

static gboolean end_block(struct novelty *novelty)
{
	gboolean surprising = novelty->surprises >= NOVELTY_BLOCK / 2 &&
			      novelty->surprises >= novelty->compared / SURPRISE_PART;

	for (guint id = 0; id < novelty->histories->len; id++) {
		struct history *history = &g_array_index(novelty->histories, struct history, id);

		history->before = history->all;
	}
	novelty->filled = 0;
	novelty->compared = 0;
	novelty->surprises = 0;
	return visit_level(novelty) || surprising;
}

gboolean novelty_add(struct novelty *novelty, const struct observation *seen)
{
	const struct catalog *catalog = novelty->catalog;
	double reference = catalog_reference_rate(catalog, seen);

	if (isnan(reference))
		return FALSE;
	for (guint i = 0; i < seen->nr_counts; i++)
		if (seen->counts[i].event != catalog->reference_id &&
		    catalog_event(catalog, seen->counts[i].event)->kind != CATALOG_CLOCK)
			compare_count(novelty, &seen->counts[i], (double)seen->cpu_ns);
	novelty->block[novelty->filled++] = level_of(catalog, reference);
	return novelty->filled == NOVELTY_BLOCK && end_block(novelty);
}
