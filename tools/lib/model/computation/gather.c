// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/gather.h"

#include "model/computation/assemble.h"
#include "model/computation/gaps.h"
#include "model/computation/peers.h"
#include "input/trace/check.h"
#include "input/trace/syscalls.h"

struct gather {
	struct computation *computation;
	const struct selection *selection;
	struct assembly *assembly;
	GHashTable *ends;
	GHashTable *pairings;
	GHashTable *names; /* "id name", for each name of an object but its first */
	const char *calls[CHECK_CALL_KEYS];
};

struct gather *gather_new(struct computation *computation, const struct selection *selection)
{
	struct gather *gather = g_new0(struct gather, 1);

	gather->computation = computation;
	gather->selection = selection;
	gather->assembly = assemble_new();
	gather->ends = ends_new();
	gather->pairings = pairings_new();
	gather->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return gather;
}

void gather_finish(struct gather *gather)
{
	peers_match(gather->computation, gather->ends, gather->pairings);
	assemble_finish(gather->assembly, gather->computation, gather->selection);
	gaps_find(gather->computation, gather->ends);
	g_hash_table_unref(gather->ends);
	g_hash_table_unref(gather->pairings);
	g_hash_table_unref(gather->names);
	g_free(gather);
}

static gboolean overlaps(const struct gather *gather, guint64 start, guint64 end)
{
	return selection_overlaps(gather->selection, gather->computation->trace, start, end);
}

static void begin(void *data)
{
	struct computation *computation = ((struct gather *)data)->computation;

	for (guint i = 0; i < computation->trace->events->len; i++) {
		const struct trace_event *event = trace_event(computation->trace, i);

		if (event && !event->failure && trace_event_is_own(event, APPFP_OWN_SYSCALLS))
			computation->counts_calls = TRUE;
	}
}

static void copy_process(struct computation *computation, struct comp_process *process,
			 const struct trace_process *source)
{
	process->status = source->living ? COMP_RUNNING : (gint64)source->status;
	if (process->known)
		return;
	process->known = TRUE;
	process->pid = source->pid;
	process->joined = source->joined;
	if (source->parent)
		process->creator = computation_thread(computation, source->parent);
}

static void set_text(struct computation *computation, const char **text, const char *clean)
{
	if (!g_str_equal(*text, clean))
		*text = computation_text(computation, clean);
}

/* The decoder forgets threads, and its placeholder for one must not undo what is known here. */
static struct comp_thread *copy_thread(struct computation *computation,
				       const struct trace_thread *source)
{
	struct comp_thread *thread = computation_thread(computation, source->id);

	if (source->known) {
		thread->known = TRUE;
		thread->tid = source->tid;
		thread->process = computation_process(computation, source->process->id);
		set_text(computation, &thread->name, source->comm);
		copy_process(computation, thread->process, source->process);
	}
	if (source->image->known) {
		set_text(computation, &thread->program, source->image->text);
		if (source->image->id == source->process->image || !thread->process->known)
			thread->process->name = thread->program;
	}
	return thread;
}

static void take_task(struct trace_thread *source, const struct appfp_record *record, void *data)
{
	struct gather *gather = data;
	struct comp_thread *thread = copy_thread(gather->computation, source);

	/* A role is that of the program which claimed it. */
	if (record->type == APPFP_RECORD_EXEC)
		thread->role = NULL;
}

static void take_span(const struct trace_span *span, void *data)
{
	struct gather *gather = data;
	struct comp_thread *thread = copy_thread(gather->computation, span->thread);

	if (!overlaps(gather, span->start, span->end))
		return;
	thread->active = TRUE;
	/* Between its fork and its exec, a child is not one more run of its parent's file. */
	if ((span->last || !span->thread->inherited) &&
	    !g_strcmp0(gather->selection->program, span->thread->image->text))
		thread->process->ran_program = TRUE;
}

static const char *call_name(struct gather *gather, guint key)
{
	if (!gather->calls[key]) {
		g_autofree char *name = syscalls_name(gather->computation->trace, key);

		gather->calls[key] = g_intern_string(name);
	}
	return gather->calls[key];
}

static void take_slice(const struct trace_slice *slice, void *data)
{
	const struct appfp_slice *record = slice->record;
	const __u64 *calls = record->entries + record->nr_counts;
	struct gather *gather = data;
	struct comp_thread *thread = copy_thread(gather->computation, slice->thread);

	if (!overlaps(gather, record->start, record->start))
		return;
	thread->active = TRUE;
	thread->work.cpu_ns += record->cpu_ns;
	for (guint i = 0; i < record->nr_calls; i++)
		computation_add_calls(&thread->work, call_name(gather, APPFP_ENTRY_KEY(calls[i])),
				      APPFP_ENTRY_VALUE(calls[i]));
}

static void take_object(struct gather *gather, const struct appfp_object_info *record)
{
	struct comp_object *object = computation_object(gather->computation, record->id);
	const char *name = computation_text(gather->computation,
					    *record->name ? record->name : "[too long a name]");

	object->last_name = name;
	object->mode = record->mode;
	if (object->service && object->names->len)
		return;
	if (!object->service)
		object->kind = record->kind <= APPFP_OBJECT_PTY ? record->kind : APPFP_OBJECT_OTHER;
	if (!object->names->len && !object->service)
		object->name = name;
	if (!object->names->len ||
	    (name != object->name &&
	     g_hash_table_add(gather->names, g_strdup_printf("%llu %s", record->id, name))))
		g_ptr_array_add(object->names, (char *)name);
}

/* `actor` is a thread, or a process, which has the id of one of its threads. */
static void use(struct gather *gather, const struct appfp_record *record, guint64 actor,
		guint64 object, guint uses, const struct comp_traffic *traffic)
{
	struct comp_thread *thread;

	if (!object || !overlaps(gather, record->time, record->time))
		return;
	thread = computation_thread(gather->computation, actor);
	assemble_use(gather->assembly, thread, computation_object(gather->computation, object),
		     uses, traffic);
}

static void take_descriptor(struct gather *gather, const struct appfp_descriptor *record)
{
	guint uses = COMP_BIT(record->op == APPFP_FD_INHERIT ? COMP_INHERITED : COMP_OPENED);

	if (record->op == APPFP_FD_DUP || record->op == APPFP_FD_CLOSE ||
	    record->op == APPFP_FD_CLOSE_RANGE)
		return;
	if (record->op == APPFP_FD_ACCEPT && record->object) {
		ends_accept(gather->ends, gather->computation, record);
		uses |= COMP_BIT(COMP_ACCEPTED);
	}
	if (record->op == APPFP_FD_OPEN && (record->flags & APPFP_OPEN_CREATED))
		uses |= COMP_BIT(COMP_CREATED);
	if (record->op == APPFP_FD_OPEN && (record->flags & APPFP_OPEN_WRITE))
		uses |= COMP_BIT(COMP_WRITABLE);
	use(gather, &record->head, record->thread, record->object, uses, NULL);
}

static void take_traffic(struct gather *gather, const struct appfp_traffic *record)
{
	struct comp_traffic traffic = { record->read_bytes, record->written_bytes, record->reads,
					record->writes };

	use(gather, &record->head, record->process, record->object, 0, &traffic);
}

static void take_socket(struct gather *gather, const struct appfp_socket *record)
{
	guint uses = 0;

	ends_describe(gather->ends, gather->computation, record);
	if (record->op == APPFP_SOCKET_LISTEN)
		uses = COMP_BIT(COMP_LISTENED);
	else if (record->op == APPFP_SOCKET_CONNECT)
		uses = COMP_BIT(COMP_CONNECTED);
	if (record->op != APPFP_SOCKET_SEEN)
		use(gather, &record->head, record->thread, record->object, uses, NULL);
}

/* One that held the object already may never use it again. A socket here is the member's own. */
static void take_join(struct gather *gather, const struct appfp_join *record)
{
	struct comp_process *process = computation_process(gather->computation, record->process);

	process->joined = record->reason;
	process->hops = record->hops;
	if (record->object)
		process->joined_through = computation_object(gather->computation, record->object);
	if (record->reason != APPFP_JOINED_SOCKET)
		use(gather, &record->head, record->process, record->object, COMP_BIT(COMP_JOINED),
		    NULL);
}

static void take_signal(struct gather *gather, const struct appfp_signal *record)
{
	struct computation *computation = gather->computation;
	struct comp_signal signal = {
		.sender = record->thread ? computation_thread(computation, record->thread) : NULL,
		.target = record->target ? computation_thread(computation, record->target) : NULL,
		.pid = record->pid,
		.target_pid = record->target_pid,
		.number = record->signal,
		.count = 1,
	};

	if (overlaps(gather, record->head.time, record->head.time))
		assemble_signal(gather->assembly, &signal);
}

static void take_mark(struct computation *computation, const struct appfp_mark_info *record)
{
	if (record->kind == APPFP_MARK_ROLE && record->thread)
		computation_thread(computation, record->thread)->role =
			*record->text ? computation_text(computation, record->text) : NULL;
}

static void take_other(const struct appfp_record *record, struct tasks *tasks, void *data)
{
	const struct appfp_memory *memory = (const void *)record;
	const struct appfp_lock *lock = (const void *)record;
	struct gather *gather = data;
	const void *body = record;

	switch (record->type) {
	case APPFP_RECORD_DISCOVERY:
		gather->computation->discovery = *(const struct appfp_discovery_info *)body;
		break;
	case APPFP_RECORD_OBJECT:
		take_object(gather, body);
		break;
	case APPFP_RECORD_DESCRIPTOR:
		take_descriptor(gather, body);
		break;
	case APPFP_RECORD_TRAFFIC:
		take_traffic(gather, body);
		break;
	case APPFP_RECORD_SOCKET:
		take_socket(gather, body);
		break;
	case APPFP_RECORD_UNCOUNTED:
		computation_process(gather->computation,
				    ((const struct appfp_uncounted *)body)->process)
			->unseen |= COMP_BIT(COMP_UNSEEN_IO_URING);
		break;
	case APPFP_RECORD_PAIRING:
		pairings_add(gather->pairings, gather->computation, body);
		break;
	case APPFP_RECORD_LOCK:
		use(gather, record, lock->thread, lock->object, COMP_BIT(COMP_LOCKED), NULL);
		break;
	case APPFP_RECORD_MEMORY:
		use(gather, record, memory->thread, memory->object, COMP_BIT(COMP_MAPPED), NULL);
		break;
	case APPFP_RECORD_SIGNAL:
		take_signal(gather, body);
		break;
	case APPFP_RECORD_JOIN:
		take_join(gather, body);
		break;
	case APPFP_RECORD_MARK:
		take_mark(gather->computation, body);
		break;
	default:
		break;
	}
}

const struct decoder_ops gather_ops = {
	.begin = begin,
	.task = take_task,
	.span = take_span,
	.slice = take_slice,
	.other = take_other,
};
