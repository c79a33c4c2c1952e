// SPDX-License-Identifier: GPL-2.0-only
#include "samples_top.h"

#include "util/sort.h"
#include "util/text.h"

#define MOST_ROWS 15

struct spot {
	const char *file;
	const char *function;
	const char *stripped; /* in place of a function, its label */
	guint64 samples;
	double weight;	       /* the sum of the periods, which can differ between inputs */
	GHashTable *addresses; /* how many samples each has: an offset in the file, or else an ip */
	guint64 hottest;
	gsize most;
};

struct sampled_event {
	const char *name;
	guint64 samples;
	double weight;
	GHashTable *spots;
};

struct top {
	GPtrArray *events;
};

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
	g_free(spot);
}

static void event_free(void *data)
{
	struct sampled_event *event = data;

	g_hash_table_unref(event->spots);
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
	event->spots = g_hash_table_new_full(spot_hash, spot_equal, spot_free, NULL);
	g_ptr_array_add(top->events, event);
	return event;
}

static struct spot *spot_of(struct sampled_event *event, const struct sample_row *row)
{
	const char *mode = row->record->flags & APPFP_SAMPLE_KERNEL ? "[kernel]" : "[user]";
	struct spot key = { .file = row->place.file ?: mode,
			    .function = row->place.function,
			    .stripped = row->place.stripped ? row->place.label : NULL };
	struct spot *spot = g_hash_table_lookup(event->spots, &key);

	if (spot)
		return spot;
	key.addresses = g_hash_table_new(NULL, NULL);
	spot = g_memdup2(&key, sizeof(key));
	g_hash_table_add(event->spots, spot);
	return spot;
}

static void count_address(struct spot *spot, guint64 address)
{
	void *key = GSIZE_TO_POINTER(address);
	gsize count = GPOINTER_TO_SIZE(g_hash_table_lookup(spot->addresses, key)) + 1;

	g_hash_table_insert(spot->addresses, key, GSIZE_TO_POINTER(count));
	if (count > spot->most) {
		spot->most = count;
		spot->hottest = address;
	}
}

void top_add(struct top *top, const struct sample_row *row)
{
	struct sampled_event *event = event_named(top, row->event);
	double weight = (double)MAX(row->record->period, 1);
	struct spot *spot = spot_of(event, row);

	event->samples++;
	event->weight += weight;
	spot->samples++;
	spot->weight += weight;
	if (row->place.has_offset || (row->record->flags & APPFP_SAMPLE_IP))
		count_address(spot, row->place.has_offset ? row->place.offset : row->record->ip);
}

static int hottest_first(const void *a, const void *b)
{
	const struct spot *left = a, *right = b;

	return sort_descending(left->weight, right->weight)	  ?:
		       strcmp(left->file, right->file)		  ?:
		       g_strcmp0(left->function, right->function) ?:
		       g_strcmp0(left->stripped, right->stripped);
}

static void add_spot(struct document *doc, const struct spot *spot, double weight)
{
	document_row(doc);
	document_text(doc, "function", spot->function);
	if (spot->stripped)
		document_cell(doc, "function", "%s", spot->stripped);
	else if (!spot->function && spot->most)
		document_cell(doc, "function", "? (mostly %#" G_GINT64_MODIFIER "x)",
			      spot->hottest);
	document_text(doc, "file", spot->file);
	document_integer(doc, "samples", (gint64)spot->samples);
	document_real(doc, "share", spot->weight / weight);
	document_address(doc, "hottest", spot->most > 0, spot->hottest);
	document_csv_line(doc);
}

static void add_event(struct document *doc, const struct sampled_event *event)
{
	g_autoptr(GList) spots = g_list_sort(g_hash_table_get_keys(event->spots), hottest_first);
	const GList *link = spots;

	document_row(doc);
	document_text(doc, "name", event->name);
	document_integer(doc, "samples", (gint64)event->samples);
	document_heading(doc, "%s: %" G_GUINT64_FORMAT " sample%s", event->name, event->samples,
			 text_plural(event->samples));
	document_table(doc, "functions", 2);
	document_column(doc, "share", "share", COLUMN_SHARE);
	document_column(doc, "samples", "samples", COLUMN_NUMBER);
	document_column(doc, "function", "function", COLUMN_NAME);
	document_column(doc, "file", "file", COLUMN_NAME);
	for (guint left = document_rows(doc, g_list_length(spots), MOST_ROWS); left;
	     left--, link = link->next)
		add_spot(doc, link->data, event->weight);
	document_end(doc);
	document_gap(doc);
}

void top_describe(struct document *doc, const struct top *top)
{
	document_text(doc, "by", "function");
	document_csv(doc, "event=/name,share,samples,function,file,hottest");
	document_list(doc, "events");
	for (guint i = 0; i < top->events->len; i++)
		add_event(doc, top->events->pdata[i]);
	document_end(doc);
}
