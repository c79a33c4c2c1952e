/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SWITCH_H
#define APPFP_SWITCH_H

#include "hooks.h"

struct appfp_recording;

/* The hooks on the scheduler and, if system calls are counted, on those. */
int appfp_switch_attach(struct appfp_recording *rec);
void appfp_switch_detach(void);

#endif
