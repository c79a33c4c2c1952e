// SPDX-License-Identifier: GPL-2.0-only
#include "options.h"
#include "common/descriptors.h"
#include "read/study/input.h"
#include "read/study/notes.h"
#include "read/study/save.h"
#include "read/study/selected.h"
#include "util/text.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

static const struct view *const views[] = {
	&summary_view, &rank_view,   &series_view,   &samples_view, &stacks_view, &actions_view,
	&profile_view, &graph_view,  &changes_view,  &enrol_view,   &match_view,  &diff_view,
	&watch_view,   &report_view, &timeline_view, NULL,
};

static gboolean check_output(GError **error)
{
	if (!fflush(stdout) && !ferror(stdout))
		return TRUE;
	return view_fail(error, "cannot write the output: %s", g_strerror(errno));
}

/* What came before the damage has been shown, but a script must not take it for the whole. */
static gboolean check_inputs(const struct study *study, GError **error)
{
	for (guint i = 0; i < study->inputs->len; i++) {
		const struct input *input = study_input(study, i);

		if (!input->trace->unreadable)
			continue;
		g_set_error(error, TRACE_ERROR, TRACE_ERROR_DAMAGED,
			    "%s: %s; only the records before that were read", input->name,
			    input->trace->unreadable);
		return FALSE;
	}
	return TRUE;
}

/* A file that may not be written is refused before any input is read. */
static gboolean prepare(struct study *study, GError **error)
{
	const struct outfile_terms terms = { .path = study->output, .kind = study->view->saves };

	if (study->view->prepare && !study->view->prepare(study, error))
		return FALSE;
	return !study->output || study->saving || save_begin(study, terms, error);
}

static gboolean run(struct study *study, GError **error)
{
	study->document = document_new(study->format, study->all);
	study->series->correlate = study->view->correlates;
	if (study->view->naming) {
		study->symbols = symbols_new(study->symbols_directory,
					     study->view->naming == NAMING_LINES);
		study->series->frames = frames_new(study->symbols);
	}
	if (!prepare(study, error))
		return FALSE;
	for (char **path = study->paths; *path; path++)
		if (!input_read(study, *path, error))
			return FALSE;
	if (!study->view->streams && !selected_check(study, error))
		return FALSE;
	series_sort(study->series);
	if (!study->view->show(study, error))
		return FALSE;
	document_finish(study->document);
	if (!check_output(error))
		return FALSE;
	if (study->format != FORMAT_TEXT || study->view->warns)
		notes_warn(study);
	return check_inputs(study, error);
}

int main(int argc, char **argv)
{
	struct study study = { .series = series_new() };
	enum status status = STATUS_DONE;
	g_autoptr(GError) error = NULL;

	descriptors_reserve_standard();
	/* Output is UTF-8 with a decimal point, whatever the user's locale. */
	(void)setlocale(LC_CTYPE, "C.UTF-8");
	/* A reader that has seen enough, such as head(1), ends this program without a word. */
	(void)signal(SIGPIPE, SIG_DFL);
	study.inputs = g_ptr_array_new_with_free_func(input_free);
	if (!options_parse(&study, views, argv, &error) || !run(&study, &error))
		status = error->domain == G_OPTION_ERROR ? STATUS_USAGE : STATUS_FAILED;
	else
		status = study_status(&study);
	if (error) {
		g_autofree char *message = text_clean(error->message);

		g_printerr("appfp-read: %s%s\n", message,
			   status == STATUS_USAGE ? "; see 'appfp-read --help'" : "");
	}
	if (study.view && study.view->clear)
		study.view->clear(&study);
	g_clear_pointer(&study.document, document_free);
	save_clear(&study);
	g_clear_pointer(&study.series->frames, frames_free);
	g_clear_pointer(&study.symbols, symbols_free);
	series_free(study.series);
	g_ptr_array_unref(study.inputs);
	options_clear(&study);
	return status;
}
