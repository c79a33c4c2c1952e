// SPDX-License-Identifier: GPL-2.0-only
#include "record/inserter.h"

#include <appfp/calls.h>
#include <string.h>

#include "input/trace/framer.h"

#define TYPES(first, last) ((2ULL << (last)) - (1ULL << (first)))
/* The records that can come with each system call. */
#define DETAILS                                                       \
	(TYPES(APPFP_RECORD_CALL_ENTRY, APPFP_RECORD_DISCOVERY - 1) | \
	 TYPES(APPFP_RECORD_OBJECT, APPFP_RECORD_UNCOUNTED))

struct listener {
	inserter_fn *see;
	void *data;
};

struct inserter {
	struct framer *framer;
	void *room; /* the framer's */
	GArray *listeners;
	GByteArray *output;
	GArray *index;
	GByteArray *added; /* and not in the output yet */
	GByteArray *substitute;
	const guint8 *run; /* records in the framer that are next for the output */
	size_t run_size;
	size_t header_left;
	guint64 feeds;
	guint64 promise;
	guint64 latest;
	guint64 hold;
	gboolean ended;
	gboolean replaced; /* the record that the listeners are seeing */
};

struct inserter *inserter_new(void)
{
	struct inserter *inserter = g_new(struct inserter, 1);

	*inserter = (struct inserter){
		.framer = framer_new(),
		.listeners = g_array_new(FALSE, FALSE, sizeof(struct listener)),
		.output = g_byte_array_new(),
		.index = g_array_new(FALSE, FALSE, sizeof(guint)),
		.added = g_byte_array_new(),
		.substitute = g_byte_array_new(),
		.header_left = sizeof(struct appfp_trace_header),
		.hold = INSERTER_NO_HOLD,
	};
	return inserter;
}

void inserter_free(struct inserter *inserter)
{
	framer_free(inserter->framer);
	g_array_unref(inserter->listeners);
	g_byte_array_unref(inserter->output);
	g_array_unref(inserter->index);
	g_byte_array_unref(inserter->added);
	g_byte_array_unref(inserter->substitute);
	g_free(inserter);
}

void inserter_listen(struct inserter *inserter, inserter_fn *see, void *data)
{
	struct listener listener = { see, data };

	g_array_append_val(inserter->listeners, listener);
}

static void put_run(struct inserter *inserter)
{
	g_byte_array_append(inserter->output, inserter->run, inserter->run_size);
	inserter->run_size = 0;
}

/* Most records pass unchanged, and are copied together. */
static void pass(struct inserter *inserter, const void *records, size_t size)
{
	if (!inserter->run_size)
		inserter->run = records;
	inserter->run_size += size;
}

static void index_next(struct inserter *inserter)
{
	guint offset = inserter->output->len + inserter->run_size;

	g_array_append_val(inserter->index, offset);
}

static void put(struct inserter *inserter, const struct appfp_record *record)
{
	put_run(inserter);
	index_next(inserter);
	g_byte_array_append(inserter->output, (const void *)record, record->size);
}

static void put_added(struct inserter *inserter)
{
	GByteArray *added = inserter->added;

	for (size_t at = 0; at < added->len;) {
		struct appfp_record *record = (void *)(added->data + at);

		record->time = MAX(record->time, inserter->promise);
		put(inserter, record);
		at += record->size;
	}
	g_byte_array_set_size(added, 0);
}

static void put_round(struct inserter *inserter, struct appfp_record round)
{
	inserter->promise = MAX(inserter->promise, MIN(round.time, inserter->hold));
	round.time = inserter->promise;
	round.size = sizeof(round);
	put(inserter, &round);
}

static void put_substitute(struct inserter *inserter)
{
	put_run(inserter);
	put_added(inserter);
	if (inserter->substitute->len)
		put(inserter, (const void *)inserter->substitute->data);
	inserter->replaced = FALSE;
}

static gboolean is_preamble(guint16 type)
{
	return type <= APPFP_RECORD_EVENT || type == APPFP_RECORD_DISCOVERY;
}

static void take(struct inserter *inserter, const struct appfp_record *record)
{
	gboolean closes = record->type == APPFP_RECORD_ROUND || record->type == APPFP_RECORD_END;

	if (record->type == APPFP_RECORD_RECORDING)
		inserter->promise = record->time;
	for (guint i = 0; i < inserter->listeners->len; i++) {
		struct listener *listener = &g_array_index(inserter->listeners, struct listener, i);

		listener->see(inserter, record, listener->data);
	}
	if (inserter->replaced) {
		put_substitute(inserter);
		return;
	}
	if (!closes) {
		index_next(inserter);
		pass(inserter, record, record->size);
	}
	if (inserter->added->len && !is_preamble(record->type))
		put_added(inserter);
	if (record->type == APPFP_RECORD_ROUND)
		put_round(inserter, *record);
	else if (closes)
		put(inserter, record);
	inserter->ended |= record->type == APPFP_RECORD_END;
}

/* The recorder handles these in bulk, since it runs at the expense of the program that it records. */
static void pass_details(struct inserter *inserter)
{
	size_t size;
	const void *records = framer_skip(inserter->framer, DETAILS, &size);

	pass(inserter, records, size);
}

void *inserter_room(struct inserter *inserter, size_t size)
{
	return inserter->room = framer_room(inserter->framer, size);
}

void inserter_feed(struct inserter *inserter, size_t size)
{
	size_t header = MIN(size, inserter->header_left);
	const struct appfp_record *record;

	g_byte_array_append(inserter->output, inserter->room, header);
	inserter->header_left -= header;
	inserter->feeds++;
	framer_filled(inserter->framer, size);
	while ((record = framer_next(inserter->framer, NULL))) {
		inserter->latest = MAX(inserter->latest, record->time);
		take(inserter, record);
		if (!inserter->added->len)
			pass_details(inserter);
	}
	put_run(inserter);
}

const GByteArray *inserter_output(const struct inserter *inserter)
{
	return inserter->output;
}

const struct appfp_record *inserter_record(const struct inserter *inserter, guint number,
					   size_t size)
{
	const struct appfp_record *record;
	guint offset;

	if (number >= inserter->index->len)
		return NULL;
	offset = g_array_index(inserter->index, guint, number);
	record = (const void *)(inserter->output->data + offset);
	return offset + record->size <= size ? record : NULL;
}

void inserter_clear(struct inserter *inserter)
{
	g_byte_array_set_size(inserter->output, 0);
	g_array_set_size(inserter->index, 0);
}

gboolean inserter_add(struct inserter *inserter, guint16 type, const void *record, size_t size,
		      const char *text)
{
	static const guint8 padding[APPFP_RECORD_ALIGN];
	size_t text_size = text ? strlen(text) + 1 : 0, at = inserter->added->len;
	size_t padding_size = -(size + text_size) % APPFP_RECORD_ALIGN;
	struct appfp_record *head;

	if (inserter->ended || size + text_size > APPFP_RECORD_MAX)
		return FALSE;
	g_byte_array_append(inserter->added, record, size);
	g_byte_array_append(inserter->added, (const guint8 *)text, text_size);
	g_byte_array_append(inserter->added, padding, padding_size);
	head = (void *)(inserter->added->data + at);
	head->type = type;
	head->size = inserter->added->len - at;
	head->cpu = APPFP_NO_CPU;
	return TRUE;
}

void inserter_replace(struct inserter *inserter, const struct appfp_record *record)
{
	g_byte_array_set_size(inserter->substitute, 0);
	if (record)
		g_byte_array_append(inserter->substitute, (const void *)record, record->size);
	inserter->replaced = TRUE;
}

guint64 inserter_latest(const struct inserter *inserter)
{
	return inserter->latest;
}

guint64 inserter_feeds(const struct inserter *inserter)
{
	return inserter->feeds;
}

void inserter_hold(struct inserter *inserter, guint64 time)
{
	inserter->hold = time;
}

guint64 inserter_held(const struct inserter *inserter)
{
	return inserter->hold;
}
