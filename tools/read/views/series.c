// SPDX-License-Identifier: GPL-2.0-only
/*
 * Slices wait in a temporary file until the inputs end: only then are a command's name and the
 * columns of the system calls known.
 */
#include "describe.h"
#include "rates.h"
#include "read/output/table.h"
#include "read/study/notes.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define NAME_WIDTH 15

static const char *const fixed_columns[] = {
	"time_ns",   "program",	       "pid",	     "tid",	     "cpu",
	"core",	     "cpu_ns",	       "waiting_ns", "user_ticks",   "kernel_ticks",
	"reference", "reference_rate", "rates_per",  "cycles_event", "reference_per_cycle",
};

struct row {
	const struct series_group *group;
	struct observation seen;
};

struct spool {
	FILE *file;
	int error;
	const char **columns;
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
	struct row row = { group, *seen };
	size_t count = seen->nr_counts + seen->nr_calls;
	struct spool *spool = data;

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

static json_t *describe_row(const struct row *row)
{
	const struct observation *seen = &row->seen;
	json_t *object = json_object();

	data_set_number(object, "time_ns", (double)seen->time_ns);
	data_set_text(object, "program", row->group->name);
	describe_id(object, "pid", seen->pid);
	describe_id(object, "tid", seen->tid);
	data_set_number(object, "cpu", of_slice(seen, seen->cpu));
	data_set_text(object, "core", *seen->core ? seen->core : NULL);
	data_set_number(object, "cpu_ns", (double)seen->cpu_ns);
	data_set_number(object, "waiting_ns", of_slice(seen, seen->times[TIME_WAITING]));
	data_set_number(object, "user_ticks", of_slice(seen, seen->user_ticks));
	data_set_number(object, "kernel_ticks", of_slice(seen, seen->kernel_ticks));
	data_set_text(object, "reference", row->group->catalog->reference);
	data_set_number(object, "reference_rate",
			catalog_reference_rate(row->group->catalog, seen));
	rates_describe(object, seen->per);
	data_set_number(object, "reference_per_cycle", reference_per_cycle(row));
	json_object_set_new(object, "counts", describe_counts(row));
	return object;
}

static void print_json_row(const struct study *study, const struct row *row)
{
	data_json_item(describe_row(row));
}

static void print_csv_row(const struct study *study, const struct row *row)
{
	const struct spool *spool = study->series->data;
	g_autoptr(json_t) object = describe_row(row);

	json_object_update_missing(object, json_object_get(object, "counts"));
	data_csv_row(spool->columns, object);
}

/* The table streams, so its columns have fixed widths. */
static void print_table_row(const struct study *study, const struct row *row)
{
	const struct catalog *catalog = row->group->catalog;
	const struct observation *seen = &row->seen;
	double rate = catalog_speed(catalog, seen);
	const char *name = row->group->name;
	g_autoptr(GString) counts = g_string_new(NULL);
	g_autofree char *place = seen->coarse ? g_strdup("-   -") :
						g_strdup_printf("%u %3u", seen->tid, seen->cpu);
	g_autofree char *lead = NULL;

	for (guint i = 0; i < seen->nr_counts + seen->nr_calls; i++) {
		const struct observed_count *count = &seen->counts[i];

		if (count->count || study->all)
			g_string_append_printf(counts, "%s%s=%" G_GUINT64_FORMAT,
					       counts->len ? " " : "",
					       catalog_event(catalog, count->event)->name,
					       count->count);
	}
	if (text_width(name) > NAME_WIDTH) {
		printf("%12s%s\n", "", name);
		name = "";
	}
	lead = g_strdup_printf("%10.4f  %s%*s %11s %8s %9s%s", (double)seen->time_ns / 1e9, name,
			       NAME_WIDTH - (int)text_width(name), "", place,
			       text_duration((double)seen->cpu_ns).text,
			       isnan(rate) ? "-" : rates_speed(catalog, seen->per, rate).text,
			       counts->len ? "  " : "");
	table_paragraph(lead, "%s", counts->str);
}

static void replay(const struct study *study,
		   void (*print)(const struct study *study, const struct row *row))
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
		print(study, &row);
	}
}

static void print_table(const struct study *study)
{
	printf("%10s  %-*s %7s %3s %8s %9s  %s\n", "seconds", NAME_WIDTH, "program", "tid", "cpu",
	       "CPU time", "reference", study->all ? "counts" : "counts above zero");
	replay(study, print_table_row);
	putchar('\n');
	for (guint i = 0; i < study->series->catalogs->len; i++) {
		const struct catalog *catalog = study->series->catalogs->pdata[i];

		if (catalog->user_share || catalog->absence)
			continue;
		if (notes_has_basis(study, catalog, FALSE))
			table_paragraph("", "The reference is %s for each second on the CPU.",
					catalog->reference);
		if (notes_has_basis(study, catalog, TRUE))
			table_paragraph(
				"",
				"Where cycles are counted throughout, the reference is %s per cycle.",
				catalog->reference);
	}
	puts("A slice with no reference (-) adds to totals, but not to r.");
	notes_print(study);
}

static gboolean show(struct study *study, GError **error)
{
	struct spool *spool = study->series->data;

	if (spool->error || fseek(spool->file, 0, SEEK_SET))
		return fail(error, spool->error ?: errno);
	if (study->format == FORMAT_JSON) {
		data_json_begin(describe_study(study), "slices");
		replay(study, print_json_row);
		data_json_end();
	} else if (study->format == FORMAT_CSV) {
		spool->columns = describe_columns(fixed_columns, G_N_ELEMENTS(fixed_columns),
						  study->series);
		data_csv_header(spool->columns);
		replay(study, print_csv_row);
		g_free(spool->columns);
	} else {
		print_table(study);
	}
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
