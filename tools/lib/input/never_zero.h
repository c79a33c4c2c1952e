/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A hypervisor may let an event open, and never count it. That can be told only of the events which
 * any running program causes.
 */
#ifndef APPFP_INPUT_NEVER_ZERO_H
#define APPFP_INPUT_NEVER_ZERO_H

#include <glib.h>

/* Whether it is such an event. `name` is as perf or libpfm spells it, with any PMU and modifiers. */
gboolean never_zero(const char *name);

#endif
