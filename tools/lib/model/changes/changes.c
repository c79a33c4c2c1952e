// SPDX-License-Identifier: GPL-2.0-only
#include "model/changes/changes.h"

#include "model/changes/contacts.h"
#include "model/changes/difference.h"
#include "model/computation/gaps.h"
#include "util/text.h"

/*
 * A record that waits for its turn. Changes are replayed in the order in which they began, so
 * whatever follows one waits until its outcome is known.
 */
struct step {
	struct appfp_record *record;
	struct replay_root root;
	struct change_author author;
	gboolean is_open;
	gboolean is_void; /* it failed, or may have */
};

struct changes {
	struct computation *computation;
	const struct selection *selection;
	struct replay *replay;
	struct contacts *contacts;
	GQueue steps;
	GHashTable *open;  /* by thread: the step that waits for its outcome */
	GHashTable *roots; /* by CPU: the last struct replay_root */
	guint64 unsure;
	const char *first_unsure; /* its path */
	GArray *list;
};

static void change_clear(void *data)
{
	struct change *change = data;

	g_free(change->path);
	g_free(change->to);
}

static void step_free(void *data)
{
	struct step *step = data;

	g_free(step->record);
	g_free(step);
}

struct changes *changes_new(struct computation *computation, const struct selection *selection)
{
	struct changes *changes = g_new(struct changes, 1);

	*changes = (struct changes){
		.computation = computation,
		.selection = selection,
		.replay = replay_new(),
		.open = g_hash_table_new(g_int64_hash, g_int64_equal),
		.roots = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.list = g_array_new(FALSE, FALSE, sizeof(struct change)),
	};
	changes->contacts = contacts_new(changes->replay);
	g_array_set_clear_func(changes->list, change_clear);
	return changes;
}

void changes_free(struct changes *changes)
{
	g_hash_table_unref(changes->open);
	g_hash_table_unref(changes->roots);
	g_queue_clear_full(&changes->steps, step_free);
	g_array_unref(changes->list);
	contacts_free(changes->contacts);
	replay_free(changes->replay);
	g_free(changes);
}

/* A process has the id of one of its threads. */
static struct change_author author_of(const struct changes *changes, guint64 actor, guint64 time)
{
	const struct comp_process *process =
		computation_thread(changes->computation, actor)->process;
	struct change_author author = { process->name, process->pid,
					trace_elapsed(changes->computation->trace, time) };

	if (!selection_has_task(changes->selection, author.pid, author.program) ||
	    !selection_has_time(changes->selection, author.time_ns))
		author.program = NULL;
	return author;
}

static void replay(struct changes *changes, const struct step *step)
{
	const struct appfp_change *change = (const void *)step->record;

	if (step->record->type != APPFP_RECORD_CHANGE || change->op != APPFP_CHANGE_EXECUTE ||
	    (change->flags & APPFP_CHANGE_CUT))
		replay_record(changes->replay, step->record, &step->root, &step->author);
	contacts_record(changes->contacts, step->record, &step->root, &step->author);
}

static void release(struct changes *changes)
{
	struct step *step;

	while ((step = g_queue_peek_head(&changes->steps)) && !step->is_open) {
		if (!step->is_void)
			replay(changes, step);
		step_free(g_queue_pop_head(&changes->steps));
	}
}

/* Returns the step, if it has to wait. */
static struct step *add(struct changes *changes, const struct appfp_record *record, guint64 actor,
			gboolean elsewhere, gboolean is_open)
{
	const struct replay_root *root =
		elsewhere ? g_hash_table_lookup(changes->roots, GUINT_TO_POINTER(record->cpu)) :
			    NULL;
	struct step step = {
		.record = (struct appfp_record *)record,
		.root = root ? *root : (struct replay_root){ "", elsewhere ? COMP_UNKNOWN : NULL },
		.is_open = is_open,
	};

	if (actor)
		step.author = author_of(changes, actor, record->time);
	if (!is_open && !changes->steps.length) {
		replay(changes, &step);
		return NULL;
	}
	step.record = g_memdup2(record, record->size);
	g_queue_push_tail(&changes->steps, g_memdup2(&step, sizeof(step)));
	return g_queue_peek_tail(&changes->steps);
}

static void doubt(struct changes *changes, const struct appfp_change *record)
{
	if (!changes->unsure++)
		changes->first_unsure = computation_text(changes->computation, record->paths);
}

static gboolean give_up(void *key, void *value, void *data)
{
	struct step *step = value;

	doubt(data, (const void *)step->record);
	step->is_open = FALSE;
	step->is_void = TRUE;
	return TRUE;
}

static struct step *take_open(struct changes *changes, guint64 thread)
{
	struct step *step = g_hash_table_lookup(changes->open, &thread);

	g_hash_table_remove(changes->open, &thread);
	return step;
}

static void take_change(struct changes *changes, const struct appfp_change *record)
{
	struct step *step = take_open(changes, record->thread);
	gboolean is_open = !(record->flags & APPFP_CHANGE_DONE);

	if (step)
		give_up(NULL, step, changes);
	if (record->flags & APPFP_CHANGE_UNSURE) {
		doubt(changes, record);
		return;
	}
	/* The author is named at the outcome, when a command has become known. */
	step = add(changes, &record->head, is_open ? 0 : record->thread,
		   record->flags & APPFP_CHANGE_ELSEWHERE, is_open);
	if (is_open)
		g_hash_table_insert(changes->open, &((struct appfp_change *)step->record)->thread,
				    step);
}

static void conclude(struct changes *changes, guint64 thread, guint error, guint64 time)
{
	struct step *step = take_open(changes, thread);

	if (!step)
		return;
	step->is_open = FALSE;
	step->is_void = error != 0;
	if (!error)
		step->author = author_of(changes, thread, time);
}

static void take_root(struct changes *changes, const struct appfp_root *record)
{
	GStringChunk *texts = changes->computation->texts;
	struct replay_root root = { .prefix = g_string_chunk_insert_const(texts, record->path) };
	g_autofree char *label = g_strdup_printf("%u:%u:%llu", record->major, record->minor,
						 record->inode);

	if (!*root.prefix)
		root.label = g_string_chunk_insert_const(texts, label);
	g_hash_table_insert(changes->roots, GUINT_TO_POINTER(record->head.cpu),
			    g_memdup2(&root, sizeof(root)));
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	const struct appfp_object_info *object = (const void *)record;
	const struct appfp_outcome *outcome = (const void *)record;
	const struct appfp_lost *lost = (const void *)record;
	const __u64 *actor = (const void *)(record + 1);
	struct changes *changes = data;

	switch (record->type) {
	case APPFP_RECORD_OBJECT:
		add(changes, record, 0, object->flags & APPFP_OBJECT_ELSEWHERE, FALSE);
		break;
	case APPFP_RECORD_DESCRIPTOR:
	case APPFP_RECORD_TRAFFIC:
	case APPFP_RECORD_SOCKET:
	case APPFP_RECORD_REFUSAL:
		add(changes, record, *actor, FALSE, FALSE);
		break;
	case APPFP_RECORD_CHANGE:
		take_change(changes, (const void *)record);
		break;
	case APPFP_RECORD_OUTCOME:
		conclude(changes, outcome->thread, outcome->error, record->time);
		break;
	case APPFP_RECORD_ROOT:
		take_root(changes, (const void *)record);
		break;
	case APPFP_RECORD_LOST:
		/* The outcome that comes next might be another change's. */
		if (lost->kind == APPFP_LOSS_RECORDS)
			g_hash_table_foreach_remove(changes->open, give_up, changes);
		break;
	default:
		return;
	}
	release(changes);
}

/* On arm64, an exec from one ABI into the other has no outcome of its own. */
static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	if (record->type == APPFP_RECORD_EXEC)
		conclude(data, thread->id, 0, record->time);
}

const struct decoder_ops changes_ops = {
	.task = take_task,
	.other = take_other,
};

const GArray *changes_finish(struct changes *changes)
{
	guint64 unnamed;

	g_hash_table_foreach_remove(changes->open, give_up, changes);
	release(changes);
	replay_finish(changes->replay);
	difference_list(changes->replay->names, changes->list);
	contacts_list(changes->contacts, changes->list);
	gaps_find_in_changes(changes->computation);
	unnamed = changes->replay->unnamed;
	if (changes->unsure)
		gaps_add(changes->computation,
			 "the trace lacks the outcome of %" G_GUINT64_FORMAT
			 " change%s, the first to %s",
			 changes->unsure, text_plural(changes->unsure),
			 *changes->first_unsure ? changes->first_unsure : "a file with no name");
	if (unnamed)
		gaps_add(changes->computation,
			 "the path of %" G_GUINT64_FORMAT " change%s is too long or not known",
			 unnamed, text_plural(unnamed));
	return changes->list;
}
