// SPDX-License-Identifier: GPL-2.0-only
/*
 * Changes a trace record by record, an ELF file in place, and text number by number. Nearly every
 * change to plain bytes would stop the framer or the parser, and so never reach the analysis.
 */
#include <appfp/trace.h>
#include <elf.h>
#include <string.h>

#include "fuzz.h"

#define pick(array) (array)[g_random_int_range(0, G_N_ELEMENTS(array))]

static guint below(size_t limit)
{
	return g_random_int_range(0, (gint32)limit);
}

static struct appfp_record *record_at(const GString *file, size_t offset)
{
	return (struct appfp_record *)(file->str + offset);
}

/* The offsets of the whole records. */
static GArray *find_records(const GString *file)
{
	GArray *offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
	size_t at = sizeof(struct appfp_trace_header);

	while (at + sizeof(struct appfp_record) <= file->len) {
		size_t size = record_at(file, at)->size;

		if (size < sizeof(struct appfp_record) || size % APPFP_RECORD_ALIGN ||
		    at + size > file->len)
			break;
		g_array_append_val(offsets, at);
		at += size;
	}
	return offsets;
}

static size_t any_record(const GArray *offsets)
{
	return g_array_index(offsets, size_t, below(offsets->len));
}

static guint64 odd_value(guint64 old)
{
	guint64 power = 1ULL << below(64);
	const guint64 values[] = {
		0, below(8), old + 1, old - 1, old + power, old ^ power, power - 1, G_MAXUINT64,
	};

	return pick(values);
}

static void change_value(char *field, size_t width)
{
	guint64 value = 0;

	memcpy(&value, field, width);
	value = odd_value(value);
	memcpy(field, &value, width);
}

/* Any field but the type and the size. */
static void change_field(struct appfp_record *record, size_t at, size_t width)
{
	if (at >= offsetof(struct appfp_record, cpu) && at + width <= record->size)
		change_value((char *)record + at, width);
}

/* One field in many records of a type, since the analysis shrugs off a single odd slice. */
static void change_column(GString *file, const GArray *offsets, const struct appfp_record *model,
			  size_t word)
{
	guint64 value = odd_value(((const guint64 *)model)[word]);
	guint type = model->type, step = 1 + below(3);
	gboolean add = g_random_boolean();

	for (guint i = below(offsets->len) * below(2); i < offsets->len; i += step) {
		struct appfp_record *record = record_at(file, g_array_index(offsets, size_t, i));
		guint64 *field = (guint64 *)record + word;

		if (record->type == type && word < record->size / sizeof(*field))
			*field = value + (add ? *field : 0);
	}
}

static void change_records(GString *file, const GArray *offsets)
{
	size_t at = any_record(offsets), to = any_record(offsets), width = 1 << below(4);
	struct appfp_record *record = record_at(file, at), *other = record_at(file, to);
	size_t size = record->size, word = 1 + below(size / sizeof(guint64) - 1);

	switch (below(9)) {
	case 0:
		g_string_erase(file, (gssize)at, (gssize)(to > at && !below(4) ? to - at : size));
		break;
	case 1:
		g_string_insert_len(file, (gssize)to, file->str + at, (gssize)size);
		break;
	case 2:
		record->type = g_random_boolean() ? other->type : below(64);
		break;
	case 3:
		/* An id, or a time, that means something elsewhere. */
		((guint64 *)record)[word] =
			((guint64 *)other)[below(other->size / sizeof(guint64))];
		break;
	case 4:
		LLVMFuzzerMutate((uint8_t *)&record->cpu, size - offsetof(struct appfp_record, cpu),
				 size - offsetof(struct appfp_record, cpu));
		break;
	case 5:
		change_column(file, offsets, record, word);
		break;
	default:
		change_field(record, below(size / width) * width, width);
	}
}

static void change_number(GString *file)
{
	static const char *const numbers[] = {
		"0",	"1",	 "-1",	   "0.000000001", "4294967296", "9223372036854775807",
		"1e29", "1e308", "1e-320", "99999999",	  "null",	"",
	};
	size_t at = below(file->len);

	at += strcspn(file->str + at, "0123456789");
	g_string_erase(file, (gssize)at, (gssize)strspn(file->str + at, "0123456789."));
	g_string_insert(file, (gssize)at, pick(numbers));
}

static void change_line(GString *file)
{
	size_t at = below(file->len), to = below(file->len), size;

	at += strcspn(file->str + at, "\n");
	to += strcspn(file->str + to, "\n");
	size = at < file->len ? 1 + strcspn(file->str + at + 1, "\n") : 0;
	if (g_random_boolean())
		g_string_erase(file, (gssize)at, (gssize)size);
	else
		g_string_insert_len(file, (gssize)to, file->str + at, (gssize)size);
}

/* The parts of an ELF file are found by their offsets, so none may move. */
static void change_in_place(GString *file)
{
	size_t width = 1 << below(4), fields = file->len / width;
	char *field = file->str + below(fields) * width;

	if (below(2))
		change_value(field, width);
	else if (below(2))
		memmove(field, file->str + below(fields) * width, width);
	else
		LLVMFuzzerMutate((uint8_t *)field, width, width);
}

/* Returns FALSE to leave the file to libFuzzer. */
static gboolean change_file(GString *file)
{
	g_autoptr(GArray) offsets = NULL;

	if (g_str_has_prefix(file->str, APPFP_TRACE_MAGIC)) {
		offsets = find_records(file);
		if (!offsets->len || !below(16))
			return FALSE;
		change_records(file, offsets);
		return TRUE;
	}
	if (g_str_has_prefix(file->str, ELFMAG) && file->len > EI_NIDENT) {
		change_in_place(file);
		return below(64);
	}
	if (!g_str_is_ascii(file->str) || g_random_boolean())
		return FALSE;
	if (below(3))
		change_number(file);
	else
		change_line(file);
	return TRUE;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned int seed)
{
	g_autoptr(GString) file = NULL;

	if (size < 2)
		return LLVMFuzzerMutate(data, size, most);
	g_random_set_seed(seed);
	file = g_string_new_len((const char *)data, (gssize)size - 1);
	if (!change_file(file) || file->len >= most)
		return LLVMFuzzerMutate(data, size, most);
	g_string_append_c(file, (char)(below(4) ? data[size - 1] : below(256)));
	memcpy(data, file->str, file->len);
	return file->len;
}
