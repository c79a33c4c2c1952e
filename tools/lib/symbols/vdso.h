/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions of this process's vDSO, which all 64-bit processes on this kernel share. */
#ifndef APPFP_SYMBOLS_VDSO_H
#define APPFP_SYMBOLS_VDSO_H

#include "symbols/ranges.h"

/* The range is of offsets from the start of the vDSO. */
typedef void vdso_fn(struct range range, const char *name, void *data);

void vdso_list(vdso_fn *take, void *data);

/* Gives a descriptor for a copy of it, or -1. */
int vdso_open(void);

#endif
