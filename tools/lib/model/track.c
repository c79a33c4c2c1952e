// SPDX-License-Identifier: GPL-2.0-only
#include "model/track.h"

#include "stats/stretch.h"

/* The least step that ends a stretch, as a part of the reference. */
#define BREAK_PART 0.01

void track_clear(struct track *track)
{
	g_clear_pointer(&track->bins, g_array_unref);
	cells_clear(&track->cells);
}

void track_bin_join(struct track_bin *bin, const struct track_bin *other)
{
	bin->end = MAX(bin->end, other->end);
	bin->cpu_ns += other->cpu_ns;
	bin->total.reference += other->total.reference;
	bin->total.ns += other->total.ns;
	bin->slices += other->slices;
	bin->fit_ns += other->fit_ns;
	bin->weight += other->weight;
	bin->sum += other->sum;
	bin->squares += other->squares;
}

static void halve(struct track *track)
{
	for (guint i = 0; i < track->bins->len / 2; i++) {
		*track_bin(track, i) = *track_bin(track, 2 * i);
		track_bin_join(track_bin(track, i), track_bin(track, 2 * i + 1));
	}
	g_array_set_size(track->bins, track->bins->len / 2);
	cells_halve(&track->cells);
	track->halvings++;
}

static void append(struct track *track, const struct track_bin *part)
{
	if (!track->bins)
		track->bins = g_array_new(FALSE, FALSE, sizeof(*part));
	if (track->bins->len == TRACK_BINS ||
	    (track->bins->len == TRACK_COARSE_BINS && !track->fine))
		halve(track);
	track->at = track->bins->len;
	track->place.visit++;
	g_array_append_vals(track->bins, part, 1);
}

/* Within a run, parts come in the order of their positions. */
static void put(struct track *track, struct track_bin part, double middle)
{
	struct track_bin *bin;

	if (!track->bins) {
		track_bin_join(&part, &track->unplaced);
		track->unplaced = (struct track_bin){ 0 };
		append(track, &part);
		return;
	}
	bin = track_bin(track, track->at);
	for (; middle > bin->end && track->at + 1 < track->bins->len; bin++, track->at++)
		track->place.visit++;
	if (middle <= bin->end)
		part.end = bin->end;
	if (middle > bin->end && bin->slices >= (double)(1ULL << track->halvings))
		append(track, &part);
	else
		track_bin_join(bin, &part);
}

static void follow_stretch(struct track *track, double reference)
{
	track->place.stretch += stretch_ends(&track->usual_step, track->place.reference, reference,
					     BREAK_PART);
	track->place.reference = (float)reference;
}

static void begin_run(struct track *track, guint run)
{
	track->runs++;
	track->run = run;
	track->position = 0;
	track->at = 0;
	track->place.visit++;
	track->place.stretch++;
}

/* A slice that is not fit has no bin of its own, and adds its time and totals to this one. */
static struct track_bin *latest_bin(struct track *track)
{
	return track->bins ? track_bin(track, track->at) : &track->unplaced;
}

void track_add_total(struct track *track, struct track_total total)
{
	struct track_bin *bin = latest_bin(track);

	bin->total.reference += total.reference;
	bin->total.ns += total.ns;
}

void track_add(struct track *track, const struct observation *seen, double reference, double work)
{
	double ns = (double)seen->cpu_ns, weight = observation_length(seen);

	/* A slice that comes late, from an earlier run, is taken as part of this one. */
	if (!track->runs || seen->run > track->run)
		begin_run(track, seen->run);
	/* Bins must have a width, even where no work is done. */
	work = MAX(work, 1);
	track->position += work;
	track->end_ns = (double)seen->time_ns + ns;
	if (isnan(reference)) {
		latest_bin(track)->cpu_ns += ns;
		return;
	}
	track->place.position = track->position - work / 2;
	track->place.serial++;
	track->place.thread = (guint32)seen->thread;
	follow_stretch(track, reference);
	put(track,
	    (struct track_bin){ .end = track->position,
				.start_ns = (double)seen->time_ns,
				.cpu_ns = ns,
				.slices = 1,
				.fit_ns = ns,
				.weight = weight,
				.sum = weight * reference,
				.squares = weight * reference * reference },
	    track->place.position);
}

void track_merge(struct track *track, const struct track *other)
{
	double start = 0;

	track->fine |= other->fine;
	track->runs += other->runs;
	track->end_ns = MAX(track->end_ns, other->end_ns);
	track->place.stretch += other->place.stretch;
	track->at = 0;
	track_bin_join(latest_bin(track), &other->unplaced);
	for (guint i = 0; other->bins && i < other->bins->len; i++) {
		const struct track_bin *bin = track_bin(other, i);

		put(track, *bin, (start + bin->end) / 2);
		start = bin->end;
	}
}

guint track_find(const struct track *track, double position)
{
	guint low = 0, high = track->bins->len - 1;

	while (low < high) {
		guint middle = (low + high) / 2;

		if (track_bin(track, middle)->end < position)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
