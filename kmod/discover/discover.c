// SPDX-License-Identifier: GPL-2.0-only
/* Starts and stops discovery, and leads each system call to the file that knows its object. */

#include <linux/file.h>
#include <trace/events/signal.h>
#include <trace/events/sock.h>
#include "base/callmap.h"
#include "base/compat.h"
#include "base/hooks.h"
#include "base/probes.h"
#include "discover/changes.h"
#include "discover/descriptors.h"
#include "discover/discover.h"
#include "discover/files.h"
#include "discover/holders.h"
#include "discover/inet.h"
#include "discover/locks.h"
#include "discover/memory.h"
#include "discover/operations.h"
#include "discover/refusals.h"
#include "discover/roots.h"
#include "discover/signals.h"
#include "discover/sockets.h"
#include "discover/unix.h"

static struct appfp_hook signal_hook = APPFP_HOOK(signal_generate, appfp_signals_on_generate);
static struct appfp_hook tcp_hook = APPFP_HOOK(inet_sock_set_state, appfp_tcp_on_state);
static struct appfp_hook refusal_hook = APPFP_HOOK(inet_sock_set_state, appfp_refusals_on_state);

static struct appfp_probe probes[] = {
	{ "fd_install", appfp_descriptors_on_install, .is_busy = true },
	{ "fifo_open", appfp_descriptors_on_fifo },
	{ "perf_event_mmap", appfp_memory_on_mmap },
	{ "security_unix_may_send", appfp_unix_on_send },
	{ "ip_send_skb", appfp_udp_on_send },
	{ "skb_consume_udp", appfp_udp_on_receive },
	{ "ip6_send_skb", appfp_udp_on_send6 },
	{ "security_path_mknod", .handler_of_all = appfp_changes_on_mknod, .is_busy = true },
	{ "security_path_mkdir", appfp_changes_on_mkdir },
	{ "security_path_rmdir", appfp_changes_on_unlink },
	{ "security_path_unlink", appfp_changes_on_unlink, .is_busy = true },
	{ "security_path_symlink", .handler_of_all = appfp_changes_on_symlink },
	{ "security_path_link", .handler_of_all = appfp_changes_on_link },
	{ "security_path_rename", .handler_of_all = appfp_changes_on_rename, .is_busy = true },
	{ "security_path_truncate", appfp_changes_on_truncate },
#ifdef HAVE_SECURITY_FILE_TRUNCATE
	{ "security_file_truncate", appfp_changes_on_file_truncate },
#endif
	{ "security_path_chmod", appfp_changes_on_chmod },
	{ "security_path_chown", .handler_of_all = appfp_changes_on_chown },
	{ "security_bprm_creds_for_exec", appfp_changes_on_exec },
};

/* What each of the first is needed for. The rest are needed for changes. */
static const u32 blindness[] = {
	APPFP_BLIND_DESCRIPTORS,    APPFP_BLIND_FIFOS, APPFP_BLIND_MEMORY,
	APPFP_BLIND_UNIX_DATAGRAMS, APPFP_BLIND_UDP,   APPFP_BLIND_UDP | APPFP_BLIND_UDP6,
	APPFP_BLIND_UDP6,
};

static_assert(ARRAY_SIZE(probes) <= APPFP_MAX_PROBES);

/*
 * These run in softirqs, and so are missed whenever one comes inside another handler. That is no
 * loss: an accept or the next datagram makes up for it, or else the peer is flagged.
 */
static struct appfp_probe packet_probes[] = {
	{ "tcp_make_synack", .handler_of_all = appfp_tcp_on_synack },
	{ "__udp_enqueue_schedule_skb", appfp_udp_on_deliver },
};

void appfp_discover_init(struct appfp_discovery *discovery, struct appfp_tasks *tasks,
			 const struct appfp_config *config)
{
	*discovery = (struct appfp_discovery){
		.stream = tasks->stream,
		.members = tasks->members,
		.tasks = tasks,
		.cpus = tasks->account->cpus,
		.details = config->details,
		.data_bytes = config->data_bytes,
		.hops = tasks->scope == APPFP_SCOPE_MACHINE ? 0 : config->hops,
		.is_limited = tasks->members->owner.limited,
		.epoch = 1,
		.root = READ_ONCE(current->fs->root.dentry),
		.next_search = jiffies - MAX_JIFFY_OFFSET / 2,
	};
	INIT_DELAYED_WORK(&discovery->search, appfp_holders_work);
}

int appfp_discover_start(struct appfp_discovery *discovery)
{
	if (!discovery->details)
		return 0;
	discovery->workspaces = alloc_percpu(struct appfp_workspace);
	if (!discovery->workspaces)
		return -ENOMEM;
	if (!appfp_discover_is_on(discovery))
		return 0;
	if (appfp_objects_init(&discovery->objects) || appfp_datagrams_init(&discovery->datagrams))
		return -ENOMEM;
	appfp_descriptors_bar_recorders(discovery);
	for (int i = 0; i < ARRAY_SIZE(probes); i++)
		if (!appfp_probe_attach(&probes[i], discovery))
			discovery->blind |= i < ARRAY_SIZE(blindness) ? blindness[i] :
									APPFP_BLIND_CHANGES;
	if (appfp_probe_attach(&packet_probes[0], discovery) &&
	    appfp_probe_attach(&packet_probes[1], discovery))
		discovery->follows |= APPFP_FOLLOWS_CONTAINERS;
	if (!appfp_probe_attach(&appfp_probe_echo, discovery) || !appfp_probes_fire())
		discovery->blind |= APPFP_BLIND_DESCRIPTORS | APPFP_BLIND_MEMORY |
				    APPFP_BLIND_CHANGES;
	if (appfp_hooks_attach(&tcp_hook, 1, discovery) ||
	    appfp_hooks_attach(&refusal_hook, 1, discovery))
		discovery->blind |= APPFP_BLIND_TCP;
	return appfp_hooks_attach(&signal_hook, 1, discovery) ?: appfp_operations_attach(discovery);
}

void appfp_discover_detach(struct appfp_discovery *discovery)
{
	if (!appfp_discover_is_on(discovery))
		return;
	appfp_hooks_detach(&signal_hook, 1, discovery);
	appfp_hooks_detach(&tcp_hook, 1, discovery);
	appfp_hooks_detach(&refusal_hook, 1, discovery);
	appfp_stream_lose(discovery->stream, APPFP_LOSS_FACTS,
			  !discovery->blind && !appfp_probes_fire());
	appfp_probes_detach(&appfp_probe_echo, 1, discovery);
	appfp_operations_detach(discovery);
	appfp_probes_detach(packet_probes, ARRAY_SIZE(packet_probes), discovery);
	appfp_stream_lose(discovery->stream, APPFP_LOSS_FACTS,
			  appfp_probes_detach(probes, ARRAY_SIZE(probes), discovery));
}

void appfp_discover_finish(struct appfp_discovery *discovery)
{
	if (!appfp_discover_is_on(discovery))
		return;
	/* A short command may be over before its search has run, or its server has answered. */
	if (discovery->hops && discovery->tasks->account->start)
		WRITE_ONCE(discovery->search_wanted, true);
	mod_delayed_work(system_unbound_wq, &discovery->search, 0);
	flush_delayed_work(&discovery->search);
	cancel_delayed_work_sync(&discovery->search);
}

void appfp_discover_destroy(struct appfp_discovery *discovery)
{
	appfp_objects_destroy(&discovery->objects);
	appfp_uring_destroy(&discovery->uring);
	appfp_datagrams_destroy(&discovery->datagrams);
	free_percpu(discovery->workspaces);
}

struct appfp_member *appfp_discovery_find_member(struct appfp_discovery *discovery)
{
	return appfp_current_in_detail(discovery->members);
}

void appfp_discover_forget_names(struct appfp_discovery *discovery)
{
	WRITE_ONCE(discovery->epoch, discovery->epoch % U8_MAX + 1);
	atomic_inc_return_release(&discovery->objects.version);
}

void appfp_discover_root(struct appfp_discovery *discovery, const struct appfp_member *root)
{
	if (!appfp_discover_is_on(discovery) || READ_ONCE(discovery->tasks->ending))
		return;
	if (!appfp_descriptors_inherit(discovery, root))
		appfp_stream_lose(discovery->stream, APPFP_LOSS_WITHHELD, root->task != current);
	else if (root->task != current)
		appfp_memory_inherit(discovery, root);
}

void appfp_discover_enter(struct appfp_discovery *discovery, const struct appfp_syscall *call)
{
	if (call->deed == APPFP_DEED_FLOCK || call->deed == APPFP_DEED_FCNTL)
		appfp_locks_enter(discovery, call);
}

void appfp_discover_exit(struct appfp_discovery *discovery, const struct appfp_syscall *call,
			 long result)
{
	switch (call->deed) {
	case APPFP_DEED_FLOCK:
	case APPFP_DEED_FCNTL:
		appfp_locks_exit(discovery, call, result);
		break;
	case APPFP_DEED_BIND:
		appfp_changes_conclude(discovery, result);
		fallthrough;
	case APPFP_DEED_LISTEN:
		if (!result)
			appfp_sockets_exit(discovery, call);
		break;
	case APPFP_DEED_CONNECT:
		/* A handshake goes on after a signal has interrupted the call. */
		if (!result || result == -EINPROGRESS || result == -EINTR || result == -ERESTARTSYS)
			appfp_sockets_exit(discovery, call);
		else
			appfp_refusals_exit(discovery, call, result);
		break;
	case APPFP_DEED_OPEN:
	case APPFP_DEED_CHANGE:
	case APPFP_DEED_EXEC:
		appfp_changes_conclude(discovery, result);
		break;
	case APPFP_DEED_FALLOCATE:
	case APPFP_DEED_IOCTL:
	case APPFP_DEED_SETXATTR:
	case APPFP_DEED_FSETXATTR:
		if (!result)
			appfp_changes_exit(discovery, call);
		break;
	case APPFP_DEED_DUP:
	case APPFP_DEED_CLOSE_RANGE:
		if (result >= 0)
			appfp_descriptors_exit(discovery, call, result);
		break;
	case APPFP_DEED_SHMGET:
	case APPFP_DEED_SHMDT:
		if (result >= 0)
			appfp_memory_exit(discovery, call, result);
		break;
	default:
		break;
	}
}
