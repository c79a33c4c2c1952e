// SPDX-License-Identifier: GPL-2.0-only
#include "pprof.h"

#include "common/content.h"
#include "model/stacks/frames.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#define GZIP_WINDOW (MAX_WBITS + 16)
#define DEFAULT_MEMORY 8

/* The numbers of the fields in profile.proto. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE = 2,
	PROFILE_MAPPING = 3,
	PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5,
	PROFILE_STRING = 6,
	PROFILE_TIME = 9,
	PROFILE_DURATION = 10,
	PROFILE_DEFAULT_TYPE = 14,
	ID = 1, /* of a mapping, a location or a function */
	TYPE_NAME = 1,
	TYPE_UNIT = 2,
	SAMPLE_LOCATION = 1,
	SAMPLE_VALUE = 2,
	SAMPLE_LABEL = 3,
	LABEL_KEY = 1,
	LABEL_TEXT = 2,
	MAPPING_FILE = 5,
	MAPPING_HAS_FUNCTIONS = 7,
	LOCATION_MAPPING = 2,
	LOCATION_ADDRESS = 3,
	LOCATION_LINE = 4,
	LINE_FUNCTION = 1,
	LINE_NUMBER = 2,
	FUNCTION_NAME = 2,
	FUNCTION_SOURCE = 4,
};

enum wire_type {
	WIRE_NUMBER = 0,
	WIRE_BYTES = 2,
};

/* A message's fields may come in any order, so each thing is written when it is first needed. */
struct pprof {
	GByteArray *profile;
	/* Each of these gives the number that a thing has in the profile, from 1. */
	GHashTable *strings;
	GHashTable *mappings;  /* by the number of the file's name */
	GHashTable *functions; /* by the numbers of the name and the source */
	GHashTable *locations; /* by place, or by interned label */
};

static void put_varint(GByteArray *out, guint64 value)
{
	do {
		guint8 byte = (value & 0x7f) | (value > 0x7f ? 0x80 : 0);

		g_byte_array_append(out, &byte, 1);
	} while (value >>= 7);
}

static void put_number(GByteArray *out, guint field, guint64 value)
{
	put_varint(out, field << 3 | WIRE_NUMBER);
	put_varint(out, value);
}

static void put_bytes(GByteArray *out, guint field, const void *bytes, guint size)
{
	put_varint(out, field << 3 | WIRE_BYTES);
	put_varint(out, size);
	g_byte_array_append(out, bytes, size);
}

/* Frees the message. */
static void put_message(GByteArray *out, guint field, GByteArray *message)
{
	put_bytes(out, field, message->data, message->len);
	g_byte_array_unref(message);
}

static GByteArray *pair(guint field, guint64 value, guint other_field, guint64 other_value)
{
	GByteArray *message = g_byte_array_new();

	put_number(message, field, value);
	put_number(message, other_field, other_value);
	return message;
}

/* Sets the key's number in a table, and returns whether the key is new there. */
static gboolean enter(GHashTable *table, const void *key, guint *number)
{
	*number = GPOINTER_TO_UINT(g_hash_table_lookup(table, key));
	if (*number)
		return FALSE;
	*number = g_hash_table_size(table) + 1;
	return g_hash_table_insert(table, (void *)key, GUINT_TO_POINTER(*number));
}

/* The text outlasts the profile. Strings count from 0, which is the empty one. */
static guint string_of(struct pprof *pprof, const char *text)
{
	guint number;

	if (enter(pprof->strings, text, &number))
		put_bytes(pprof->profile, PROFILE_STRING, text, strlen(text));
	return number - 1;
}

/* pprof would look for the file, unless it is told that the functions are named. */
static guint mapping_of(struct pprof *pprof, const char *file)
{
	guint name = string_of(pprof, file), id;
	GByteArray *mapping;

	if (!enter(pprof->mappings, GUINT_TO_POINTER(name), &id))
		return id;
	mapping = pair(ID, id, MAPPING_FILE, name);
	put_number(mapping, MAPPING_HAS_FUNCTIONS, TRUE);
	put_message(pprof->profile, PROFILE_MAPPING, mapping);
	return id;
}

static guint function_of(struct pprof *pprof, const struct symbols_frame *frame)
{
	gsize name = string_of(pprof, frame->label), source = string_of(pprof, frame->source ?: "");
	GByteArray *function;
	guint id;

	if (!enter(pprof->functions, GSIZE_TO_POINTER(source << 32 | name), &id))
		return id;
	function = pair(ID, id, FUNCTION_NAME, name);
	put_number(function, FUNCTION_SOURCE, source);
	put_message(pprof->profile, PROFILE_FUNCTION, function);
	return id;
}

static guint location_of(struct pprof *pprof, const void *key, const struct symbols_place *place)
{
	GByteArray *location;
	guint id;

	if (!enter(pprof->locations, key, &id))
		return id;
	location = pair(ID, id, LOCATION_ADDRESS, place->has_offset ? place->offset : 0);
	if (place->file)
		put_number(location, LOCATION_MAPPING, mapping_of(pprof, place->file));
	for (guint i = place->nr_frames; i--;)
		put_message(location, LOCATION_LINE,
			    pair(LINE_FUNCTION, function_of(pprof, &place->frames[i]), LINE_NUMBER,
				 place->frames[i].source ? MAX(place->frames[i].line, 0) : 0));
	put_message(pprof->profile, PROFILE_LOCATION, location);
	return id;
}

/* Adds a frame that is only a name. */
static void put_mark(struct pprof *pprof, GByteArray *sample, const char *text)
{
	const struct symbols_frame frame = { .label = g_intern_string(text) };
	const struct symbols_place place = { .nr_frames = 1, .frames = &frame };

	put_number(sample, SAMPLE_LOCATION, location_of(pprof, frame.label, &place));
}

static void put_label(struct pprof *pprof, GByteArray *sample, const char *key, const char *text)
{
	if (text)
		put_message(sample, SAMPLE_LABEL,
			    pair(LABEL_KEY, string_of(pprof, key), LABEL_TEXT,
				 string_of(pprof, text)));
}

static void put_type(struct pprof *pprof, const char *name)
{
	put_message(pprof->profile, PROFILE_SAMPLE_TYPE,
		    pair(TYPE_NAME, string_of(pprof, name), TYPE_UNIT,
			 string_of(pprof, "nanoseconds")));
}

struct pprof *pprof_new(guint64 start_ns, guint64 duration_ns)
{
	struct pprof *pprof = g_new(struct pprof, 1);

	*pprof = (struct pprof){
		.profile = g_byte_array_new(),
		.strings = g_hash_table_new(g_str_hash, g_str_equal),
		.mappings = g_hash_table_new(NULL, NULL),
		.functions = g_hash_table_new(NULL, NULL),
		.locations = g_hash_table_new(NULL, NULL),
	};
	string_of(pprof, "");
	put_type(pprof, "cpu");
	put_type(pprof, "wall");
	put_number(pprof->profile, PROFILE_DEFAULT_TYPE, string_of(pprof, "wall"));
	put_number(pprof->profile, PROFILE_TIME, start_ns);
	put_number(pprof->profile, PROFILE_DURATION, duration_ns);
	return pprof;
}

void pprof_add(struct pprof *pprof, const struct stack_sum *sum)
{
	g_autofree char *wait = g_strdup_printf("[%s]", cause_kind_name(sum->kind));
	guint64 ns = (guint64)round(MIN(sum->ns, G_MAXINT64 / 2));
	GByteArray *sample = g_byte_array_new();

	if (sum->state != TIME_CPU)
		put_mark(pprof, sample, wait);
	if (!sum->frame)
		put_mark(pprof, sample, FRAMES_NONE);
	for (const struct frame *frame = sum->frame; frame; frame = frame->caller)
		put_number(sample, SAMPLE_LOCATION,
			   location_of(pprof, frame_place(frame), frame_place(frame)));
	put_number(sample, SAMPLE_VALUE, sum->state == TIME_CPU ? ns : 0);
	put_number(sample, SAMPLE_VALUE, ns);
	put_label(pprof, sample, "program", sum->program);
	put_label(pprof, sample, "cause", cause_kind_name(sum->kind));
	put_label(pprof, sample, "name", sum->name);
	put_message(pprof->profile, PROFILE_SAMPLE, sample);
}

static GByteArray *gzip(const GByteArray *plain)
{
	gz_header header = { .comment = (Bytef *)CONTENT_PROFILE_MARK };
	z_stream stream = { .next_in = plain->data, .avail_in = plain->len };
	GByteArray *packed = g_byte_array_new();

	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, DEFAULT_MEMORY,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		g_error("zlib has no memory");
	deflateSetHeader(&stream, &header);
	g_byte_array_set_size(packed, deflateBound(&stream, plain->len));
	stream.next_out = packed->data;
	stream.avail_out = packed->len;
	deflate(&stream, Z_FINISH);
	g_byte_array_set_size(packed, stream.total_out);
	deflateEnd(&stream);
	return packed;
}

GByteArray *pprof_finish(struct pprof *pprof)
{
	GByteArray *packed = gzip(pprof->profile);

	g_byte_array_unref(pprof->profile);
	g_hash_table_unref(pprof->strings);
	g_hash_table_unref(pprof->mappings);
	g_hash_table_unref(pprof->functions);
	g_hash_table_unref(pprof->locations);
	g_free(pprof);
	return packed;
}
