/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_ACCOUNT_TRAFFIC_H
#define APPFP_ACCOUNT_TRAFFIC_H

#include <appfp/discovery.h>

struct appfp_account;
struct appfp_cpu;

#define APPFP_TRAFFIC_BITS 6

/* A CPU's sums of reads and writes. Only that CPU touches them, with interrupts off. */
struct appfp_sums {
	unsigned long open; /* a bit for each that holds something */
	u64 since;	    /* the last flush */
	struct appfp_traffic at[1 << APPFP_TRAFFIC_BITS];
};

void appfp_traffic_add(struct appfp_account *account, u64 process, u64 object, bool written,
		       u64 bytes);
/* The CPU's timer calls this, and so the sums come out even if nothing displaces them. */
void appfp_traffic_flush(struct appfp_cpu *cpu);

#endif
