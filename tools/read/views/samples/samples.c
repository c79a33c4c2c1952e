// SPDX-License-Identifier: GPL-2.0-only
/* --samples: selects each sample as the decoder hands it out, names its address and passes it on. */

#include "sampled.h"
#include "samples_top.h"
#include "read/study/notes.h"
#include "read/views/describe.h"
#include "util/sort.h"

#include <appfp/stacks.h>

#define MOST_FILES 5
#define NAMED_LATE "their names come later in the trace, so only --top and --stacks show them"

static gboolean top_given;

static const GOptionEntry options[] = {
	{ "top", 0, 0, G_OPTION_ARG_NONE, &top_given,
	  "With --samples, give the hottest functions of each event", NULL },
	G_OPTION_ENTRY_NULL,
};

/* The samples of one file that have no name. */
struct nameless {
	const char *file;
	const char *obstacle;
	guint64 samples;
};

struct listing {
	const struct study *study;
	const struct trace *trace; /* that is being read */
	struct top *top;	   /* NULL without --top */
	GHashTable *nameless;	   /* how many samples each site had while it had no name */
	guint64 seen;		   /* samples, selected or not */
	guint64 selected;
};

static gboolean prepare(struct study *study, GError **error)
{
	struct listing *listing;

	top_given |= study->brief;
	listing = g_new0(struct listing, 1);
	listing->study = study;
	listing->top = top_given ? top_new() : NULL;
	listing->nameless = g_hash_table_new(NULL, NULL);
	study->data = listing;
	study->printing = !top_given;
	if (!top_given)
		samples_rows_begin(study->document);
	return TRUE;
}

static void clear(struct study *study)
{
	struct listing *listing = study->data;

	if (!listing)
		return;
	g_clear_pointer(&listing->top, top_free);
	g_hash_table_unref(listing->nameless);
	g_free(listing);
}

static gboolean is_selected(const struct selection *selection, const struct sample_row *row)
{
	return selection_has_task(selection, row->record->pid, row->program) &&
	       selection_has_time(selection, trace_elapsed(row->trace, row->record->head.time));
}

static void count_nameless(struct listing *listing, struct symbols_site *site)
{
	gsize count = GPOINTER_TO_SIZE(g_hash_table_lookup(listing->nameless, site));

	g_hash_table_insert(listing->nameless, site, GSIZE_TO_POINTER(count + 1));
}

/* Beside the events of --sample, the timer's samples are shown only if they add callers. */
static gboolean shows_timer(const struct listing *listing, const struct trace *trace)
{
	return listing->top && (trace->flags & APPFP_RECORDING_PLACES) &&
	       ((trace->flags & APPFP_RECORDING_STACKS) ||
		!(trace->flags & APPFP_RECORDING_ADDRESSES));
}

static void take_stack(struct listing *listing, const struct appfp_stack_run *run,
		       struct tasks *tasks)
{
	const struct frame *frame = frames_find(listing->study->series->frames, run->frame);
	const struct selection *selection = &listing->study->selection;
	guint64 time = run->head.time;

	listing->seen++;
	if (!selection_has_task(selection, tasks_thread(tasks, run->thread, time)->process->pid,
				tasks_image(tasks, run->image, time)->text) ||
	    !selection_has_moment(selection, listing->trace, time))
		return;
	if (frame_place(frame)->obstacle)
		count_nameless(listing, frame->site);
	listing->selected++;
	top_add_stack(listing->top, frame, (double)run->ns);
}

static void take(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	const struct appfp_sample *sample = (const void *)record;
	struct listing *listing = data;
	struct sample_row row = { .record = sample, .trace = listing->trace };

	if (record->type == APPFP_RECORD_STACK_RUN && shows_timer(listing, row.trace))
		take_stack(listing, (const void *)record, tasks);
	if (record->type != APPFP_RECORD_SAMPLE)
		return;
	listing->seen++;
	row.event = trace_event(row.trace, sample->event)->name;
	row.program = tasks_image(tasks, sample->image, record->time)->text;
	if (!is_selected(&listing->study->selection, &row))
		return;
	row.site = symbols_locate_sample(listing->study->symbols, sample);
	if (row.site)
		row.place = *symbols_name(listing->study->symbols, row.site);
	if (row.place.obstacle)
		count_nameless(listing, row.site);
	listing->selected++;
	if (listing->top)
		top_add(listing->top, &row);
	else
		samples_rows_add(listing->study->document, &row);
}

static void listen(struct study *study, struct input *input, struct decoder *decoder)
{
	static const struct decoder_ops ops = { .other = take };
	struct listing *listing = study->data;

	listing->trace = input->trace;
	decoder_listen(decoder, &ops, listing);
}

static int most_samples_first(const void *a, const void *b)
{
	const struct nameless *left = a, *right = b;

	return sort_descending(left->samples, right->samples) ?:
		       strcmp(left->file, right->file)	      ?:
		       strcmp(left->obstacle, right->obstacle);
}

static guint nameless_hash(const void *key)
{
	return g_direct_hash(((const struct nameless *)key)->file);
}

static gboolean nameless_equal(const void *a, const void *b)
{
	const struct nameless *left = a, *right = b;

	return left->file == right->file && left->obstacle == right->obstacle;
}

static GHashTable *sum_nameless(const struct listing *listing)
{
	GHashTable *sums = g_hash_table_new_full(nameless_hash, nameless_equal, g_free, NULL);
	GHashTableIter iter;
	void *site, *count;

	g_hash_table_iter_init(&iter, listing->nameless);
	while (g_hash_table_iter_next(&iter, &site, &count)) {
		const struct symbols_place *place = symbols_name(listing->study->symbols, site);
		struct nameless key = { place->file, place->obstacle ?: NAMED_LATE, 0 };
		struct nameless *sum = g_hash_table_lookup(sums, &key);

		if (!place->obstacle && listing->top)
			continue;
		if (!sum) {
			sum = g_memdup2(&key, sizeof(key));
			g_hash_table_add(sums, sum);
		}
		sum->samples += GPOINTER_TO_SIZE(count);
	}
	return sums;
}

static void note_nameless(GPtrArray *notes, const struct listing *listing)
{
	g_autoptr(GHashTable) sums = sum_nameless(listing);
	g_autoptr(GList) files = g_list_sort(g_hash_table_get_keys(sums), most_samples_first);
	GList *link = files;

	for (guint i = 0; link && (listing->study->all || i < MOST_FILES); i++, link = link->next) {
		const struct nameless *nameless = link->data;

		notes_add(notes, "No names for %" G_GUINT64_FORMAT " sample%s in %s: %s.",
			  nameless->samples, text_plural(nameless->samples), nameless->file,
			  nameless->obstacle);
	}
	if (link)
		notes_add(notes, "Other files with no names, which --all lists: %u.",
			  g_list_length(link));
}

static void note_selection(GPtrArray *notes, const struct listing *listing)
{
	if (listing->seen && !listing->selected)
		notes_add(notes,
			  "The selection holds no sample; there %s %" G_GUINT64_FORMAT
			  " outside it.",
			  listing->seen == 1 ? "is" : "are", listing->seen);
}

static gboolean show(struct study *study, GError **error)
{
	g_autoptr(GPtrArray) notes = notes_new(study);
	const struct listing *listing = study->data;
	struct document *doc = study->document;
	guint first_own = notes->len;

	if (listing->top)
		top_describe(doc, listing->top, listing->study->symbols);
	else
		document_end(doc);
	note_selection(notes, listing);
	for (guint i = 0; i < study->inputs->len; i++) {
		const struct input *input = study_input(study, i);

		sampled_advise(notes, input->trace, input->name,
			       shows_timer(listing, input->trace));
	}
	note_nameless(notes, listing);
	describe_losses(doc, study);
	document_texts(doc, "notes", notes);
	for (guint i = first_own; i < notes->len; i++)
		document_note(doc, notes->pdata[i]);
	return TRUE;
}

const struct view samples_view = {
	.option = "samples",
	.help = "List the samples in time order, with their functions",
	.options = options,
	.naming = NAMING_LINES,
	.streams = TRUE,
	.warns = TRUE,
	.prepare = prepare,
	.listen = listen,
	.show = show,
	.clear = clear,
};
