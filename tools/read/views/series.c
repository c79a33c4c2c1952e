// SPDX-License-Identifier: GPL-2.0-only
/*
 * Slices wait in a temporary file until the inputs end: only then are a command's name and the
 * columns of the system calls known.
 */
#include "describe.h"
#include "read/study/notes.h"
#include "read/views/causes/causes.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define CSV_COLUMNS                                                                   \
	"time_ns,program,pid,tid,cpu,core,cpu_ns,waiting_ns,user_ticks,kernel_ticks," \
	"reference,reference_rate,rates_per,cycles_event,reference_per_cycle"

struct row {
	const struct series_group *group;
	struct observation seen;
	gboolean has_causes;
};

struct spool {
	const struct study *study;
	FILE *file;
	int error;
	gboolean has_causes; /* some row has */
};

static gboolean fail(GError **error, int number)
{
	g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number),
		    "cannot keep the series in %s: %s; set TMPDIR to a folder with room",
		    g_get_tmp_dir(), g_strerror(number));
	return FALSE;
}

static void keep(struct series_group *group, const struct observation *seen, void *data)
{
	size_t count = seen->nr_counts + seen->nr_calls;
	struct spool *spool = data;
	struct row row = { group, *seen,
			   study_last_input(spool->study)->trace->flags & APPFP_RECORDING_CAUSES };

	spool->has_causes |= row.has_causes;
	if (fwrite(&row, sizeof(row), 1, spool->file) != 1 ||
	    fwrite(seen->counts, sizeof(seen->counts[0]), count, spool->file) != count)
		spool->error = errno;
}

static gboolean prepare(struct study *study, GError **error)
{
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), "appfp-read-XXXXXX", NULL);
	int fd = g_mkstemp(path);
	static struct spool spool;

	if (fd < 0)
		return fail(error, errno);
	unlink(path);
	spool.study = study;
	spool.file = fdopen(fd, "w+");
	if (!spool.file)
		return fail(error, errno);
	study->series->by_cycle = TRUE;
	study->series->observe = keep;
	study->series->data = &spool;
	return TRUE;
}

static gboolean has_made(const struct series_group *group, const char *core, guint id)
{
	for (guint i = 0; i < group->sums.tallies->len; i++) {
		const struct tally *tally = group->sums.tallies->pdata[i];

		if (tally->core == core)
			return tally_event(tally, id) != NULL;
	}
	return FALSE;
}

/* Where system calls were counted, those that the program makes at other times are zero. */
static json_t *describe_counts(const struct row *row)
{
	const struct catalog *catalog = row->group->catalog;
	json_t *counts = json_object();
	gboolean calls = FALSE;

	for (guint i = 0; i < row->seen.nr_counts + row->seen.nr_calls; i++) {
		const struct observed_count *count = &row->seen.counts[i];

		data_set_number(counts, catalog_event(catalog, count->event)->name,
				(double)count->count);
		calls |= count->event == catalog->syscalls_id;
	}
	for (guint id = 0; calls && id < catalog->events->len; id++) {
		const struct catalog_event *event = catalog_event(catalog, id);

		if (event->kind == CATALOG_CALL && has_made(row->group, row->seen.core, id) &&
		    !json_object_get(counts, event->name))
			data_set_number(counts, event->name, 0);
	}
	return counts;
}

static double of_slice(const struct observation *seen, guint64 value)
{
	return seen->coarse ? NAN : (double)value;
}

static double reference_per_cycle(const struct row *row)
{
	const struct catalog *catalog = row->group->catalog;

	if (!row->seen.per)
		return NAN;
	return catalog_speed(catalog, &row->seen) / (catalog->user_share ? 1 : 1e9);
}

/* Fills in the kinds that have time, largest first, and returns how many they are. */
static guint sort_causes(const struct observation *seen, struct cause causes[CAUSE_IDLE])
{
	guint count = 0;

	for (enum cause_kind kind = 0; kind < CAUSE_IDLE; kind++)
		if (seen->cause_ns[kind])
			causes[count++] = (struct cause){ kind, .ns = round(seen->cause_ns[kind]) };
	qsort(causes, count, sizeof(*causes), cause_largest_first);
	return count;
}

static void word_causes(GString *text, const struct row *row)
{
	struct cause causes[CAUSE_IDLE];
	guint count = sort_causes(&row->seen, causes);

	for (guint i = 0; i < count; i++)
		g_string_append_printf(text, "%s%s %s%s", i ? ", " : "(",
				       cause_kind_name(causes[i].kind),
				       text_duration(causes[i].ns).text, i + 1 == count ? ")" : "");
}

static void add_causes(struct document *doc, const struct row *row)
{
	struct cause causes[CAUSE_IDLE];

	if (document_format(doc) == FORMAT_CSV) {
		for (enum cause_kind kind = 0; row->has_causes && kind < CAUSE_KINDS; kind++)
			document_number(doc, causes_column(kind), round(row->seen.cause_ns[kind]));
		return;
	}
	document_number(doc, "idle_ns", row->has_causes ? row->seen.cause_ns[CAUSE_IDLE] : NAN);
	if (!row->has_causes) {
		document_text(doc, "causes", NULL);
		return;
	}
	document_list(doc, "causes");
	for (guint i = 0, count = sort_causes(&row->seen, causes); i < count; i++) {
		document_row(doc);
		document_text(doc, "kind", cause_kind_name(causes[i].kind));
		document_number(doc, "ns", causes[i].ns);
	}
	document_end(doc);
}

static void add_cells(const struct study *study, const struct row *row)
{
	const struct catalog *catalog = row->group->catalog;
	const struct observation *seen = &row->seen;
	g_autoptr(GString) counts = g_string_new(NULL);
	double speed = catalog_speed(catalog, seen);
	struct document *doc = study->document;

	document_cell(doc, "program", "%s", describe_name(row->group));
	word_causes(counts, row);
	for (guint i = 0; i < seen->nr_counts + seen->nr_calls; i++) {
		const struct observed_count *count = &seen->counts[i];

		if (count->count || study->all)
			g_string_append_printf(counts, "%s%s=%" G_GUINT64_FORMAT,
					       counts->len ? " " : "",
					       catalog_event(catalog, count->event)->name,
					       count->count);
	}
	if (seen->coarse)
		document_text(doc, "tid", NULL);
	document_text(doc, "speed",
		      isnan(speed) ? NULL : describe_speed(catalog, seen->per, speed).text);
	document_text(doc, "counts", counts->str);
}

static void add_row(const struct study *study, const struct row *row)
{
	const struct observation *seen = &row->seen;
	struct document *doc = study->document;

	document_row(doc);
	document_number(doc, "time_ns", (double)seen->time_ns);
	document_text(doc, "program", row->group->name);
	document_id(doc, "pid", seen->pid);
	document_id(doc, "tid", seen->tid);
	document_number(doc, "cpu", of_slice(seen, seen->cpu));
	document_text(doc, "core", *seen->core ? seen->core : NULL);
	document_number(doc, "cpu_ns", (double)seen->cpu_ns);
	document_number(doc, "waiting_ns", of_slice(seen, seen->times[TIME_WAITING]));
	document_number(doc, "user_ticks", of_slice(seen, seen->user_ticks));
	document_number(doc, "kernel_ticks", of_slice(seen, seen->kernel_ticks));
	document_text(doc, "reference", row->group->catalog->reference);
	document_number(doc, "reference_rate", catalog_reference_rate(row->group->catalog, seen));
	describe_basis(doc, seen->per);
	document_number(doc, "reference_per_cycle", reference_per_cycle(row));
	if (document_has_text(doc)) {
		add_cells(study, row);
		return;
	}
	document_value(doc, "counts", describe_counts(row));
	add_causes(doc, row);
	document_csv_line(doc);
}

static void replay(const struct study *study)
{
	g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(struct observed_count));
	const struct spool *spool = study->series->data;
	struct row row;

	while (!ferror(stdout) && fread(&row, sizeof(row), 1, spool->file) == 1) {
		g_array_set_size(counts, row.seen.nr_counts + row.seen.nr_calls);
		if (fread(counts->data, sizeof(row.seen.counts[0]), counts->len, spool->file) !=
		    counts->len)
			return;
		row.seen.counts = (const void *)counts->data;
		row.group = row.group->pool ?: row.group;
		add_row(study, &row);
	}
}

static void add_legend(struct document *doc, const struct study *study)
{
	document_gap(doc);
	for (guint i = 0; i < study->series->catalogs->len; i++) {
		const struct catalog *catalog = study->series->catalogs->pdata[i];

		if (catalog->user_share || catalog->absence)
			continue;
		if (notes_has_basis(study, catalog, FALSE))
			document_paragraph(doc, "",
					   "The reference is %s for each second on the CPU.",
					   catalog->reference);
		if (notes_has_basis(study, catalog, TRUE))
			document_paragraph(
				doc, "",
				"Where cycles are counted throughout, the reference is %s per cycle.",
				catalog->reference);
	}
	document_paragraph(doc, "", "A slice with no reference (-) adds to totals, but not to r.");
	if (((const struct spool *)study->series->data)->has_causes)
		document_paragraph(
			doc, "",
			"In brackets is a slice's time by cause: on the CPU as sampled, and all of each wait that ended in it.");
}

static gboolean show(struct study *study, GError **error)
{
	const struct column columns[] = {
		{ "time_ns", "seconds", COLUMN_SECONDS, .width = 10, .decimals = 4 },
		{ "program", "program", COLUMN_NAME, .width = 15 },
		{ "tid", "tid", COLUMN_NUMBER, .width = 7 },
		{ "cpu", "cpu", COLUMN_NUMBER, .width = 3 },
		{ "cpu_ns", "CPU time", COLUMN_DURATION, .width = 8 },
		{ "speed", "reference", COLUMN_NUMBER, .width = 9 },
		{ "counts", study->all ? "counts" : "counts above zero", .type = COLUMN_WRAPPED },
		{ 0 },
	};
	struct spool *spool = study->series->data;
	struct document *doc = study->document;

	if (spool->error || fseek(spool->file, 0, SEEK_SET))
		return fail(error, spool->error ?: errno);
	describe_study(doc, study);
	document_csv(doc, CSV_COLUMNS);
	describe_event_columns(doc, study->series, "counts");
	causes_add_csv_columns(doc, FALSE);
	document_stream(doc, "slices", 0, columns);
	document_flush(doc);
	replay(study);
	document_end(doc);
	add_legend(doc, study);
	describe_notes(doc, study);
	return !ferror(spool->file) || fail(error, EIO);
}

static void clear(struct study *study)
{
	const struct spool *spool = study->series->data;

	if (spool)
		(void)fclose(spool->file);
}

const struct view series_view = {
	.option = "series",
	.help = "List the slices that a ranking is made from",
	.prepare = prepare,
	.show = show,
	.clear = clear,
};
