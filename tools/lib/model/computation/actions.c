// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/actions.h"

#include "input/trace/syscalls.h"
#include "model/calls/decode.h"

#include <appfp/changes.h>

/* A name may come late, from another CPU or after a loss. An action waits this much for it. */
#define HOLD_NS TRACE_SECOND
#define HOLD_ACTIONS 100000

struct actions {
	struct computation *computation;
	const struct selection *selection;
	actions_fn *tell;
	void *data;
	guint64 now;
	GQueue held;
	GHashTable *entries; /* by thread: the record with which an exec or a close began */
	GHashTable *changes; /* by thread: the CHANGE that waits for its outcome */
};

struct actions *actions_new(struct computation *computation, const struct selection *selection,
			    actions_fn *tell, void *data)
{
	struct actions *actions = g_new(struct actions, 1);

	*actions = (struct actions){
		.computation = computation,
		.selection = selection,
		.tell = tell,
		.data = data,
		.entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
		.changes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
	};
	return actions;
}

/* Takes the names as they are now, if it has none yet. Returns whether it has them all. */
static gboolean name_actor(struct action_actor *actor, gboolean is_process)
{
	const struct comp_thread *thread = actor->thread;

	if (!thread || actor->known)
		return TRUE;
	actor->known = is_process ? thread->process->known : thread->known;
	actor->pid = thread->process->pid;
	actor->tid = is_process ? 0 : thread->tid;
	actor->program = is_process ? thread->process->name : thread->program;
	return actor->known;
}

static gboolean name_action(struct action *action)
{
	const struct comp_object *object = action->object;
	guint type = action->record->type;

	if (object && !action->object_name && object->last_name)
		action->object_name = object->service ? object->name : object->last_name;
	return name_actor(&action->actor,
			  type == APPFP_RECORD_TRAFFIC || type == APPFP_RECORD_JOIN) &
	       name_actor(&action->other, FALSE) & (!object || action->object_name);
}

static gboolean is_selected(const struct selection *selection, const struct action_actor *actor)
{
	return actor->thread && selection_has_task(selection, actor->pid, actor->program);
}

static void tell_action(struct actions *actions, struct action *action)
{
	if (action->object && !action->object_name)
		action->object_name = action->object->name;
	if ((!action->actor.thread && !action->other.thread) ||
	    is_selected(actions->selection, &action->actor) ||
	    is_selected(actions->selection, &action->other)) {
		phrases_word(action, actions->computation->trace);
		actions->tell(action, actions->data);
		phrases_clear(action);
	}
	g_free(action->record);
	g_free(action);
}

static void release(struct actions *actions, guint64 now)
{
	struct action *action;

	while ((action = g_queue_peek_head(&actions->held))) {
		if (!name_action(action) && action->record->time + HOLD_NS > now &&
		    actions->held.length < HOLD_ACTIONS)
			return;
		tell_action(actions, g_queue_pop_head(&actions->held));
	}
}

static void add(struct actions *actions, const struct appfp_record *record, guint64 actor,
		guint64 other, guint64 object)
{
	struct computation *computation = actions->computation;
	guint64 time = trace_elapsed(computation->trace, record->time);
	struct action *action;

	if (!selection_has_time(actions->selection, time))
		return;
	action = g_new(struct action, 1);
	*action = (struct action){
		.time_ns = time,
		.record = g_memdup2(record, record->size),
		.actor.thread = actor ? computation_thread(computation, actor) : NULL,
		.other.thread = other ? computation_thread(computation, other) : NULL,
		.object = object ? computation_object(computation, object) : NULL,
	};
	name_action(action);
	g_queue_push_tail(&actions->held, action);
}

static gboolean give_up_call(void *key, void *value, void *data)
{
	struct appfp_call *call = value;
	struct actions *actions = data;

	call->head.type = APPFP_RECORD_CALL;
	call->head.time = MAX(call->head.time, actions->now);
	add(actions, &call->head, call->thread, 0, 0);
	return TRUE;
}

static gboolean begins_exec(const struct actions *actions, const struct appfp_call *call)
{
	g_autofree char *name = NULL;

	if (!(call->flags & APPFP_CALL_NO_RESULT))
		return FALSE;
	name = syscalls_name(actions->computation->trace, call->number);
	return g_str_has_prefix(name, "execve");
}

/* An exec's arguments are gone when it returns, and its number may be another ABI's by then. */
static void add_return(struct actions *actions, const struct appfp_call *entry,
		       const struct appfp_call *call)
{
	g_autofree struct appfp_call *whole = decode_merge(entry, call);

	memcpy(whole->arguments, entry->arguments, sizeof(whole->arguments));
	whole->number = entry->number;
	whole->flags &= ~APPFP_CALL_NO_ARGUMENTS;
	add(actions, &whole->head, whole->thread, 0, 0);
}

static gboolean is_return_of(const struct appfp_call *entry, const struct appfp_call *call)
{
	if (entry->head.type == APPFP_RECORD_CALL)
		return !!(call->flags & APPFP_CALL_NO_ARGUMENTS);
	return call->head.type == APPFP_RECORD_CALL && call->number == entry->number;
}

static void take_call(struct actions *actions, const struct appfp_call *call)
{
	struct appfp_call *entry = g_hash_table_lookup(actions->entries, &call->thread);
	gboolean returns = entry && is_return_of(entry, call);

	if (returns)
		add_return(actions, entry, call);
	else if (entry)
		give_up_call(NULL, entry, actions);
	g_hash_table_remove(actions->entries, &call->thread);
	if (call->head.type == APPFP_RECORD_CALL_ENTRY || begins_exec(actions, call)) {
		entry = g_memdup2(call, call->head.size);
		g_hash_table_insert(actions->entries, &entry->thread, entry);
	} else if (!returns) {
		add(actions, &call->head, call->thread, 0, 0);
	}
}

/* An exec is told by its own record. */
static void take_change(struct actions *actions, const struct appfp_change *change)
{
	struct appfp_change *copy;

	g_hash_table_remove(actions->changes, &change->thread);
	if (change->flags & (APPFP_CHANGE_DONE | APPFP_CHANGE_UNSURE)) {
		add(actions, &change->head, change->thread, 0, change->object);
	} else if (change->op != APPFP_CHANGE_EXECUTE) {
		copy = g_memdup2(change, change->head.size);
		g_hash_table_insert(actions->changes, &copy->thread, copy);
	}
}

static void take_outcome(struct actions *actions, const struct appfp_outcome *outcome)
{
	struct appfp_change *change = g_hash_table_lookup(actions->changes, &outcome->thread);

	if (change && !outcome->error) {
		change->head.time = outcome->head.time;
		add(actions, &change->head, change->thread, 0, change->object);
	}
	g_hash_table_remove(actions->changes, &outcome->thread);
}

static void take_task(struct trace_thread *thread, const struct appfp_record *record, void *data)
{
	const struct appfp_task *task = (const void *)record;
	struct actions *actions = data;

	actions->now = record->time;
	if (record->type == APPFP_RECORD_FORK)
		add(actions, record, task->parent, thread->id, 0);
	else if (record->type != APPFP_RECORD_THREAD)
		add(actions, record, thread->id, 0, 0);
	release(actions, record->time);
}

static void take_fact(struct actions *actions, const struct appfp_record *record)
{
	/* Each fact starts with the id of its actor, and goes on with that of what it acted on. */
	const __u64 *ids = (const void *)(record + 1);

	switch (record->type) {
	case APPFP_RECORD_SOCKET:
		if (((const struct appfp_socket *)record)->op != APPFP_SOCKET_SEEN)
			add(actions, record, ids[0], 0, ids[1]);
		break;
	case APPFP_RECORD_DESCRIPTOR:
	case APPFP_RECORD_TRAFFIC:
	case APPFP_RECORD_LOCK:
	case APPFP_RECORD_MEMORY:
	case APPFP_RECORD_JOIN:
	case APPFP_RECORD_DATA:
	case APPFP_RECORD_REFUSAL:
		add(actions, record, ids[0], 0, ids[1]);
		break;
	case APPFP_RECORD_SIGNAL:
	case APPFP_RECORD_SWITCH:
		add(actions, record, ids[0], ids[1], 0);
		break;
	case APPFP_RECORD_MARK:
		add(actions, record, ids[0], 0, 0);
		break;
	case APPFP_RECORD_CHANGE:
		take_change(actions, (const void *)record);
		break;
	case APPFP_RECORD_OUTCOME:
		take_outcome(actions, (const void *)record);
		break;
	case APPFP_RECORD_CALL:
	case APPFP_RECORD_CALL_ENTRY:
		take_call(actions, (const void *)record);
		break;
	default:
		break;
	}
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	const struct appfp_lost *lost = (const void *)record;
	struct actions *actions = data;

	actions->now = record->time;
	if (record->type == APPFP_RECORD_LOST) {
		/* The return that comes next might be another call's. */
		if (lost->kind == APPFP_LOSS_RECORDS) {
			g_hash_table_foreach_remove(actions->entries, give_up_call, actions);
			g_hash_table_remove_all(actions->changes);
		}
		add(actions, record, 0, 0, 0);
	} else {
		take_fact(actions, record);
	}
	release(actions, record->time);
}

void actions_finish(struct actions *actions)
{
	g_hash_table_foreach_remove(actions->entries, give_up_call, actions);
	release(actions, G_MAXUINT64);
	g_hash_table_unref(actions->entries);
	g_hash_table_unref(actions->changes);
	g_free(actions);
}

const struct decoder_ops actions_ops = {
	.task = take_task,
	.other = take_other,
};
