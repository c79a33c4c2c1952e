// SPDX-License-Identifier: GPL-2.0-only
#include "samples_rows.h"

#include <stdio.h>

#include "util/text.h"

#define EVENT_WIDTH 14
#define PROGRAM_WIDTH 15

static const char *const columns[] = {
	"time_ns", "event",  "pid",	     "tid",	"cpu",	       "clock", "ip",
	"program", "period", "mode",	     "exact",	"function",    "file",	"offset",
	"source",  "line",   "data_address", "latency", "data_source", NULL,
};

json_t *samples_rows_hex(guint64 value)
{
	return json_sprintf("0x%" G_GINT64_MODIFIER "x", value);
}

static const char *clock_of(const struct appfp_sample *sample)
{
	return sample->flags & APPFP_SAMPLE_HARDWARE_TIME ? "hardware" : "software";
}

static json_t *hex_if(gboolean known, guint64 value)
{
	return known ? samples_rows_hex(value) : json_null();
}

static json_t *integer_if(gboolean known, json_int_t value)
{
	return known ? json_integer(value) : json_null();
}

static json_t *describe(const struct sample_row *row)
{
	const struct symbols_place *place = &row->place;
	const struct appfp_sample *sample = row->record;
	guint flags = sample->flags;
	json_t *values[] = {
		json_integer((json_int_t)sample->head.time),
		json_string(row->event),
		json_integer(sample->pid),
		json_integer(sample->tid),
		json_integer(sample->head.cpu),
		json_string(clock_of(sample)),
		hex_if(flags & APPFP_SAMPLE_IP, sample->ip),
		json_string(row->program),
		json_integer((json_int_t)sample->period),
		json_string(flags & APPFP_SAMPLE_KERNEL ? "kernel" : "user"),
		json_boolean(flags & APPFP_SAMPLE_EXACT),
		json_string(place->function),
		json_string(place->file),
		hex_if(place->has_offset, place->offset),
		json_string(place->source),
		integer_if(place->source != NULL, place->line),
		hex_if(flags & APPFP_SAMPLE_ADDRESS, sample->address),
		integer_if(flags & APPFP_SAMPLE_LATENCY, sample->latency),
		hex_if(flags & APPFP_SAMPLE_SOURCE, sample->source),
	};
	json_t *object = json_object();

	G_STATIC_ASSERT(G_N_ELEMENTS(values) + 1 == G_N_ELEMENTS(columns));
	for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
		json_object_set_new(object, columns[i], values[i] ?: json_null());
	return object;
}

static void print_padded(const char *text, int width)
{
	printf("  %s%*s", text, MAX(0, width - (int)text_width(text)), "");
}

static const char *base_name(const char *path)
{
	return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static void print_place(const struct appfp_sample *sample, const struct symbols_place *place)
{
	if (!place->file) {
		printf("  %s", sample->flags & APPFP_SAMPLE_KERNEL ? "[kernel]" : "[user]");
		return;
	}
	if (place->function)
		printf("  %s (%s", place->function, base_name(place->file));
	else
		printf("  %#llx (%s", sample->ip, base_name(place->file));
	if (place->source)
		printf(", %s:%d", base_name(place->source), place->line);
	else if (!place->function && place->has_offset)
		printf("+%#" G_GINT64_MODIFIER "x", place->offset);
	putchar(')');
}

static void print_table_row(const struct sample_row *row)
{
	const struct appfp_sample *sample = row->record;

	printf("%13.9f", ((double)(gint64)(sample->head.time - row->trace->start)) / 1e9);
	print_padded(row->event, EVENT_WIDTH);
	print_padded(row->program, PROGRAM_WIDTH);
	printf(" %7u %3u  %s", sample->tid, sample->head.cpu, clock_of(sample));
	print_place(sample, &row->place);
	if (sample->flags & APPFP_SAMPLE_ADDRESS)
		printf(", data at %#llx", sample->address);
	if (sample->flags & APPFP_SAMPLE_LATENCY)
		printf(", %u cycles", sample->latency);
	if (sample->flags & APPFP_SAMPLE_SOURCE)
		printf(", data source %#llx", sample->source);
	putchar('\n');
}

void samples_rows_begin(enum format format)
{
	if (format == FORMAT_JSON)
		data_json_begin(json_pack("{s:s}", "time", "local_clock"), "samples");
	else if (format == FORMAT_CSV)
		data_csv_header(columns);
	else
		printf("%13s  %-*s  %-*s %7s %3s  %-8s  %s\n", "seconds", EVENT_WIDTH, "event",
		       PROGRAM_WIDTH, "program", "tid", "cpu", "clock", "place");
}

void samples_rows_print(enum format format, const struct sample_row *row)
{
	g_autoptr(json_t) object = format == FORMAT_TABLE ? NULL : describe(row);

	if (format == FORMAT_JSON)
		data_json_item(g_steal_pointer(&object));
	else if (format == FORMAT_CSV)
		data_csv_row(columns, object);
	else
		print_table_row(row);
}
