/* SPDX-License-Identifier: GPL-2.0-only */
/* The Intel model, on which a test decides what events happen. */
#ifndef SUPPORT_MODEL_H
#define SUPPORT_MODEL_H

#include <stddef.h>

/*
 * Gives every task but `drive` these rates, such as "c0=1000 124=5", until the end of the test.
 * With "" they cause no events, and the totals that `drive` prints are exact.
 */
void model_default(const char *rates);

/* The PEBS records that the model has written since it booted, and the interrupts that it raised. */
size_t model_records(void);
size_t model_interrupts(void);

/* Has this thread cause the event r02c4 at an address. Returns how many PEBS records that made. */
size_t model_make_calls(size_t count, unsigned long ip);
/* The same at a steady rate, until the descriptor that it returns is closed. */
int model_keep_calling(unsigned int per_ms, unsigned long ip);

#endif
