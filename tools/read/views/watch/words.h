/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts the watcher's reports into words. */
#ifndef APPFP_READ_WATCH_WORDS_H
#define APPFP_READ_WATCH_WORDS_H

#include "analysis/watch/report.h"

/* What follows the subject in a report's line. Free it with g_free(). */
char *watch_message(const struct report *report);

/* The speed that a report on a process speaks of. */
double watch_speed(const struct report *report);

#endif
