/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_LISTENERS_H
#define APPFP_ACCOUNT_LISTENERS_H

/*
 * The busiest hooks are attached once for all recordings. Such a hook reads the clock and the task's
 * state once, and then walks its listeners: this CPU's part of each recording that wants it.
 */

#include <linux/percpu.h>
#include "pmu/hooked.h"

struct appfp_account;
struct appfp_cpu;
struct appfp_hook;

enum appfp_topic {
	APPFP_TOPIC_SCHEDULER,
	APPFP_TOPIC_CALLS,
	APPFP_TOPIC_RETURNS,
	APPFP_TOPIC_HITS, /* plus an enum appfp_hooked */
	APPFP_TOPICS = APPFP_TOPIC_HITS + APPFP_NR_HOOKED
};

/* A link in each of a CPU's lists. Readers have preemption off, and so hold up a grace period. */
struct appfp_links {
	struct appfp_cpu *next[APPFP_TOPICS];
};

DECLARE_PER_CPU(struct appfp_links, appfp_listeners);

/* They are attached while the topic has a listener. Their probes get this as their data. */
struct appfp_shared_hooks {
	enum appfp_topic topic;
	struct appfp_hook *hooks;
	size_t count;
};

/* These two sleep. */
int appfp_listeners_add(struct appfp_shared_hooks *shared, struct appfp_account *account);
/* Does nothing unless @account listens. The hooks may work for it until appfp_hooks_wait(). */
void appfp_listeners_remove(struct appfp_shared_hooks *shared, struct appfp_account *account);

/* Walks the listeners from @cpu, which may be NULL, on. */
#define appfp_for_each_listener_from(cpu, topic) \
	for (; (cpu); (cpu) = READ_ONCE((cpu)->links.next[topic]))

#define appfp_first_listener(topic) this_cpu_read(appfp_listeners.next[topic])

#define appfp_for_each_listener(cpu, topic)              \
	for ((cpu) = appfp_first_listener(topic); (cpu); \
	     (cpu) = READ_ONCE((cpu)->links.next[topic]))

#endif
