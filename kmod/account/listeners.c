// SPDX-License-Identifier: GPL-2.0-only
/* Keeps each CPU's lists of the recordings that a shared hook works for. */

#include <linux/mutex.h>
#include "account/account.h"
#include "base/hooks.h"

DEFINE_PER_CPU(struct appfp_links, appfp_listeners);

static DEFINE_MUTEX(listeners_lock);

/* The link that leads to @cpu in one of CPU @id's lists, or else the NULL at the list's end. */
static struct appfp_cpu **link_to(const struct appfp_cpu *cpu, int id, enum appfp_topic topic)
{
	struct appfp_cpu **link = &per_cpu(appfp_listeners, id).next[topic];

	while (*link && *link != cpu)
		link = &(*link)->links.next[topic];
	return link;
}

/* Every CPU's list has the same recordings. */
static bool has_listeners(enum appfp_topic topic)
{
	return per_cpu(appfp_listeners, cpumask_first(cpu_possible_mask)).next[topic];
}

int appfp_listeners_add(struct appfp_shared_hooks *shared, struct appfp_account *account)
{
	int id, err = 0;

	mutex_lock(&listeners_lock);
	if (!has_listeners(shared->topic))
		err = appfp_hooks_attach(shared->hooks, shared->count, shared);
	if (err) {
		appfp_hooks_detach(shared->hooks, shared->count, shared);
		goto out;
	}
	for_each_possible_cpu(id) {
		/* The hooks may work for it at once. */
		smp_store_release(link_to(NULL, id, shared->topic), per_cpu_ptr(account->cpus, id));
	}
out:
	mutex_unlock(&listeners_lock);
	return err;
}

void appfp_listeners_remove(struct appfp_shared_hooks *shared, struct appfp_account *account)
{
	int id;

	mutex_lock(&listeners_lock);
	for_each_possible_cpu(id) {
		struct appfp_cpu *cpu = per_cpu_ptr(account->cpus, id);
		struct appfp_cpu **link = link_to(cpu, id, shared->topic);

		/* Its own link stays, for a hook that is passing through it. */
		if (*link)
			WRITE_ONCE(*link, cpu->links.next[shared->topic]);
	}
	if (!has_listeners(shared->topic))
		appfp_hooks_detach(shared->hooks, shared->count, shared);
	mutex_unlock(&listeners_lock);
}
