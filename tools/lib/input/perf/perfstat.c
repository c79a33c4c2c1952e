// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/perfstat.h"

#include "input/perf/run.h"

#include <math.h>

/* A row is far shorter. What comes before it on such a line is the program's own output. */
#define LONGEST_LINE 2048
/* Input with no row in this much is taken to have none, since it may have no end. */
#define MOST_BYTES_BEFORE (64 << 20)
/* A run's reference, and which of its events share a name, are found from at least this much. */
#define SURVEYED_ROWS 16384
#define SURVEYED_INTERVALS 8

struct perfstat {
	struct perfstat_source *source;
	GString *text; /* of the line so far */
	guint64 line;
	guint64 bytes;
	struct perfstat_run *run; /* NULL until its first rows have been surveyed */
	GPtrArray *waiting;	  /* the intervals that have ended before that */
	guint waiting_rows;
	guint64 intervals; /* of the run, that have ended */
	guint rows_before; /* in the last of those */
	gboolean rows_vary;
	GArray *lines;	   /* the rows of the interval so far */
	GHashTable *names; /* of the run's events */
	gboolean first;	   /* this is the run's first interval */
	gboolean headed;   /* a header has come since the last row */
	gboolean loose;	   /* the last row was */
	gboolean spaced;   /* the same */
	gboolean totals;   /* there was a summary */
	gboolean failed;
};

GQuark perfstat_error_quark(void)
{
	return g_quark_from_static_string("appfp-perfstat-error");
}

void perfstat_warn(struct perfstat_source *source, const char *format, ...)
{
	g_autofree char *warning = NULL;
	va_list arguments;

	va_start(arguments, format);
	warning = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	if (!g_ptr_array_find_with_equal_func(source->warnings, warning, g_str_equal, NULL))
		g_ptr_array_add(source->warnings, g_steal_pointer(&warning));
}

static GArray *lines_new(void)
{
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct perfstat_line));

	g_array_set_clear_func(lines, (GDestroyNotify)perfstat_line_clear);
	return lines;
}

struct perfstat *perfstat_new(struct perfstat_source *source)
{
	struct perfstat *reader = g_new0(struct perfstat, 1);

	reader->source = source;
	reader->text = g_string_new(NULL);
	reader->line = 1;
	reader->lines = lines_new();
	reader->waiting = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	reader->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return reader;
}

static gboolean begin_run(struct perfstat *reader, gboolean last, GError **error)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new();
	GPtrArray *waiting = reader->waiting;

	for (guint i = 0; i < waiting->len; i++) {
		GArray *lines = waiting->pdata[i];

		for (guint row = 0; row < lines->len; row++)
			g_ptr_array_add(all, &g_array_index(lines, struct perfstat_line, row));
	}
	reader->run = perfstat_run_new(reader->source, all, error);
	for (guint i = 0; reader->run && i < waiting->len; i++)
		perfstat_run_add(reader->run, waiting->pdata[i],
				 !i || (last && i == waiting->len - 1));
	g_ptr_array_set_size(waiting, 0);
	reader->waiting_rows = 0;
	return reader->run != NULL;
}

static void note_flaw(struct perfstat *reader, enum fitness_flaw flaw)
{
	reader->source->flaw = MAX(reader->source->flaw, flaw);
}

/* Each interval has as many rows as the one before, except that threads may come and go. */
static void count_rows(struct perfstat *reader, gboolean last)
{
	gboolean threads = g_array_index(reader->lines, struct perfstat_line, 0).tid != 0;
	guint rows = reader->lines->len;

	reader->intervals++;
	reader->rows_vary |= reader->intervals > 1 && !last && rows != reader->rows_before;
	if (rows < reader->rows_before && !threads)
		note_flaw(reader, last ? FITNESS_CUT : FITNESS_BAD_LINES);
	else if (rows < reader->rows_before && reader->intervals > 2 && !reader->rows_vary)
		note_flaw(reader, FITNESS_CUT);
	reader->rows_before = rows;
}

static gboolean end_interval(struct perfstat *reader, gboolean last, GError **error)
{
	count_rows(reader, last);
	if (reader->run) {
		perfstat_run_add(reader->run, reader->lines, last);
		g_array_set_size(reader->lines, 0);
		return TRUE;
	}
	reader->waiting_rows += reader->lines->len;
	g_ptr_array_add(reader->waiting, reader->lines);
	reader->lines = lines_new();
	if (!last && !reader->source->live &&
	    (reader->waiting_rows < SURVEYED_ROWS || reader->waiting->len < SURVEYED_INTERVALS))
		return TRUE;
	return begin_run(reader, last, error);
}

static gboolean end_run(struct perfstat *reader, const char *command, GError **error)
{
	if (!reader->lines->len)
		return TRUE;
	g_hash_table_remove_all(reader->names);
	if (!end_interval(reader, TRUE, error))
		return FALSE;
	perfstat_run_finish(g_steal_pointer(&reader->run), command);
	reader->intervals = 0;
	reader->rows_before = 0;
	reader->rows_vary = FALSE;
	return TRUE;
}

static guint64 current_time(const struct perfstat *reader)
{
	return g_array_index(reader->lines, struct perfstat_line, 0).time_ns;
}

/*
 * Each interval has the same events. In a line of text, which has little form, a new one is the
 * program's own output or has been broken by it. In a line with no end, it has been cut.
 */
static gboolean is_expected(const struct perfstat *reader, const struct perfstat_line *line,
			    gboolean whole)
{
	if (!reader->lines->len || g_hash_table_contains(reader->names, line->name->printed))
		return TRUE;
	if (reader->first && line->time_ns == current_time(reader))
		return TRUE;
	return whole && (reader->headed || line->tid || !isnan(line->run_ns));
}

/* Takes over the line's strings. */
static gboolean take_row(struct perfstat *reader, struct perfstat_line *line, GError **error)
{
	if (reader->lines->len && line->time_ns != current_time(reader) &&
	    !(line->time_ns > current_time(reader) ? end_interval(reader, FALSE, error) :
						     end_run(reader, NULL, error)))
		return FALSE;
	reader->first = !reader->run && !reader->waiting->len;
	reader->headed = FALSE;
	reader->loose = line->loose;
	reader->spaced = line->spaced;
	reader->source->trace->records++;
	g_hash_table_add(reader->names, g_strdup(line->name->printed));
	g_array_append_val(reader->lines, *line);
	*line = (struct perfstat_line){ 0 };
	return TRUE;
}

static void skip_line(struct perfstat *reader, const struct perfstat_line *line, gboolean whole)
{
	if (line->loose && !reader->loose)
		return;
	note_flaw(reader, whole ? FITNESS_BAD_LINES : FITNESS_CUT);
	if (!whole)
		reader->source->trace->cut_bytes = reader->text->len;
	else if (!reader->source->unreadable++)
		reader->source->first_unreadable = reader->line;
}

static gboolean take_line(struct perfstat *reader, gboolean whole, GError **error)
{
	struct perfstat_line line;
	enum perfstat_kind kind = perfstat_line_parse(reader->text->str, &line);
	gboolean ok = TRUE;

	/* perf ends every line, though a spreadsheet may not end its last. */
	if (!whole && reader->text->len && !reader->loose)
		note_flaw(reader, FITNESS_CUT);
	/* A percentage that has lost digits, as 10 has of 100, would stretch the time. */
	if (!whole && kind == PERFSTAT_ROW && line.percent <= 10 &&
	    strchr("0123456789.", reader->text->str[reader->text->len - 1]))
		kind = PERFSTAT_UNREADABLE;
	/* With -x ' ', the empty columns before a metric look like the padding of a row of text. */
	if (reader->spaced && reader->lines->len && !reader->headed && line.padded && !line.spaced)
		kind = PERFSTAT_OTHER;
	if (kind == PERFSTAT_ROW && is_expected(reader, &line, whole))
		ok = take_row(reader, &line, error);
	else if (kind == PERFSTAT_ROW || kind == PERFSTAT_UNREADABLE)
		skip_line(reader, &line, whole);
	else if (kind == PERFSTAT_START || kind == PERFSTAT_SUMMARY)
		ok = end_run(reader, line.comm, error);
	reader->headed |= kind == PERFSTAT_HEADER;
	reader->totals |= kind == PERFSTAT_SUMMARY;
	perfstat_line_clear(&line);
	g_string_truncate(reader->text, 0);
	return ok;
}

static gboolean refuse(const struct perfstat *reader, GError **error)
{
	g_autofree char *line = g_strdup_printf(
		"line %" G_GUINT64_FORMAT
		" and those like it have no event and count as perf stat prints them",
		reader->source->first_unreadable);
	const char *what = "not an appfp trace, and no intervals of perf stat are in it";

	if (reader->totals)
		what = "perf stat's totals alone, with no intervals";
	else if (reader->source->unreadable)
		what = line;
	g_set_error(error, PERFSTAT_ERROR, PERFSTAT_ERROR_NO_INTERVALS,
		    "%s; use 'appfp record', or '" PERFSTAT_COMMAND "'", what);
	return FALSE;
}

static gboolean take_byte(struct perfstat *reader, char byte, GError **error)
{
	gboolean ok = TRUE;

	if (byte == '\n' || byte == '\r')
		ok = !reader->text->len || take_line(reader, TRUE, error);
	else if (reader->text->len < 2 * (gsize)LONGEST_LINE)
		g_string_append_c(reader->text, byte ?: '?');
	else
		g_string_append_c(g_string_erase(reader->text, 0, LONGEST_LINE), byte ?: '?');
	reader->line += byte == '\n';
	return ok;
}

gboolean perfstat_feed(struct perfstat *reader, const void *bytes, size_t size, GError **error)
{
	for (size_t i = 0; i < size && !reader->failed; i++)
		reader->failed = !take_byte(reader, ((const char *)bytes)[i], error);
	reader->bytes += size;
	if (!reader->source->trace->records && reader->bytes > MOST_BYTES_BEFORE)
		reader->failed = !refuse(reader, error);
	return !reader->failed;
}

gboolean perfstat_finish(struct perfstat *reader, GError **error)
{
	gboolean ok = !reader->failed && take_line(reader, FALSE, error) &&
		      end_run(reader, NULL, error) &&
		      (reader->source->runs || refuse(reader, error));

	g_hash_table_unref(reader->names);
	g_array_unref(reader->lines);
	g_ptr_array_unref(reader->waiting);
	g_string_free(reader->text, TRUE);
	g_free(reader);
	return ok;
}
