// SPDX-License-Identifier: GPL-2.0-only
#include "record/jits.h"

/* Each takes two descriptors. */
#define MOST_PROCESSES 256
#define MOST_NAMELESS (1 << 20)
/* The stream waits meanwhile, so a long map is read over several polls. */
#define READS_IN_A_POLL 2

struct jit {
	guint32 pid;
	struct perf_map *map;
	GHashTable *nameless; /* addresses */
	bool polled;
};

struct sighting {
	guint32 pid;
	guint64 address;
};

struct jits {
	jits_fn *found;
	void *data;
	GHashTable *by_pid;
	GArray *sightings; /* since the last poll */
	bool last;
};

static void jit_free(void *data)
{
	struct jit *jit = data;

	perf_map_free(jit->map);
	g_hash_table_unref(jit->nameless);
	g_free(jit);
}

struct jits *jits_new(jits_fn *found, void *data)
{
	struct jits *jits = g_new(struct jits, 1);

	*jits = (struct jits){
		.found = found,
		.data = data,
		.by_pid = g_hash_table_new_full(NULL, NULL, NULL, jit_free),
		.sightings = g_array_new(FALSE, FALSE, sizeof(struct sighting)),
	};
	return jits;
}

void jits_free(struct jits *jits)
{
	g_hash_table_unref(jits->by_pid);
	g_array_unref(jits->sightings);
	g_free(jits);
}

bool jits_is_watched(const struct jits *jits, guint32 pid)
{
	return g_hash_table_contains(jits->by_pid, GUINT_TO_POINTER(pid));
}

void jits_watch(struct jits *jits, guint32 pid, pid_t in_proc)
{
	struct jit jit = { .pid = pid };

	if (g_hash_table_size(jits->by_pid) < MOST_PROCESSES)
		jit.map = perf_map_new(in_proc);
	if (!jit.map)
		return;
	jit.nameless = g_hash_table_new(NULL, NULL);
	g_hash_table_insert(jits->by_pid, GUINT_TO_POINTER(pid), g_memdup2(&jit, sizeof(jit)));
}

void jits_note(struct jits *jits, guint32 pid, guint64 address)
{
	struct sighting sighting = { pid, address };

	g_array_append_val(jits->sightings, sighting);
}

/* Returns whether the address has a name. */
static bool look_up(struct jits *jits, struct jit *jit, guint64 address)
{
	struct perf_map_function *function = perf_map_find(jit->map, address);

	if (function && !function->used) {
		function->used = true;
		jits->found(jit->pid, function, jits->data);
	}
	return function;
}

static void take_sighting(struct jits *jits, const struct sighting *sighting)
{
	struct jit *jit = g_hash_table_lookup(jits->by_pid, GUINT_TO_POINTER(sighting->pid));

	if (!jit)
		return;
	for (int i = 0; !jit->polled && i < READS_IN_A_POLL; i++)
		if (!perf_map_read(jit->map))
			break;
	jit->polled = true;
	if (!look_up(jits, jit, sighting->address) &&
	    g_hash_table_size(jit->nameless) < MOST_NAMELESS)
		g_hash_table_add(jit->nameless, GSIZE_TO_POINTER(sighting->address));
}

/* Returns whether it is done with the process. */
static gboolean end_poll(void *key, void *value, void *data)
{
	struct jits *jits = data;
	struct jit *jit = value;
	GHashTableIter iter;
	void *address;

	jit->polled = false;
	if (!jits->last && !perf_map_is_final(jit->map))
		return FALSE;
	while (g_hash_table_size(jit->nameless) && perf_map_read(jit->map))
		continue;
	g_hash_table_iter_init(&iter, jit->nameless);
	while (g_hash_table_iter_next(&iter, &address, NULL))
		look_up(jits, jit, GPOINTER_TO_SIZE(address));
	return TRUE;
}

void jits_poll(struct jits *jits, bool last)
{
	for (guint i = 0; i < jits->sightings->len; i++)
		take_sighting(jits, &g_array_index(jits->sightings, struct sighting, i));
	g_array_set_size(jits->sightings, 0);
	jits->last = last;
	g_hash_table_foreach_remove(jits->by_pid, end_poll, jits);
}
