// SPDX-License-Identifier: GPL-2.0-only
/* PEBS records: Skylake's format 3, and the adaptive format 4 of Ice Lake and later. */
#include <asm/intel_ds.h>
#include "model.h"

#define FLAGS (X86_EFLAGS_IF | X86_EFLAGS_FIXED)

struct skylake_record {
	u64 flags, ip, regs[16], counters, address, source, latency, real_ip, tsx, tsc;
};

/* The groups that follow the basic one. Only counters with the adaptive bit ask for any. */
static u64 groups_of(struct core *c, unsigned long counters)
{
	for_each_counter(i, counters)
		if (c->counter[i].select & ICL_EVENTSEL_ADAPTIVE)
			return c->intel.pebs_data_cfg &
			       (PEBS_DATACFG_MEMINFO | PEBS_DATACFG_GP | PEBS_DATACFG_XMMS);
	return 0;
}

static size_t record_size(u64 groups)
{
	if (pmumodel_cpu.design == SKYLAKE)
		return sizeof(struct skylake_record);
	return sizeof(struct pebs_basic) +
	       (groups & PEBS_DATACFG_MEMINFO ? sizeof(struct pebs_meminfo) : 0) +
	       (groups & PEBS_DATACFG_GP ? sizeof(struct pebs_gprs) : 0) +
	       (groups & PEBS_DATACFG_XMMS ? sizeof(struct pebs_xmm) : 0);
}

static void write_skylake(struct skylake_record *r, u64 counters, const struct origin *origin)
{
	*r = (struct skylake_record){ .flags = FLAGS,
				      .ip = origin->ip + 1,
				      .counters = counters,
				      .address = origin->load->address,
				      .source = origin->load->source,
				      .latency = origin->load->latency,
				      .real_ip = origin->ip,
				      .tsc = origin->tsc };
}

static void write_memory_group(struct pebs_meminfo *group, const struct pmumodel_load *load)
{
	*group = (struct pebs_meminfo){ .address = load->address, .aux = load->source };
	if (pmumodel_cpu.design == ICE_LAKE) {
		group->mem_latency = load->latency;
	} else {
		group->cache_latency = load->latency;
		/* This includes the wait before the load, and must not be taken for the other. */
		group->instr_latency = load->latency ? load->latency + 5 : 0;
	}
}

static void write_adaptive(void *at, u64 groups, u64 counters, const struct origin *origin)
{
	*(struct pebs_basic *)at = (struct pebs_basic){ .format_group = groups,
							.format_size = record_size(groups),
							.ip = origin->ip,
							.applicable_counters = counters,
							.tsc = origin->tsc };
	at += sizeof(struct pebs_basic);
	if (groups & PEBS_DATACFG_MEMINFO) {
		write_memory_group(at, origin->load);
		at += sizeof(struct pebs_meminfo);
	}
	if (groups & PEBS_DATACFG_GP) {
		*(struct pebs_gprs *)at = (struct pebs_gprs){ .flags = FLAGS,
							      .ip = origin->ip + 1 };
		at += sizeof(struct pebs_gprs);
	}
	if (groups & PEBS_DATACFG_XMMS)
		memset(at, 0, sizeof(struct pebs_xmm));
}

static void reload(struct core *c, int i, const struct debug_store *ds)
{
	int slot = i < FIXED ? i : MAX_PEBS_EVENTS_FMT4 + i - FIXED;

	c->counter[i].value = ds->pebs_event_reset[slot] % WRAP;
	c->status &= ~BIT(i);
}

/* One record, for all the counters that one event triggered. */
void pmumodel_pebs_assist(struct core *c, unsigned long counters, const struct origin *origin)
{
	struct debug_store *ds = (void *)c->intel.ds_area;
	u64 groups = groups_of(c, counters), size = record_size(groups);
	bool fits = ds->pebs_index + size <= ds->pebs_absolute_maximum;

	for_each_counter(i, counters) {
		c->counter[i].armed = false;
		if (c->counter[i].select & ARCH_PERFMON_EVENTSEL_INT)
			c->pmi = true;
		if (fits)
			reload(c, i, ds);
	}
	if (!fits) {
		c->dropped++;
		return;
	}
	if (pmumodel_cpu.design == SKYLAKE)
		write_skylake((void *)ds->pebs_index, counters, origin);
	else
		write_adaptive((void *)ds->pebs_index, groups, counters, origin);
	c->records++;
	ds->pebs_index += size;
	if (ds->pebs_index >= ds->pebs_interrupt_threshold) {
		c->status |= GLOBAL_STATUS_BUFFER_OVF;
		c->pmi = true;
	}
}
