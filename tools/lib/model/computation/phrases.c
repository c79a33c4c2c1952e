// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/phrases.h"

#include "model/calls/decode.h"
#include "model/computation/address.h"
#include "input/trace/change.h"
#include "input/trace/syscalls.h"

#include <sys/stat.h>
#include <sys/wait.h>

#define pick(words, index, otherwise) ((index) < G_N_ELEMENTS(words) ? (words)[index] : (otherwise))
#define more(action, ...) g_string_append_printf((action)->text, __VA_ARGS__)
#define say(action, what, ...) ((action)->kind = (what), more(action, __VA_ARGS__))

static const char *object_name(const struct action *action)
{
	return action->object_name ?: COMP_UNKNOWN;
}

static void word_fork(struct action *action, const struct appfp_task *task)
{
	if (task->thread == task->process)
		say(action, "fork", "forked pid %u", task->pid);
	else
		say(action, "thread", "started thread %u", task->tid);
}

static void word_rename(struct action *action, const struct appfp_rename *rename)
{
	action->detail = text_clean(rename->comm);
	say(action, "rename", "took the name %s", action->detail);
}

static void word_exit(struct action *action, const struct appfp_exit *record)
{
	if (WIFSIGNALED(record->status))
		say(action, "exit", "was killed by %s", text_signal(WTERMSIG(record->status)).text);
	else
		say(action, "exit", "exited with status %u", WEXITSTATUS(record->status));
}

static const char *access_words(guint32 flags)
{
	static const char *const words[] = { "", " to read", " to write", " to read and write" };

	return flags & APPFP_OPEN_APPEND ? " to append" :
					   words[flags & (APPFP_OPEN_READ | APPFP_OPEN_WRITE)];
}

static void word_descriptor(struct action *action, const struct appfp_descriptor *record)
{
	static const struct verb {
		const char *kind;
		const char *words;
		gboolean access;
	} verbs[] = {
		[APPFP_FD_OTHER] = { "install", "got", FALSE },
		[APPFP_FD_OPEN] = { "open", "opened", TRUE },
		[APPFP_FD_PIPE] = { "pipe", "made", TRUE },
		[APPFP_FD_SOCKET] = { "socket", "made", FALSE },
		[APPFP_FD_SOCKETPAIR] = { "socketpair", "made", FALSE },
		[APPFP_FD_ACCEPT] = { "accept", "accepted", FALSE },
		[APPFP_FD_DUP] = { "dup", "duplicated", FALSE },
		[APPFP_FD_RECEIVE] = { "receive", "received", FALSE },
		[APPFP_FD_INHERIT] = { "inherit", "inherited", TRUE },
		[APPFP_FD_CLOSE] = { "close", "closed", FALSE },
	};
	struct verb verb = pick(verbs, record->op, verbs[APPFP_FD_OTHER]);

	if (record->op == APPFP_FD_CLOSE_RANGE) {
		say(action, "close", "closed fds %u to %u", record->fd, record->other);
		return;
	}
	if (record->op == APPFP_FD_OPEN && (record->flags & APPFP_OPEN_CREATED))
		verb.words = "created";
	say(action, verb.kind, "%s %s%s", verb.words, object_name(action),
	    verb.access ? access_words(record->flags) : "");
	if (record->fd < 0)
		more(action, " (a direct descriptor of io_uring's");
	else
		more(action, " (fd %d", record->fd);
	if (record->other >= 0)
		more(action, ", from fd %d", record->other);
	more(action, ")");
}

static void more_traffic(struct action *action, const char *verb, unsigned long long bytes,
			 guint calls)
{
	if (calls || bytes)
		more(action, "%s%s %llu byte%s in %u call%s", action->text->len ? " and " : "",
		     verb, bytes, text_plural(bytes), calls, text_plural(calls));
}

static void word_traffic(struct action *action, const struct appfp_traffic *record)
{
	more_traffic(action, "read", record->read_bytes, record->reads);
	more_traffic(action, "wrote", record->written_bytes, record->writes);
	say(action, "traffic", " through %s", object_name(action));
}

static void word_socket(struct action *action, const struct appfp_socket *record)
{
	static const char *const verbs[][2] = {
		[APPFP_SOCKET_SEEN] = { "other", "used" },
		[APPFP_SOCKET_BIND] = { "bind", "bound" },
		[APPFP_SOCKET_LISTEN] = { "listen", "listened on" },
		[APPFP_SOCKET_CONNECT] = { "connect", "connected to" },
		[APPFP_SOCKET_SEND_TO] = { "send_to", "addressed datagrams to" },
		[APPFP_SOCKET_RECEIVE_FROM] = { "receive_from", "took datagrams from" },
	};
	const char *const *verb = pick(verbs, record->op, verbs[APPFP_SOCKET_SEEN]);
	g_autofree char *bytes = record->op >= APPFP_SOCKET_CONNECT ? address_remote(record) :
								      address_local(record);
	g_autofree char *address = bytes ? text_clean(bytes) : NULL;

	if (address)
		say(action, verb[0], "%s %s %s", verb[1], address_protocol(record), address);
	else
		say(action, verb[0], "%s %s", verb[1], object_name(action));
}

static void word_refusal(struct action *action, const struct appfp_refusal *record)
{
	g_autofree char *bytes = record->thread ? address_refused(record) : NULL;
	g_autofree char *address = bytes ? text_clean(bytes) : NULL;

	if (address)
		say(action, "refused", "failed to connect to %s %s",
		    address_refused_protocol(record), address);
	else
		say(action, "refused", "the handshake of %s failed", object_name(action));
	more(action, ": %s", g_strerror((int)record->error));
}

static void more_change(struct action *action, const struct appfp_change *record)
{
	g_autofree char *second = text_clean(change_second_path(record));

	if (record->op == APPFP_CHANGE_RENAME)
		more(action, " %s %s", record->flags & APPFP_CHANGE_EXCHANGE ? "to and from" : "to",
		     second);
	else if (record->op == APPFP_CHANGE_LINK)
		more(action, " the second name %s", second);
	else if (record->op == APPFP_CHANGE_SYMLINK)
		more(action, " to %s", second);
	else if (record->op == APPFP_CHANGE_MODE)
		more(action, " to %04o", record->other_mode & ALLPERMS);
	else if (record->op == APPFP_CHANGE_OWNER)
		more(action, " to %u:%u", record->new_owner.uid, record->new_owner.gid);
	if (record->flags & APPFP_CHANGE_UNSURE)
		more(action, ", or tried to");
}

static void word_change(struct action *action, const struct appfp_change *record)
{
	static const char *const verbs[][2] = {
		[APPFP_CHANGE_MAKE] = { "make", "made" },
		[APPFP_CHANGE_DELETE] = { "delete", "deleted" },
		[APPFP_CHANGE_RENAME] = { "move", "renamed" },
		[APPFP_CHANGE_LINK] = { "link", "gave" },
		[APPFP_CHANGE_SYMLINK] = { "symlink", "linked" },
		[APPFP_CHANGE_TRUNCATE] = { "truncate", "truncated" },
		[APPFP_CHANGE_MODE] = { "chmod", "set the mode of" },
		[APPFP_CHANGE_ACL] = { "chmod", "set the ACL of" },
		[APPFP_CHANGE_OWNER] = { "chown", "set the owner of" },
		[APPFP_CHANGE_WRITE] = { "change", "changed the contents of" },
		[APPFP_CHANGE_MAP] = { "change", "could write through a mapping to" },
		[APPFP_CHANGE_EXECUTE] = { "other", "executed" },
	};
	const char *const *verb = pick(verbs, record->op, verbs[APPFP_CHANGE_WRITE]);
	g_autofree char *path = text_clean(record->paths);

	say(action, verb[0], "%s %s%s", verb[1], *path ? path : object_name(action),
	    S_ISDIR(record->mode) && *path && path[1] ? "/" : "");
	more_change(action, record);
}

static void word_lock(struct action *action, const struct appfp_lock *record)
{
	static const char *const kinds[] = { "flock", "POSIX", "OFD" };
	static const char *const modes[] = { "a shared", "an exclusive", "its" };
	gboolean unlocks = record->mode == APPFP_LOCK_UNLOCK;

	if (record->error)
		say(action, unlocks ? "unlock" : "lock", "failed to %s", unlocks ? "free" : "take");
	else
		say(action, unlocks ? "unlock" : "lock", "%s", unlocks ? "freed" : "took");
	more(action, " %s lock on %s (%s)", pick(modes, record->mode, "a"), object_name(action),
	     pick(kinds, record->kind, "of a new kind"));
	if (record->error)
		more(action, ": %s", g_strerror(record->error));
}

static void word_memory(struct action *action, const struct appfp_memory *record)
{
	if (record->op == APPFP_MEMORY_GET)
		say(action, "shmget", "got System V segment %u for key %#x and %llu bytes",
		    record->shmid, record->key, record->size);
	else if (record->op == APPFP_MEMORY_DETACH)
		say(action, "detach", "detached the shared memory at %#llx", record->address);
	else
		say(action, "map", "mapped %llu bytes of %s at %#llx%s", record->size,
		    object_name(action), record->address, access_words(record->flags));
}

static void word_signal(struct action *action, const struct appfp_signal *record)
{
	say(action, "signal", "sent %s to pid %u (%s)", text_signal(record->signal).text,
	    record->target_pid, action->other.program ?: "not recorded");
	action->actor.pid = record->pid;
}

static void word_join(struct action *action, const struct appfp_join *record)
{
	say(action, "join", "joined by %s", computation_reason(record->reason));
	if (action->object)
		more(action, ", through %s", object_name(action));
}

static void word_call(struct action *action, const struct appfp_call *call,
		      const struct trace *trace)
{
	action->detail = syscalls_name(trace, call->number);
	action->arguments = decode_arguments(trace, call);
	say(action, "call", "%s(", action->detail);
	for (guint i = 0; i < action->arguments->len; i++)
		more(action, "%s%s", i ? ", " : "", (char *)action->arguments->pdata[i]);
	decode_append_result(g_string_append(action->text, ") = "), trace, call);
	if (call_duration_ns(call))
		more(action, " <%.6f>", (double)call_duration_ns(call) / TRACE_SECOND);
}

static void word_switch(struct action *action, const struct appfp_switch *record)
{
	if (!action->actor.thread) {
		action->actor = action->other;
		say(action, "run", "ran on CPU %u", record->head.cpu);
		return;
	}
	if (record->preempted)
		say(action, "preempt", "was preempted on CPU %u", record->head.cpu);
	else
		say(action, "block", "gave up CPU %u", record->head.cpu);
	if (action->other.thread)
		more(action, ", and thread %u (%s) ran", action->other.tid, action->other.program);
}

static void word_data(struct action *action, const struct appfp_data *record)
{
	gboolean written = record->flags & APPFP_DATA_WRITTEN;

	action->detail = text_escape(record->bytes, record->length);
	say(action, "data", "%s %llu byte%s %s ", written ? "wrote" : "read", record->size,
	    text_plural(record->size), written ? "to" : "from");
	if (action->object)
		more(action, "%s", object_name(action));
	else
		more(action, "fd %d", record->fd);
	more(action, ": \"%s\"%s%s", action->detail, record->length < record->size ? "..." : "",
	     record->flags & APPFP_DATA_FAULT ? " (the rest was not in memory)" : "");
}

static void word_mark(struct action *action, const struct appfp_mark_info *record)
{
	static const char *const verbs[][2] = {
		[APPFP_MARK_NOTE] = { "note", "noted" },
		[APPFP_MARK_PHASE] = { "phase", "began the phase" },
		[APPFP_MARK_ROLE] = { "role", "took the role" },
	};
	const char *const *verb = pick(verbs, record->kind, verbs[APPFP_MARK_NOTE]);

	action->detail = text_clean(record->text);
	say(action, verb[0], "%s \"%s\"", verb[1], action->detail);
}

static void word_loss(struct action *action, const struct appfp_lost *record)
{
	const struct trace_loss *loss = &trace_losses[MIN(record->kind, TRACE_LOSS_OTHER)];

	if (loss->noun)
		say(action, "lost", "lost %llu %s%s%s", record->count, loss->noun,
		    text_plural(record->count), loss->rest);
	else
		say(action, "lost", "lost %s%s", text_duration((double)record->count).text,
		    loss->rest);
}

void phrases_word(struct action *action, const struct trace *trace)
{
	const void *body = action->record;

	action->text = g_string_new(NULL);
	switch (action->record->type) {
	case APPFP_RECORD_FORK:
		return word_fork(action, body);
	case APPFP_RECORD_EXEC:
		return say(action, "exec", "executed %s", action->actor.program);
	case APPFP_RECORD_RENAME:
		return word_rename(action, body);
	case APPFP_RECORD_EXIT:
		return word_exit(action, body);
	case APPFP_RECORD_DESCRIPTOR:
		return word_descriptor(action, body);
	case APPFP_RECORD_TRAFFIC:
		return word_traffic(action, body);
	case APPFP_RECORD_SOCKET:
		return word_socket(action, body);
	case APPFP_RECORD_REFUSAL:
		return word_refusal(action, body);
	case APPFP_RECORD_CHANGE:
		return word_change(action, body);
	case APPFP_RECORD_LOCK:
		return word_lock(action, body);
	case APPFP_RECORD_MEMORY:
		return word_memory(action, body);
	case APPFP_RECORD_SIGNAL:
		return word_signal(action, body);
	case APPFP_RECORD_JOIN:
		return word_join(action, body);
	case APPFP_RECORD_CALL:
		return word_call(action, body, trace);
	case APPFP_RECORD_SWITCH:
		return word_switch(action, body);
	case APPFP_RECORD_DATA:
		return word_data(action, body);
	case APPFP_RECORD_MARK:
		return word_mark(action, body);
	default:
		return word_loss(action, body);
	}
}

void phrases_clear(struct action *action)
{
	g_string_free(g_steal_pointer(&action->text), TRUE);
	g_clear_pointer(&action->detail, g_free);
	g_clear_pointer(&action->arguments, g_ptr_array_unref);
}
