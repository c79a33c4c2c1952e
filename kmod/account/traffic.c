// SPDX-License-Identifier: GPL-2.0-only
/* Adds up the bytes that each process moves through each object. */

#include "account/account.h"

static void put(struct appfp_cpu *cpu, unsigned int i)
{
	struct appfp_traffic *sum = &cpu->sums.at[i];

	sum->head = appfp_head(APPFP_RECORD_TRAFFIC, sizeof(*sum), 0);
	appfp_stream_put(cpu->account->stream, &sum->head);
	*sum = (struct appfp_traffic){};
	__clear_bit(i, &cpu->sums.open);
}

void appfp_traffic_add(struct appfp_account *account, u64 process, u64 object, bool written,
		       u64 bytes)
{
	unsigned int i = hash_64(process << 32 ^ object, APPFP_TRAFFIC_BITS);
	struct appfp_traffic *sum;
	struct appfp_cpu *cpu;
	unsigned long flags;

	local_irq_save(flags);
	cpu = this_cpu_ptr(account->cpus);
	sum = &cpu->sums.at[i];
	if (sum->object != object || sum->process != process) {
		if (sum->object)
			put(cpu, i);
		sum->process = process;
		sum->object = object;
		__set_bit(i, &cpu->sums.open);
	}
	*(written ? &sum->written_bytes : &sum->read_bytes) += bytes;
	*(written ? &sum->writes : &sum->reads) += 1;
	/* With no slot running, no timer is sure to come. */
	if (unlikely(!cpu->slices.running))
		put(cpu, i);
	local_irq_restore(flags);
}

void appfp_traffic_flush(struct appfp_cpu *cpu)
{
	while (cpu->sums.open)
		put(cpu, __ffs(cpu->sums.open));
}
