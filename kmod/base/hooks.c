// SPDX-License-Identifier: GPL-2.0-only
/* Attaches probes to the kernel's tracepoints. */

#include <linux/string.h>
#include "base/hooks.h"

static void match(struct tracepoint *tracepoint, void *arg)
{
	struct appfp_hook *hook = arg;

	if (!strcmp(tracepoint->name, hook->name))
		hook->tracepoint = tracepoint;
}

static int attach(struct appfp_hook *hook, void *data)
{
	int err;

	for_each_kernel_tracepoint(match, hook);
	if (!hook->tracepoint)
		return -EOPNOTSUPP;
	hook->data = data;
	err = tracepoint_probe_register_prio(hook->tracepoint, hook->probe, data,
					     TRACEPOINT_DEFAULT_PRIO + hook->early);
	if (err)
		hook->tracepoint = NULL;
	return err;
}

int appfp_hooks_attach(struct appfp_hook *hooks, size_t count, void *data)
{
	int err = 0;

	for (size_t i = 0; i < count && !err; i++)
		err = attach(&hooks[i], data);
	return err;
}

void appfp_hooks_detach(struct appfp_hook *hooks, size_t count)
{
	while (count--) {
		struct appfp_hook *hook = &hooks[count];

		if (hook->tracepoint)
			tracepoint_probe_unregister(hook->tracepoint, hook->probe, hook->data);
		hook->tracepoint = NULL;
	}
}
