// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/plot/plot.h"

#include "model/bins.h"
#include "util/sort.h"
#include "analysis/plot/row.h"

#include <math.h>

/* Only a damaged trace has longer times, and sums of these do not overflow. */
#define LONGEST_NS (G_GUINT64_CONSTANT(1) << 60)
/* 2^32 over the golden ratio: its multiples spread evenly, and fall in step with no period. */
#define GOLDEN 2654435769U
#define LEAST_JOINED_COLUMNS 24
#define WORTH_JOINING 1.05
/* This share of the even sample has the usual rate, or a lower one. */
#define USUAL_SHARE 0.9

/* The rows of the bins. An event's is EVENTS plus its id. */
enum {
	TIME,
	REFERENCE,
	EVENTS
};

struct plot {
	const struct catalog *catalog;
	guint64 width_ns;
	guint64 first_ns;
	guint64 last_ns;
	double cpu_ns;
	size_t counts; /* that were added */
	guint most;
	struct bins bins;
	struct id_table rows; /* struct row, by an event's id */
};

struct plot *plot_new(const struct catalog *catalog, guint64 width_ns)
{
	struct plot *plot = g_new(struct plot, 1);

	*plot = (struct plot){
		.catalog = catalog,
		.width_ns = CLAMP(width_ns, 1, LONGEST_NS),
		.first_ns = G_MAXUINT64,
		.most = PLOT_COLUMNS,
	};
	return plot;
}

void plot_free(struct plot *plot)
{
	bins_clear(&plot->bins);
	id_table_clear(&plot->rows, (GDestroyNotify)row_free);
	g_free(plot);
}

static struct row *find_row(const struct plot *plot, guint id)
{
	return id_table_get(&plot->rows, id);
}

static struct row *need_row(struct plot *plot, guint id)
{
	return find_row(plot, id) ?: id_table_add(&plot->rows, id, row_new());
}

static void widen(struct plot *plot)
{
	plot->width_ns *= 2;
	bins_widen(&plot->bins);
}

static guint64 count_columns(const struct plot *plot)
{
	return plot->last_ns / plot->width_ns - plot->first_ns / plot->width_ns + 1;
}

static void cover(struct plot *plot, guint64 first_ns, guint64 last_ns)
{
	plot->first_ns = MIN(plot->first_ns, first_ns);
	plot->last_ns = MAX(plot->last_ns, last_ns);
	while (count_columns(plot) > plot->most)
		widen(plot);
}

/* A slice's weight in the reference's mean, as in the total of --rank. */
static double reference_weight(const struct plot *plot, const struct observation *seen)
{
	return plot->catalog->user_share ? observation_ticked_ns(seen) : observation_length(seen);
}

/* `bin` has all but the count. */
static void add_share(struct plot *plot, const struct observation *seen, double reference,
		      struct bin bin, double share)
{
	bins_add(&plot->bins, TIME, &bin);
	if (!isnan(reference)) {
		bin.ns = share * reference_weight(plot, seen);
		bin.count = reference * bin.ns;
		bins_add(&plot->bins, REFERENCE, &bin);
	}
	/* A slice whose cycles were not counted has no rate per cycle. */
	if (seen->per && !seen->cycles)
		return;
	bin.ns = share * observation_length(seen);
	for (guint i = 0; i < seen->nr_counts + seen->nr_calls; i++) {
		bin.count = share * (double)seen->counts[i].count;
		bins_add(&plot->bins, EVENTS + seen->counts[i].event, &bin);
	}
}

static void add_points(struct plot *plot, const struct observation *seen, double reference,
		       const struct plot_place *place)
{
	struct plot_point point = { .key = place->serial * GOLDEN,
				    .reference = (float)reference,
				    .length = (float)observation_length(seen),
				    .position = (float)place->position };

	for (guint i = 0; i < seen->nr_counts + seen->nr_calls; i++) {
		point.rate =
			(float)((double)seen->counts[i].count * 1e9 / observation_length(seen));
		row_add_point(need_row(plot, seen->counts[i].event), &point, plot->most);
	}
}

/* A slice that spans columns is shared between them, or one would be left empty by chance. */
void plot_add(struct plot *plot, const struct observation *seen, const struct plot_place *place)
{
	double reference = catalog_speed(plot->catalog, seen);
	guint64 start = MIN(place->start_ns, LONGEST_NS);
	guint64 end = start + CLAMP(place->length_ns, 1, LONGEST_NS);

	plot->cpu_ns += (double)seen->cpu_ns;
	plot->counts += seen->nr_counts + seen->nr_calls;
	cover(plot, start, end - 1);
	for (guint64 column = start / plot->width_ns; column * plot->width_ns < end; column++) {
		guint64 inside = MIN(end, (column + 1) * plot->width_ns) -
				 MAX(start, column * plot->width_ns);
		double share = (double)inside / (double)(end - start);
		struct bin bin = { column, 0, share * (double)seen->cpu_ns, place->position };

		add_share(plot, seen, reference, bin, share);
	}
	if (!isnan(reference))
		add_points(plot, seen, reference, place);
}

size_t plot_fine_size(const struct plot *plot)
{
	size_t rows = plot->bins.rows.count;

	return MIN(plot->counts, rows * PLOT_COLUMNS) * sizeof(struct bin) +
	       MIN(plot->counts, rows * (PLOT_COLUMNS + ROW_PEAKS(PLOT_COLUMNS))) *
		       sizeof(struct plot_point);
}

double plot_cpu_ns(const struct plot *plot)
{
	return plot->cpu_ns;
}

static void shrink_row(void *id, void *row, void *data)
{
	row_shrink(row, PLOT_COARSE_COLUMNS);
}

void plot_set_fine(struct plot *plot, gboolean fine)
{
	gboolean shrinks = !fine && plot->most == PLOT_COLUMNS;

	plot->most = fine ? PLOT_COLUMNS : PLOT_COARSE_COLUMNS;
	if (!shrinks)
		return;
	cover(plot, plot->first_ns, plot->last_ns);
	bins_trim(&plot->bins);
	id_table_foreach(&plot->rows, shrink_row, NULL);
}

static void merge_row(void *id, void *row, void *plot)
{
	row_merge(need_row(plot, GPOINTER_TO_UINT(id)), row);
}

void plot_merge(struct plot *plot, struct plot *other)
{
	plot->most = PLOT_COLUMNS;
	cover(plot, other->first_ns, other->last_ns);
	while (plot->width_ns != other->width_ns)
		widen(plot->width_ns < other->width_ns ? plot : other);
	bins_merge(&plot->bins, &other->bins);
	id_table_foreach(&other->rows, merge_row, plot);
}

guint64 plot_start_ns(const struct plot *plot)
{
	return plot->first_ns - plot->first_ns % plot->width_ns;
}

guint64 plot_width_ns(const struct plot *plot)
{
	return plot->width_ns;
}

/* Fills in all of PLOT_COLUMNS, and returns how many are in use. */
static guint sum_bins(const struct plot *plot, guint row, guint step, struct bin *sums)
{
	guint count;
	const struct bin *bins = bins_row(&plot->bins, row, &count);

	for (guint i = 0; i < PLOT_COLUMNS; i++)
		sums[i] = (struct bin){ .position = NAN };
	for (guint i = 0; i < count; i++)
		bin_join(&sums[(bins[i].column - plot->first_ns / plot->width_ns) / step],
			 &bins[i]);
	return (count_columns(plot) + step - 1) / step;
}

guint plot_columns(const struct plot *plot, struct plot_column *columns)
{
	struct bin time[PLOT_COLUMNS], reference[PLOT_COLUMNS];
	guint count = sum_bins(plot, TIME, 1, time);

	sum_bins(plot, REFERENCE, 1, reference);
	for (guint i = 0; i < count; i++)
		columns[i] = (struct plot_column){
			.cpu_ns = time[i].ns,
			.reference = reference[i].ns ? reference[i].count / reference[i].ns : NAN,
			.position = time[i].position,
		};
	return count;
}

/* The event whose slices are an event's own: a system call is zero where only the sum is found. */
static guint whole_of(const struct plot *plot, guint id)
{
	const struct catalog *catalog = plot->catalog;

	return catalog_event(catalog, id)->kind == CATALOG_CALL ? catalog->syscalls_id : id;
}

static double count_filled(const struct plot *plot, guint row, guint step)
{
	struct bin sums[PLOT_COLUMNS];
	guint count = sum_bins(plot, row, step, sums), filled = 0;

	for (guint i = 0; i < count; i++)
		filled += sums[i].ns > 0;
	return filled;
}

/* How many events an average column has, of those in which the program ran. */
static double fullness(const struct plot *plot, guint step)
{
	double filled = 0;

	for (guint id = 0; id < plot->catalog->events->len; id++)
		if (whole_of(plot, id) == id)
			filled += count_filled(plot, EVENTS + id, step);
	return filled / fmax(1, count_filled(plot, TIME, step));
}

guint plot_step(const struct plot *plot)
{
	guint step = 1;

	while (count_columns(plot) / step / 2 >= LEAST_JOINED_COLUMNS &&
	       fullness(plot, 2 * step) > WORTH_JOINING * fullness(plot, step))
		step *= 2;
	return step;
}

guint plot_rates(const struct plot *plot, guint id, guint step, float *rates)
{
	struct bin own[PLOT_COLUMNS], whole[PLOT_COLUMNS];
	guint count = sum_bins(plot, EVENTS + id, step, own);

	sum_bins(plot, EVENTS + whole_of(plot, id), step, whole);
	for (guint i = 0; i < count; i++)
		rates[i] = whole[i].ns ? (float)(own[i].count * 1e9 / whole[i].ns) : NAN;
	return count;
}

static int by_key(const void *a, const void *b)
{
	const struct plot_point *left = a, *right = b;

	return sort_ascending(left->key, right->key);
}

/* A call's slices are among those of the sum, so its sample is never the thinner of the two. */
static float rate_in(const struct row *row, guint32 key)
{
	for (guint i = 0; row && i < row->points->len; i++)
		if (row_point(row, i)->key == key)
			return row_point(row, i)->rate;
	return 0;
}

/* Up to `most` points, by ascending key. */
static GArray *sample_evenly(const struct plot *plot, guint id, guint most)
{
	GArray *points = g_array_new(FALSE, FALSE, sizeof(struct plot_point));
	const struct row *whole = find_row(plot, whole_of(plot, id));

	if (whole)
		g_array_append_vals(points, whole->points->data, whole->points->len);
	g_array_sort(points, by_key);
	g_array_set_size(points, MIN(points->len, most));
	for (guint i = 0; whole_of(plot, id) != id && i < points->len; i++) {
		struct plot_point *point = plot_point_at(points, i);

		point->rate = rate_in(find_row(plot, id), point->key);
	}
	return points;
}

static int by_rate(const void *a, const void *b)
{
	const struct plot_point *left = a, *right = b;

	return sort_ascending(left->rate, right->rate);
}

static float usual_rate(GArray *sample)
{
	g_autoptr(GArray) sorted = g_array_copy(sample);

	g_array_sort(sorted, by_rate);
	return plot_point_at(sorted, (guint)(USUAL_SHARE * (sorted->len - 1)))->rate;
}

/* Up to `most` of a row's points that are not in the sample, and stand far above it. */
static GArray *find_peaks(const struct row *row, GArray *sample, guint most)
{
	GArray *peaks = g_array_new(FALSE, FALSE, sizeof(struct plot_point));
	guint32 last_key;
	float least;

	if (!row || !sample->len)
		return peaks;
	last_key = plot_point_at(sample, sample->len - 1)->key;
	least = ROW_PEAK_FACTOR * usual_rate(sample);
	for (guint i = 0; i < row->points->len + row->peaks->len; i++) {
		const struct plot_point *point =
			i < row->points->len ? row_point(row, i) :
					       plot_point_at(row->peaks, i - row->points->len);

		if (point->key > last_key && point->rate > least)
			row_add_peak(peaks, point, most);
	}
	return peaks;
}

GArray *plot_points(const struct plot *plot, guint id, guint most, guint *sampled)
{
	GArray *points = sample_evenly(plot, id, most);
	guint most_peaks = MIN(most / 2, ROW_PEAKS(PLOT_COLUMNS));
	g_autoptr(GArray) peaks = find_peaks(find_row(plot, id), points, most_peaks);

	/* The sample makes room, and what it gives up may hold more peaks. */
	if (points->len + peaks->len > most) {
		g_array_set_size(points, most - most_peaks);
		g_array_unref(peaks);
		peaks = find_peaks(find_row(plot, id), points, most_peaks);
	}
	*sampled = points->len;
	return g_array_append_vals(points, peaks->data, peaks->len);
}
