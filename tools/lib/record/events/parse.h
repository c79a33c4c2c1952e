/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Events as perf or libpfm4 spells them. Messages quote what was typed, so clean them before
 * printing.
 */
#ifndef APPFP_RECORD_EVENTS_PARSE_H
#define APPFP_RECORD_EVENTS_PARSE_H

#include "record/events/sources.h"

/*
 * One event, with its modifiers, as a counted event. The message for an unknown name holds the
 * nearest ones. Nothing is opened: an event that parses may not exist on this CPU.
 */
bool event_parse(struct sources *sources, const char *text, struct event *event, GError **error);

/* The text without perf's modifiers, for the caller to free. `*modifiers` is "" with none. */
char *event_strip_modifiers(const char *text, const char **modifiers);

#endif
