// SPDX-License-Identifier: GPL-2.0-only
#include "samples_top.h"

#include "samples_detail.h"
#include "util/sort.h"
#include "util/text.h"

#define MOST_ROWS 15
#define LONGEST_WITH_PARAMETERS 50

/* The samples at one address. They are named at the end, when a JIT's names have all come. */
struct point {
	struct symbols_site *site;  /* or NULL */
	const struct frame *caller; /* or NULL */
	const char *mode;
	gboolean has_address;
	guint64 address; /* an offset in the file, or else an ip */
	guint64 samples;
	double weight;
};

/* A row of the table. */
struct spot {
	const char *file;
	const char *function;
	const char *stripped; /* in place of a function, its label */
	const char *label;
	guint64 samples;
	double weight;	       /* the sum of the periods, which can differ between inputs */
	GHashTable *addresses; /* how many samples each has: an offset in the file, or else an ip */
	guint64 hottest;
	gsize most;
	struct detail detail;
};

struct sampled_event {
	const char *name;
	guint64 samples;
	double weight;
	GHashTable *points;
};

struct top {
	GPtrArray *events;
};

static guint point_hash(const void *key)
{
	const struct point *point = key;

	return (g_direct_hash(point->site) * 31 + g_direct_hash(point->caller)) * 31 +
	       (guint)point->address;
}

static gboolean point_equal(const void *a, const void *b)
{
	const struct point *left = a, *right = b;

	return left->site == right->site && left->caller == right->caller &&
	       left->mode == right->mode && left->has_address == right->has_address &&
	       left->address == right->address;
}

static guint spot_hash(const void *key)
{
	const struct spot *spot = key;

	return g_direct_hash(spot->file) * 31 + g_direct_hash(spot->function ?: spot->stripped);
}

static gboolean spot_equal(const void *a, const void *b)
{
	const struct spot *left = a, *right = b;

	return left->file == right->file && left->function == right->function &&
	       left->stripped == right->stripped;
}

static void spot_free(void *data)
{
	struct spot *spot = data;

	g_hash_table_unref(spot->addresses);
	detail_clear(&spot->detail);
	g_free(spot);
}

static void event_free(void *data)
{
	struct sampled_event *event = data;

	g_hash_table_unref(event->points);
	g_free(event);
}

struct top *top_new(void)
{
	struct top *top = g_new(struct top, 1);

	top->events = g_ptr_array_new_with_free_func(event_free);
	return top;
}

void top_free(struct top *top)
{
	g_ptr_array_unref(top->events);
	g_free(top);
}

static struct sampled_event *event_named(struct top *top, const char *name)
{
	struct sampled_event *event;

	for (guint i = 0; i < top->events->len; i++) {
		event = top->events->pdata[i];
		if (g_str_equal(event->name, name))
			return event;
	}
	event = g_new0(struct sampled_event, 1);
	event->name = name;
	event->points = g_hash_table_new_full(point_hash, point_equal, g_free, NULL);
	g_ptr_array_add(top->events, event);
	return event;
}

static void add_sample(struct top *top, const char *name, const struct point *like, double weight)
{
	struct sampled_event *event = event_named(top, name);
	struct point *point = g_hash_table_lookup(event->points, like);

	if (!point) {
		point = g_memdup2(like, sizeof(*like));
		g_hash_table_add(event->points, point);
	}
	event->samples++;
	event->weight += MAX(weight, 1);
	point->samples++;
	point->weight += MAX(weight, 1);
}

void top_add(struct top *top, const struct sample_row *row)
{
	struct point point = {
		.site = row->site,
		.mode = row->record->flags & APPFP_SAMPLE_KERNEL ? "[kernel]" : "[user]",
		.has_address = row->place.has_offset || (row->record->flags & APPFP_SAMPLE_IP),
		.address = row->place.has_offset ? row->place.offset : row->record->ip,
	};

	add_sample(top, row->event, &point, (double)row->record->period);
}

void top_add_stack(struct top *top, const struct frame *frame, double ns)
{
	struct point point = { .site = frame->site, .caller = frame->caller, .mode = "[unknown]" };

	if (frame->site) {
		point.has_address = frame_place(frame)->has_offset;
		point.address = frame_place(frame)->offset;
	}
	add_sample(top, TOP_TIMER, &point, ns);
}

static struct spot *spot_of(GHashTable *spots, const struct symbols_place *place)
{
	struct spot key = { .file = place->file,
			    .function = place->function,
			    .stripped = place->stripped ? place->label : NULL,
			    .label = place->label };
	struct spot *spot = g_hash_table_lookup(spots, &key);

	if (spot)
		return spot;
	key.addresses = g_hash_table_new(NULL, NULL);
	spot = g_memdup2(&key, sizeof(key));
	g_hash_table_add(spots, spot);
	return spot;
}

static void count_address(struct spot *spot, const struct point *point)
{
	void *key = GSIZE_TO_POINTER(point->address);
	gsize count = GPOINTER_TO_SIZE(g_hash_table_lookup(spot->addresses, key)) + point->samples;

	g_hash_table_insert(spot->addresses, key, GSIZE_TO_POINTER(count));
	if (count > spot->most || (count == spot->most && point->address < spot->hottest)) {
		spot->most = count;
		spot->hottest = point->address;
	}
}

static GHashTable *sum_spots(const struct sampled_event *event, struct symbols *symbols)
{
	GHashTable *spots = g_hash_table_new_full(spot_hash, spot_equal, spot_free, NULL);
	GHashTableIter iter;
	void *key;

	g_hash_table_iter_init(&iter, event->points);
	while (g_hash_table_iter_next(&iter, &key, NULL)) {
		const struct point *point = key;
		struct symbols_place nowhere = { .file = point->mode };
		const struct symbols_place *place = point->site ?
							    symbols_name(symbols, point->site) :
							    &nowhere;
		struct spot *spot = spot_of(spots, place);

		spot->samples += point->samples;
		spot->weight += point->weight;
		detail_add(&spot->detail, place, point->caller, point->weight);
		if (point->has_address)
			count_address(spot, point);
	}
	return spots;
}

static int hottest_first(const void *a, const void *b)
{
	const struct spot *left = a, *right = b;

	return sort_descending(left->weight, right->weight)	  ?:
		       strcmp(left->file, right->file)		  ?:
		       g_strcmp0(left->function, right->function) ?:
		       g_strcmp0(left->stripped, right->stripped);
}

static void add_spot(struct document *doc, const struct spot *spot, double weight, gboolean crowded)
{
	g_autofree char *base_name = g_path_get_basename(spot->file);

	document_row(doc);
	document_text(doc, "function", spot->function);
	document_text(doc, "label", spot->label ?: spot->file);
	if (spot->stripped || (spot->function && strlen(spot->function) > LONGEST_WITH_PARAMETERS))
		document_cell(doc, "function", "%s", spot->label);
	else if (!spot->function && spot->most)
		document_cell(doc, "function", "? (mostly %#" G_GINT64_MODIFIER "x)",
			      spot->hottest);
	document_text(doc, "file", spot->file);
	if (crowded)
		document_cell(doc, "file", "%s", base_name);
	document_integer(doc, "samples", (gint64)spot->samples);
	document_real(doc, "share", spot->weight / weight);
	document_address(doc, "hottest", spot->most > 0, spot->hottest);
	detail_describe(doc, &spot->detail, spot->weight);
	document_csv_line(doc);
}

/* Adds a column of lines, or of callers, only if a row has any. Returns whether it did. */
static gboolean add_columns(struct document *doc, const GList *spots)
{
	gboolean lines = FALSE, callers = FALSE;

	for (guint left = document_limit(doc, G_MAXUINT, MOST_ROWS); spots && left;
	     left--, spots = spots->next) {
		const struct spot *spot = spots->data;

		lines |= spot->detail.lines != NULL;
		callers |= spot->detail.callers != NULL;
	}
	document_column(doc, "share", "share", COLUMN_SHARE);
	document_column(doc, "samples", "samples", COLUMN_NUMBER);
	document_column(doc, "function", "function", COLUMN_NAME);
	document_column(doc, "file", "file", COLUMN_NAME);
	if (lines)
		document_column(doc, "source", "hottest line", COLUMN_NAME);
	if (callers)
		document_column(doc, "caller", "called from", COLUMN_TEXT);
	return lines || callers;
}

static void add_event(struct document *doc, const struct sampled_event *event,
		      struct symbols *symbols)
{
	g_autoptr(GHashTable) sums = sum_spots(event, symbols);
	g_autoptr(GList) spots = g_list_sort(g_hash_table_get_keys(sums), hottest_first);
	const GList *link = spots;
	gboolean crowded;

	document_row(doc);
	document_text(doc, "name", event->name);
	document_integer(doc, "samples", (gint64)event->samples);
	document_heading(doc, "%s: %" G_GUINT64_FORMAT " sample%s", event->name, event->samples,
			 text_plural(event->samples));
	document_table(doc, "functions", 2);
	crowded = add_columns(doc, spots);
	for (guint left = document_rows(doc, g_list_length(spots), MOST_ROWS); left;
	     left--, link = link->next)
		add_spot(doc, link->data, event->weight, crowded);
	document_end(doc);
	document_gap(doc);
}

void top_describe(struct document *doc, const struct top *top, struct symbols *symbols)
{
	document_text(doc, "by", "function");
	document_csv(doc, "event=/name,share,samples,function,file,hottest,source,line,caller");
	document_list(doc, "events");
	for (guint i = 0; i < top->events->len; i++)
		add_event(doc, top->events->pdata[i], symbols);
	document_end(doc);
}
