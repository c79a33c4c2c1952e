/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_LAP_H
#define APPFP_PMU_LAP_H

/*
 * The order in which a CPU's events have their turns. Each comes up once in a lap. The tests'
 * simulator includes this file too, and so it includes nothing itself: it needs the kernel's
 * integer types, clamp(), swap(), get_random_u32_below() and <string.h>.
 */

/* An event with this stride has a turn on every lap. */
#define APPFP_FULL_STRIDE 4096
/* An event keeps its drift for up to this many laps. */
#define APPFP_DRIFT_LAPS 32
/* The greatest drift in places, unless the lap is short or very long. */
#define APPFP_USUAL_DRIFT 36
/* No more than this many may be drawn for one group. */
#define APPFP_MOST_DRAWN 48

struct appfp_turn {
	u16 index;
	u16 credit; /* gains the event's stride on each lap, and pays for a turn when it is full */
	s16 drift;  /* in places for each lap */
	u16 laps_left; /* with that drift */
	u16 place;     /* on the next lap, which others may want too */
};

struct appfp_lap {
	struct appfp_turn *order;
	struct appfp_turn *before; /* these two are as long as `order`, and are for sorting it */
	u16 *starts;
	u32 length;
	u32 next; /* those before it have come up in this lap */
	/* Those that were drawn and have yet to have their turn. They come before any others. */
	u16 waiting[APPFP_MOST_DRAWN];
	u32 nr_waiting;
	u32 passed; /* the first so many of them wait for the next group */
};

static inline size_t appfp_lap_size(u32 length)
{
	return length * (2 * sizeof(struct appfp_turn) + sizeof(u16));
}

/*
 * A drift of up to three fifths of the lap is as safe from periodic programs as a shuffle. A long lap
 * is near the length of a program's phases, and then it matters more that few of them are missed.
 */
static inline void appfp_lap_new_drift(const struct appfp_lap *lap, struct appfp_turn *turn)
{
	int length = lap->length, most = clamp(APPFP_USUAL_DRIFT, length / 8, length * 3 / 5);

	turn->drift = (int)get_random_u32_below(2 * most + 1) - most;
	turn->laps_left = 1 + get_random_u32_below(APPFP_DRIFT_LAPS);
}

/* Starts the first lap, in a random order. @memory has appfp_lap_size(), and outlasts the lap. */
static inline void appfp_lap_init(struct appfp_lap *lap, void *memory, const u16 *indexes,
				  u32 length)
{
	*lap = (struct appfp_lap){ .order = memory, .length = length };
	lap->before = lap->order + length;
	lap->starts = (u16 *)(lap->before + length);
	for (u32 i = 0; i < length; i++) {
		u32 other = get_random_u32_below(i + 1);

		lap->order[i] = (struct appfp_turn){
			.index = indexes[i],
			.credit = get_random_u32_below(APPFP_FULL_STRIDE),
		};
		swap(lap->order[i], lap->order[other]);
	}
}

/* An event turns back at either end of the lap. */
static inline void appfp_lap_move(const struct appfp_lap *lap, struct appfp_turn *turn, int from)
{
	int length = lap->length, place;

	if (!turn->laps_left)
		appfp_lap_new_drift(lap, turn);
	turn->laps_left--;
	place = from + turn->drift;
	if (place < 0 || place >= length) {
		place = place < 0 ? -1 - place : 2 * length - 1 - place;
		turn->drift = -turn->drift;
	}
	turn->place = clamp(place, 0, length - 1);
}

/*
 * Evenly spaced turns give the best estimates, but a periodic program could fall in step with them.
 * So each event drifts through the order at a speed of its own: its turns are about evenly spaced,
 * but few events share a period, and none keeps one for long.
 */
static inline void appfp_lap_renew(struct appfp_lap *lap)
{
	u32 taken = 0;

	swap(lap->order, lap->before);
	memset(lap->starts, 0, lap->length * sizeof(*lap->starts));
	for (u32 i = 0; i < lap->length; i++) {
		appfp_lap_move(lap, &lap->before[i], i);
		lap->starts[lap->before[i].place]++;
	}
	for (u32 place = 0; place < lap->length; place++) {
		taken += lap->starts[place];
		lap->starts[place] = taken;
	}
	for (u32 i = 0; i < lap->length; i++)
		lap->order[--lap->starts[lap->before[i].place]] = lap->before[i];
	lap->next = 0;
}

static inline void appfp_lap_begin_group(struct appfp_lap *lap)
{
	lap->passed = 0;
}

/*
 * Returns the index of the next event to have a turn, or -1 if the group must do without. A lap does
 * not end while an event is passed over, so that one which is hard to fit gets as many turns as any.
 */
static inline int appfp_lap_draw(struct appfp_lap *lap, u32 (*stride_of)(u16 index, void *data),
				 void *data)
{
	if (lap->passed < lap->nr_waiting) {
		u16 *first = &lap->waiting[lap->passed], index = *first;

		memmove(first, first + 1, (--lap->nr_waiting - lap->passed) * sizeof(*first));
		return index;
	}
	while (lap->next < lap->length || (lap->length && !lap->passed)) {
		struct appfp_turn *turn;
		u32 credit;

		if (lap->next == lap->length)
			appfp_lap_renew(lap);
		turn = &lap->order[lap->next++];
		credit = turn->credit + stride_of(turn->index, data);
		turn->credit = credit % APPFP_FULL_STRIDE;
		if (credit >= APPFP_FULL_STRIDE)
			return turn->index;
	}
	return -1;
}

/* Makes an event that was drawn the next to be drawn. */
static inline void appfp_lap_put_back(struct appfp_lap *lap, u16 index)
{
	u16 *first = &lap->waiting[lap->passed];

	memmove(first + 1, first, (lap->nr_waiting++ - lap->passed) * sizeof(*first));
	*first = index;
}

/* Keeps an event that was drawn for the next group. */
static inline void appfp_lap_pass_over(struct appfp_lap *lap, u16 index)
{
	appfp_lap_put_back(lap, index);
	lap->passed++;
}

static inline void appfp_lap_remove(struct appfp_lap *lap, u16 index)
{
	u32 kept = 0, next = lap->next;

	for (u32 i = 0; i < lap->length; i++) {
		if (lap->order[i].index != index)
			lap->order[kept++] = lap->order[i];
		else if (i < next)
			lap->next--;
	}
	lap->length = kept;
}

#endif
