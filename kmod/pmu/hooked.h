/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_PMU_HOOKED_H
#define APPFP_PMU_HOOKED_H

/*
 * The default tracepoints, which account/ counts with hooks of its own. perf builds a whole sample in
 * order to count a hit, and waits for a grace period as it closes each tracepoint.
 */

struct appfp_event;

enum appfp_hooked {
	APPFP_HOOKED_WAKING,
	APPFP_HOOKED_TLB_FLUSH,
	APPFP_HOOKED_KERNEL_FAULT,
	APPFP_HOOKED_PAGE_ALLOC,
	APPFP_HOOKED_CACHE_FILL,
	APPFP_HOOKED_DIRTY_FOLIO,
	APPFP_HOOKED_BIO_QUEUE,
	APPFP_NR_HOOKED
};

/* Once, as the module is loaded. */
void appfp_hooked_init(void);

/* Which of them an event is, or -1 if it is for perf to count. */
int appfp_hooked_find(const struct appfp_event *event);
/* The name of its struct tracepoint. */
const char *appfp_hooked_name(enum appfp_hooked which);

#endif
