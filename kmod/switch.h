/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef APPFP_SWITCH_H
#define APPFP_SWITCH_H

#include "hooks.h"

struct appfp_recording;

int appfp_switch_attach(struct appfp_recording *rec);
void appfp_switch_detach(void);

#endif
