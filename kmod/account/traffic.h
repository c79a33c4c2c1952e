/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_TRAFFIC_H
#define APPFP_ACCOUNT_TRAFFIC_H

#include <appfp/discovery.h>

struct appfp_account;
struct appfp_cpu;

#define APPFP_TRAFFIC_BITS 6

/* As in struct appfp_traffic. */
struct appfp_sum {
	u64 process;
	u64 object; /* 0 while the place is free */
	u64 read_bytes;
	u64 written_bytes;
	u32 reads;
	u32 writes;
};

/* A CPU's sums of reads and writes. Only that CPU touches them, with interrupts off. */
struct appfp_sums {
	unsigned long open; /* a bit for each that holds something */
	u64 since;	    /* the last flush */
	struct appfp_sum at[1 << APPFP_TRAFFIC_BITS];
};

void appfp_traffic_add(struct appfp_account *account, u64 process, u64 object, bool written,
		       u64 bytes);
/* Writes the sum at @place, if there is one, and begins another there. */
void appfp_traffic_replace(struct appfp_cpu *cpu, unsigned int place, u64 process, u64 object);
/* The CPU's timer calls this, and so the sums come out even if nothing displaces them. */
void appfp_traffic_flush(struct appfp_cpu *cpu);

/* With interrupts off. @sums are @cpu's, whose structure this header cannot see. */
static __always_inline void appfp_traffic_add_here(struct appfp_cpu *cpu, struct appfp_sums *sums,
						   u64 process, u64 object, bool written, u64 bytes)
{
	/* Both ids count up, so those that are in use together seldom meet. */
	unsigned int place = (object + 9 * process) % ARRAY_SIZE(sums->at);
	struct appfp_sum *sum = &sums->at[place];

	if (unlikely(sum->object != object || sum->process != process))
		appfp_traffic_replace(cpu, place, process, object);
	*(written ? &sum->written_bytes : &sum->read_bytes) += bytes;
	*(written ? &sum->writes : &sum->reads) += 1;
}

#endif
