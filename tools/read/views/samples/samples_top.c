// SPDX-License-Identifier: GPL-2.0-only
#include "samples_top.h"

#include "read/output/table.h"
#include "util/sort.h"
#include "util/text.h"

#define MOST_ROWS 15

static const char *const columns[] = { "event", "share",   "samples", "function",
				       "file",	"hottest", NULL };

struct spot {
	const char *file;
	const char *function;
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

	return g_direct_hash(spot->file) * 31 + g_direct_hash(spot->function);
}

static gboolean spot_equal(const void *a, const void *b)
{
	const struct spot *left = a, *right = b;

	return left->file == right->file && left->function == right->function;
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
	struct spot key = { .file = row->place.file ?: mode, .function = row->place.function };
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
	if (row->place.file)
		count_address(spot, row->place.has_offset ? row->place.offset : row->record->ip);
}

static int hottest_first(const void *a, const void *b)
{
	const struct spot *left = a, *right = b;

	return sort_descending(left->weight, right->weight) ?:
		       strcmp(left->file, right->file)	    ?:
		       g_strcmp0(left->function, right->function);
}

static GList *spots_of(const struct sampled_event *event)
{
	return g_list_sort(g_hash_table_get_keys(event->spots), hottest_first);
}

static json_t *describe_spots(const struct sampled_event *event)
{
	g_autoptr(GList) spots = spots_of(event);
	json_t *list = json_array();

	for (const GList *link = spots; link; link = link->next) {
		const struct spot *spot = link->data;

		json_array_append_new(
			list, json_pack("{s:s?, s:s, s:I, s:f, s:o?}", "function", spot->function,
					"file", spot->file, "samples", (json_int_t)spot->samples,
					"share", spot->weight / event->weight, "hottest",
					spot->most ? samples_rows_hex(spot->hottest) : NULL));
	}
	return list;
}

static void print_json(const struct sampled_event *event)
{
	data_json_item(json_pack("{s:s, s:I, s:o}", "name", event->name, "samples",
				 (json_int_t)event->samples, "functions", describe_spots(event)));
}

static void print_csv(const struct sampled_event *event)
{
	g_autoptr(json_t) rows = describe_spots(event);

	for (size_t i = 0; i < json_array_size(rows); i++) {
		data_set_text(json_array_get(rows, i), "event", event->name);
		data_csv_row(columns, json_array_get(rows, i));
	}
}

static void print_table(const struct sampled_event *event, gboolean all)
{
	g_autoptr(GList) spots = spots_of(event);
	struct table *table = table_new(2);
	GList *link = spots;

	table_heading("%s: %" G_GUINT64_FORMAT " sample%s", event->name, event->samples,
		      text_plural(event->samples));
	table_column(table, "share", TABLE_RIGHT);
	table_column(table, "samples", TABLE_RIGHT);
	table_column(table, "function", TABLE_NAME);
	table_column(table, "file", TABLE_NAME);
	for (guint i = 0; link && (all || i < MOST_ROWS); i++, link = link->next) {
		const struct spot *spot = link->data;

		table_cellf(table, "%.1f%%", 100 * spot->weight / event->weight);
		table_cellf(table, "%" G_GUINT64_FORMAT, spot->samples);
		if (spot->function || !spot->most)
			table_cell(table, spot->function ?: "-");
		else
			table_cellf(table, "? (mostly %#" G_GINT64_MODIFIER "x)", spot->hottest);
		table_cell(table, spot->file);
	}
	table_print_folded(table, g_list_length(link));
	table_gap();
}

void top_print(const struct top *top, const struct study *study)
{
	if (study->format == FORMAT_JSON)
		data_json_begin(json_pack("{s:s}", "by", "function"), "events");
	else if (study->format == FORMAT_CSV)
		data_csv_header(columns);
	for (guint i = 0; i < top->events->len; i++) {
		if (study->format == FORMAT_JSON)
			print_json(top->events->pdata[i]);
		else if (study->format == FORMAT_CSV)
			print_csv(top->events->pdata[i]);
		else
			print_table(top->events->pdata[i], study->all);
	}
}
