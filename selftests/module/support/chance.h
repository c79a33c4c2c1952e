/* SPDX-License-Identifier: GPL-2.0-only */
/* Choices that $SEED decides. It is 1 if it is not set, and the first choice prints it. */
#ifndef SUPPORT_CHANCE_H
#define SUPPORT_CHANCE_H

/* From 0 up to, but not including, the bound. */
int chance(int bound);

#endif
