// SPDX-License-Identifier: GPL-2.0-only
#include "samples_rows.h"

#include <math.h>

#define CSV_COLUMNS                                                                   \
	"time_ns,event,pid,tid,cpu,clock,ip,program,period,mode,exact,function,file," \
	"offset,source,line,data_address,latency,data_source,symbol,inlined"

void samples_rows_begin(struct document *doc)
{
	static const struct column columns[] = {
		{ "elapsed_ns", "seconds", COLUMN_SECONDS, .width = 13, .decimals = 9 },
		{ "event", "event", COLUMN_TEXT, .width = 14 },
		{ "program", "program", COLUMN_TEXT, .width = 15 },
		{ "tid", "tid", COLUMN_NUMBER, .width = 7 },
		{ "cpu", "cpu", COLUMN_NUMBER, .width = 3 },
		{ "clock", "clock", COLUMN_TEXT, .width = 8 },
		{ "place", "place", .type = COLUMN_TEXT },
		{ 0 },
	};

	document_text(doc, "time", "local_clock");
	document_csv(doc, CSV_COLUMNS);
	document_stream(doc, "samples", 0, columns);
}

static const char *base_name(const char *path)
{
	return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static void word_place(GString *text, const struct appfp_sample *sample,
		       const struct symbols_place *place)
{
	if (!place->function && !(sample->flags & APPFP_SAMPLE_IP)) {
		g_string_append(text, sample->flags & APPFP_SAMPLE_KERNEL ? "[kernel]" : "[user]");
		return;
	}
	if (place->function)
		g_string_append(text, place->function);
	else
		g_string_append_printf(text, "%#llx", sample->ip);
	for (guint i = 1; i < place->nr_frames; i++)
		g_string_append_printf(text, " > %s", place->frames[i].label);
	g_string_append(g_string_append(text, " ("), base_name(place->file));
	if (place->source)
		g_string_append_printf(text, ", %s:%d", base_name(place->source), place->line);
	else if (!place->function && place->has_offset)
		g_string_append_printf(text, "+%#" G_GINT64_MODIFIER "x", place->offset);
	g_string_append_c(text, ')');
}

static void add_cells(struct document *doc, const struct sample_row *row)
{
	const struct appfp_sample *sample = row->record;
	g_autoptr(GString) text = g_string_new(NULL);

	word_place(text, sample, &row->place);
	if (sample->flags & APPFP_SAMPLE_ADDRESS)
		g_string_append_printf(text, ", data at %#llx", sample->address);
	if (sample->flags & APPFP_SAMPLE_LATENCY)
		g_string_append_printf(text, ", %u cycles", sample->latency);
	if (sample->flags & APPFP_SAMPLE_SOURCE)
		g_string_append_printf(text, ", data source %#llx", sample->source);
	document_integer(doc, "elapsed_ns", (gint64)(sample->head.time - row->trace->start));
	document_text(doc, "place", text->str);
}

static void add_details(struct document *doc, const struct sample_row *row)
{
	const struct symbols_place *place = &row->place;
	const struct appfp_sample *sample = row->record;
	guint flags = sample->flags;

	document_address(doc, "ip", (flags & APPFP_SAMPLE_IP) != 0, sample->ip);
	document_integer(doc, "period", (gint64)sample->period);
	document_text(doc, "mode", flags & APPFP_SAMPLE_KERNEL ? "kernel" : "user");
	document_flag(doc, "exact", (flags & APPFP_SAMPLE_EXACT) != 0);
	document_text(doc, "function", place->function);
	document_text(doc, "file", place->file);
	document_address(doc, "offset", place->has_offset, place->offset);
	document_text(doc, "source", place->source);
	document_number(doc, "line", place->source ? (double)place->line : NAN);
	document_address(doc, "data_address", (flags & APPFP_SAMPLE_ADDRESS) != 0, sample->address);
	document_number(doc, "latency",
			flags & APPFP_SAMPLE_LATENCY ? (double)sample->latency : NAN);
	document_address(doc, "data_source", (flags & APPFP_SAMPLE_SOURCE) != 0, sample->source);
	document_text(doc, "symbol", place->symbol);
	document_text(doc, "inlined",
		      place->nr_frames > 1 ? place->frames[place->nr_frames - 1].label : NULL);
}

void samples_rows_add(struct document *doc, const struct sample_row *row)
{
	const struct appfp_sample *sample = row->record;

	document_row(doc);
	document_integer(doc, "time_ns", (gint64)sample->head.time);
	document_text(doc, "event", row->event);
	document_text(doc, "program", row->program);
	document_integer(doc, "pid", sample->pid);
	document_integer(doc, "tid", sample->tid);
	document_integer(doc, "cpu", sample->head.cpu);
	document_text(doc, "clock",
		      sample->flags & APPFP_SAMPLE_HARDWARE_TIME ? "hardware" : "software");
	if (document_has_text(doc))
		add_cells(doc, row);
	else
		add_details(doc, row);
	document_csv_line(doc);
	document_end_row(doc);
}
