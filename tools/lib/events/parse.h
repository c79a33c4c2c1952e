/* SPDX-License-Identifier: GPL-2.0-only */
/* Events as perf spells them. Messages quote what was typed, so clean them before printing. */
#ifndef APPFP_EVENTS_PARSE_H
#define APPFP_EVENTS_PARSE_H

#include "events/tracefs.h"

/*
 * One event, with its modifiers, as a counted event. The message for an unknown name holds the
 * nearest ones. Nothing is opened: an event that parses may not exist on this CPU.
 */
bool event_parse(struct tracefs *tracefs, const char *text, struct event *event, GError **error);

/*
 * Splits a list at the commas outside "pmu/.../". Space around an item and empty items are
 * dropped. Free the result with g_strfreev().
 */
char **event_split(const char *list);

#endif
