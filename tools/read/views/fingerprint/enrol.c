// SPDX-License-Identifier: GPL-2.0-only
#include "fingerprints.h"
#include "analysis/fingerprint/load.h"
#include "analysis/fingerprint/save.h"
#include "analysis/fingerprint/shape.h"
#include "model/computation/gather.h"
#include "read/study/runs.h"
#include "read/study/save.h"
#include "util/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_CHOICES 6

struct enrolment {
	struct runs *runs;
	guint64 events;
	GHashTable *computations; /* by input */
	GPtrArray *gathers;
	GPtrArray *fingerprints; /* the one that is being made */
	char *target;		 /* with --add: the file, wherever links lead */
	char *earlier;		 /* its text */
	guint earlier_runs;
	int lock;
};

static struct {
	char *name;
	char *events;
	gboolean add;
} given;

static const GOptionEntry options[] = {
	{ "name", 0, 0, G_OPTION_ARG_FILENAME, &given.name, "What --match is to call the program",
	  "NAME" },
	{ "events", 0, 0, G_OPTION_ARG_FILENAME, &given.events,
	  "Enrol this many events, not " G_STRINGIFY(FINGERPRINT_EVENTS), "K" },
	{ "add", 0, 0, G_OPTION_ARG_NONE, &given.add, "Add the runs to the fingerprint in -o FILE",
	  NULL },
	G_OPTION_ENTRY_NULL,
};

static const char *check_usage(const struct study *study, struct enrolment *enrolment)
{
	if (!study->output || g_str_equal(study->output, "-"))
		return "--fingerprint needs -o FILE.fp";
	if (given.name ? !*given.name : !given.add)
		return "--fingerprint needs --name NAME";
	if (given.add && given.events)
		return "--add keeps the events that were enrolled first, and takes no --events";
	if (given.events &&
	    !g_ascii_string_to_unsigned(given.events, 10, 1, G_MAXINT, &enrolment->events, NULL))
		return "--events takes a number from 1";
	return NULL;
}

/* For --add. `text` gets that of the file. */
static struct fingerprint *load_earlier(const char *path, char **text, GError **error)
{
	struct fingerprint *print = NULL;
	size_t size;

	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
		(void)view_fail(error, "there is no such fingerprint; leave out --add to make it");
	else if (g_file_get_contents(path, text, &size, error))
		print = load_fingerprint(*text, size, error);
	if (print && given.name && text_intern(given.name) != print->name) {
		(void)view_fail(error, "it is the fingerprint of %s, not of %s", print->name,
				given.name);
		g_clear_pointer(&print, fingerprint_free);
	}
	if (!print)
		g_prefix_error(error, "%s: ", path);
	return print;
}

/* A file that is added to stays where a link to it points. */
static gboolean begin_file(struct study *study, struct enrolment *enrolment, GError **error)
{
	struct outfile_terms terms = { .path = study->output, .kind = CONTENT_FINGERPRINT };
	g_autofree char *text = NULL;
	struct fingerprint *print;

	if (!given.add) {
		terms.program = text_intern(given.name);
		return save_begin(study, terms, error);
	}
	print = load_earlier(study->output, &text, error);
	if (!print)
		return FALSE;
	terms.program = print->name;
	fingerprint_free(print);
	enrolment->target = realpath(study->output, NULL) ?: g_strdup(study->output);
	terms.path = enrolment->target;
	return save_begin(study, terms, error);
}

static gboolean prepare(struct study *study, GError **error)
{
	struct enrolment *enrolment = g_new(struct enrolment, 1);
	const char *fault;

	*enrolment = (struct enrolment){
		.runs = runs_new(study),
		.events = FINGERPRINT_EVENTS,
		.computations = g_hash_table_new_full(NULL, NULL, NULL,
						      (GDestroyNotify)computation_free),
		.gathers = g_ptr_array_new_with_free_func((GDestroyNotify)gather_finish),
		.fingerprints = g_ptr_array_new_with_free_func((GDestroyNotify)fingerprint_free),
		.lock = -1,
	};
	study->data = enrolment;
	fault = check_usage(study, enrolment);
	return fault ? view_misuse(error, "%s", fault) : begin_file(study, enrolment, error);
}

static void listen(struct study *study, struct input *input, struct decoder *decoder)
{
	struct computation *computation = computation_new(input->trace);
	struct gather *gather = gather_new(computation, &study->selection);
	struct enrolment *enrolment = study->data;

	decoder_listen(decoder, &gather_ops, gather);
	g_hash_table_insert(enrolment->computations, input, computation);
	g_ptr_array_add(enrolment->gathers, gather);
}

static gboolean take_fingerprint(struct study *study, struct input *input, const char *text,
				 size_t size, GError **error)
{
	return runs_load(((struct enrolment *)study->data)->runs, text, size, error);
}

/*
 * The file is replaced by another, so the lock that keeps two additions from losing one is on
 * its folder. Some network file systems have no such locks, and go without.
 */
static void lock_folder(struct enrolment *enrolment)
{
	g_autofree char *folder = g_path_get_dirname(enrolment->target);

	enrolment->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (enrolment->lock >= 0)
		flock(enrolment->lock, LOCK_EX);
}

/* Another addition may have been made while the inputs were read. */
static gboolean read_earlier(struct enrolment *enrolment, GError **error)
{
	struct fingerprint *print;

	lock_folder(enrolment);
	print = load_earlier(enrolment->target, &enrolment->earlier, error);
	if (!print)
		return FALSE;
	g_ptr_array_add(enrolment->fingerprints, print);
	enrolment->earlier_runs = print->runs->len;
	return TRUE;
}

static gboolean refuse_choice(const GPtrArray *list, GError **error)
{
	g_autoptr(GString) choices = g_string_new(NULL);

	for (guint i = 0; i < MIN(list->len, MOST_CHOICES); i++) {
		const struct found_run *found = list->pdata[i];

		text_list(choices, found->pid ? "%s (pid %u)" : "%s", found->program, found->pid);
	}
	return view_fail(error,
			 "%s: choose what to enrol with --program or --pid; the busiest are %s",
			 ((struct found_run *)list->pdata[0])->input->name, choices->str);
}

/*
 * Leaves the runs of one program: the recorded command, the only program, or the only one that
 * has the fingerprint's name.
 */
static gboolean choose_program(GPtrArray *list, const char *name, GError **error)
{
	const struct found_run *first = list->pdata[0];
	guint programs = 0, namesakes = 0;

	for (guint i = 0; i < list->len; i++) {
		const struct found_run *found = list->pdata[i];

		programs += found->number <= 1;
		namesakes += found->number <= 1 && g_str_equal(found->program, name);
	}
	if (programs == 1)
		return TRUE;
	if (!first->alone && namesakes != 1)
		return refuse_choice(list, error);
	for (guint i = list->len; i-- > 0;) {
		const struct found_run *found = list->pdata[i];

		if (first->alone ? !found->alone : !g_str_equal(found->program, name))
			g_ptr_array_remove_index(list, i);
	}
	if (!first->alone)
		g_ptr_array_add(first->input->warnings,
				g_strdup_printf("%s has %u programs, and only %s is enrolled.",
						first->input->name, programs, name));
	return TRUE;
}

static gboolean add_input(struct enrolment *enrolment, const struct input *input, gboolean selected,
			  GError **error)
{
	const struct computation *computation = g_hash_table_lookup(enrolment->computations, input);
	g_autoptr(GPtrArray) list = runs_of(enrolment->runs, input);
	struct fingerprint *print = enrolment->fingerprints->pdata[0];

	if (input->trace->unreadable)
		return view_fail(error, "%s: %s; record it again", input->name,
				 input->trace->unreadable);
	if (!list->len)
		return view_fail(error, "%s: nothing that is selected ran in it", input->name);
	if (!choose_program(list, print->name, error))
		return FALSE;
	for (guint i = 0; i < list->len; i++) {
		struct found_run *found = list->pdata[i];
		g_autofree char *title = runs_title(found);
		struct run *run = runs_open(found);

		if (computation && (found->alone || selected))
			shape_describe(computation, list->len, run);
		if (!fingerprint_add(print, run, error)) {
			g_prefix_error(error, "%s: ", title);
			return FALSE;
		}
	}
	return TRUE;
}

/* A file that is added to stays as readable as it was. */
static gboolean write_file(const struct study *study, const json_t *document, GError **error)
{
	g_autofree char *text = save_text(document);
	struct stat before;

	(void)fputs(text, save_stream(study));
	if (given.add && !stat(study->output, &before))
		return save_end(study, before.st_mode & 0666, error);
	return save_end(study, save_mode(study), error);
}

static gboolean save(const struct study *study, struct enrolment *enrolment, GError **error)
{
	struct fingerprint *print = enrolment->fingerprints->pdata[0];
	g_autoptr(json_t) document = NULL;

	if (given.add) {
		fingerprint_choose_as_before(print, enrolment->earlier_runs);
		document = save_json_after(print, enrolment->earlier, error);
	} else {
		fingerprint_choose(print, enrolment->events);
		document = save_json(print);
	}
	return document && write_file(study, document, error);
}

static gboolean show(struct study *study, GError **error)
{
	struct enrolment *enrolment = study->data;

	g_ptr_array_set_size(enrolment->gathers, 0);
	if (!given.add)
		g_ptr_array_add(enrolment->fingerprints, fingerprint_new(given.name));
	else if (!read_earlier(enrolment, error))
		return FALSE;
	for (guint i = 0; i < study->inputs->len; i++)
		if (!add_input(enrolment, study_input(study, i),
			       study->selection.program || study->selection.pid, error))
			return FALSE;
	if (!save(study, enrolment, error))
		return FALSE;
	fingerprints_describe(study, enrolment->fingerprints);
	if (!g_str_has_suffix(study->output, ".fp"))
		g_printerr("appfp-read: in a folder, --match reads only the files named *.fp\n");
	return TRUE;
}

static void clear(struct study *study)
{
	struct enrolment *enrolment = study->data;

	if (!enrolment)
		return;
	if (enrolment->lock >= 0)
		close(enrolment->lock);
	g_ptr_array_unref(enrolment->gathers);
	g_hash_table_unref(enrolment->computations);
	g_ptr_array_unref(enrolment->fingerprints);
	runs_free(enrolment->runs);
	g_free(enrolment->target);
	g_free(enrolment->earlier);
	g_free(enrolment);
}

const struct view enrol_view = {
	.option = "fingerprint",
	.help = "Enrol a program's runs, as --name NAME, in -o FILE.fp",
	.options = options,
	.saves = CONTENT_FINGERPRINT,
	.naming = NAMING_PLACES,
	.correlates = TRUE,
	.counts_suffice = TRUE,
	.warns = TRUE,
	.prepare = prepare,
	.listen = listen,
	.fingerprint = take_fingerprint,
	.show = show,
	.clear = clear,
};
