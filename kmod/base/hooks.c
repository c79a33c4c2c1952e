// SPDX-License-Identifier: GPL-2.0-only
/* Attaches probes to the kernel's tracepoints. */

#include <linux/mutex.h>
#include <linux/string.h>
#include "base/hooks.h"

static DEFINE_MUTEX(hooks_lock);

static void match(struct tracepoint *tracepoint, void *arg)
{
	struct appfp_hook *hook = arg;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

static void find(struct appfp_hook *hook)
{
	if (!hook->tracepoint)
		for_each_kernel_tracepoint(match, hook);
}

void appfp_hook_find(struct appfp_hook *hook)
{
	mutex_lock(&hooks_lock);
	find(hook);
	mutex_unlock(&hooks_lock);
}

bool appfp_hook_is_alone(const struct appfp_hook *hook)
{
	const struct tracepoint_func *each;
	bool alone = true;

	if (!hook->tracepoint)
		return false;
	rcu_read_lock();
	for (each = rcu_dereference(hook->tracepoint->funcs); each && each->func; each++)
		alone &= each->func == hook->probe;
	rcu_read_unlock();
	return alone;
}

static void **place_of(struct appfp_hook *hook, const void *data)
{
	for (size_t i = 0; i < ARRAY_SIZE(hook->data); i++)
		if (hook->data[i] == data)
			return &hook->data[i];
	return NULL;
}

static int attach(struct appfp_hook *hook, void *data)
{
	void **place = place_of(hook, NULL);
	int err;

	if (WARN_ON_ONCE(!place))
		return -EBUSY;
	find(hook);
	if (!hook->tracepoint)
		return -EOPNOTSUPP;
	err = tracepoint_probe_register_prio(hook->tracepoint, hook->probe, data,
					     TRACEPOINT_DEFAULT_PRIO + hook->early);
	if (!err)
		*place = data;
	return err;
}

int appfp_hooks_attach(struct appfp_hook *hooks, size_t count, void *data)
{
	int err = 0;

	mutex_lock(&hooks_lock);
	for (size_t i = 0; i < count && !err; i++)
		err = attach(&hooks[i], data);
	mutex_unlock(&hooks_lock);
	return err;
}

void appfp_hooks_detach(struct appfp_hook *hooks, size_t count, void *data)
{
	mutex_lock(&hooks_lock);
	while (count--) {
		struct appfp_hook *hook = &hooks[count];
		void **place = place_of(hook, data);

		if (!place)
			continue;
		tracepoint_probe_unregister(hook->tracepoint, hook->probe, data);
		*place = NULL;
	}
	mutex_unlock(&hooks_lock);
}
