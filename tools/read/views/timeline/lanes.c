// SPDX-License-Identifier: GPL-2.0-only
#include "lanes.h"

/* Linux's PID_MAX_LIMIT, and a round number above it. */
#define PID_LIMIT (1U << 22)
#define FIRST_SPARE 5000000U

struct lane_process {
	guint64 id;
	guint users;
	guint32 pid;
	guint32 number; /* in the output; 0 until something is drawn in it */
	gboolean has_leader;
	guint32 ran[2]; /* the tracks of the two threads that ran last, the latest first */
	char *program;
};

struct lanes {
	struct chrome *chrome;
	lanes_retire_fn *retire;
	GHashTable *threads;
	GHashTable *processes;
	GHashTable *by_pid;    /* the processes that have run */
	GHashTable *outsiders; /* the numbers of their tracks, by name */
	guint32 recording;
	guint32 spares;
	guint8 taken[PID_LIMIT / 8];
};

struct lanes *lanes_new(struct chrome *chrome, lanes_retire_fn *retire)
{
	struct lanes *lanes = g_new0(struct lanes, 1);

	lanes->chrome = chrome;
	lanes->retire = retire;
	lanes->threads = g_hash_table_new(g_int64_hash, g_int64_equal);
	lanes->processes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	lanes->by_pid = g_hash_table_new(NULL, NULL);
	lanes->outsiders = g_hash_table_new(NULL, NULL);
	return lanes;
}

void lanes_free(struct lanes *lanes)
{
	g_hash_table_unref(lanes->threads);
	g_hash_table_unref(lanes->processes);
	g_hash_table_unref(lanes->by_pid);
	g_hash_table_unref(lanes->outsiders);
	g_free(lanes);
}

/* A viewer knows a track by its number alone, so only the first to have a pid can keep it. */
static guint32 take_number(struct lanes *lanes, guint32 pid)
{
	if (!pid || pid >= PID_LIMIT || lanes->taken[pid / 8] & 1 << pid % 8)
		return FIRST_SPARE + lanes->spares++;
	lanes->taken[pid / 8] |= 1 << pid % 8;
	return pid;
}

static void join_process(struct lanes *lanes, struct lane *lane, const struct trace_process *known)
{
	struct lane_process *process = g_hash_table_lookup(lanes->processes, &known->id);

	if (!process) {
		process = g_new0(struct lane_process, 1);
		process->id = known->id;
		g_hash_table_add(lanes->processes, process);
	}
	process->pid = process->pid ?: known->pid;
	process->users++;
	lane->process = process;
}

static void leave_process(struct lanes *lanes, struct lane_process *process)
{
	if (--process->users)
		return;
	if (process->number) {
		g_autofree char *name = process->pid && process->number != process->pid ?
						g_strdup_printf("%s (pid %u)", process->program,
								process->pid) :
						g_strdup(process->program);

		chrome_name_process(lanes->chrome, process->number, name);
		g_ref_string_release(process->program);
	}
	if (g_hash_table_lookup(lanes->by_pid, GUINT_TO_POINTER(process->pid)) == process)
		g_hash_table_remove(lanes->by_pid, GUINT_TO_POINTER(process->pid));
	g_hash_table_remove(lanes->processes, process);
}

/* A thread may be seen before it is announced. */
static void describe(struct lanes *lanes, struct lane *lane, const struct trace_thread *thread)
{
	struct lane_process *before = lane->process;

	lane->known = thread->known;
	lane->pid = thread->process->pid;
	lane->tid = thread->tid;
	g_clear_pointer(&lane->program, g_ref_string_release);
	lane->program = g_ref_string_new_intern(thread->image->text);
	g_free(lane->comm);
	lane->comm = g_strdup(thread->comm);
	if (lane->track.tid)
		return;
	join_process(lanes, lane, thread->process);
	if (before)
		leave_process(lanes, before);
}

struct lane *lanes_use(struct lanes *lanes, const struct trace_thread *thread)
{
	struct lane *lane = g_hash_table_lookup(lanes->threads, &thread->id);

	if (!lane) {
		lane = g_new(struct lane, 1);
		*lane = (struct lane){ .id = thread->id, .users = 1, .born = thread->since };
		g_hash_table_add(lanes->threads, lane);
	}
	if (!lane->process || (thread->known && !lane->known))
		describe(lanes, lane, thread);
	lane->users++;
	return lane;
}

struct lane *lanes_use_id(struct lanes *lanes, guint64 id)
{
	struct lane *lane = g_hash_table_lookup(lanes->threads, &id);

	if (lane)
		lane->users++;
	return lane;
}

static void name_lane(struct lanes *lanes, const struct lane *lane)
{
	g_autoptr(GString) name = g_string_new(*lane->comm ? lane->comm : lane->program);

	if (lane->role)
		g_string_append_printf(name, ": %s", lane->role);
	if (lane->tid && lane->tid != lane->track.tid)
		g_string_append_printf(name, " (tid %u)", lane->tid);
	chrome_name_thread(lanes->chrome, lane->track, name->str);
}

void lanes_release(struct lanes *lanes, struct lane *lane)
{
	if (!lane || --lane->users)
		return;
	lanes->retire(lane);
	if (lane->track.tid)
		name_lane(lanes, lane);
	leave_process(lanes, lane->process);
	g_ref_string_release(lane->program);
	g_free(lane->comm);
	g_free(lane->role);
	g_free(lane);
}

void lanes_forget(struct lanes *lanes, const struct trace_thread *thread)
{
	struct lane *lane = g_hash_table_lookup(lanes->threads, &thread->id);

	g_hash_table_remove(lanes->threads, &thread->id);
	lanes_release(lanes, lane);
}

struct chrome_track lanes_track(struct lanes *lanes, struct lane *lane, char *program)
{
	struct lane_process *process = lane->process;
	gboolean leads = lane->tid == process->pid && !process->has_leader;

	if (process->program != program) {
		g_clear_pointer(&process->program, g_ref_string_release);
		process->program = g_ref_string_acquire(program);
	}
	if (lane->track.tid)
		return lane->track;
	process->number = process->number ?: take_number(lanes, process->pid);
	process->has_leader |= leads;
	lane->track.pid = process->number;
	lane->track.tid = leads ? process->number : take_number(lanes, lane->tid);
	return lane->track;
}

void lanes_note_run(struct lanes *lanes, const struct lane *lane)
{
	struct lane_process *process = lane->process;

	if (process->ran[0] == lane->track.tid)
		return;
	process->ran[1] = process->ran[0];
	process->ran[0] = lane->track.tid;
	if (process->pid)
		g_hash_table_insert(lanes->by_pid, GUINT_TO_POINTER(process->pid), process);
}

struct chrome_track lanes_find_waker(const struct lanes *lanes, guint32 pid,
				     struct chrome_track woken)
{
	const struct lane_process *process = g_hash_table_lookup(lanes->by_pid,
								 GUINT_TO_POINTER(pid));

	if (!process)
		return (struct chrome_track){ 0 };
	return (struct chrome_track){ process->number, process->ran[process->ran[0] == woken.tid] };
}

struct chrome_track lanes_outsider_track(struct lanes *lanes, const char *name)
{
	guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(lanes->outsiders, name));

	if (!number) {
		g_autofree char *title = g_strconcat("wake-ups by ", name, NULL);

		number = lanes_add_track(lanes, title).tid;
		g_hash_table_insert(lanes->outsiders, (char *)name, GUINT_TO_POINTER(number));
	}
	return (struct chrome_track){ lanes->recording, number };
}

struct chrome_track lanes_add_track(struct lanes *lanes, const char *name)
{
	struct chrome_track track = { lanes->recording, take_number(lanes, 0) };

	if (!lanes->recording) {
		lanes->recording = track.pid = track.tid;
		chrome_name_process(lanes->chrome, track.pid, "[recording]");
	}
	chrome_name_thread(lanes->chrome, track, name);
	return track;
}
