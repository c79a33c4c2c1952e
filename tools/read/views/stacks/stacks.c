// SPDX-License-Identifier: GPL-2.0-only
/* --stacks: the call stacks of the working time, folded into lines or as a profile for pprof. */
#include "functions.h"
#include "analysis/stacks/call_tree.h"
#include "analysis/stacks/fitted.h"
#include "read/output/pprof.h"
#include "read/study/notes.h"
#include "read/study/save.h"
#include "read/study/selected.h"
#include "read/views/describe.h"

#include <math.h>
#include <string.h>

#define PPROF_SUFFIX ".pb.gz"
#define NOTABLE_SHARE 0.01

/* The time of the stacks that are not whole. */
struct gaps {
	double all_ns;
	double cut_ns;
	double none_ns;
};

struct line {
	char *text; /* without the time */
	const struct call_node *end;
};

static gboolean prepare(struct study *study, GError **error)
{
	if (study->output && !g_str_has_suffix(study->output, PPROF_SUFFIX))
		return view_misuse(error, "--stacks -o writes pprof's format, to FILE" PPROF_SUFFIX
					  "; folded stacks go to standard output");
	if (study->output && study->format != FORMAT_TEXT)
		return view_misuse(error, "--stacks takes one of -o, --json and --csv");
	return TRUE;
}

static gboolean check_inputs(const struct study *study, GError **error)
{
	for (guint i = 0; i < study->inputs->len; i++)
		if (!(study_input(study, i)->trace->flags & APPFP_RECORDING_PLACES))
			return view_fail(error,
					 "%s has no stacks; record with 'appfp record --stacks'",
					 study_input(study, i)->name);
	return TRUE;
}

static void count_gaps(struct gaps *gaps, const struct stack_sum *sum)
{
	const struct frame *root = sum->frame;

	while (root && root->caller)
		root = root->caller;
	gaps->all_ns += sum->ns;
	if (!root)
		gaps->none_ns += sum->ns;
	else if (!root->site)
		gaps->cut_ns += sum->ns;
}

/* The fitted stacks of all groups. With --by, each has its group's title as its program. */
static GArray *gather(const struct study *study, struct gaps *gaps)
{
	GArray *all = g_array_new(FALSE, FALSE, sizeof(struct stack_sum));
	enum series_kind by = study->selection.by;

	for (guint i = 0; i < study->series->groups->len; i++) {
		const struct series_group *group = study->series->groups->pdata[i];
		g_autofree char *title = describe_title(group);
		const char *root = by == SERIES_COMMAND ? NULL : g_intern_string(title);
		g_autoptr(GArray) sums = fitted_stacks(group);

		for (guint at = 0; at < sums->len; at++) {
			struct stack_sum sum = g_array_index(sums, struct stack_sum, at);

			sum.program = root ?: sum.program;
			count_gaps(gaps, &sum);
			g_array_append_val(all, sum);
		}
	}
	return all;
}

/* A semicolon in a name would pass for the end of a frame. */
static char *fold(const struct call_node *end)
{
	g_autoptr(GPtrArray) labels = g_ptr_array_new();
	GString *text = g_string_new(NULL);

	for (const struct call_node *node = end->caller; node; node = node->caller)
		g_ptr_array_add(labels, (char *)node->label);
	for (guint i = labels->len; i--;) {
		gsize start = text->len;

		g_string_append(text, labels->pdata[i]);
		g_strdelimit(text->str + start, ";", ':');
		if (i)
			g_string_append_c(text, ';');
	}
	if (end->state != TIME_CPU)
		g_string_append_printf(text, ";[%s]", cause_kind_name(end->kind));
	return g_string_free(text, FALSE);
}

static int by_text(const void *a, const void *b)
{
	const struct line *left = a, *right = b;

	return strcmp(left->text, right->text)			    ?:
		       (int)left->end->kind - (int)right->end->kind ?:
		       g_strcmp0(left->end->label, right->end->label);
}

static void line_clear(void *line)
{
	g_free(((struct line *)line)->text);
}

static GArray *lines_new(const struct call_tree *tree)
{
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line));

	g_array_set_clear_func(lines, line_clear);
	for (guint i = 0; i < tree->nodes->len; i++) {
		const struct call_node *node = tree->nodes->pdata[i];

		if (node->is_cause)
			g_array_append_vals(lines, &(struct line){ fold(node), node }, 1);
	}
	g_array_sort(lines, by_text);
	return lines;
}

/* The text does not tell the causes of one stack apart, so it has one line for them. */
static void add_text(struct document *doc, const struct line *lines, guint count)
{
	double ns = 0;

	for (guint i = 0; i < count; i++) {
		ns += lines[i].end->ns;
		if (i + 1 < count && g_str_equal(lines[i].text, lines[i + 1].text))
			continue;
		if (round(ns / 1000))
			document_line(doc, "%s %.0f", lines[i].text, round(ns / 1000));
		ns = 0;
	}
}

static void add_records(struct document *doc, const struct line *lines, guint count)
{
	document_csv(doc, "stack,kind,name,ns");
	document_list(doc, "stacks");
	for (guint i = 0; i < count; i++) {
		document_row(doc);
		document_text(doc, "stack", lines[i].text);
		document_text(doc, "kind", cause_kind_name(lines[i].end->kind));
		document_text(doc, "name", lines[i].end->label);
		document_number(doc, "ns", round(lines[i].end->ns));
		document_csv_line(doc);
	}
	document_end(doc);
}

static void add_folded(struct document *doc, const GArray *sums)
{
	struct call_tree *tree = call_tree_new(sums);
	g_autoptr(GArray) lines = lines_new(tree);

	if (document_has_text(doc))
		add_text(doc, (void *)lines->data, lines->len);
	else
		add_records(doc, (void *)lines->data, lines->len);
	call_tree_free(tree);
}

static gboolean save_profile(const struct study *study, const GArray *sums, GError **error)
{
	const struct trace *first = study_input(study, 0)->trace;
	struct pprof *pprof =
		pprof_new(first->realtime_ns ? first->realtime_ns + study->selection.from_ns : 0,
			  (guint64)selected_elapsed_ns(study));
	g_autoptr(GByteArray) bytes = NULL;

	for (guint i = 0; i < sums->len; i++)
		pprof_add(pprof, &g_array_index(sums, struct stack_sum, i));
	bytes = pprof_finish(pprof);
	return save_output(study, (const char *)bytes->data, bytes->len, error);
}

static void advise(GPtrArray *notes, const struct study *study, const struct gaps *gaps)
{
	const GPtrArray *groups = study->series->groups;

	if (!functions_recorded(study, APPFP_RECORDING_STACKS))
		notes_add(
			notes,
			"Without 'appfp record --stacks', a trace has only the innermost function, and none for a wait.");
	else if (gaps->none_ns >= NOTABLE_SHARE * gaps->all_ns && gaps->none_ns)
		notes_add(notes, "No sample stands for %s of the time, which is under %s.",
			  text_percent(gaps->none_ns / gaps->all_ns).text, FRAMES_NONE);
	if (gaps->cut_ns >= NOTABLE_SHARE * gaps->all_ns && gaps->cut_ns)
		notes_add(
			notes,
			"For %s of the time, the outermost callers were not found. Those stacks begin with %s.",
			text_percent(gaps->cut_ns / gaps->all_ns).text, FRAMES_CUT);
	functions_advise(notes, (const void *)groups->pdata, groups->len);
}

static gboolean show(struct study *study, GError **error)
{
	g_autoptr(GPtrArray) notes = notes_warnings(study);
	struct document *doc = study->document;
	g_autoptr(GArray) sums = NULL;
	guint first_own = notes->len;
	struct gaps gaps = { 0 };

	if (!check_inputs(study, error))
		return FALSE;
	sums = gather(study, &gaps);
	advise(notes, study, &gaps);
	for (guint i = first_own; i < notes->len; i++)
		g_printerr("appfp-read: %s\n", (char *)notes->pdata[i]);
	if (study->output)
		return save_profile(study, sums, error);
	describe_losses(doc, study);
	document_texts(doc, "notes", notes);
	add_folded(doc, sums);
	return TRUE;
}

const struct view stacks_view = {
	.option = "stacks",
	.help = "Print folded call stacks, or write them for pprof to -o FILE" PPROF_SUFFIX,
	.saves = CONTENT_PROFILE,
	.naming = NAMING_LINES,
	.warns = TRUE,
	.prepare = prepare,
	.show = show,
};
