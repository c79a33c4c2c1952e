// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/order.h"

#include <string.h>

#define FIRST_ROOM 4096

struct place {
	guint64 time;
	size_t offset;
};

/* Not GLib's arrays and sort: their calls would be a tenth of a ranking's time. */
struct order {
	char *records;
	char *spare_records; /* takes those that a release leaves */
	size_t size;
	size_t room; /* of each */
	struct place *places;
	struct place *spare_places;
	size_t count;
	gboolean sorted;
	order_fn *emit;
	void *data;
};

struct order *order_new(order_fn *emit, void *data)
{
	struct order *order = g_new(struct order, 1);

	*order = (struct order){ .sorted = TRUE, .emit = emit, .data = data };
	return order;
}

void order_free(struct order *order)
{
	g_free(order->records);
	g_free(order->spare_records);
	g_free(order->places);
	g_free(order->spare_places);
	g_free(order);
}

static void make_room(struct order *order, size_t size)
{
	size_t places;

	order->room = MAX(FIRST_ROOM, 2 * size);
	order->records = g_realloc(order->records, order->room);
	order->spare_records = g_realloc(order->spare_records, order->room);
	places = order->room / sizeof(struct appfp_record);
	order->places = g_renew(struct place, order->places, places);
	order->spare_places = g_renew(struct place, order->spare_places, places);
}

static const struct appfp_record *record_at(const struct order *order, size_t index)
{
	return (const void *)(order->records + order->places[index].offset);
}

static const struct place *end_of_run(const struct place *place, const struct place *end)
{
	while (place + 1 < end && place[0].time <= place[1].time)
		place++;
	return MIN(place + 1, end);
}

/* Merges the run at `left` with the next, and gives the end of that. */
static const struct place *merge_runs(struct place *to, const struct place *left,
				      const struct place *end)
{
	const struct place *middle = end_of_run(left, end), *right = middle;

	end = middle < end ? end_of_run(middle, end) : end;
	while (left < middle && right < end) {
		size_t overtakes = right->time < left->time;

		*to++ = *(overtakes ? right : left);
		right += overtakes;
		left += !overtakes;
	}
	to = mempcpy(to, left, (middle - left) * sizeof(*to));
	memcpy(to, right, (end - right) * sizeof(*to));
	return end;
}

/* It is stable. Each CPU's records are in order already, so a few merges do. */
static void sort(struct order *order)
{
	while (!order->sorted) {
		struct place *from = order->places, *to = order->spare_places;
		const struct place *at = from, *end = from + order->count;
		guint merges = 0;

		for (; at < end; merges++)
			at = merge_runs(to + (at - from), at, end);
		order->places = to;
		order->spare_places = from;
		order->sorted = merges <= 1;
	}
}

static void emit_first(struct order *order, size_t count)
{
	char *kept = order->spare_records;

	for (size_t i = 0; i < count; i++)
		order->emit(record_at(order, i), order->data);
	order->size = 0;
	for (size_t i = count; i < order->count; i++) {
		const struct appfp_record *record = record_at(order, i);

		order->places[i - count] = (struct place){ record->time, order->size };
		memcpy(kept + order->size, record, record->size);
		order->size += record->size;
	}
	order->count -= count;
	order->spare_records = order->records;
	order->records = kept;
}

void order_add(struct order *order, const struct appfp_record *record)
{
	size_t count = order->count++, offset = order->size;

	order->size += record->size;
	if (order->size > order->room)
		make_room(order, order->size);
	if (count && record->time < order->places[count - 1].time)
		order->sorted = FALSE;
	order->places[count] = (struct place){ record->time, offset };
	memcpy(order->records + offset, record, record->size);
	if (order->size + count * sizeof(struct place) > ORDER_MAX_BYTES) {
		sort(order);
		emit_first(order, count / 2);
	}
}

void order_release(struct order *order, guint64 time)
{
	size_t count = 0;

	sort(order);
	while (count < order->count && order->places[count].time <= time)
		count++;
	if (count)
		emit_first(order, count);
}
