// SPDX-License-Identifier: GPL-2.0-only
/* Attaches kprobes, for what no tracepoint shows. */

#include <linux/ptrace.h>
#include "base/cost.h"
#include "base/probes.h"

static int on_entry(struct kprobe *kprobe, struct pt_regs *regs)
{
	struct appfp_probe *probe = container_of(kprobe, struct appfp_probe, kprobe);
	void *first = (void *)regs_get_kernel_argument(regs, 0);
	void *second = (void *)regs_get_kernel_argument(regs, 1);
	u64 began = appfp_cost_begin();

	if (probe->handler)
		probe->handler(probe->data, first, second);
	else
		probe->handler_of_three(probe->data, first, second,
					(void *)regs_get_kernel_argument(regs, 2));
	appfp_cost_end(began);
	return 0;
}

bool appfp_probe_attach(struct appfp_probe *probe, void *data)
{
	probe->kprobe = (struct kprobe){ .symbol_name = probe->symbol, .pre_handler = on_entry };
	probe->data = data;
	if (register_kprobe(&probe->kprobe))
		probe->data = NULL;
	return probe->data;
}

u64 appfp_probes_detach(struct appfp_probe *probes, size_t count)
{
	struct kprobe *attached[APPFP_MAX_PROBES];
	int nr_attached = 0;
	u64 missed = 0;

	for (size_t i = 0; i < count; i++)
		if (probes[i].data)
			attached[nr_attached++] = &probes[i].kprobe;
	/* Together, they wait for one grace period. */
	unregister_kprobes(attached, nr_attached);
	while (nr_attached)
		missed += attached[--nr_attached]->nmissed;
	for (size_t i = 0; i < count; i++)
		probes[i].data = NULL;
	return missed;
}
