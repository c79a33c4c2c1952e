/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_BASE_FENTRY_H
#define APPFP_BASE_FENTRY_H

/*
 * Has ftrace call a probe straight from its function's entry. That saves only the arguments, and
 * takes a third of the time of a kprobe. It is for probes.c, which holds its lock around these.
 */

#include <linux/types.h>

struct appfp_probe;

#if defined(CONFIG_X86_64) && defined(CONFIG_KPROBES_ON_FTRACE) && \
	defined(CONFIG_HAVE_DYNAMIC_FTRACE_WITH_ARGS)
#define APPFP_HAS_FENTRY

/* The probe's kprobe is registered and disabled. If this fails, the kprobe must serve. */
bool appfp_fentry_add(struct appfp_probe *probe);
/* Does nothing unless it was added. A grace period must pass before the next is added. */
void appfp_fentry_remove(struct appfp_probe *probe);
#else
static inline bool appfp_fentry_add(struct appfp_probe *probe)
{
	return false;
}

static inline void appfp_fentry_remove(struct appfp_probe *probe)
{
}
#endif

#endif
