// SPDX-License-Identifier: GPL-2.0-only
#include "input/trace/framer.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

GQuark trace_error_quark(void)
{
	return g_quark_from_static_string("appfp-trace-error");
}

struct framer *framer_new(void)
{
	struct framer *framer = g_new0(struct framer, 1);

	framer->bytes = g_byte_array_sized_new(APPFP_RECORD_MAX);
	return framer;
}

void framer_free(struct framer *framer)
{
	g_byte_array_unref(framer->bytes);
	g_free(framer);
}

void *framer_room(struct framer *framer, size_t size)
{
	guint pending = framer_pending(framer);

	g_byte_array_remove_range(framer->bytes, 0, framer->used);
	framer->used = 0;
	g_byte_array_set_size(framer->bytes, pending + size);
	return g_byte_array_set_size(framer->bytes, pending)->data + pending;
}

void framer_filled(struct framer *framer, size_t size)
{
	g_byte_array_set_size(framer->bytes, framer->bytes->len + size);
}

void framer_feed(struct framer *framer, const void *bytes, size_t size)
{
	void *room = framer_room(framer, size);

	if (size)
		memcpy(room, bytes, size);
	framer_filled(framer, size);
}

static gboolean take(struct framer *framer, size_t size)
{
	if (framer_pending(framer) < size)
		return FALSE;
	framer->used += size;
	framer->offset += size;
	return TRUE;
}

static gboolean take_header(struct framer *framer, GError **error)
{
	const struct appfp_trace_header *header = (const void *)framer->bytes->data;

	if (memcmp(header, APPFP_TRACE_MAGIC, MIN(framer_pending(framer), FRAMER_MAGIC_SIZE))) {
		g_set_error(error, TRACE_ERROR, TRACE_ERROR_NOT_A_TRACE,
			    "not an appfp trace; make one with 'appfp record' or 'cat /dev/appfp'");
		return FALSE;
	}
	if (framer_pending(framer) < sizeof(*header))
		return FALSE;
	if (header->version > APPFP_TRACE_VERSION) {
		g_set_error(
			error, TRACE_ERROR, TRACE_ERROR_NEWER,
			"the trace has format %u and this program reads up to %u; use a newer appfp",
			header->version, APPFP_TRACE_VERSION);
		return FALSE;
	}
	if (!header->version || !framer_is_size(header->size, sizeof(*header))) {
		g_set_error(error, TRACE_ERROR, TRACE_ERROR_NOT_A_TRACE,
			    "the trace's header is damaged; copy or record it again");
		return FALSE;
	}
	return take(framer, header->size);
}

const struct appfp_record *framer_next_or_explain(struct framer *framer, GError **error)
{
	const struct appfp_record *record;
	const char *fault;

	if (!framer->offset && !take_header(framer, error))
		return NULL;
	if (framer_pending(framer) < sizeof(*record))
		return NULL;
	record = (const void *)(framer->bytes->data + framer->used);
	fault = framer_find_fault(record);
	if (fault) {
		g_set_error(error, TRACE_ERROR, TRACE_ERROR_DAMAGED,
			    "at byte %" G_GUINT64_FORMAT " %s", framer->offset, fault);
		return NULL;
	}
	return take(framer, record->size) ? record : NULL;
}

gboolean framer_finish(const struct framer *framer, GError **error)
{
	if (framer->offset)
		return TRUE;
	g_set_error(error, TRACE_ERROR, TRACE_ERROR_EMPTY, "%s; record it again",
		    framer_pending(framer) ? "the trace ends inside its header" :
					     "empty, so not an appfp trace");
	return FALSE;
}
