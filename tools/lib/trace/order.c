// SPDX-License-Identifier: GPL-2.0-only
#include "trace/order.h"

#include <string.h>

struct place {
	guint64 time;
	size_t offset;
};

struct order {
	GString *records;
	GString *spare; /* takes the records that a release leaves */
	GArray *places;
	gboolean sorted;
	order_fn *emit;
	void *data;
};

struct order *order_new(order_fn *emit, void *data)
{
	struct order *order = g_new(struct order, 1);

	*order = (struct order){
		.records = g_string_new(NULL),
		.spare = g_string_new(NULL),
		.places = g_array_new(FALSE, FALSE, sizeof(struct place)),
		.sorted = TRUE,
		.emit = emit,
		.data = data,
	};
	return order;
}

void order_free(struct order *order)
{
	g_string_free(order->records, TRUE);
	g_string_free(order->spare, TRUE);
	g_array_unref(order->places);
	g_free(order);
}

static struct place *place_at(const struct order *order, guint index)
{
	return &g_array_index(order->places, struct place, index);
}

static const struct appfp_record *record_at(const struct order *order, guint index)
{
	return (const void *)(order->records->str + place_at(order, index)->offset);
}

static int by_time(const void *a, const void *b)
{
	const struct place *left = a, *right = b;

	return (left->time > right->time) - (left->time < right->time);
}

static void sort(struct order *order)
{
	/* GLib promises a stable sort. */
	if (!order->sorted)
		g_array_sort(order->places, by_time);
	order->sorted = TRUE;
}

static void emit_first(struct order *order, guint count)
{
	GString *kept = g_string_truncate(order->spare, 0);

	for (guint i = 0; i < count; i++)
		order->emit(record_at(order, i), order->data);
	g_array_remove_range(order->places, 0, count);
	for (guint i = 0; i < order->places->len; i++) {
		const struct appfp_record *record = record_at(order, i);

		place_at(order, i)->offset = kept->len;
		g_string_append_len(kept, (const char *)record, record->size);
	}
	order->spare = order->records;
	order->records = kept;
}

void order_add(struct order *order, const struct appfp_record *record)
{
	guint count = order->places->len;
	struct place place = { record->time, order->records->len };

	if (count && place.time < place_at(order, count - 1)->time)
		order->sorted = FALSE;
	g_array_append_val(order->places, place);
	g_string_append_len(order->records, (const char *)record, record->size);
	if (order->records->len + count * sizeof(place) > ORDER_MAX_BYTES) {
		sort(order);
		emit_first(order, count / 2);
	}
}

void order_release(struct order *order, guint64 time)
{
	guint count = 0;

	sort(order);
	while (count < order->places->len && place_at(order, count)->time <= time)
		count++;
	if (count)
		emit_first(order, count);
}
