/* SPDX-License-Identifier: GPL-2.0-only */
/* Signals come to the recorder through a descriptor, and a command starts with none of that. */
#ifndef APPFP_SIGNALS_H
#define APPFP_SIGNALS_H

#include <glib.h>
#include <signal.h>
#include <stdbool.h>

/* Blocks them. Gives a non-blocking signalfd for those that ask the recorder to end, or -1. */
int signals_take(GError **error);

/* In a child: back to the mask and the dispositions with which the recorder was started. */
void signals_restore(void);

bool signals_ignored(int number);

/* The next signal's number, or 0. One from a terminal's keys has reached the command too. */
int signals_next(int fd, bool *from_keyboard);

#endif
