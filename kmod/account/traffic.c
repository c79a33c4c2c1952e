// SPDX-License-Identifier: GPL-2.0-only
/* Adds up the bytes that each process moves through each object. */

#include "account/account.h"

static __always_inline void put(struct appfp_cpu *cpu, const struct appfp_sum *sum)
{
	struct appfp_stream *stream = cpu->account->stream;
	struct appfp_traffic *record = appfp_stream_open(stream, APPFP_RECORD_TRAFFIC,
							 sizeof(*record));

	record->process = sum->process;
	record->object = sum->object;
	record->read_bytes = sum->read_bytes;
	record->written_bytes = sum->written_bytes;
	record->reads = sum->reads;
	record->writes = sum->writes;
	appfp_stream_close(stream, record, sizeof(*record));
}

void appfp_traffic_replace(struct appfp_cpu *cpu, unsigned int place, u64 process, u64 object)
{
	struct appfp_sum *sum = &cpu->sums.at[place];

	if (sum->object)
		put(cpu, sum);
	*sum = (struct appfp_sum){ .process = process, .object = object };
	cpu->sums.open |= BIT(place);
}

void appfp_traffic_add(struct appfp_account *account, u64 process, u64 object, bool written,
		       u64 bytes)
{
	struct appfp_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = this_cpu_ptr(account->cpus);
	appfp_traffic_add_here(cpu, &cpu->sums, process, object, written, bytes);
	/* With no slot running, no timer is sure to come. */
	if (unlikely(!cpu->slices.running))
		appfp_traffic_flush(cpu);
	local_irq_restore(flags);
}

void appfp_traffic_flush(struct appfp_cpu *cpu)
{
	for (; cpu->sums.open; cpu->sums.open &= cpu->sums.open - 1) {
		struct appfp_sum *sum = &cpu->sums.at[__ffs(cpu->sums.open)];

		put(cpu, sum);
		sum->object = 0;
	}
}
