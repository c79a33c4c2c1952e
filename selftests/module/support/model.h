/* SPDX-License-Identifier: GPL-2.0-only */
/* The Intel model, on which a test decides what events happen. */
#ifndef SUPPORT_MODEL_H
#define SUPPORT_MODEL_H

/*
 * Gives every task but `drive` these rates, such as "c0=1000 124=5", until the end of the test.
 * With "" they cause no events, and the totals that `drive` prints are exact.
 */
void model_default(const char *rates);

#endif
