// SPDX-License-Identifier: GPL-2.0-only
#include "record/events/useful.h"

#include <linux/perf_event.h>

#define FEW 7

/*
 * Each is raised by the program's own work, and stands for a cost that no other shows. Timers,
 * interrupts and completions are left out: they land on whichever thread happens to run.
 */
static const struct {
	const char *name;
	const char *meaning;
} tracepoints[] = {
	{ "exceptions:page_fault_kernel", "The kernel faulted on a buffer of the program's" },
	{ "kmem:mm_page_alloc", "Memory was taken from the page allocator" },
	{ "filemap:mm_filemap_add_to_page_cache", "A part of a file entered the page cache" },
	{ "writeback:writeback_dirty_folio", "A cached part of a file was changed" },
	{ "tlb:tlb_flush", "Address translations were thrown away" },
	{ "block:block_bio_queue", "A disk was asked to read or write" },
	{ "sched:sched_waking", "Another thread was woken" },

	{ "kmem:mm_page_free", "Memory was given back to the page allocator" },
	{ "kmem:kmem_cache_alloc", "The kernel made an object, such as a file or a packet" },
	{ "mmap:vm_unmapped_area", "Room was sought for a new mapping" },
	{ "vmscan:mm_vmscan_direct_reclaim_begin", "It stalled because the machine lacks memory" },
	{ "vmscan:mm_vmscan_memcg_reclaim_begin", "It stalled at its cgroup's memory limit" },
	{ "compaction:mm_compaction_begin", "It stalled while a huge page was put together" },
	{ "filemap:mm_filemap_delete_from_page_cache", "A cached part of a file was dropped" },
	{ "writeback:writeback_mark_inode_dirty", "A file's size, times or links were changed" },
	{ "writeback:balance_dirty_pages", "It was throttled for writing faster than the disk" },
	{ "writeback:folio_wait_writeback", "It waited for data to reach the disk" },
	{ "lock:contention_begin", "It found a lock of the kernel's taken" },
	{ "sched:sched_process_fork", "It started a thread or a process" },
	{ "signal:signal_deliver", "It took a signal" },
	{ "net:net_dev_queue", "A packet was sent" },
	{ "skb:skb_copy_datagram_iovec", "Data was received from a socket" },
	{ "sock:inet_sock_set_state", "A TCP connection was opened or closed" },
	{ "io_uring:io_uring_submit_req", "I/O was asked for with no system call of its own" },
};

void useful_list(struct tracefs *tracefs, bool wide, GArray *events)
{
	for (size_t i = 0; i < (wide ? G_N_ELEMENTS(tracepoints) : FEW); i++) {
		struct event event = { .type = PERF_TYPE_TRACEPOINT,
				       .flags = APPFP_EVENT_OPTIONAL };

		g_strlcpy(event.name, tracepoints[i].name, sizeof(event.name));
		if (tracefs_lookup(tracefs, event.name, &event.config[0], NULL))
			g_array_append_val(events, event);
	}
}

const char *useful_describe(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(tracepoints); i++)
		if (g_str_equal(name, tracepoints[i].name))
			return tracepoints[i].meaning;
	return NULL;
}
