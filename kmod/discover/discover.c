// SPDX-License-Identifier: GPL-2.0-only
/* Starts and stops discovery, and leads each system call to the file that knows its object. */

#include <linux/file.h>
#include <trace/events/signal.h>
#include <trace/events/sock.h>
#include "callmap.h"
#include "descriptors.h"
#include "files.h"
#include "holders.h"
#include "hooks.h"
#include "inet.h"
#include "locks.h"
#include "memory.h"
#include "probes.h"
#include "signals.h"
#include "sockets.h"
#include "unix.h"

#define LAST_SEARCH (5 * HZ)

static struct appfp_hook signal_hook = APPFP_HOOK(signal_generate, appfp_signals_on_generate);
static struct appfp_hook tcp_hook = APPFP_HOOK(inet_sock_set_state, appfp_tcp_on_state);

static struct appfp_probe probes[] = {
	{ "fd_install", appfp_descriptors_on_install },
	{ "fifo_open", appfp_descriptors_on_fifo },
	{ "perf_event_mmap", appfp_memory_on_mmap },
	{ "security_unix_may_send", appfp_unix_on_send },
	{ "ip_send_skb", appfp_udp_on_send },
	{ "skb_consume_udp", appfp_udp_on_receive },
	{ "ip6_send_skb", appfp_udp_on_send6 },
};

/* What each of them is needed for. */
static const u32 blindness[] = {
	APPFP_BLIND_DESCRIPTORS,    APPFP_BLIND_FIFOS, APPFP_BLIND_MEMORY,
	APPFP_BLIND_UNIX_DATAGRAMS, APPFP_BLIND_UDP,   APPFP_BLIND_UDP | APPFP_BLIND_UDP6,
	APPFP_BLIND_UDP6,
};

static_assert(ARRAY_SIZE(blindness) == ARRAY_SIZE(probes) &&
	      ARRAY_SIZE(probes) <= APPFP_MAX_PROBES);

static bool is_on(const struct appfp_recording *rec)
{
	return rec->watch & APPFP_WATCH_OBJECTS;
}

int appfp_discover_start(struct appfp_recording *rec, u8 hops)
{
	struct appfp_discovery *discovery = &rec->discovery;
	int err;

	*discovery = (struct appfp_discovery){
		.hops = rec->scope == APPFP_SCOPE_MACHINE ? 0 : hops,
		.epoch = 1,
		.next_search = jiffies - MAX_JIFFY_OFFSET / 2,
	};
	INIT_DELAYED_WORK(&discovery->work, appfp_holders_work);
	if (!is_on(rec))
		return 0;
	err = appfp_objects_init(&discovery->objects);
	if (err)
		return err;
	appfp_descriptors_bar_recorders(rec);
	for (int i = 0; i < ARRAY_SIZE(probes); i++)
		if (!appfp_probe_attach(&probes[i], rec))
			discovery->blind |= blindness[i];
	if (appfp_hooks_attach(&tcp_hook, 1, rec))
		discovery->blind |= APPFP_BLIND_TCP;
	return appfp_hooks_attach(&signal_hook, 1, rec);
}

void appfp_discover_stop(struct appfp_recording *rec)
{
	if (!is_on(rec) && !rec->cgroup && !appfp_trackers_are_used(rec))
		return;
	appfp_hooks_detach(&signal_hook, 1);
	appfp_hooks_detach(&tcp_hook, 1);
	appfp_stream_lose(&rec->stream, APPFP_LOSS_FACTS,
			  appfp_probes_detach(probes, ARRAY_SIZE(probes)));
	rec->discovery.deadline = jiffies + LAST_SEARCH;
	/* The hooks on fork and exec, which stay, would queue the work again. */
	smp_store_release(&rec->discovery.ending, true);
	appfp_hooks_wait();
	/* A short command may be over before its search has run, or its server has answered. */
	if (is_on(rec) && rec->discovery.hops && rec->start)
		WRITE_ONCE(rec->discovery.search_wanted, true);
	mod_delayed_work(system_unbound_wq, &rec->discovery.work, 0);
	flush_delayed_work(&rec->discovery.work);
	cancel_delayed_work_sync(&rec->discovery.work);
}

void appfp_discover_forget_names(struct appfp_recording *rec)
{
	WRITE_ONCE(rec->discovery.epoch, rec->discovery.epoch % U8_MAX + 1);
	atomic_inc_return_release(&rec->discovery.objects.version);
}

void appfp_discover_root(struct appfp_recording *rec, const struct appfp_member *root)
{
	if (!is_on(rec) || READ_ONCE(rec->discovery.ending))
		return;
	if (!appfp_descriptors_inherit(rec, root))
		appfp_stream_lose(&rec->stream, APPFP_LOSS_WITHHELD, root->task != current);
	else if (root->task != current)
		appfp_memory_inherit(rec, root);
}

void appfp_discover_enter(struct appfp_recording *rec, const struct appfp_syscall *call)
{
	if (call->deed == APPFP_DEED_FLOCK || call->deed == APPFP_DEED_FCNTL)
		appfp_locks_enter(rec, call);
}

void appfp_discover_exit(struct appfp_recording *rec, const struct appfp_syscall *call, long result)
{
	switch (call->deed) {
	case APPFP_DEED_FLOCK:
	case APPFP_DEED_FCNTL:
		appfp_locks_exit(rec, call, result);
		break;
	case APPFP_DEED_BIND:
	case APPFP_DEED_LISTEN:
	case APPFP_DEED_CONNECT:
		if (!result || result == -EINPROGRESS)
			appfp_sockets_exit(rec, call);
		break;
	case APPFP_DEED_DUP:
	case APPFP_DEED_CLOSE_RANGE:
		if (result >= 0)
			appfp_descriptors_exit(rec, call, result);
		break;
	case APPFP_DEED_SHMGET:
	case APPFP_DEED_SHMDT:
		if (result >= 0)
			appfp_memory_exit(rec, call, result);
		break;
	default:
		break;
	}
}
