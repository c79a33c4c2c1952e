// SPDX-License-Identifier: GPL-2.0-only
#include "functions.h"

#include "read/study/notes.h"
#include "util/sort.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

#define MOST_IN_PHRASE 3
#define MOST_IN_RECORD 10
#define MOST_FILES 3
#define FEW_SAMPLES 100
#define LONG_WAIT_NS 1e7
/* As shares of a cause. */
#define MOSTLY 0.5
#define LEAST_IN_PHRASE 0.05
/* As a share of the working time. */
#define NOTABLE_NAMELESS 0.05

/* Long waits are all recorded, so one is enough. */
static gboolean is_sure(const struct hot_function *function, const struct cause *cause)
{
	return function->samples >= FUNCTIONS_LEAST_SAMPLES ||
	       (cause->state != TIME_CPU && function->ns >= LONG_WAIT_NS);
}

guint functions_worth_showing(const GArray *functions, const struct cause *cause, guint most,
			      double least_ns)
{
	guint count = 0;

	/* Where a thread lost its CPU does not say why it did. */
	if (cause->state == TIME_WAITING)
		return 0;
	while (count < MIN(functions->len, most) && hottest_at(functions, count)->ns >= least_ns &&
	       is_sure(hottest_at(functions, count), cause))
		count++;
	return count;
}

char *functions_label(const struct hot_function *function, const struct cause *cause)
{
	return g_strconcat(cause->state == TIME_BLOCKED ? "from " : "in ", function->place->label,
			   NULL);
}

static const char *introduction(const struct cause *cause, double share)
{
	if (cause->state == TIME_BLOCKED)
		return share >= MOSTLY ? ", mostly from " : ", from many functions, led by ";
	return share >= MOSTLY ? ", mostly in " : ", in many functions, led by ";
}

void functions_add_phrase(GString *text, const struct causes *causes, const struct cause *cause)
{
	g_autoptr(GArray) functions = hottest_functions(causes, cause);
	guint count = functions_worth_showing(functions, cause, MOST_IN_PHRASE,
					      LEAST_IN_PHRASE * cause->ns);
	double ns = 0;

	for (guint i = 0; i < count; i++)
		ns += hottest_at(functions, i)->ns;
	for (guint i = 0; i < count; i++) {
		const struct hot_function *function = hottest_at(functions, i);

		g_string_append(text, !i	    ? introduction(cause, ns / cause->ns) :
				      i + 1 < count ? ", " :
						      " and ");
		g_string_append_printf(text, "%s (%s)", function->place->label,
				       text_percent(function->ns / causes_working_ns(causes)).text);
	}
}

void functions_describe(struct document *doc, const struct causes *causes,
			const struct cause *cause)
{
	g_autoptr(GArray) functions = hottest_functions(causes, cause);

	document_list(doc, "functions");
	for (guint i = 0; i < MIN(functions->len, MOST_IN_RECORD); i++) {
		const struct hot_function *function = hottest_at(functions, i);

		document_row(doc);
		document_text(doc, "name", function->place->label);
		document_text(doc, "file", function->place->file);
		document_number(doc, "ns", round(function->ns));
		document_real(doc, "share", function->ns / causes_working_ns(causes));
		document_number(doc, "samples", function->samples);
	}
	document_end(doc);
}

/* Adds a group's time to that of each file with no names. */
static void weigh_files(GHashTable *files, const struct series_group *group)
{
	g_autoptr(GArray) sums = stacks_list(&group->causes.stacks);

	for (guint i = 0; i < sums->len; i++) {
		const struct stack_sum *sum = &g_array_index(sums, struct stack_sum, i);
		struct hot_function new = { .place = frame_place(hottest_frame(sum)) }, *file;

		if (!new.place->obstacle)
			continue;
		file = g_hash_table_lookup(files, new.place->file) ?: g_memdup2(&new, sizeof(new));
		if (!file->samples)
			g_hash_table_insert(files, (char *)new.place->file, file);
		file->ns += sum->ns;
		file->samples += sum->samples;
	}
}

static int largest_first(const void *a, const void *b)
{
	const struct hot_function *left = a, *right = b;

	return sort_descending(left->ns, right->ns) ?:
						      strcmp(left->place->file, right->place->file);
}

void functions_advise(GPtrArray *notes, const struct series_group *const *groups, guint count)
{
	g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(GList) sorted = NULL;
	const GList *link;
	double ns = 0;

	for (guint i = 0; i < count; i++) {
		weigh_files(files, groups[i]);
		ns += causes_working_ns(&groups[i]->causes);
	}
	link = sorted = g_list_sort(g_hash_table_get_values(files), largest_first);
	for (guint i = 0; link && i < MOST_FILES; i++, link = link->next) {
		const struct hot_function *file = link->data;

		if (file->ns >= NOTABLE_NAMELESS * ns && file->samples >= FUNCTIONS_LEAST_SAMPLES)
			notes_add(notes, "%s of the time is in code of %s that has no name: %s.",
				  text_percent(fmin(file->ns / ns, 1)).text, file->place->file,
				  file->place->obstacle);
	}
}

void functions_warn_if_rough(GPtrArray *notes, const struct causes *causes)
{
	g_autoptr(GArray) functions = hottest_of_all(causes);
	gboolean any_shown = FALSE;
	double samples = 0;

	for (guint i = 0; i < functions->len; i++) {
		const struct hot_function *function = hottest_at(functions, i);

		if (function->state != TIME_CPU)
			continue;
		samples += function->samples;
		any_shown |= function->samples >= FUNCTIONS_LEAST_SAMPLES;
	}
	if (any_shown && samples < FEW_SAMPLES)
		notes_add(notes, "The functions' shares are rough, as they rest on %.0f samples.",
			  samples);
}

gboolean functions_recorded(const struct study *study, guint32 flag)
{
	for (guint i = 0; i < study->inputs->len; i++)
		if (!(study_input(study, i)->trace->flags & flag))
			return FALSE;
	return TRUE;
}
