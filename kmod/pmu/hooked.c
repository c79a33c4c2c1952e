// SPDX-License-Identifier: GPL-2.0-only
/* Knows the default tracepoints by the ids that perf has for them. */

#include <linux/perf_event.h>
#include <linux/trace_events.h>
#include "base/compat.h"
#include "pmu/config.h"
#include "pmu/hooked.h"

static struct {
	const char *system;
	const char *name;
	int id; /* 0 if the kernel lacks it */
} tracepoints[APPFP_NR_HOOKED] __ro_after_init = {
	[APPFP_HOOKED_WAKING] = { "sched", "sched_waking" },
	[APPFP_HOOKED_TLB_FLUSH] = { "tlb", "tlb_flush" },
	[APPFP_HOOKED_KERNEL_FAULT] = { "exceptions", "page_fault_kernel" },
	[APPFP_HOOKED_PAGE_ALLOC] = { "kmem", "mm_page_alloc" },
	[APPFP_HOOKED_CACHE_FILL] = { "filemap", "mm_filemap_add_to_page_cache" },
	[APPFP_HOOKED_DIRTY_FOLIO] = { "writeback", "writeback_dirty_folio" },
	[APPFP_HOOKED_BIO_QUEUE] = { "block", "block_bio_queue" },
};

void __init appfp_hooked_init(void)
{
	/* The rest share one probe, which has none of their types. */
	int count = APPFP_CHECKS_CALL_TYPES ? APPFP_HOOKED_TLB_FLUSH + 1 : APPFP_NR_HOOKED;

	for (int i = 0; IS_ENABLED(CONFIG_EVENT_TRACING) && i < count; i++) {
		struct trace_event_file *file = trace_get_event_file(NULL, tracepoints[i].system,
								     tracepoints[i].name);

		if (IS_ERR(file))
			continue;
		tracepoints[i].id = file->event_call->event.type;
		trace_put_event_file(file);
	}
}

int appfp_hooked_find(const struct appfp_event *event)
{
	if (event->type != PERF_TYPE_TRACEPOINT || (event->flags & APPFP_EVENT_MODES))
		return -1;
	for (int i = 0; i < APPFP_NR_HOOKED; i++)
		if (tracepoints[i].id && tracepoints[i].id == event->config[0])
			return i;
	return -1;
}

const char *appfp_hooked_name(enum appfp_hooked which)
{
	return tracepoints[which].name;
}
