// SPDX-License-Identifier: GPL-2.0-only
#include "model/computation/gaps.h"

#include "util/text.h"

#include <sys/socket.h>
#include <sys/wait.h>

const struct gaps_unseen gaps_unseen[] = {
	[COMP_UNSEEN_IO_URING] = { "io_uring",
				   "some of what it moved through io_uring is not counted" },
	[COMP_UNSEEN_AIO] = { "aio", "what it moved through AIO is not counted" },
	[COMP_UNSEEN_REMOTE_PEER] = { "remote_peer", "its peer was not found on this machine" },
	[COMP_UNSEEN_LOCAL_PEER] = { "local_peer", "its peer is local, and did not join" },
};

static gboolean has_called(const struct comp_process *process, const char *name)
{
	return computation_calls(&process->work, g_intern_static_string(name)) > 0;
}

/* A ring that a kernel thread polls needs no call after its setup. */
static gboolean has_ring(const struct comp_process *process)
{
	return has_called(process, "io_uring_setup") || has_called(process, "io_uring_enter");
}

void gaps_flag(const struct computation *computation, struct comp_process *process)
{
	if (!(computation->discovery.follows & APPFP_FOLLOWS_IO_URING) && has_ring(process))
		process->unseen |= COMP_BIT(COMP_UNSEEN_IO_URING);
	if (has_called(process, "io_submit"))
		process->unseen |= COMP_BIT(COMP_UNSEEN_AIO);
}

static void note_object(void *key, void *value, void *data)
{
	const struct comp_object *object = value;
	guint32 *needed = data;

	if (object->kind == APPFP_OBJECT_FIFO)
		*needed |= APPFP_BLIND_FIFOS;
}

static void note_end(void *key, void *value, void *data)
{
	const struct end *end = value;
	guint32 *needed = data;

	if (end->family == AF_UNIX && end->datagrams)
		*needed |= APPFP_BLIND_UNIX_DATAGRAMS;
	else if (g_str_equal(end->protocol, "udp"))
		*needed |= APPFP_BLIND_UDP | (end->family == AF_INET6 ? APPFP_BLIND_UDP6 : 0);
	else if (g_str_equal(end->protocol, "tcp"))
		*needed |= APPFP_BLIND_TCP;
}

/* Without their hooks, nothing tells that no descriptor or shared mapping was made. */
static void find_blindness(struct computation *computation, GHashTable *ends)
{
	static const char *const missed[] = {
		"new descriptors",
		"the opening of FIFOs",
		"shared mappings",
		"Unix datagrams",
		"UDP",
		"UDP over IPv6",
		"TCP's peers",
		"changes to files",
	};
	guint32 needed = APPFP_BLIND_DESCRIPTORS | APPFP_BLIND_MEMORY;
	guint32 blind = computation->discovery.blind;

	G_STATIC_ASSERT(COMP_BIT(G_N_ELEMENTS(missed) - 1) == APPFP_BLIND_CHANGES);
	g_hash_table_foreach(computation->all_objects, note_object, &needed);
	g_hash_table_foreach(ends, note_end, &needed);
	for (guint i = 0; i < G_N_ELEMENTS(missed); i++)
		if (blind & needed & COMP_BIT(i))
			gaps_add(computation, "the kernel gave no hook for %s", missed[i]);
	if (blind >> G_N_ELEMENTS(missed))
		gaps_add(computation, "the kernel lacked a hook that only a newer appfp knows");
}

static gboolean has_remote_peer(void *key, void *value, void *unused)
{
	return !!(((const struct comp_object *)value)->unseen & COMP_BIT(COMP_UNSEEN_REMOTE_PEER));
}

static void find_unfollowed_peers(struct computation *computation)
{
	if (!(computation->discovery.follows & APPFP_FOLLOWS_CONTAINERS) &&
	    g_hash_table_find(computation->all_objects, has_remote_peer, NULL))
		gaps_add(computation, "peers in other network namespaces were not followed");
}

static void find_losses(struct computation *computation)
{
	static const guint kinds[] = { APPFP_LOSS_RECORDS, APPFP_LOSS_THREADS,	APPFP_LOSS_CPUS,
				       APPFP_LOSS_FACTS,   APPFP_LOSS_WITHHELD, TRACE_LOSS_OTHER };

	for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
		const struct trace_loss *loss = &trace_losses[kinds[i]];
		unsigned long long count = computation->trace->lost[kinds[i]];

		if (count)
			gaps_add(computation, "the recording lost %llu %s%s%s", count, loss->noun,
				 text_plural(count), loss->rest);
	}
}

/* Adds a gap that names the first selected process for which `has_gap` holds, if there is one. */
static void find_process(struct computation *computation,
			 gboolean (*has_gap)(const struct comp_process *process), const char *deed)
{
	const struct comp_process *first = NULL;
	guint count = 0;

	for (guint i = 0; i < computation->processes->len; i++)
		if (has_gap(computation->processes->pdata[i]) && !count++)
			first = computation->processes->pdata[i];
	if (count == 1)
		gaps_add(computation, "%s (pid %u) %s", first->name, first->pid, deed);
	else if (count)
		gaps_add(computation, "%s (pid %u) and %u more %s", first->name, first->pid,
			 count - 1, deed);
}

static gboolean has_unseen_ring(const struct comp_process *process)
{
	return !!(process->unseen & COMP_BIT(COMP_UNSEEN_IO_URING));
}

static gboolean has_aio(const struct comp_process *process)
{
	return !!(process->unseen & COMP_BIT(COMP_UNSEEN_AIO));
}

static gboolean has_dumped_core(const struct comp_process *process)
{
	return process->status > 0 && WCOREDUMP((int)process->status);
}

void gaps_find_in_changes(struct computation *computation)
{
	const struct appfp_discovery_info *discovery = &computation->discovery;

	if (!(discovery->watch & APPFP_WATCH_OBJECTS))
		return;
	if (!(discovery->follows & APPFP_FOLLOWS_CHANGES))
		gaps_add(computation, "the release that made the trace did not record changes");
	if (discovery->blind & APPFP_BLIND_CHANGES)
		gaps_add(
			computation,
			"the kernel gave no hook for changes to files, which need kprobes and CONFIG_SECURITY_PATH");
	find_process(computation, has_ring, "used io_uring, which can change files unseen");
	find_process(computation, has_dumped_core, "dumped core, to a file that is not recorded");
}

void gaps_find(struct computation *computation, GHashTable *ends)
{
	const struct trace *trace = computation->trace;

	if (!(computation->discovery.watch & APPFP_WATCH_OBJECTS))
		gaps_add(computation,
			 "objects and outsiders are only found by 'appfp record --discover'");
	find_losses(computation);
	if (trace->damaged || trace->unreadable)
		gaps_add(computation, "the trace is damaged");
	else if (!trace->ended || trace->cut_bytes)
		gaps_add(computation, "the trace stops before the recording's end");
	find_blindness(computation, ends);
	find_unfollowed_peers(computation);
	if (!(computation->discovery.watch & APPFP_WATCH_OBJECTS))
		return;
	find_process(computation, has_unseen_ring,
		     "moved data through io_uring that is not counted");
	find_process(computation, has_aio, "used AIO, whose reads and writes are not counted");
}
