// SPDX-License-Identifier: GPL-2.0-only
/* --report: gathers the documents of other views, and the plots, as the data of one page. */
#include "components.h"
#include "programs.h"
#include "read/output/page.h"
#include "read/study/save.h"
#include "read/study/selected.h"
#include "read/views/rank/rank_advice.h"
#include "read/views/summary/summary.h"

#include <appfp/version.h>

/* In bytes. With the marks and the page's own files, these stay under five million. */
#define PROGRAMS_ROOM 3900000
#define COMPONENTS_ROOM 500000
#define SECTION_ROOM 80000

/* A view that runs beside this one, on the same inputs and series. */
enum section {
	SECTION_FUNCTIONS,
	SECTION_MATCH,
	SECTIONS
};

static const struct view *const included[SECTIONS + 1] = { &samples_view, &match_view };

struct report {
	struct study sections[SECTIONS]; /* one that is not asked for has no view */
	struct collect *collect;
	struct components *components; /* of the first trace */
};

static gboolean check_usage(const struct study *study, GError **error)
{
	const char *fault = NULL;

	if (!study->output)
		fault = "--report needs -o FILE.html";
	else if (study->format != FORMAT_TEXT || study->all)
		fault = "--report writes a page of bounded size, and takes no --json, --csv or --all";
	return !fault || view_misuse(error, "%s", fault);
}

static gboolean prepare(struct study *study, GError **error)
{
	struct report *report;

	if (!check_usage(study, error))
		return FALSE;
	report = g_new0(struct report, 1);
	for (guint i = 0; i < SECTIONS; i++)
		if (!included[i]->argument || study->argument) {
			report->sections[i] = *study;
			report->sections[i].view = included[i];
			report->sections[i].brief = TRUE;
		}
	study->data = report;
	for (struct study *part = report->sections; part < report->sections + SECTIONS; part++)
		if (part->view && !part->view->prepare(part, error))
			return FALSE;
	/* This comes after the match has set up the series for itself. */
	study->series->correlate = TRUE;
	study->series->explain = TRUE;
	report->collect = collect_new(study);
	return TRUE;
}

static void listen(struct study *study, struct input *input, struct decoder *decoder)
{
	struct report *report = study->data;

	for (struct study *part = report->sections; part < report->sections + SECTIONS; part++)
		if (part->view && part->view->listen)
			part->view->listen(part, input, decoder);
	collect_listen(report->collect, decoder);
	report->components = report->components ?: components_new(study, input, decoder);
}

static gboolean has_addresses(const struct study *study)
{
	for (guint i = 0; i < study->inputs->len; i++)
		if (study_input(study, i)->trace->flags & APPFP_RECORDING_ADDRESSES)
			return TRUE;
	return FALSE;
}

static gboolean add_section(json_t *data, const char *key, struct study *part, GError **error)
{
	gboolean ok;

	if (!part->view)
		return TRUE;
	part->document = page_document();
	ok = part->view->show(part, error);
	json_object_set_new(data, key, page_section(part->document, SECTION_ROOM));
	return ok;
}

static json_t *describe_report(const struct study *study)
{
	const struct input *first = study_input(study, 0);
	struct document *recording = page_document(), *notes = page_document();
	const struct report *report = study->data;
	g_autofree char *selection = selected_options(&study->selection);
	json_t *data = json_pack("{ss ss si ss}", "version", APPFP_VERSION, "input", first->name,
				 "inputs", (int)study->inputs->len, "selection", selection);

	programs_describe(study, report->collect, PROGRAMS_ROOM, data);
	collect_describe(report->collect, data);
	if (report->components)
		components_describe(report->components, COMPONENTS_ROOM, data);
	summary_add_inputs(recording, study);
	json_object_set_new(data, "recording", page_section(recording, SECTION_ROOM));
	rank_advice_study(notes, study);
	json_object_set_new(data, "notes", page_section(notes, SECTION_ROOM));
	return data;
}

static gboolean show(struct study *study, GError **error)
{
	struct study *sections = ((struct report *)study->data)->sections;
	g_autoptr(json_t) data = describe_report(study);
	g_autoptr(GString) page = NULL;

	if ((has_addresses(study) &&
	     !add_section(data, "functions", &sections[SECTION_FUNCTIONS], error)) ||
	    !add_section(data, "match", &sections[SECTION_MATCH], error))
		return FALSE;
	study->unmet = sections[SECTION_MATCH].unmet;
	page = page_new(data);
	return save_output(study, page->str, page->len, error);
}

static void clear(struct study *study)
{
	struct report *report = study->data;

	if (!report)
		return;
	for (struct study *part = report->sections; part < report->sections + SECTIONS; part++)
		if (part->view)
			part->view->clear(part);
	g_clear_pointer(&report->collect, collect_free);
	g_clear_pointer(&report->components, components_free);
	g_free(report);
}

const struct view report_view = {
	.option = "report",
	.help = "Write one HTML page to -o; it also takes --match and --symbols",
	.includes = included,
	.saves = CONTENT_REPORT,
	.naming = NAMING_LINES,
	.counts_suffice = TRUE,
	.warns = TRUE,
	.prepare = prepare,
	.listen = listen,
	.show = show,
	.clear = clear,
};
