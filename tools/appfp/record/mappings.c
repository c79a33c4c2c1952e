// SPDX-License-Identifier: GPL-2.0-only
/*
 * /proc is read some time after a process was announced, and must stand for that earlier moment.
 * So a snapshot waits until the stream has told of all that was mapped in between, which it then
 * leaves out. Otherwise an exec or a dlopen would lend its names to earlier samples.
 */
#include "mappings.h"

#include <appfp/recorder.h>
#include <stdbool.h>

#include "mapped.h"
#include "proc.h"
#include "symbols/spaces.h"

/* The first round to end after a snapshot may have begun before it. */
#define ROUNDS_TO_WAIT 2

struct snapshot {
	guint64 time;
	guint32 pid;
	guint64 feed; /* during which it was taken */
	guint rounds;
	GPtrArray *maps;
};

struct change {
	guint64 time;
	guint64 start;
	guint64 end;
	guint32 pid;
};

struct mappings {
	struct inserter *inserter;
	struct names *names;
	guint32 flags; /* the recording's */
	mappings_fn *listener;
	void *listener_data;
	const struct account *owner;
	struct proc_view proc;
	GHashTable *files;     /* that have been found */
	GHashTable *processes; /* that have had a snapshot since the last loss */
	GQueue snapshots;      /* that wait */
	GArray *changes;       /* that a snapshot may yet have to leave out */
};

static void identify(struct mappings *mappings, pid_t pid, const struct appfp_map *map)
{
	struct appfp_build_id record = { .file = map->file };
	g_autoptr(GBytes) id = NULL;

	if (!map->file.size || g_hash_table_contains(mappings->files, &map->file) ||
	    !mapped_build_id(pid, map, &id))
		return;
	g_hash_table_add(mappings->files, g_memdup2(&map->file, sizeof(map->file)));
	if (!id || g_bytes_get_size(id) > sizeof(record.bytes))
		return;
	record.length = g_bytes_get_size(id);
	memcpy(record.bytes, g_bytes_get_data(id, NULL), record.length);
	inserter_add(mappings->inserter, APPFP_RECORD_BUILD_ID, &record, sizeof(record), NULL);
}

static void watch_if_generated(struct mappings *mappings, guint32 pid, const struct appfp_map *map)
{
	if (spaces_is_generated(map->path))
		names_watch(mappings->names, pid);
}

static void note_change(struct mappings *mappings, struct change change)
{
	g_array_append_val(mappings->changes, change);
}

static void see_map(struct mappings *mappings, const struct appfp_map *map)
{
	if (mappings->flags & APPFP_RECORDING_MAPS)
		note_change(mappings,
			    (struct change){ map->head.time, map->start, map->end, map->pid });
	identify(mappings, proc_pid(mappings->proc, map->pid, map->pid), map);
	watch_if_generated(mappings, map->pid, map);
}

static void take_snapshot(struct mappings *mappings, const struct appfp_task *task)
{
	struct snapshot snapshot = { task->head.time, task->pid, inserter_feeds(mappings->inserter),
				     0, NULL };
	g_autoptr(GPtrArray) maps = NULL;
	pid_t pid;

	if (g_hash_table_contains(mappings->processes, GSIZE_TO_POINTER(task->process)))
		return;
	pid = proc_pid(mappings->proc, task->pid, task->tid);
	maps = mapped_list(pid, mappings->owner);
	if (!maps->len)
		return;
	for (guint i = 0; i < maps->len; i++) {
		identify(mappings, pid, maps->pdata[i]);
		watch_if_generated(mappings, task->pid, maps->pdata[i]);
	}
	g_hash_table_add(mappings->processes, GSIZE_TO_POINTER(task->process));
	snapshot.maps = g_steal_pointer(&maps);
	g_queue_push_tail(&mappings->snapshots, g_memdup2(&snapshot, sizeof(snapshot)));
}

/* A new process may have the pid of one that has just had its snapshot. */
static void see_fork(struct mappings *mappings, const struct appfp_task *task)
{
	if (task->thread != task->process)
		return;
	note_change(mappings, (struct change){ task->head.time, 0, G_MAXUINT64, task->pid });
	if (!task->parent)
		take_snapshot(mappings, task);
}

static void leave_out(struct snapshot *snapshot, const struct change *change)
{
	if (change->pid != snapshot->pid || change->time <= snapshot->time)
		return;
	for (guint i = snapshot->maps->len; i-- > 0;) {
		const struct appfp_map *map = snapshot->maps->pdata[i];

		if (map->start < change->end && change->start < map->end)
			g_ptr_array_remove_index(snapshot->maps, i);
	}
}

static void snapshot_free(void *data)
{
	struct snapshot *snapshot = data;

	g_ptr_array_unref(snapshot->maps);
	g_free(snapshot);
}

static void publish(struct mappings *mappings, struct snapshot *snapshot)
{
	for (guint i = 0; i < mappings->changes->len; i++)
		leave_out(snapshot, &g_array_index(mappings->changes, struct change, i));
	for (guint i = 0; i < snapshot->maps->len; i++) {
		struct appfp_map *map = snapshot->maps->pdata[i];

		map->head.time = snapshot->time;
		map->pid = snapshot->pid;
		inserter_add(mappings->inserter, APPFP_RECORD_EARLIER_MAP, map, sizeof(*map),
			     map->path);
		if (mappings->listener)
			mappings->listener(map, mappings->listener_data);
	}
	snapshot_free(snapshot);
}

static void forget_changes(GArray *changes, guint64 before)
{
	for (guint i = changes->len; i-- > 0;)
		if (g_array_index(changes, struct change, i).time < before)
			g_array_remove_index_fast(changes, i);
}

static void see_round(struct mappings *mappings, const struct appfp_record *round)
{
	guint64 hold = INSERTER_NO_HOLD;

	for (guint left = mappings->snapshots.length; left; left--) {
		struct snapshot *snapshot = g_queue_pop_head(&mappings->snapshots);

		snapshot->rounds += snapshot->feed != inserter_feeds(mappings->inserter);
		if (snapshot->rounds == ROUNDS_TO_WAIT || round->type == APPFP_RECORD_END) {
			publish(mappings, snapshot);
			continue;
		}
		hold = MIN(hold, snapshot->time);
		g_queue_push_tail(&mappings->snapshots, snapshot);
	}
	inserter_hold(mappings->inserter, hold);
	forget_changes(mappings->changes, MIN(hold, round->time));
}

static void see(struct inserter *inserter, const struct appfp_record *head, void *data)
{
	struct mappings *mappings = data;
	const void *record = head;

	if (head->type == APPFP_RECORD_RECORDING)
		mappings->flags = ((struct appfp_recording_info *)record)->flags;
	if (head->type == APPFP_RECORD_MAP)
		see_map(mappings, record);
	if (!(mappings->flags & APPFP_RECORDING_MAPS))
		return;
	if (head->type == APPFP_RECORD_THREAD)
		take_snapshot(mappings, record);
	else if (head->type == APPFP_RECORD_FORK)
		see_fork(mappings, record);
	else if (head->type == APPFP_RECORD_ROUND || head->type == APPFP_RECORD_END)
		see_round(mappings, head);
	else if (head->type == APPFP_RECORD_LOST &&
		 ((struct appfp_lost *)record)->kind == APPFP_LOSS_RECORDS)
		g_hash_table_remove_all(mappings->processes);
}

struct mappings *mappings_new(struct inserter *inserter, struct names *names,
			      const struct account *owner)
{
	struct mappings *mappings = g_new(struct mappings, 1);

	*mappings = (struct mappings){
		.inserter = inserter,
		.names = names,
		.owner = owner,
		.proc = proc_look(),
		.files = g_hash_table_new_full(spaces_file_hash, spaces_file_equal, g_free, NULL),
		.processes = g_hash_table_new(NULL, NULL),
		.changes = g_array_new(FALSE, FALSE, sizeof(struct change)),
	};
	inserter_listen(inserter, see, mappings);
	return mappings;
}

void mappings_listen(struct mappings *mappings, mappings_fn *listener, void *data)
{
	mappings->listener = listener;
	mappings->listener_data = data;
}

void mappings_free(struct mappings *mappings)
{
	g_queue_clear_full(&mappings->snapshots, snapshot_free);
	g_array_unref(mappings->changes);
	g_hash_table_unref(mappings->processes);
	g_hash_table_unref(mappings->files);
	g_free(mappings);
}
